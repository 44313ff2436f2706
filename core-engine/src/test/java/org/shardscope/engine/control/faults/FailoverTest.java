package org.shardscope.engine.control.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;
import static org.shardscope.engine.tablet.ShardFixture.run;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.gateway.shard.Coordinator;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.value.SqlError;
import replicationdata.Replicationdata;
import vtctldata.Vtctldata.ConcludeTransactionRequest;
import vtctldata.Vtctldata.GetFullStatusRequest;
import vtctldata.Vtctldata.GetUnresolvedTransactionsRequest;
import vtctldata.Vtctldata.StartReplicationRequest;
import vtctldata.Vtctldata.StopReplicationRequest;

/** Single faults on shards with two replicas. Each test starts from a cluster in good health. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FailoverTest {
    /** Under the hash vindex, account 1 is on -80 and account 4 on 80-. */
    private static final String BALANCES = "SELECT balance FROM account WHERE id IN (1, 4) ORDER BY id";

    private LocalCluster cluster;
    private Vtctld vtctld;
    private ReplicaSet shard;

    @BeforeAll
    void start(@TempDir Path temp) throws IOException {
        cluster = LocalCluster.start(Bank.cluster(temp), _ -> {});
        vtctld = new Vtctld(cluster.endpoints().vtctld());
        shard = cluster.topology().shard(new ShardId(Bank.KEYSPACE, "-80"));
    }

    @AfterAll
    void stop() {
        vtctld.close();
        cluster.close();
    }

    @BeforeEach
    @AfterEach
    void everyTabletHasThePrimarysRows() throws Exception {
        eventually(() -> {
            assertThat(shard.primary().isServing()).isTrue();
            assertThat(shard.awaitReplicas(Duration.ofSeconds(1))).isTrue();
            String rows = "SELECT CONCAT(id, ':', balance) FROM account ORDER BY id";
            for (LocalTablet replica : shard.replicas()) {
                assertThat(run(replica.queryService().address(), rows))
                        .isEqualTo(run(shard.primary().queryService().address(), rows));
            }
        });
    }

    private List<String> sql(String... statements) {
        return run(Bank.address(cluster.endpoints().mysql(), Bank.KEYSPACE), statements);
    }

    private CompletableFuture<List<String>> inBackground(String... statements) {
        return CompletableFuture.supplyAsync(() -> sql(statements), Thread.ofPlatform()::start);
    }

    private static String alias(LocalTablet tablet) {
        return tablet.spec().alias().toString();
    }

    private Replicationdata.FullStatus status(LocalTablet tablet) {
        return vtctld.call()
                .getFullStatus(GetFullStatusRequest.newBuilder()
                        .setTabletAlias(TopologyMessages.alias(tablet))
                        .build())
                .getStatus();
    }

    private void stopReplication(LocalTablet replica) {
        var _ = vtctld.call()
                .stopReplication(StopReplicationRequest.newBuilder()
                        .setTabletAlias(TopologyMessages.alias(replica))
                        .build());
    }

    private void startReplication(LocalTablet replica) {
        var _ = vtctld.call()
                .startReplication(StartReplicationRequest.newBuilder()
                        .setTabletAlias(TopologyMessages.alias(replica))
                        .build());
    }

    private void awaitStuckCommits() throws Exception {
        eventually(
                () -> assertThat(status(shard.primary()).getSemiSyncBlocked()).isTrue());
    }

    @Test
    void theMostAdvancedReplicaReplacesADeadPrimaryAndFinishesItsPreparedBranch() throws Exception {
        LocalTablet old = shard.primary();
        LocalTablet advanced = shard.replicas().getLast();
        stopReplication(shard.replicas().getFirst());
        cluster.drills().pauseReplica(alias(advanced));
        sql(Collections.nCopies(150, "UPDATE account SET balance = balance + 1 WHERE id = 1")
                .toArray(String[]::new));
        sql("UPDATE account SET balance = 10 WHERE id IN (1, 4)");
        cluster.topology().gateway().observeCommits(step -> {
            if (step == Coordinator.Step.DECIDED) {
                old.server().kill();
            }
        });
        try {
            sql("UPDATE account SET balance = balance + 1 WHERE id IN (1, 4)");
        } finally {
            cluster.topology().gateway().observeCommits(_ -> {});
        }

        eventually(() -> assertThat(sql(BALANCES)).containsExactly("11", "11"));
        assertThat(shard.primary()).isEqualTo(advanced);
        assertThat(shard.rewinds()).isZero();
        assertThat(run(advanced.server().address(), "SELECT @@sync_binlog")).containsExactly("1");
        everyTabletHasThePrimarysRows();
        assertThat(status(old).getReplicationStatus().getSourcePort())
                .isEqualTo(advanced.server().port());
    }

    @Test
    void aFrozenPrimaryIsFencedAndWhatOnlyItHadIsGone() throws Exception {
        LocalTablet old = shard.primary();
        MysqlServer process = old.server();
        sql("UPDATE account SET balance = 20 WHERE id IN (1, 4)");
        shard.awaitReplicas(Duration.ofMinutes(1));
        shard.replicas().forEach(this::stopReplication);
        CompletableFuture<?> unacknowledged = inBackground("UPDATE account SET balance = 666 WHERE id = 1");
        awaitStuckCommits();
        assertThat(sql(BALANCES)).as("nobody sees it meanwhile").containsExactly("20", "20");
        assertThat(unacknowledged).isNotDone();

        cluster.drills().freeze(alias(old));

        eventually(() -> assertThat(shard.primary()).isNotEqualTo(old));
        assertThat(ProcessHandle.of(process.pid())).isEmpty();
        assertThatThrownBy(unacknowledged::join).hasCauseInstanceOf(SqlError.class);
        eventually(() -> assertThat(sql(BALANCES)).containsExactly("20", "20"));
    }

    @Test
    void noReplicaIsPromotedWhileTheOnlyOtherCopyOfACommitIsOutOfReach() throws Exception {
        LocalTablet primary = shard.primary();
        LocalTablet witness = shard.replicas().getLast();
        stopReplication(shard.replicas().getFirst());
        sql("UPDATE account SET balance = 30 WHERE id IN (1, 4)");
        cluster.drills().freeze(alias(witness));
        try {
            cluster.drills().kill(alias(primary));

            eventually(() -> assertThat(sql("UPDATE account SET balance = balance + 1 WHERE id = 1", BALANCES)
                            .getLast())
                    .isEqualTo("30"));
            assertThat(Long.parseLong(sql(BALANCES).getFirst())).isBetween(31L, 99L);
            assertThat(shard.primary()).isEqualTo(primary);
        } finally {
            cluster.drills().thaw(alias(witness));
        }
    }

    @Test
    void aKilledWriteIsNotAcknowledgedBeforeAReplicaHasIt() throws Exception {
        shard.replicas().forEach(this::stopReplication);
        CompletableFuture<?> write;
        try {
            write = inBackground("UPDATE /*vt+ QUERY_TIMEOUT_MS=500 */ account SET balance = balance + 1 WHERE id = 1");
            awaitStuckCommits();
            // On a slow machine the limit may have come before the commit.
            assertThat(write.isDone() && !write.isCompletedExceptionally())
                    .as("acknowledged")
                    .isFalse();
        } finally {
            shard.replicas().forEach(this::startReplication);
        }
        write.exceptionally(_ -> null).get(1, TimeUnit.MINUTES);
    }

    @Test
    void aDecidedCommitIsListedUntilItsShardHasFinishedIt() throws Exception {
        sql("UPDATE account SET balance = 40 WHERE id IN (1, 4)");
        GetUnresolvedTransactionsRequest list = GetUnresolvedTransactionsRequest.newBuilder()
                .setKeyspace(Bank.KEYSPACE)
                .build();
        cluster.topology().gateway().observeCommits(step -> {
            if (step == Coordinator.Step.DECIDED) {
                shard.replicas().forEach(this::stopReplication);
            }
        });
        CompletableFuture<?> write = inBackground("UPDATE account SET balance = 41 WHERE id IN (1, 4)");
        try {
            awaitStuckCommits();
            eventually(() -> assertThat(
                            vtctld.call().getUnresolvedTransactions(list).getTransactionsList())
                    .singleElement()
                    .satisfies(open -> assertThat(open.getState().name()).isEqualTo("COMMIT")));
            ConcludeTransactionRequest conclude = ConcludeTransactionRequest.newBuilder()
                    .setDtid(vtctld.call()
                            .getUnresolvedTransactions(list)
                            .getTransactions(0)
                            .getDtid())
                    .build();
            assertThatThrownBy(() -> vtctld.call().concludeTransaction(conclude))
                    .hasMessageContaining("still committing");
        } finally {
            cluster.topology().gateway().observeCommits(_ -> {});
            shard.replicas().forEach(this::startReplication);
        }
        write.get(1, TimeUnit.MINUTES);
        eventually(() -> {
            assertThat(sql(BALANCES)).containsExactly("41", "41");
            assertThat(vtctld.call().getUnresolvedTransactions(list).getTransactionsList())
                    .isEmpty();
        });
    }

    @Test
    void commitsGoOnAfterBothReplicasHadToBeRebuilt() throws Exception {
        for (LocalTablet replica : shard.replicas()) {
            stopReplication(replica);
            run(replica.server().address(), "UPDATE bank.account SET balance = -1 WHERE id = 1");
        }
        CompletableFuture<?> write = inBackground("UPDATE account SET balance = 50 WHERE id IN (1, 4)");
        awaitStuckCommits();

        shard.replicas().forEach(replica -> replica.server().kill());

        // The primary has to restart, so the waiting write may fail.
        write.exceptionally(_ -> null).get(3, TimeUnit.MINUTES);
        eventually(() -> assertThat(sql("UPDATE account SET balance = 51 WHERE id IN (1, 4)", BALANCES))
                .containsExactly("51", "51"));
    }

    @Test
    void clientsSeeNoErrorInPlannedReparents() throws Exception {
        sql("DELETE FROM transfer", "UPDATE account SET balance = 1000");
        try (Bank bank = new Bank(cluster.endpoints()::mysql, 1)) {
            for (int i = 0; i < 3; i++) {
                LocalTablet old = shard.primary();
                bank.awaitProgress();
                vtctld.plannedReparent("-80");
                assertThat(shard.primary()).isNotEqualTo(old);
                assertThat(status(old).getReadOnly()).isTrue();
                assertThat(status(shard.primary()).getSemiSyncPrimaryStatus()).isTrue();
            }
            bank.awaitProgress();
            bank.closeAndCheck();
            assertThat(bank.errors()).isEmpty();
        }
    }
}
