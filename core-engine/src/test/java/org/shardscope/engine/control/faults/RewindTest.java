package org.shardscope.engine.control.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;
import static org.shardscope.engine.tablet.ShardFixture.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import mysqlctl.Mysqlctl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.support.Folders;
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
    private ClusterOptions options;

    @BeforeAll
    void start(@TempDir Path temp) throws IOException {
        options = Bank.cluster(temp).withLayout(2, 1);
        folder = options.folder();
        open();
    }

    private void open() {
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
        List<String> events = backUp();
        List<Long> verified = events.stream()
                .filter(event -> event.startsWith("The checksums of 3 tables with "))
                .map(event -> Long.valueOf(event.split(" ", -1)[6]))
                .toList();
        assertThat(verified).hasSize(2);
        assertThat(verified.getFirst() + verified.getLast())
                .isEqualTo(201 + Long.parseLong(sql("SELECT COUNT(*) FROM transfer")));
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
        Mysqlctl.BackupInfo backup =
                vtctld.call().getBackups(list).getBackupsList().getLast();
        Path description = folder.resolve("backups/" + backup.getDirectory() + "/" + backup.getName() + "/backup.json");
        Files.writeString(description, Files.readString(description).replace("\"rows\" : ", "\"rows\" : 1"));
        assertThatThrownBy(() -> restore(shard.primary())).hasMessageContaining("The backup is damaged");
        assertThat(sql(BALANCE)).isEqualTo("9");

        var _ = vtctld.call()
                .removeBackup(RemoveBackupRequest.newBuilder()
                        .setKeyspace(Bank.KEYSPACE)
                        .setShard(shard.id().name())
                        .setName(backup.getName())
                        .build());
        assertThat(vtctld.call().getBackups(list).getBackupsList()).doesNotContain(backup);
    }

    @Test
    void aKeyspaceIsBackedUpAndRestoredAsOfOneMoment() throws Exception {
        sql("UPDATE account SET balance = 1000");
        try (Bank bank = new Bank(cluster.endpoints()::mysql, 1)) {
            bank.awaitProgress();
            backUp();
            bank.awaitProgress();
            assertThat(bank.errors()).isEmpty();
        }
        long transfers = Long.parseLong(sql("SELECT COUNT(*) FROM transfer"));
        restore(shard.primary());
        assertThat(Long.parseLong(sql("SELECT COUNT(*) FROM transfer"))).isBetween(30L, transfers - 30);
        String books = "SELECT CONCAT(id, ':', balance) FROM account ORDER BY id";
        String restored = sql(books);
        assertThat(restored).as("each balance, by the transfers").isEqualTo(sql("""
                SELECT CONCAT(id, ':', 1000 + COALESCE(SUM(amount), 0)) FROM (SELECT id, 0 AS amount FROM account
                  UNION ALL SELECT payer, -amount FROM transfer UNION ALL SELECT payee, amount FROM transfer) moves
                GROUP BY id ORDER BY id"""));

        // A restore that a crash has cut short is finished by the next start.
        sql("UPDATE account SET balance = 0");
        stop();
        Path other = newestBackup("80-");
        Files.writeString(folder.resolve("backups/.restoring.json"), """
                {"format": 1, "keyspace": "bank", "shards": ["-80", "80-"], "takenAt": %s}""".formatted(new ObjectMapper()
                .readTree(other.resolve("backup.json").toFile())
                .get("takenAt")));
        open();
        assertThat(sql(books)).isEqualTo(restored);
        assertThat(folder.resolve("backups/.restoring.json")).doesNotExist();

        Folders.delete(other);
        sql("UPDATE account SET balance = 0");
        assertThatThrownBy(() -> restore(shard.primary()))
                .hasMessageContainingAll("no backup of 80- from the same moment", "half there", "Nothing was restored");
        assertThat(sql(BALANCE)).isEqualTo("0");
        restore(shard.primary());
        assertThat(restored).contains(",1:" + sql(BALANCE) + ",");
        assertThat(sql("SELECT balance FROM account WHERE id = 4")).isEqualTo("0");
    }

    private Path newestBackup(String name) throws IOException {
        try (Stream<Path> all = Files.list(folder.resolve("backups/bank/" + name))) {
            return all.sorted().toList().getLast();
        }
    }

    private List<String> backUp() {
        List<String> events = new ArrayList<>();
        vtctld.call()
                .backupShard(BackupShardRequest.newBuilder()
                        .setKeyspace(Bank.KEYSPACE)
                        .setShard(shard.id().name())
                        .build())
                .forEachRemaining(reply -> events.add(reply.getEvent().getValue()));
        return events;
    }

    private void restore(LocalTablet tablet) {
        vtctld.call()
                .restoreFromBackup(RestoreFromBackupRequest.newBuilder()
                        .setTabletAlias(TopologyMessages.alias(tablet))
                        // As vtctldclient says that it wants no particular time.
                        .setRestoreToTimestamp(TopologyMessages.time(Instant.parse("0001-01-01T00:00:00Z")))
                        .build())
                .forEachRemaining(_ -> {});
    }
}
