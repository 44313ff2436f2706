package org.shardscope.engine.gateway.shard;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;

/** Finds sessions that wait for each other's locks on different servers, which no one server can see. */
final class DeadlockDetector {
    private static final System.Logger LOG = System.getLogger(DeadlockDetector.class.getName());
    /** InnoDB's view of its waits may be this old. */
    private static final long MIN_WAIT_NANOS = Duration.ofMillis(100).toNanos();

    private static final String WAITS = """
            SELECT waiter.trx_mysql_thread_id, holder.trx_mysql_thread_id FROM %s w
            JOIN information_schema.innodb_trx waiter ON waiter.trx_id = w.requesting_%s
            JOIN information_schema.innodb_trx holder ON holder.trx_id = w.blocking_%<s""";

    private final Set<ShardLink> links;
    private final String waitsQuery;

    private record Connection(ServedTablet tablet, long id) {
        static Connection of(Branch branch) {
            return new Connection(branch.tablet, branch.connection.server().id());
        }
    }

    /** A query that has run for a while, and the sessions whose locks it waits for. */
    private record Wait(ShardLink link, Branch branch, long since, Set<ShardLink> holders) {
        boolean continues() {
            return branch.isRunning() && branch.runningSince() == since;
        }
    }

    DeadlockDetector(Set<ShardLink> links, ServerKind server) {
        this.links = links;
        waitsQuery = switch (server) {
            case MARIADB -> WAITS.formatted("information_schema.innodb_lock_waits", "trx_id");
            case MYSQL -> WAITS.formatted("performance_schema.data_lock_waits", "engine_transaction_id");
        };
    }

    void breakCycles() {
        Map<Connection, ShardLink> owners = new HashMap<>();
        Map<Connection, Wait> waits = new HashMap<>();
        long now = System.nanoTime();
        for (ShardLink link : links) {
            for (Branch branch : link.loans.all()) {
                owners.put(Connection.of(branch), link);
                if (branch.isRunning() && now - branch.runningSince() > MIN_WAIT_NANOS) {
                    waits.put(Connection.of(branch), new Wait(link, branch, branch.runningSince(), new HashSet<>()));
                }
            }
        }
        List<ServedTablet> tablets =
                waits.keySet().stream().map(Connection::tablet).distinct().toList();
        if (tablets.size() < 2) {
            return;
        }
        tablets.forEach(tablet -> findHolders(tablet, waits, owners));
        List<Wait> live = new ArrayList<>(waits.values());
        live.removeIf(wait -> !wait.continues());
        // As in InnoDB, the wait that closed the cycle is the one to fail.
        live.sort(Comparator.comparingLong(wait -> now - wait.since()));
        for (Wait wait : List.copyOf(live)) {
            if (live.contains(wait) && leadsTo(wait.link(), wait, live, new HashSet<>())) {
                wait.link()
                        .interrupt(new SqlError(
                                ErrorCode.DEADLOCK,
                                "Deadlock found when trying to get lock; try restarting transaction"));
                live.removeIf(other -> other.link().equals(wait.link()));
            }
        }
    }

    private void findHolders(ServedTablet tablet, Map<Connection, Wait> waits, Map<Connection, ShardLink> owners) {
        try (PooledConnection connection = tablet.queries().borrow(ConnectionSettings.DEFAULT)) {
            for (Row row : connection.server().query(waitsQuery)) {
                Wait wait = waits.get(connectionIn(row, 0, tablet));
                ShardLink holder = owners.get(connectionIn(row, 1, tablet));
                if (wait != null && holder != null) {
                    wait.holders().add(holder);
                }
            }
        } catch (SqlError e) {
            LOG.log(Level.DEBUG, "cannot read the lock waits of " + tablet.alias(), e);
        }
    }

    private static Connection connectionIn(Row row, int column, ServedTablet tablet) {
        return new Connection(tablet, Long.parseLong(Objects.requireNonNullElse(row.text(column), "0")));
    }

    private static boolean leadsTo(ShardLink goal, Wait from, List<Wait> waits, Set<ShardLink> visited) {
        for (ShardLink holder : from.holders()) {
            if (holder.equals(goal)) {
                return true;
            }
            if (visited.add(holder)
                    && waits.stream()
                            .anyMatch(next -> next.link().equals(holder) && leadsTo(goal, next, waits, visited))) {
                return true;
            }
        }
        return false;
    }
}
