package org.shardscope.engine.tablet;

import java.util.List;
import org.shardscope.engine.wire.ServerConnection;

final class MariaDbReplication extends Replication {
    @Override
    void follow(ServerConnection replica, int primaryPort, Account account) {
        replica.update("STOP SLAVE");
        // Only an orphaned branch holds a row for long here. Failing soon gets the replica rebuilt soon.
        replica.update("SET GLOBAL innodb_lock_wait_timeout = 2, GLOBAL slave_transaction_retries = 2");
        replica.update("""
                CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %s, MASTER_USER = '%s', MASTER_PASSWORD = '%s',
                MASTER_USE_GTID = slave_pos, MASTER_CONNECT_RETRY = 1, MASTER_SSL = 0""".formatted(Loopback.HOST, primaryPort, account.user(), account.password()));
        replica.update("START SLAVE");
    }

    @Override
    String position(ServerConnection server) {
        return value(server, "SELECT @@gtid_binlog_pos");
    }

    @Override
    String positionBefore(ServerConnection server, String binlog) {
        return value(server, "SELECT BINLOG_GTID_POS('" + binlog + "', 4)");
    }

    @Override
    boolean hasApplied(ServerConnection replica, String position) {
        return value(replica, "SELECT MASTER_GTID_WAIT('" + position + "', 0)").equals("0");
    }

    @Override
    void blockCommits(ServerConnection server) {
        server.update("BACKUP STAGE START");
        server.update("BACKUP STAGE BLOCK_COMMIT");
        // A one-phase XA commit may not be in the files yet, and a copy would hold it as prepared.
        server.update("FLUSH NO_WRITE_TO_BINLOG ENGINE LOGS");
    }

    @Override
    List<String> statementsForCopy() {
        return List.of("SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos");
    }

    @Override
    String statusQuery() {
        return "SHOW SLAVE STATUS";
    }
}
