package org.shardscope.engine.gateway.shard;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.shardscope.client.support.Signal;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Knows which sessions use which primaries, and makes them wait for a {@link TrafficHold}.
 *
 * <p>A session notes each use on its {@link Ticket} and then looks for holds. A hold announces itself and then looks at
 * the tickets. So one of the two sees the other, and while there is no hold a statement takes no shared lock.
 */
final class PrimaryTraffic {

    private static final long POLL_MILLIS = 50;

    /** Raised, while there is a hold, whenever a session may have stopped using something. */
    final Signal departures = new Signal();

    private final List<TrafficHold> holds = new CopyOnWriteArrayList<>();
    private final AtomicLong holdsBegun = new AtomicLong();
    /** Grows whenever plans made earlier may lead to the wrong place. */
    private final AtomicLong layout = new AtomicLong();

    /** Returns the hold's place in time, against which a ticket counts as under way or as new. */
    synchronized long add(TrafficHold hold) {
        holds.add(hold);
        return holdsBegun.incrementAndGet();
    }

    synchronized void remove(TrafficHold hold) {
        holds.remove(hold);
        notifyAll();
    }

    void noteDeparture() {
        if (!holds.isEmpty()) {
            departures.raise();
        }
    }

    void layoutChanged() {
        layout.incrementAndGet();
    }

    /** What one session's transaction, or its statement outside any, has used so far. */
    final class Ticket {
        private final Runnable checkInterrupt;
        private final Set<String> keyspaces = ConcurrentHashMap.newKeySet();
        private final Set<ShardId> shards = ConcurrentHashMap.newKeySet();
        private volatile long holdsBefore;
        private long plannedAt;
        private boolean turnedBack;

        Ticket(Runnable checkInterrupt) {
            this.checkInterrupt = checkInterrupt;
        }

        void beforePlanning() {
            plannedAt = layout.get();
            turnedBack = false;
        }

        boolean wasTurnedBack(SqlError error) {
            return turnedBack && error.is(ErrorCode.STALE_PLAN);
        }

        /** Waits for any hold on the keyspace, and throws {@link ErrorCode#STALE_PLAN} if the statement must start again. */
        void enter(String keyspace) {
            if (keyspaces.contains(keyspace)) {
                return;
            }
            pass(keyspaces, keyspace, hold -> hold.stopsEntryTo(keyspace, this));
            if (plannedAt != layout.get()) {
                keyspaces.remove(keyspace);
                noteDeparture();
                turnedBack = true;
                throw new SqlError(ErrorCode.STALE_PLAN, "The tables moved while the statement ran; try it again");
            }
        }

        void enter(ShardId shard) {
            if (!shards.contains(shard)) {
                enter(shard.keyspace());
                pass(shards, shard, hold -> hold.stopsEntryTo(shard));
            }
        }

        private <T> void pass(Set<T> used, T place, Predicate<TrafficHold> stops) {
            if (keyspaces.isEmpty()) {
                holdsBefore = holdsBegun.get();
            }
            used.add(place);
            if (holds.isEmpty()) {
                return;
            }
            synchronized (PrimaryTraffic.this) {
                used.remove(place);
                noteDeparture();
                while (holds.stream().anyMatch(stops)) {
                    checkInterrupt.run();
                    try {
                        PrimaryTraffic.this.wait(POLL_MILLIS);
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                        throw Failures.interrupted();
                    }
                }
                used.add(place);
            }
        }

        boolean beganBefore(long hold) {
            return holdsBefore < hold;
        }

        boolean uses(String keyspace) {
            return keyspaces.contains(keyspace);
        }

        boolean uses(ShardId shard) {
            return shards.contains(shard);
        }

        void leave() {
            shards.clear();
            keyspaces.clear();
            noteDeparture();
        }
    }
}
