package org.shardscope.engine.control.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;
import static org.shardscope.engine.tablet.ShardFixture.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import mysqlctl.Mysqlctl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import vtctldata.Vtctldata.BackupShardRequest;
import vtctldata.Vtctldata.EmergencyReparentShardRequest;
import vtctldata.Vtctldata.GetBackupsRequest;
import vtctldata.Vtctldata.RemoveBackupRequest;
import vtctldata.Vtctldata.RestoreFromBackupRequest;

/** The two ways in which a shard with one replica gives up commits: a forced promotion, and a restore. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RewindTest {
    private static final String NEXT_ID = "SELECT NEXT 25 VALUES FROM transfer_seq";
    private static final String BALANCE = "SELECT balance FROM account WHERE id = 1";

    private LocalCluster cluster;
    private Vtctld vtctld;
    private ReplicaSet shard;
    private Path folder;

    @BeforeAll
    void start(@TempDir Path temp) throws IOException {
        ClusterOptions options = Bank.cluster(temp).withLayout(1, 1);
        folder = options.folder();
        cluster = LocalCluster.start(options, _ -> {});
        vtctld = new Vtctld(cluster.endpoints().vtctld());
        shard = cluster.topology().shards().getFirst();
    }

    @AfterAll
    void stop() {
        vtctld.close();
        cluster.close();
    }

    private String sql(String... statements) {
        return String.join(",", run(Bank.address(cluster.endpoints().mysql(), Bank.KEYSPACE), statements));
    }

    private void awaitReplicaWith(String balance) throws Exception {
        eventually(() -> {
            assertThat(shard.awaitReplicas(Duration.ofSeconds(1))).isTrue();
            assertThat(run(shard.replicas().getFirst().queryService().address(), BALANCE))
                    .containsExactly(balance);
        });
    }

    @Test
    void aForcedPromotionFirstShowsWhatItLosesAndNoIdComesAgain() throws Exception {
        LocalTablet old = shard.primary();
        LocalTablet replica = shard.replicas().getFirst();
        int rewinds = shard.rewinds();
        sql("UPDATE account SET balance = 1 WHERE id = 1");
        awaitReplicaWith("1");
        shard.membership().stopReplication(replica);
        sql("UPDATE account SET balance = 2 WHERE id = 1", "UPDATE account SET balance = 3 WHERE id = 1");
        long id = Long.parseLong(sql(NEXT_ID));
        old.server().freeze();
        EmergencyReparentShardRequest request = EmergencyReparentShardRequest.newBuilder()
                .setKeyspace(Bank.KEYSPACE)
                .setShard(shard.id().name())
                .build();

        assertThatThrownBy(() -> vtctld.call().emergencyReparentShard(request))
                .hasMessageContainingAll(
                        "loses 3 transactions", "bank.account (2), bank.transfer_seq (1)", "Nothing was promoted");
        assertThat(shard.primary()).isEqualTo(old);

        assertThat(vtctld.call().emergencyReparentShard(request).getPromotedPrimary())
                .isEqualTo(TopologyMessages.alias(replica));
        assertThat(sql(BALANCE)).isEqualTo("1");
        assertThat(Long.parseLong(sql(NEXT_ID))).isGreaterThanOrEqualTo(id + 25);
        assertThat(shard.rewinds()).isEqualTo(rewinds + 1);
        awaitReplicaWith("1");
    }

    @Test
    void aBackupIsVerifiedAndTakesTheShardBack() throws Exception {
        sql("UPDATE account SET balance = 7 WHERE id = 1");
        awaitReplicaWith("7");
        List<String> events = new ArrayList<>();
        vtctld.call()
                .backupShard(BackupShardRequest.newBuilder()
                        .setKeyspace(Bank.KEYSPACE)
                        .setShard(shard.id().name())
                        .build())
                .forEachRemaining(reply -> events.add(reply.getEvent().getValue()));
        assertThat(events).anyMatch(event -> event.startsWith("The checksums of 3 tables with 201 rows agree"));
        sql("UPDATE account SET balance = 8 WHERE id = 1", "CREATE TABLE later (id INT PRIMARY KEY)");
        long id = Long.parseLong(sql(NEXT_ID));

        restore(shard.replicas().getFirst());
        awaitReplicaWith("8");

        Queue<Boolean> servingWhenAnnounced = new ConcurrentLinkedQueue<>();
        try (var _ =
                shard.onChange(() -> servingWhenAnnounced.add(shard.primary().isServing()))) {
            restore(shard.primary());
        }
        assertThat(servingWhenAnnounced)
                .as("a copy that starts afresh cannot reach the old rows")
                .startsWith(false);
        assertThat(sql(BALANCE)).isEqualTo("7");
        assertThat(sql("SHOW TABLES")).doesNotContain("later");
        assertThat(Long.parseLong(sql(NEXT_ID))).isGreaterThanOrEqualTo(id + 25);
        sql("UPDATE account SET balance = 9 WHERE id = 1");
        awaitReplicaWith("9");

        GetBackupsRequest list = GetBackupsRequest.newBuilder()
                .setKeyspace(Bank.KEYSPACE)
                .setShard(shard.id().name())
                .build();
        Mysqlctl.BackupInfo backup = vtctld.call().getBackups(list).getBackups(0);
        Path description = folder.resolve("backups/" + backup.getDirectory() + "/" + backup.getName() + "/backup.json");
        Files.writeString(description, Files.readString(description).replace("\"rows\" : 200", "\"rows\" : 201"));
        assertThatThrownBy(() -> restore(shard.primary())).hasMessageContaining("The backup is damaged");
        assertThat(sql(BALANCE)).isEqualTo("9");

        var _ = vtctld.call()
                .removeBackup(RemoveBackupRequest.newBuilder()
                        .setKeyspace(Bank.KEYSPACE)
                        .setShard(shard.id().name())
                        .setName(backup.getName())
                        .build());
        assertThat(vtctld.call().getBackups(list).getBackupsList()).isEmpty();
    }

    private void restore(LocalTablet tablet) {
        vtctld.call()
                .restoreFromBackup(RestoreFromBackupRequest.newBuilder()
                        .setTabletAlias(TopologyMessages.alias(tablet))
                        .build())
                .forEachRemaining(_ -> {});
    }
}
