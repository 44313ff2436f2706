package org.shardscope.engine.gateway.shard;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.tablet.query.BranchHandover;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.tablet.query.QueryService;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Ends the prepared branches that a crash or a broken connection left on the primaries, as the log decided. */
final class Recovery {
    static final String XID_PREFIX = "shardscope-";

    private static final System.Logger LOG = System.getLogger(Recovery.class.getName());
    private static final Duration RETRY_PAUSE = Duration.ofMillis(20);
    private static final int MAX_ROUNDS = 250;

    private final DecisionLog log;
    private final ServedTablets tablets;
    private final Map<String, List<Branch>> committing = new ConcurrentHashMap<>();
    private final Map<String, Pending> pending = new ConcurrentHashMap<>();
    private final Map<QueryService, Doubts> doubts = new ConcurrentHashMap<>();
    private volatile boolean stopped;
    private Set<String> finishedBeforeLastRound = Set.of();

    private record Pending(Instant since, Set<ShardId> shards) {}

    /** The reasons so far to look at one server, and how many of them a finished look has covered. */
    private static final class Doubts {
        final AtomicLong failures = new AtomicLong();
        volatile long covered = -1;
    }

    Recovery(DecisionLog log, ServedTablets tablets) {
        this.tablets = tablets;
        this.log = log;
    }

    /** From now on the log may be another gateway's, so this one's view of it must decide nothing. */
    void stop() {
        stopped = true;
    }

    /** Leaves a transaction's branches to its own thread until it is {@link #release}d. */
    void claim(String xid, List<Branch> branches) {
        committing.put(xid, List.copyOf(branches));
        Set<ShardId> shards =
                branches.stream().map(branch -> branch.tablet.shard()).collect(toSet());
        pending.put(xid, new Pending(Instant.now(), shards));
    }

    /** {@code unfinished} are the tablets where a branch may still be prepared. */
    void release(String xid, List<ServedTablet> unfinished) {
        keepPending(
                xid,
                shard -> unfinished.stream().anyMatch(tablet -> tablet.shard().equals(shard)));
        committing.remove(xid);
        unfinished.forEach(this::doubt);
    }

    private void keepPending(String xid, Predicate<ShardId> unfinished) {
        pending.computeIfPresent(xid, (_, before) -> {
            Set<ShardId> left = before.shards().stream().filter(unfinished).collect(toSet());
            return left.isEmpty() ? null : new Pending(before.since(), left);
        });
    }

    /** The oldest first. */
    List<UnresolvedCommit> unresolved() {
        List<UnresolvedCommit> all = new ArrayList<>();
        pending.forEach((xid, open) -> {
            boolean abandoned = !committing.containsKey(xid);
            UnresolvedCommit.Outcome outcome = log.isCommitted(xid)
                    ? UnresolvedCommit.Outcome.COMMIT
                    : abandoned ? UnresolvedCommit.Outcome.ROLLBACK : UnresolvedCommit.Outcome.UNDECIDED;
            all.add(new UnresolvedCommit(xid, outcome, open.since(), open.shards()));
        });
        all.sort(Comparator.comparing(UnresolvedCommit::since));
        return all;
    }

    /**
     * Makes sure that a primary shows every decided commit, or throws. Any new connection is a reason to look, since
     * the server may have restarted.
     */
    void settle(ServedTablet primary) {
        Doubts state = doubtsOf(primary);
        if (state.covered != reasons(primary, state)) {
            sweep(primary, state);
        }
    }

