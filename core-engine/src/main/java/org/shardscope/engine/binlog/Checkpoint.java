package org.shardscope.engine.binlog;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/**
 * How far a follower has come. Stored with what it applied, it lets the follower resume with no transaction missed or
 * repeated.
 *
 * @param delivered every commit in it has been passed on
 * @param resume where reading must start again, and so the oldest position whose binary logs must be kept. It lies
 *     before {@code delivered} while an XA transaction is prepared, because its rows were logged at PREPARE
 */
public record Checkpoint(GtidSet delivered, GtidSet resume) {
    private static final Duration XA_WAIT = Duration.ofSeconds(60);

    /**
     * The point from which to follow when tables are about to be copied: a read that starts after this call sees every
     * commit that the follower will not deliver. It may see later ones too.
     */
    public static Checkpoint beforeCopy(ServerConnection server) {
        GtidSet visible = visiblePosition(server);
        // A branch is in the log before XA RECOVER lists it.
        for (PendingXa pending : List.of(PendingXa.STATEMENTS, PendingXa.PREPARED)) {
            Set<String> left = pending.awaitEnd(server, XA_WAIT);
            if (!left.isEmpty()) {
                throw SqlError.general("A copy cannot start while a distributed transaction stays unresolved: " + left);
            }
        }
        return new Checkpoint(visible, visible);
    }

    /** All that the server has logged, which takes in every commit that it has acknowledged. */
    public static GtidSet endOfLog(ServerConnection server) {
        String query = server.kind() == ServerKind.MARIADB ? "SELECT @@gtid_binlog_pos" : "SELECT @@gtid_executed";
        return GtidSet.parse(String.valueOf(server.query(query).getFirst().text(0)));
    }

    public static Checkpoint parse(String text) {
        int bar = text.indexOf('|');
        return new Checkpoint(GtidSet.parse(text.substring(0, bar)), GtidSet.parse(text.substring(bar + 1)));
    }

    /** MariaDB's GTID position runs ahead of what readers see while a commit waits for a replica. */
    private static GtidSet visiblePosition(ServerConnection server) {
        if (server.kind() == ServerKind.MYSQL) {
            return endOfLog(server);
        }
        LogPlace place = LogPlace.visible(server);
        String gtids = server.query("SELECT BINLOG_GTID_POS('%s', %s)".formatted(place.file(), place.offset()))
                .getFirst()
                .text(0);
        if (gtids == null) {
            throw SqlError.general("The server's binary log moved on while its position was being read");
        }
        return GtidSet.parse(gtids);
    }

    @Override
    public String toString() {
        return delivered + "|" + resume;
    }
}
