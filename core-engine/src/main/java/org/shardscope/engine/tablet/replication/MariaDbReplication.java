package org.shardscope.engine.tablet.replication;

import com.google.common.base.Splitter;
import java.util.List;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.wire.ServerConnection;

final class MariaDbReplication extends Replication {
    @Override
    String worded(String sql) {
        return inOldWords(sql);
    }

    /** A primary waits for one replica only, which with itself is a majority of three. */
    @Override
    public int mostVoters() {
        return 2;
    }

    @Override
    void pointAt(ServerConnection replica, int primaryPort, Account account) {
        // Only an orphaned branch holds a row for long here. Failing soon gets the replica rebuilt soon.
        replica.update("SET GLOBAL innodb_lock_wait_timeout = 2, GLOBAL slave_transaction_retries = 2");
        replica.update("""
                CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %s, MASTER_USER = '%s', MASTER_PASSWORD = '%s',
                MASTER_USE_GTID = slave_pos, MASTER_CONNECT_RETRY = 1, MASTER_SSL = 0""".formatted(Loopback.HOST, primaryPort, account.user(), account.password()));
    }

    @Override
    void prepareToLead(ServerConnection server, int acknowledgements) {
        server.update("SET GLOBAL innodb_lock_wait_timeout = DEFAULT");
    }

    @Override
    public void prepareToFollow(ServerConnection formerPrimary) {
        statementsForCopy().forEach(formerPrimary::update);
    }

    @Override
    public String position(ServerConnection server) {
        return value(server, "SELECT @@gtid_binlog_pos");
    }

    @Override
    String applied(ServerConnection replica) {
        return value(replica, "SELECT @@gtid_slave_pos");
    }

    @Override
    String positionBefore(ServerConnection server, String binlog) {
        return value(server, "SELECT BINLOG_GTID_POS('" + binlog + "', 4)");
    }

    /**
     * The two differ on a primary that crashed, and on a replica that crashed in the middle of an XA step. The log of
     * either may then have a step that its tables lack.
     */
    @Override
    public boolean knowsItsPlace(ServerConnection replica) {
        return applied(replica).equals(position(replica));
    }

    /** A new primary uses the sequence numbers of lost transactions again, under its own server id. */
    @Override
    public boolean hasLogged(ServerConnection server, String position) {
        Splitter commas = Splitter.on(',').omitEmptyStrings();
        List<String> lastOfEachServer = commas.splitToList(value(server, "SELECT @@gtid_binlog_state"));
        return commas.splitToStream(position).allMatch(gtid -> {
            String origin = gtid.substring(0, gtid.lastIndexOf('-') + 1);
            return lastOfEachServer.stream()
                    .anyMatch(last ->
                            last.startsWith(origin) && GtidSet.parse(last).includes(GtidSet.parse(gtid)));
        });
    }

    @Override
    void blockCommits(ServerConnection server) {
        server.update("BACKUP STAGE START");
        server.update("BACKUP STAGE BLOCK_COMMIT");
        // A one-phase XA commit may not be in the files yet, and a copy would hold it as prepared.
        server.update("FLUSH NO_WRITE_TO_BINLOG ENGINE LOGS");
    }

    @Override
    public List<String> statementsForCopy() {
        return List.of("SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos");
    }
}
