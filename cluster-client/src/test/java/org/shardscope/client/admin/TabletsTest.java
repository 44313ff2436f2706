package org.shardscope.client.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.client.admin.RecordedCluster.LOW;
import static org.shardscope.client.admin.RecordedCluster.REPLICA;
import static org.shardscope.client.admin.RecordedVtctld.recorded;

import com.google.protobuf.Message;
import io.grpc.Status;
import io.vitess.proto.Topodata;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import logutil.Logutil;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.replication.PromotionRisk;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.gtid.GtidSet.Transactions;
import vtctldata.Vtctldata.GetBackupsResponse;
import vtctldata.Vtctldata.GetFullStatusRequest;
import vtctldata.Vtctldata.GetFullStatusResponse;
import vtctldata.Vtctldata.GetTabletResponse;
import vtctldata.Vtctldata.PlannedReparentShardRequest;
import vtctldata.Vtctldata.RestoreFromBackupRequest;
import vtctldata.Vtctldata.RestoreFromBackupResponse;

class TabletsTest {
    private static final String SOURCE = "96e5cff5-0549-11f2-a7c2-02fc00000001";
    private static final String STRANGER = "96e481b5-0549-11f2-9d07-02fc00000001";

    @AutoClose
    private final RecordedVtctld vtctld = new RecordedVtctld();

    private final GetFullStatusResponse primary = recorded("GetFullStatus-primary", GetFullStatusResponse.class);
    private final GetFullStatusResponse replica = recorded("GetFullStatus-replica", GetFullStatusResponse.class);

    TabletsTest() throws IOException {}

    private ShardStatus status(Supplier<Message> ofPrimary, Message ofReplica) throws ClusterException {
        vtctld.answer(
                "GetFullStatus",
                request -> ((GetFullStatusRequest) request).getTabletAlias().getUid() == 100
                        ? ofPrimary.get()
                        : ofReplica);
        return vtctld.admin().tablets().status(LOW);
    }

    private static GetFullStatusResponse at(GetFullStatusResponse reply, String position) {
        GetFullStatusResponse.Builder changed = reply.toBuilder();
        changed.getStatusBuilder().getPrimaryStatusBuilder().setPosition(position);
        return changed.build();
    }

    private Optional<Transactions> errant(GetFullStatusResponse ofPrimary, String replicaAt) throws ClusterException {
        return status(() -> ofPrimary, at(replica, replicaAt))
                .tablets()
                .getLast()
                .errant();
    }

    @Test
    void readsThePrimaryLast() throws Exception {
        TabletStatus status = status(() -> primary, replica).tablets().getLast();
        assertThat(vtctld.requests(GetFullStatusRequest.class))
                .extracting(request -> request.getTabletAlias().getUid())
                .containsExactly(101, 100);
        assertThat(status.errant()).contains(Transactions.NONE);
        assertThat(status.server().orElseThrow().lag()).contains(Duration.ZERO);
    }

    @Test
    void aStoppedReplicaHasNoLagAndWouldLoseWhatItLacks() throws Exception {
        ShardStatus shard =
                status(() -> primary, recorded("GetFullStatus-replication-stopped", GetFullStatusResponse.class));
        TabletStatus stopped = shard.tablets().getLast();
        assertThat(stopped.server().orElseThrow().replication()).isEqualTo(ServerStatus.Replication.STOPPED);
        assertThat(stopped.server().orElseThrow().lag()).isEmpty();
        assertThat(PromotionRisk.of(shard, stopped).lacking())
                .containsExactly(
                        new PromotionRisk.Lack("zone1-0000000100", new Transactions(10, SOURCE + ":5464-5473")));
    }

    @Test
    void whatIsInTheRelayLogIsNotLost() throws Exception {
        ShardStatus shard = status(() -> primary, at(replica, "MySQL56/" + SOURCE + ":1-5000"));
        assertThat(PromotionRisk.of(shard, shard.tablets().getLast()).lacking()).isEmpty();
    }

    @Test
    void withNoPrimaryToCompareNothingIsKnown() throws Exception {
        ShardStatus shard = status(
                () -> {
                    throw Status.UNKNOWN
                            .withDescription("rpc error: code = Unavailable desc = connection refused")
                            .asRuntimeException();
                },
                replica);
        assertThat(shard.primary().orElseThrow().failure()).isEqualTo("connection refused");
        assertThat(shard.tablets().getLast().errant()).isEmpty();
        assertThat(PromotionRisk.of(shard, shard.tablets().getLast()).unknown()).containsExactly("zone1-0000000100");
    }

    @Test
    void onlyAnotherServersTransactionsAreErrant() throws Exception {
        assertThat(errant(primary, "MySQL56/" + SOURCE + ":1-5474")).contains(Transactions.NONE);
        String written = "MySQL56/" + STRANGER + ":1-2," + SOURCE + ":1-9";
        assertThat(errant(primary, written)).contains(new Transactions(2, STRANGER + ":1-2"));
        GetFullStatusResponse.Builder demoted = primary.toBuilder();
        demoted.getStatusBuilder().setReadOnly(true);
        assertThat(errant(demoted.build(), written)).isEmpty();
    }

