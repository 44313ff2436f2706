package org.shardscope.app.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.actions.Action;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.admin.Backup.Condition;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.StuckTransaction.Branch;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import replicationdata.Replicationdata.FullStatus;

/** What the dialogs of backups and transactions say. Nothing here reaches a cluster. */
class OperationPlansTest {
    private final Admin admin =
            new Admin(new ClusterClient(ClusterAddress.vitess(new Endpoint("127.0.0.1", 1, "", ""))));
    private final BackupPlans backups = new BackupPlans(admin.backups(), Capabilities.VITESS);
    private final StuckTransaction decided = new StuckTransaction(
            "ks:-80:1", StuckTransaction.Decision.COMMIT, Optional.empty(), List.of("ks/-80", "ks/80-"));

    private static Backup backup(String name, Condition condition) {
        return new Backup("ks", "0", name, Optional.empty(), "", condition);
    }

    @Test
    void onlyABackupKnownToBeSoundSparesTheWarningOnRemovingAnother() {
        Backup full = backup("full", Condition.UNCHECKED);
        assertThat(backups.remove(full, List.of(full, backup("b", Condition.UNCHECKED)))
                        .warnings())
                .singleElement()
                .asString()
                .contains("may be the shard's only");
        assertThat(backups.remove(full, List.of(full, backup("b", Condition.INCOMPLETE)))
                        .warnings())
                .containsExactly("The shard has no other backup.");
        assertThat(backups.remove(full, List.of(full, backup("b", Condition.SOUND)))
                        .warnings())
                .isEmpty();
    }

    /** A negative lag stands for stopped replication. */
    private static TabletStatus tablet(int uid, TabletType type, int lag, boolean semiSync) {
        FullStatus.Builder status =
                FullStatus.newBuilder().setSemiSyncPrimaryEnabled(semiSync).setSemiSyncReplicaEnabled(semiSync);
        if (type != TabletType.PRIMARY) {
            status.getReplicationStatusBuilder()
                    .setIoState(3)
                    .setSqlState(lag < 0 ? 1 : 3)
                    .setReplicationLagSeconds(lag);
        }
        return new TabletStatus(
                new Tablet("zone1-" + uid, type, Optional.empty()),
                Optional.of(new ServerStatus(status.build())),
                "",
                Optional.empty(),
                Optional.empty());
    }

    private static ShardStatus shard(TabletStatus... tablets) {
        return new ShardStatus(
                new Shard(
                        "ks",
                        "0",
                        true,
                        Stream.of(tablets).map(TabletStatus::tablet).toList()),
                List.of(tablets));
    }

    @Test
    void aKeyspacesBackupTakesACurrentReplicaAndThePrimaryOnlyIfAllowed() throws Exception {
        TabletStatus primary = tablet(1, TabletType.PRIMARY, 0, false);
        TabletStatus stopped = tablet(2, TabletType.RDONLY, -1, false);
        TabletStatus current = tablet(4, TabletType.REPLICA, 0, false);
        assertThat(BackupPlans.source(shard(primary, stopped, tablet(3, TabletType.REPLICA, 90, false), current), true))
                .isEqualTo(current.tablet());
        assertThatThrownBy(() -> BackupPlans.source(shard(primary, stopped), false))
                .hasMessageContaining("no replica that is replicating");
        assertThat(BackupPlans.source(shard(primary, stopped), true)).isEqualTo(primary.tablet());
    }

    @Test
    void hangingCommitsAreForetoldOnlyWhereThePrimaryWaitsForThatReplica() {
        TabletStatus replica = tablet(2, TabletType.REPLICA, 0, true);
        TabletStatus waiting = tablet(1, TabletType.PRIMARY, 0, true);
        Function<ShardStatus, List<String>> warnings =
                shard -> backups.take("ks/0", Map.of(shard, replica.tablet())).warnings();
        assertThat(warnings.apply(shard(waiting, replica, tablet(3, TabletType.REPLICA, -1, true))))
                .singleElement()
                .asString()
                .contains("they hang");
        assertThat(warnings.apply(shard(waiting, replica, tablet(3, TabletType.REPLICA, 0, true))))
                .isEmpty();
        assertThat(warnings.apply(shard(tablet(1, TabletType.PRIMARY, 0, false), replica)))
                .isEmpty();
    }

    private TransactionPlans transactions(Capabilities capabilities) {
        return new TransactionPlans(admin.transactions(), capabilities, Path.of("saved"));
    }

    @Test
    void aDecisionToCommitIsCompletedWhereItFailedAndItsValuesStayOutOfTheLog() throws Exception {
        List<Branch> failed = List.of(new Branch("80-", "FAILED", "", List.of("insert into t values ('secret')")));
        TransactionPlans vitess = transactions(Capabilities.VITESS);
        Action complete = vitess.complete(decided, failed);
        Action conclude = vitess.conclude(decided, failed);
        assertThat(complete.consequence()).contains("saved in", "then run on 80-");
        assertThat(conclude.consequence()).contains("saved first");
        assertThat(conclude.warnings()).singleElement().asString().contains("half applied: 80-");
        assertThat(List.of(complete, conclude).toString()).doesNotContain("secret");
        assertThatThrownBy(() -> vitess.complete(decided, List.of(new Branch("80-", "PREPARED", "", List.of("x")))))
                .hasMessageContaining("vtgate commits it there by itself");
        assertThat(transactions(Capabilities.ENGINE)
                        .conclude(decided, List.of())
                        .consequence())
                .startsWith("It is carried out as it was decided");
    }
}
