package org.shardscope.engine.tablet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** GTID replication, in the words of one family of server. A position is that family's text for a set of GTIDs. */
abstract sealed class Replication permits MariaDbReplication, MysqlReplication {
    /** The primary no longer has, or never had, the transactions that the replica asks for. */
    private static final Set<String> FATAL_RECEIVER_ERRORS = Set.of("1236", "13114");

    static Replication of(ServerBinary binary) {
        return switch (binary.kind()) {
            case MARIADB -> new MariaDbReplication();
            case MYSQL -> new MysqlReplication(binary.series());
        };
    }

    abstract void follow(ServerConnection replica, int primaryPort, Account account);

    /** Everything in the server's binary log. */
    abstract String position(ServerConnection server);

    /** Everything that came before one binary log file. */
    abstract String positionBefore(ServerConnection server, String binlog);

    abstract boolean hasApplied(ServerConnection replica, String position);

    /** Holds back every commit until the connection closes. */
    abstract void blockCommits(ServerConnection server);

    /** What a copy of a primary's files must run so that it follows on from where the copy was taken. */
    abstract List<String> statementsForCopy();

    abstract String statusQuery();

    /** Copies a running server's files into the draft data directory of another. The source pauses meanwhile. */
    final void copy(MysqlServer source, ServerFolder target) throws IOException {
        target.create();
        Folders.delete(target.draft());
        try (ServerConnection lock = ServerConnection.open(source.address())) {
            lock.update("SET lock_wait_timeout = 2");
            blockCommits(lock);
            source.snapshot(target.draft());
        }
    }

    /** Why the replica has stopped for good, if it has. */
    final Optional<String> fatalError(ServerConnection replica) {
        RowStream status = (RowStream) replica.execute(statusQuery());
        List<String> names =
                status.columns().stream().map(ColumnDefinition::name).toList();
        for (Row row : status.toList()) {
            boolean applierStopped = "No".equals(row.text(names.indexOf(applierStateColumn(names))));
            if (applierStopped && !"0".equals(row.text(names.indexOf("Last_SQL_Errno")))) {
                return Optional.of("error " + row.text(names.indexOf("Last_SQL_Errno")) + " in applying a transaction");
            }
            if (FATAL_RECEIVER_ERRORS.contains(requireNonNull(row.text(names.indexOf("Last_IO_Errno"))))) {
                return Optional.ofNullable(row.text(names.indexOf("Last_IO_Error")));
            }
        }
        return Optional.empty();
    }

    private static String applierStateColumn(List<String> names) {
        return names.contains("Replica_SQL_Running") ? "Replica_SQL_Running" : "Slave_SQL_Running";
    }

    /** The ids of the XA transactions that are prepared and not yet concluded. */
    static Set<String> preparedBranches(ServerConnection server) {
        Set<String> branches = new HashSet<>();
        for (Row row : server.query("XA RECOVER")) {
            branches.add(row.text(0) + ":" + row.text(1) + ":" + row.text(3));
        }
        return branches;
    }

    static String value(ServerConnection server, String query) {
        return String.valueOf(server.query(query).getFirst().text(0));
    }
}