    @Test
    void mariaDbShowsErrantTransactionsOnlyAtItsLastGtid() throws Exception {
        long source = primary.getStatus().getServerId();
        long own = replica.getStatus().getServerId();
        GetFullStatusResponse maria = at(primary, "MariaDB/0-" + source + "-50");
        assertThat(errant(maria, "MariaDB/0-" + source + "-51")).contains(Transactions.NONE);
        assertThat(errant(maria, "MariaDB/0-7-40")).contains(Transactions.NONE);
        assertThat(errant(maria, "MariaDB/0-" + own + "-50")).contains(new Transactions(1, "0-" + own + "-50"));
        assertThat(errant(maria, "MariaDB/0-" + source + "-50,3-" + own + "-2"))
                .contains(new Transactions(2, "up to 3-" + own + "-2"));
        assertThat(errant(maria, "MariaDB/0-" + own + "-40")).isEmpty();
        assertThat(errant(at(primary, "MariaDB/0-" + own + "-40"), "MariaDB/0-" + own + "-40"))
                .contains(Transactions.NONE);
    }

    @Test
    void aReparentNamesThePrimaryThatTheUserSaw() throws Exception {
        vtctld.replay("PlannedReparentShard");
        Tablets.Promotion promotion = vtctld.admin().tablets().plannedReparent(LOW, REPLICA, false);
        assertThat(promotion.primary()).isEqualTo("zone1-0000000201");
        assertThat(promotion.steps()).contains("demoting current primary: zone1-0000000200");
        assertThat(vtctld.requests(PlannedReparentShardRequest.class)
                        .getFirst()
                        .getExpectedPrimary()
                        .getUid())
                .isEqualTo(100);
    }

    @Test
    void backupsAreStreamedAndRestoredByTheirTime() throws Exception {
        vtctld.replay("Backup");
        vtctld.replay("GetBackups");
        List<String> progress = new ArrayList<>();
        Backups backups = vtctld.admin().backups();
        backups.take(REPLICA, false, progress::add);
        assertThat(progress).hasSize(6).endsWith("restarting mysql replication");
        answerGetTabletWith(Topodata.TabletType.REPLICA);
        backups.restore(backups.of(LOW).getFirst(), REPLICA, _ -> {});
        assertThat(vtctld.requests(RestoreFromBackupRequest.class)
                        .getFirst()
                        .getBackupTime()
                        .getSeconds())
                .isEqualTo(1798743238);
    }

    @Test
    void aReplicaThatWasPromotedMeanwhileIsNotRestored() throws Exception {
        vtctld.replay("GetBackups");
        answerGetTabletWith(Topodata.TabletType.PRIMARY);
        Backups backups = vtctld.admin().backups();
        Backup backup = backups.of(LOW).getFirst();
        assertThatThrownBy(() -> backups.restore(backup, REPLICA, _ -> {}))
                .hasMessageContaining("has become the primary");
        assertThat(vtctld.requests(RestoreFromBackupRequest.class)).isEmpty();
    }

    @Test
    void aBackupThatTheTabletWouldPassOverIsNotRestored() throws Exception {
        vtctld.replay("GetBackups");
        answerGetTabletWith(Topodata.TabletType.REPLICA);
        Backups backups = vtctld.admin().backups();
        Backup backup = backups.of(LOW).getFirst();
        assertThat(backup.condition()).isEqualTo(Backup.Condition.UNCHECKED);

        answerRestoreWith("2026-01-01.000000.zone1-0000000101");
        assertThatThrownBy(() -> backups.restore(backup, REPLICA, _ -> {}))
                .hasMessageContaining("would take 2026-01-01.000000.zone1-0000000101 in its place");
        assertThat(vtctld.requests(RestoreFromBackupRequest.class))
                .singleElement()
                .matches(RestoreFromBackupRequest::getDryRun);

        answerRestoreWith(backup.name());
        assertThat(backups.restore(backup, REPLICA, _ -> {})).contains(backup.name());
        assertThat(vtctld.lastRequest())
                .isEqualTo("tablet_alias { cell: \"zone1\" uid: 101 } backup_time { seconds: 1798743238 }");

        vtctld.answer("GetBackups", _ -> GetBackupsResponse.getDefaultInstance());
        assertThatThrownBy(() -> backups.restore(backup, REPLICA, _ -> {})).hasMessageContaining("removed meanwhile");
        assertThat(vtctld.requests(RestoreFromBackupRequest.class)).hasSize(3);
    }

    private void answerRestoreWith(String name) {
        String line = "Restore: found backup suite/-80 " + name
                + " to restore using the specified timestamp of '2026-12-31.185358'";
        vtctld.answer(
                "RestoreFromBackup",
                _ -> RestoreFromBackupResponse.newBuilder()
                        .setEvent(Logutil.Event.newBuilder().setValue(line))
                        .build());
    }

    private void answerGetTabletWith(Topodata.TabletType type) {
        vtctld.answer(
                "GetTablet",
                _ -> GetTabletResponse.newBuilder()
                        .setTablet(Topodata.Tablet.newBuilder().setType(type))
                        .build());
    }
}
