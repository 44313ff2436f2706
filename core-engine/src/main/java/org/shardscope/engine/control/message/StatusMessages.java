package org.shardscope.engine.control.message;

import io.vitess.proto.Topodata;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletServerStatus;
import org.shardscope.engine.tablet.replication.ReplicaStatus;
import replicationdata.Replicationdata;

/** One reading of a tablet's server, as Vitess's messages. */
public final class StatusMessages {
    private static final int STOPPED = 1;
    private static final int CONNECTING = 2;
    private static final int RUNNING = 3;

    private final LocalTablet tablet;
    private final TabletServerStatus server;
    private final boolean mariaDb;

    public StatusMessages(LocalTablet tablet) {
        this.tablet = tablet;
        server = TabletServerStatus.of(tablet);
        mariaDb = tablet.server().binary().kind() == ServerKind.MARIADB;
    }

    public Replicationdata.FullStatus full() {
        Replicationdata.FullStatus.Builder status = Replicationdata.FullStatus.newBuilder()
                .setServerId((int) server.number("server_id"))
                .setServerUuid(server.text("server_uuid"))
                .setPrimaryStatus(Replicationdata.PrimaryStatus.newBuilder()
                        .setPosition(position(server.position()))
                        .setServerUuid(server.text("server_uuid")))
                .setGtidPurged(position(server.text("gtid_purged")))
                .setVersion(server.text("version"))
                .setVersionComment(server.text("version_comment"))
                .setReadOnly(server.isOn("read_only"))
                .setSuperReadOnly(server.isOn("super_read_only"))
                .setGtidMode(server.text("gtid_mode"))
                .setBinlogFormat(server.text("binlog_format"))
                .setBinlogRowImage(server.text("binlog_row_image"))
                .setLogBinEnabled(server.isOn("log_bin"))
                .setLogReplicaUpdates(server.isOn("log_replica_updates"))
                .setSemiSyncPrimaryEnabled(server.isOn("rpl_semi_sync_source_enabled"))
                .setSemiSyncReplicaEnabled(server.isOn("rpl_semi_sync_replica_enabled"))
                .setSemiSyncPrimaryStatus(server.isOn("rpl_semi_sync_source_status"))
                .setSemiSyncReplicaStatus(server.isOn("rpl_semi_sync_replica_status"))
                .setSemiSyncPrimaryClients((int) server.number("rpl_semi_sync_source_clients"))
                .setSemiSyncPrimaryTimeout(server.number("rpl_semi_sync_source_timeout"))
                .setSemiSyncWaitForReplicaCount(
                        mariaDb ? 1 : (int) server.number("rpl_semi_sync_source_wait_for_replica_count"))
                .setSemiSyncBlocked(server.isOn("rpl_semi_sync_source_enabled") && server.commitsAreStuck())
                .setTabletType(Topodata.TabletType.valueOf(tablet.spec().type().name()));
        if (server.replica().isPresent()) {
            status.setReplicationStatus(replication());
        }
        return status.build();
    }

    /** Of a primary, only the position. */
    public Replicationdata.Status replication() {
        Replicationdata.Status.Builder status =
                Replicationdata.Status.newBuilder().setPosition(position(server.position()));
        server.replica().ifPresent(replica -> describe(replica, status));
        return status.build();
    }

    private void describe(ReplicaStatus replica, Replicationdata.Status.Builder status) {
        String lag = replica.field("Seconds_Behind_Source");
        status.setSourceHost(replica.field("Source_Host"))
                .setSourcePort(number(replica.field("Source_Port")))
                .setSourceUser(replica.field("Source_User"))
                .setSourceServerId(number(replica.field("Source_Server_Id")))
                .setSourceUuid(replica.field("Source_UUID"))
                .setConnectRetry(number(replica.field("Connect_Retry")))
                .setRelayLogPosition(position(replica.receivedText()))
                .setFilePosition(filePosition(replica, "Relay_Source_Log_File", "Exec_Source_Log_Pos"))
                .setRelayLogSourceBinlogEquivalentPosition(
                        filePosition(replica, "Source_Log_File", "Read_Source_Log_Pos"))
                .setRelayLogFilePosition(filePosition(replica, "Relay_Log_File", "Relay_Log_Pos"))
                .setIoState(
                        replica.field("Replica_IO_Running").equals("Yes")
                                ? RUNNING
                                : replica.isReceiving() ? CONNECTING : STOPPED)
                .setSqlState(replica.isApplying() ? RUNNING : STOPPED)
                .setLastIoError(replica.field("Last_IO_Error"))
                .setLastSqlError(replica.field("Last_SQL_Error"))
                .setAutoPosition(!mariaDb)
                .setUsingGtid(mariaDb)
                .setReplicationLagSeconds(number(lag))
                .setReplicationLagUnknown(lag.isEmpty());
    }

    private String position(String gtids) {
        return position(tablet.server().binary().kind(), gtids);
    }

    public static String position(ServerKind kind, String gtids) {
        return (kind == ServerKind.MARIADB ? "MariaDB/" : "MySQL56/") + gtids.replace("\n", "");
    }

    private static String filePosition(ReplicaStatus replica, String file, String offset) {
        return replica.field(file).isEmpty() ? "" : "FilePos/" + replica.field(file) + ":" + replica.field(offset);
    }

    private static int number(String text) {
        return text.isEmpty() ? 0 : Integer.parseInt(text);
    }
}