    /**
     * Sweeps every primary, then forgets the decisions that have been finished for a whole round. A server that
     * crashes just after a commit can come back with that branch prepared again, so they are not dropped sooner.
     */
    void maintain(List<ServedTablet> primaries) {
        Set<String> finished = new HashSet<>(log.committed());
        finished.removeAll(committing.keySet());
        for (String xid : pending.keySet()) {
            // A shard that has been deleted will never finish.
            keepPending(
                    xid,
                    shard -> tablets.all().stream()
                            .anyMatch(tablet -> tablet.shard().equals(shard)));
        }
        boolean allSwept = true;
        for (ServedTablet primary : primaries) {
            try {
                sweep(primary);
            } catch (SqlError e) {
                LOG.log(Level.DEBUG, "cannot look for prepared transactions on " + primary.alias(), e);
                allSwept = false;
            }
        }
        try {
            log.forget(allSwept ? finishedBeforeLastRound : Set.of());
        } catch (IOException e) {
            LOG.log(Level.WARNING, "cannot compact the decision log", e);
        }
        finishedBeforeLastRound = allSwept ? finished : Set.of();
    }

    /** Gives a reason to look at a tablet that has become a primary. */
    void doubt(ServedTablet primary) {
        doubtsOf(primary).failures.incrementAndGet();
    }

    /** Ends every branch on the primary that no thread is committing, or throws. */
    void sweep(ServedTablet primary) {
        sweep(primary, doubtsOf(primary));
    }

    private void sweep(ServedTablet primary, Doubts state) {
        try (PooledConnection connection = primary.queries().borrow(ConnectionSettings.DEFAULT)) {
            // MySQL lets a read-only server end a branch, which on a replica would be a transaction of its own.
            tablets.requireCurrent(primary);
            long reasons = reasons(primary, state);
            List<String> abandoned = pending.keySet().stream()
                    .filter(xid -> !committing.containsKey(xid))
                    .toList();
            endOrphans(primary, connection.server());
            state.covered = reasons;
            abandoned.forEach(xid -> keepPending(xid, shard -> !shard.equals(primary.shard())));
        }
    }

    private void endOrphans(ServedTablet primary, ServerConnection server) {
        List<String> orphans = List.of();
        BranchHandover handover = null;
        for (int round = 0; round < MAX_ROUNDS; round++) {
            if (handover == null) {
                orphans = orphans(server);
                if (orphans.isEmpty()) {
                    return;
                }
                handover = new BranchHandover(server, connection -> isCommitting(primary, connection));
            }
            if (handover.isDone()) {
                if (end(orphans, server)) {
                    return;
                }
                handover = null;
            }
            if (!Waiting.pause(RETRY_PAUSE)) {
                break;
            }
        }
        throw SqlError.general("Shard %s is still finishing a commit across shards".formatted(primary.shard()));
    }

    private List<String> orphans(ServerConnection server) {
        return server.query("XA RECOVER").stream()
                .map(row -> Objects.requireNonNull(row.text(3)))
                .filter(xid -> xid.matches(XID_PREFIX + "[0-9a-f-]+") && !committing.containsKey(xid))
                .toList();
    }

    private boolean isCommitting(ServedTablet primary, long connection) {
        return committing.values().stream()
                .flatMap(List::stream)
                .anyMatch(branch -> branch.tablet.alias().equals(primary.alias())
                        && branch.connection.server().id() == connection);
    }

    /** Returns false if a branch was not there to end, or is still some connection's. */
    private boolean end(List<String> orphans, ServerConnection server) {
        boolean allEnded = true;
        for (String xid : orphans) {
            if (stopped) {
                throw Failures.shuttingDown();
            }
            try {
                server.update((log.isCommitted(xid) ? "XA COMMIT '" : "XA ROLLBACK '") + xid + "'");
            } catch (SqlError e) {
                if (!e.is(ErrorCode.UNKNOWN_XID, ErrorCode.XA_ROLLED_BACK)) {
                    throw e;
                }
                allEnded = false;
            }
        }
        return allEnded;
    }

    private Doubts doubtsOf(ServedTablet tablet) {
        return doubts.computeIfAbsent(tablet.queries(), _ -> new Doubts());
    }

    private static long reasons(ServedTablet tablet, Doubts state) {
        return state.failures.get() + tablet.queries().connectionsOpened();
    }
}
