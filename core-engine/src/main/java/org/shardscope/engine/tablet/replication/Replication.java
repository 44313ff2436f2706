package org.shardscope.engine.tablet.replication;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** GTID replication, in the words of one family of server. A position is that family's text for a set of GTIDs. */
public abstract sealed class Replication permits MariaDbReplication, MysqlReplication {
    /** Over 30 years, in milliseconds: a primary must never give up waiting and go on alone. */
    private static final long NEVER = 1_000_000_000_000L;

    public static Replication of(ServerBinary binary) {
        return switch (binary.kind()) {
            case MARIADB -> new MariaDbReplication();
            case MYSQL -> new MysqlReplication(binary.series());
        };
    }

    /** Turns MySQL 8.4's words, in capitals, into this server's. */
    abstract String worded(String sql);

    static String inOldWords(String sql) {
        return sql.replace("REPLICATION SOURCE", "MASTER")
                .replace("SOURCE", "MASTER")
                .replace("REPLICA", "SLAVE");
    }

    /** How many replicas can have a vote. */
    public abstract int mostVoters();

    /** Points a stopped replica at its primary. What it had received and not applied is dropped. */
    abstract void pointAt(ServerConnection replica, int primaryPort, Account account);

    /** Undoes what {@link #pointAt} set for a replica's sake, and makes commits wait for this many replicas. */
    abstract void prepareToLead(ServerConnection server, int acknowledgements);

    /** Lets a primary that has stopped writing follow on from all that it wrote. */
    public abstract void prepareToFollow(ServerConnection formerPrimary);

    /** Everything in the server's binary log. */
    public abstract String position(ServerConnection server);

    /** Everything that a replica has applied. */
    abstract String applied(ServerConnection replica);

    /** Everything that came before one binary log file. */
    abstract String positionBefore(ServerConnection server, String binlog);

    /** Whether a stopped replica's own records agree on where it is. */
    public abstract boolean knowsItsPlace(ServerConnection replica);

    /** Whether all of a position is in the server's own history. */
    public abstract boolean hasLogged(ServerConnection server, String position);

    /** Holds back every commit until the connection closes. */
    abstract void blockCommits(ServerConnection server);

    /** What a copy of a server's files must run so that it follows on from where the copy was taken. */
    public abstract List<String> statementsForCopy();

    public final boolean hasApplied(ServerConnection replica, String position) {
        return GtidSet.parse(applied(replica)).includes(GtidSet.parse(position));
    }

    /** {@code what} is STOP or START, and {@code thread} is IO_THREAD, SQL_THREAD, or empty for both. */
    public final void thread(ServerConnection replica, String what, String thread) {
        replica.update(worded(what + " REPLICA " + thread));
    }

    /** Starts a stopped replica. Only a voter acknowledges what it receives. */
    public final void follow(ServerConnection replica, int primaryPort, Account account, boolean votes) {
        replica.update("SET GLOBAL read_only = ON");
        semiSync(replica, "SOURCE", false);
        semiSync(replica, "REPLICA", votes);
        pointAt(replica, primaryPort, account);
        thread(replica, "START", "");
    }

    /** Makes a server follow nobody, and each of its commits wait for this many replicas. It stays read-only. */
    public final void lead(ServerConnection server, int acknowledgements) {
        thread(server, "STOP", "");
        server.update(worded("RESET REPLICA ALL"));
        semiSync(server, "REPLICA", false);
        prepareToLead(server, acknowledgements);
        if (acknowledgements > 0) {
            server.update(worded("SET GLOBAL RPL_SEMI_SYNC_SOURCE_TIMEOUT = " + NEVER
                    + ", GLOBAL RPL_SEMI_SYNC_SOURCE_WAIT_POINT = AFTER_SYNC"));
        }
        semiSync(server, "SOURCE", acknowledgements > 0);
    }

    /** {@code side} is SOURCE or REPLICA. */
    final void semiSync(ServerConnection server, String side, boolean on) {
        try {
            server.update(worded("SET GLOBAL RPL_SEMI_SYNC_" + side + "_ENABLED = " + (on ? "ON" : "OFF")));
        } catch (SqlError e) {
            // A MySQL without the plugin can still replicate asynchronously.
            if (on || !e.is(ErrorCode.UNKNOWN_VARIABLE)) {
                throw e;
            }
        }
    }

    /** Turning it on also syncs what has been committed meanwhile. */
    public static void syncEachCommit(ServerConnection server, boolean on) {
        server.update("SET GLOBAL sync_binlog = %d, GLOBAL innodb_flush_log_at_trx_commit = %d"
                .formatted(on ? 1 : 0, on ? 1 : 2));
        if (on) {
            server.update("FLUSH NO_WRITE_TO_BINLOG BINARY LOGS, ENGINE LOGS");
        }
    }

    /** With no fields if the server follows nobody. */
    public final ReplicaStatus status(ServerConnection server) {
        RowStream status = (RowStream) server.execute(worded("SHOW REPLICA STATUS"));
        Map<String, String> fields = new HashMap<>();
        for (Row row : status.toList()) {
            for (int i = 0; i < row.size(); i++) {
                String name = status.columns().get(i).name();
                fields.put(
                        name.replace("Master", "Source").replace("Slave", "Replica"),
                        requireNonNullElse(row.text(i), ""));
            }
        }
        return new ReplicaStatus(fields, applied(server));
    }

    /** Runs {@code work} while the server commits nothing. */
    public final void withoutCommits(MysqlServer server, FileWork work) {
        try (ServerConnection lock = ServerConnection.open(server.address())) {
            lock.update("SET lock_wait_timeout = 2");
            blockCommits(lock);
            FileWork.perform("copy the server's files", work);
        }
    }

    /** The ids of the XA transactions that are prepared and not yet concluded. */
    public static Set<String> preparedBranches(ServerConnection server) {
        Set<String> branches = new HashSet<>();
        for (Row row : server.query("XA RECOVER")) {
            branches.add(row.text(0) + ":" + row.text(1) + ":" + row.text(3));
        }
        return branches;
    }

    public static String value(ServerConnection server, String query) {
        return String.valueOf(server.query(query).getFirst().text(0));
    }
}
