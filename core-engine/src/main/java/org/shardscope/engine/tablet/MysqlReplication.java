package org.shardscope.engine.tablet;

import java.util.List;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

final class MysqlReplication extends Replication {
    /** Early releases of 8.0 know only the old words, and 8.4 only the new. */
    private final boolean oldWords;

    MysqlReplication(String series) {
        oldWords = series.equals("8.0");
    }

    @Override
    void follow(ServerConnection replica, int primaryPort, Account account) {
        replica.update(worded("STOP REPLICA"));
        replica.update(worded("RESET REPLICA"));
        replica.update(worded("""
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %s, SOURCE_USER = '%s',
                SOURCE_PASSWORD = '%s', SOURCE_AUTO_POSITION = 1, SOURCE_CONNECT_RETRY = 1,
                SOURCE_RETRY_COUNT = 1000000000, SOURCE_SSL = 0, GET_SOURCE_PUBLIC_KEY = 1""".formatted(Loopback.HOST, primaryPort, account.user(), account.password())));
        replica.update(worded("START REPLICA"));
    }

    @Override
    String position(ServerConnection server) {
        return value(server, "SELECT @@gtid_executed");
    }

    @Override
    String positionBefore(ServerConnection server, String binlog) {
        // A file's second event is Previous_gtids.
        Row event = server.query("SHOW BINLOG EVENTS IN '" + binlog + "' LIMIT 1, 1")
                .getFirst();
        return String.valueOf(event.text(event.size() - 1));
    }

    @Override
    boolean hasApplied(ServerConnection replica, String position) {
        return value(replica, "SELECT GTID_SUBSET('" + position + "', @@gtid_executed)")
                .equals("1");
    }

    @Override
    void blockCommits(ServerConnection server) {
        server.update("FLUSH TABLES WITH READ LOCK");
    }

    @Override
    List<String> statementsForCopy() {
        return List.of();
    }

    @Override
    String statusQuery() {
        return worded("SHOW REPLICA STATUS");
    }

    private String worded(String sql) {
        return oldWords
                ? sql.replace("REPLICATION SOURCE", "MASTER")
                        .replace("SOURCE", "MASTER")
                        .replace("REPLICA", "SLAVE")
                : sql;
    }
}
