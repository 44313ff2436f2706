package org.shardscope.engine.gateway.schema;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Signal;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Table locks across all shards, for LOCK TABLES and for schema changes. Every client comes through the gateway, so
 * they can be held here. While no lock exists, a statement only notes the tables it uses.
 *
 * <p>In the maps, true means writing.
 */
public final class TableLocks {
    /** Stands for the tables behind a view. */
    public static final TableName ANY_TABLE = new TableName(null, "*");

    private static final Duration TIMEOUT = Duration.ofSeconds(50);
    private static final Duration KILL_CHECK = Duration.ofMillis(50);

    private final Signal released = new Signal();
    private final Set<Holder> holders = ConcurrentHashMap.newKeySet();
    private final Set<Holder> lockers = ConcurrentHashMap.newKeySet();

    /** {@code checkInterrupt} throws if the session's statement has been killed. */
    public Holder newHolder(Runnable checkInterrupt) {
        Holder holder = new Holder(checkInterrupt);
        holders.add(holder);
        return holder;
    }

    private static boolean conflict(Map<TableName, Boolean> first, Map<TableName, Boolean> second) {
        for (Map.Entry<TableName, Boolean> one : first.entrySet()) {
            for (Map.Entry<TableName, Boolean> other : second.entrySet()) {
                boolean same = one.getKey().equals(other.getKey())
                        || one.getKey().equals(ANY_TABLE)
                        || other.getKey().equals(ANY_TABLE);
                if (same && (one.getValue() || other.getValue())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** One session's locks, and the tables that its statement or transaction uses. */
    public final class Holder implements AutoCloseable {
        private final Runnable checkInterrupt;
        private volatile Map<TableName, Boolean> used = Map.of();
        private Map<TableName, Boolean> wanted = Map.of();
        private Map<TableName, Boolean> locked = Map.of();
        /** The tables that it waits to use. */
        private volatile Map<TableName, Boolean> awaited = Map.of();

        private Holder(Runnable checkInterrupt) {
            this.checkInterrupt = checkInterrupt;
        }

        /** Waits until no other session's lock forbids this use, which lasts until {@link #endUse}. */
        public void use(Map<TableName, Boolean> tables) {
            Map<TableName, Boolean> before = used;
            Map<TableName, Boolean> after = before.isEmpty() ? tables : merged(before, tables);
            // A locker announces itself and then looks at uses, so one of the two sees the other.
            used = after;
            if (lockers.isEmpty()) {
                return;
            }
            used = before;
            released.raise();
            awaited = tables;
            await(() -> {
                // A session that the locker may be waiting for must be let through.
                boolean yields = before.isEmpty() && locked.isEmpty();
                boolean free = lockers.stream()
                        .noneMatch(other -> other != this
                                && (conflict(other.locked, tables) || (yields && conflict(other.wanted, tables))));
                used = free ? after : before;
                return free;
            });
        }

        public void endUse() {
            used = Map.of();
            if (!lockers.isEmpty()) {
                released.raise();
            }
        }

        /** Adds these locks, once other sessions have finished with the tables, and returns those held before. */
        public Map<TableName, Boolean> lock(Map<TableName, Boolean> tables) {
            Map<TableName, Boolean> before = locked;
            update(before, tables);
            try {
                await(() -> {
                    boolean free = holders.stream()
                            .noneMatch(other ->
                                    other != this && (conflict(other.locked, tables) || conflict(other.used, tables)));
                    locked = free ? merged(before, tables) : before;
                    return free;
                });
            } finally {
                update(locked, Map.of());
            }
            return before;
        }

        /** The tables that it waits to lock or to use. Any thread may ask. */
        public Set<TableName> waitsOn() {
            synchronized (TableLocks.this) {
                return wanted.isEmpty() ? awaited.keySet() : wanted.keySet();
            }
        }

        /** Any thread may ask. */
        public boolean waitsFor(Holder other) {
            synchronized (TableLocks.this) {
                return other != this
                        && (conflict(other.locked, wanted)
                                || conflict(other.used, wanted)
                                || conflict(other.locked, awaited)
                                || (!holdsAnything() && conflict(other.wanted, awaited)));
            }
        }

        public boolean holdsLocks() {
            return !locked.isEmpty();
        }

        /** Whether the session has locked tables, or is in a transaction that has used any. */
        public boolean holdsAnything() {
            return holdsLocks() || !used.isEmpty();
        }

        /** Gives up all locks but these. */
        public void keepOnly(Map<TableName, Boolean> tables) {
            if (holdsLocks()) {
                update(tables, Map.of());
            }
        }

        @Override
        public void close() {
            keepOnly(Map.of());
            holders.remove(this);
        }

        private void update(Map<TableName, Boolean> nowLocked, Map<TableName, Boolean> nowWanted) {
            synchronized (TableLocks.this) {
                locked = nowLocked;
                wanted = nowWanted;
                if (locked.isEmpty() && wanted.isEmpty()) {
                    lockers.remove(this);
                } else {
                    lockers.add(this);
                }
            }
            released.raise();
        }

        private void await(BooleanSupplier attempt) {
            Deadline deadline = Deadline.after(TIMEOUT);
            BooleanSupplier underLock = () -> {
                synchronized (TableLocks.this) {
                    return attempt.getAsBoolean();
                }
            };
            try {
                while (!released.until(KILL_CHECK, underLock)) {
                    checkInterrupt.run();
                    if (deadline.hasPassed() || Thread.currentThread().isInterrupted()) {
                        throw new SqlError(
                                ErrorCode.LOCK_WAIT_TIMEOUT, "Lock wait timeout exceeded; try restarting transaction");
                    }
                }
            } finally {
                awaited = Map.of();
            }
        }

        private static Map<TableName, Boolean> merged(Map<TableName, Boolean> first, Map<TableName, Boolean> second) {
            Map<TableName, Boolean> all = new HashMap<>(first);
            second.forEach((table, writes) -> all.merge(table, writes, Boolean::logicalOr));
            return all;
        }
    }
}
