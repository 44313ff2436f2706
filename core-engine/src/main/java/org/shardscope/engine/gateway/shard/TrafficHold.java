package org.shardscope.engine.gateway.shard;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Signal;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;

/**
 * Keeps clients off some primaries until it is closed. Their statements wait, with no error, and are then planned
 * afresh. Reads from replicas go on.
 */
public final class TrafficHold implements AutoCloseable {
    /** A commit is never cut short, so it gets this long whatever the hold's own limit. */
    private static final Duration COMMIT_LIMIT = Duration.ofSeconds(10);

    /** How often stragglers are evicted anew, since one that is committing cannot be. */
    private static final Duration EVICTION_PAUSE = Duration.ofMillis(20);

    /** What becomes of statements and transactions that have not ended when the limit is reached. */
    public enum Stragglers {
        /** They go on, and the hold fails. */
        WIN,
        /** They are rolled back, and their clients get an error. */
        ROLL_BACK
    }

    /** Whole keyspaces, or with a {@code shard} only that one. */
    public record Scope(Set<String> keyspaces, @Nullable ShardId shard) {
        public static Scope of(Collection<String> keyspaces) {
            return new Scope(Set.copyOf(keyspaces), null);
        }

        public static Scope of(ShardId shard) {
            return new Scope(Set.of(shard.keyspace()), shard);
        }

        boolean covers(ShardId other) {
            return shard == null ? keyspaces.contains(other.keyspace()) : shard.equals(other);
        }

        @Override
        public String toString() {
            return shard == null ? String.join(" and ", new TreeSet<>(keyspaces)) : shard.toString();
        }
    }

    private final Coordinator coordinator;
    private final Scope scope;
    private final long startedAt = System.nanoTime();
    /** These two are guarded by the traffic's lock. */
    private long number;

    private boolean drained;

    private TrafficHold(Coordinator coordinator, Scope scope) {
        this.coordinator = coordinator;
        this.scope = scope;
    }

    /**
     * Returns once no client uses the primaries and none of them has a prepared branch.
     *
     * @throws EngineException if that cannot be brought about; nothing is then held
     */
    public static TrafficHold begin(Coordinator coordinator, Scope scope, Duration limit, Stragglers stragglers) {
        TrafficHold hold = new TrafficHold(coordinator, scope);
        synchronized (coordinator.traffic) {
            hold.number = coordinator.traffic.add(hold);
        }
        try {
            hold.drain(limit, stragglers);
            coordinator.tablets.primaries().stream()
                    .filter(primary -> scope.covers(primary.shard()))
                    .forEach(coordinator.recovery::sweep);
            return hold;
        } catch (RuntimeException e) {
            hold.close();
            throw e instanceof SqlError ? new EngineException("Cannot hold " + scope + ": " + e.getMessage(), e) : e;
        }
    }

    /** How long clients have been waiting. */
    public Duration age() {
        return Duration.ofNanos(System.nanoTime() - startedAt);
    }

    private void drain(Duration limit, Stragglers stragglers) {
        Signal departures = coordinator.traffic.departures;
        for (Duration patience = limit.minus(age());
                !departures.until(patience, () -> busyLinks().isEmpty());
                patience = EVICTION_PAUSE) {
            List<ShardLink> busy = busyLinks();
            if (busy.isEmpty()) {
                return;
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new EngineException("The wait for " + scope + " was interrupted, so nothing was changed.");
            }
            Duration overdue = age().minus(limit);
            if (stragglers == Stragglers.WIN || overdue.compareTo(COMMIT_LIMIT) > 0) {
                throw new EngineException("%s had %d unfinished %s after %d ms, so nothing was changed."
                        .formatted(
                                scope,
                                busy.size(),
                                busy.size() == 1 ? "transaction" : "transactions",
                                age().toMillis()));
            }
            busy.forEach(link -> link.loans.evict(this));
        }
    }

    private List<ShardLink> busyLinks() {
        synchronized (coordinator.traffic) {
            List<ShardLink> busy = coordinator.links.stream()
                    .filter(link -> waitsFor(link.ticket))
                    .toList();
            drained = busy.isEmpty();
            if (drained) {
                coordinator.traffic.notifyAll();
            }
            return busy;
        }
    }

    Scope scope() {
        return scope;
    }

    boolean waitsFor(PrimaryTraffic.Ticket ticket) {
        ShardId shard = scope.shard();
        return (shard == null ? scope.keyspaces().stream().anyMatch(ticket::uses) : ticket.uses(shard))
                && ticket.beganBefore(number);
    }

    /**
     * While it drains, a hold lets in those that were under way, whose locks others may be waiting for. It keeps new
     * ones out of the whole keyspace, or they would come to its shard by way of another.
     */
    boolean stopsEntryTo(String keyspace, PrimaryTraffic.Ticket ticket) {
        return scope.keyspaces().contains(keyspace) && (drained ? scope.shard() == null : !ticket.beganBefore(number));
    }

    boolean stopsEntryTo(ShardId shard) {
        return drained && scope.covers(shard);
    }

    @Override
    public void close() {
        if (scope.shard() == null) {
            coordinator.traffic.layoutChanged();
        }
        coordinator.traffic.remove(this);
    }
}
