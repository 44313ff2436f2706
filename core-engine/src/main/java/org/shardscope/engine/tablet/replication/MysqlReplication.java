package org.shardscope.engine.tablet.replication;

import java.util.List;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

public final class MysqlReplication extends Replication {
    /** Early releases of 8.0 know only the old words, and 8.4 only the new. */
    private final boolean oldWords;

    public MysqlReplication(String series) {
        oldWords = series.equals("8.0");
    }

    public String pluginOption() {
        return oldWords
                ? "--plugin-load=semisync_master.so;semisync_slave.so"
                : "--plugin-load=semisync_source.so;semisync_replica.so";
    }

    @Override
    String worded(String sql) {
        return oldWords ? inOldWords(sql) : sql;
    }

    @Override
    public int mostVoters() {
        return Integer.MAX_VALUE;
    }

    @Override
    void pointAt(ServerConnection replica, int primaryPort, Account account) {
        replica.update(worded("RESET REPLICA"));
        replica.update(worded("""
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %s, SOURCE_USER = '%s',
                SOURCE_PASSWORD = '%s', SOURCE_AUTO_POSITION = 1, SOURCE_CONNECT_RETRY = 1,
                SOURCE_RETRY_COUNT = 1000000000, SOURCE_SSL = 0, GET_SOURCE_PUBLIC_KEY = 1""".formatted(Loopback.HOST, primaryPort, account.user(), account.password())));
    }

    @Override
    void prepareToLead(ServerConnection server, int acknowledgements) {
        if (acknowledgements > 0) {
            server.update(worded("SET GLOBAL RPL_SEMI_SYNC_SOURCE_WAIT_FOR_REPLICA_COUNT = " + acknowledgements));
        }
    }

    @Override
    public void prepareToFollow(ServerConnection formerPrimary) {
        // MySQL keeps one set of GTIDs, whoever wrote them.
    }

    @Override
    public String position(ServerConnection server) {
        return value(server, "SELECT @@gtid_executed").replace("\n", "");
    }

    @Override
    String applied(ServerConnection replica) {
        return position(replica);
    }

    @Override
    String positionBefore(ServerConnection server, String binlog) {
        // A file's second event is Previous_gtids.
        Row event = server.query("SHOW BINLOG EVENTS IN '" + binlog + "' LIMIT 1, 1")
                .getFirst();
        return String.valueOf(event.text(event.size() - 1));
    }

    @Override
    public boolean knowsItsPlace(ServerConnection replica) {
        return true;
    }

    @Override
    public boolean hasLogged(ServerConnection server, String position) {
        return hasApplied(server, position);
    }

    @Override
    void blockCommits(ServerConnection server) {
        server.update("FLUSH TABLES WITH READ LOCK");
    }

    @Override
    public List<String> statementsForCopy() {
        return List.of();
    }
}
