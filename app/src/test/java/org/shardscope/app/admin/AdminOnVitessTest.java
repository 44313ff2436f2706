package org.shardscope.app.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import binlogdata.Binlogdata.VReplicationWorkflowType;
import io.vitess.proto.Query;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.operations.OperationsScreen;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.Transactions;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;

/**
 * Changes a real Vitess through the screens. The scratch keyspace must be sharded, with a replica in one shard. It is
 * resharded if it has empty shards with primaries that do not serve yet.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdminOnVitessTest {
    @TempDir
    private Path folder;

    private AdminJourneys journeys;

    @BeforeEach
    void connect() throws ClusterException {
        String keyspace = Connections.scratchKeyspace();
        ClusterConnection connection = Connections.realVitess(folder);
        connection.setReadOnly(false);
        journeys = new AdminJourneys(connection, keyspace);
    }

    @AfterEach
    void disconnect() throws ClusterException {
        if (journeys != null) {
            try (ClusterClient _ = journeys.connection().client()) {
                journeys.removeTable();
            }
        }
    }

    @Test
    void reparents() throws Exception {
        journeys.reparent();
    }

    /** It comes first, so that the others meet no shard that waits. */
    @Order(1)
    @Test
    void changesTheVSchemaReshardsAndAltersOnline() throws Exception {
        journeys.addTable();
        if (journeys.connection().has(ClusterPart.GATEWAY_HTTP)) {
            journeys.previewPlans();
        }
        List<Shard> waiting = journeys.current().shards().stream()
                .filter(shard -> !shard.serving())
                .toList();
        if (!waiting.isEmpty()) {
            empty(waiting);
            removeStreamsOfOnlineChanges();
            journeys.reshard();
        }
        journeys.backfillLookup();
        journeys.alterOnline();
        assumeFalse(waiting.isEmpty(), "No shard waited for a reshard");
    }

    /** Vitess has made the new table on these shards too, and copies a schema only to empty ones. */
    private void empty(List<Shard> targets) throws ClusterException {
        for (Shard shard : targets) {
            asDba(shard, "DROP TABLE " + AdminJourneys.TABLE);
        }
    }

    /** Those of earlier tests would block the switch until Vitess has cleaned them up. */
    private void removeStreamsOfOnlineChanges() throws ClusterException {
        for (Shard shard : journeys.current().servingShards()) {
            asDba(
                    shard,
                    "DELETE FROM _vt.vreplication WHERE state = 'Stopped' AND workflow_type = "
                            + VReplicationWorkflowType.OnlineDDL_VALUE);
        }
    }

    @Test
    void launchesPostponesCancelsAndRetries() throws Exception {
        journeys.addTable();
        journeys.steerMigration();
    }

    @Test
    void backsUpAndRestores() throws Exception {
        journeys.backUpAndRestore();
    }

    @Test
    void forcesACutOverAndRevertsIt() throws Exception {
        journeys.addTable();
        journeys.forceCutOver();
    }

    @Test
    void driftIgnoresTheShardsOwnCounters() throws Exception {
        journeys.compareCounters();
    }

    @Test
    void completesATransactionThatAShardFailedToCommitOrSavesItsStatements() throws Exception {
        assumeTrue(
                journeys.connection().capabilities().vitessRelease().orElse(22) >= 22,
                "vtctld cannot show its branches");
        journeys.addTable();
        Shard failing = journeys.current().servingShards().getLast();
        String id;
        try (SqlSession session =
                journeys.connection().client().openSession(journeys.keyspace() + ":" + failing.name())) {
            id = session.query("SELECT MIN(id) FROM " + AdminJourneys.TABLE)
                    .column(0)
                    .getFirst();
        }
        String update = "update " + AdminJourneys.TABLE + " set n = n + 1000 where id = " + id;
        String read = "SELECT n - id FROM " + AdminJourneys.TABLE + " WHERE id = " + id;
        try (AdminDriver driver = journeys.open(OperationsScreen::new)) {
            driver.tab("Stuck transactions");
            for (String how : List.of("Complete", "Roll back")) {
                driver.row("transactions", strand(failing, update) + " \\| Commit .*");
                driver.text("#branches", ".*failed.*" + Pattern.quote(update) + ".*");
                driver.press("conclude");
                driver.text("#form-note", ".* then run on " + failing.name() + ".*");
                driver.choose("resolution", how);
                driver.perform("form-proceed");
                Awaitility.await()
                        .atMost(Duration.ofMinutes(1))
                        .until(() -> driver.rows("transactions").isEmpty());
                assertThat(journeys.query(read)).containsExactly("1000");
            }
        }
        try (Stream<Path> saved = Files.list(folder.resolve("transactions"))) {
            assertThat(saved)
                    .hasSize(2)
                    .allSatisfy(file -> assertThat(file).content().contains(update));
        }
        assertThat(folder.resolve("audit.jsonl")).content().doesNotContain(update);

        String broken = strand(failing, update, "update " + AdminJourneys.TABLE + " set nope = 1");
        Transactions transactions = new Admin(journeys.connection().client()).transactions();
        StuckTransaction stuck = transactions.stuck(journeys.keyspace()).stream()
                .filter(each -> each.id().equals(broken))
                .findFirst()
                .orElseThrow();
        assertThatThrownBy(() -> transactions.complete(stuck, folder.resolve("broken.sql")))
                .hasMessageContaining("nope");
        assertThat(journeys.query(read)).containsExactly("1000");
        assertThat(transactions.branches(stuck))
                .anyMatch(branch -> branch.failed() && branch.statements().size() == 2);
        transactions.conclude(stuck, folder.resolve("broken.sql"));
    }

    /** Writes the records that Vitess has once it has decided to commit, and a shard has failed to. Returns the id. */
    private String strand(Shard failing, String... statements) throws ClusterException {
        Shard coordinator = journeys.current().servingShards().getFirst();
        String id = coordinator.keyspace() + ":" + coordinator.name() + ":" + System.currentTimeMillis();
        long began = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - 60_000);
        asDba(failing, "INSERT INTO _vt.redo_state VALUES ('%s', 0, %d, 'Written by a test')".formatted(id, began));
        for (int i = 0; i < statements.length; i++) {
            asDba(
                    failing,
                    "INSERT INTO _vt.redo_statement VALUES ('%s', %d, '%s')".formatted(id, i + 1, statements[i]));
        }
        asDba(
                coordinator,
                "INSERT INTO _vt.dt_participant VALUES ('%s', 1, '%s', '%s')"
                        .formatted(id, failing.keyspace(), failing.name()));
        asDba(
                coordinator,
                "INSERT INTO _vt.dt_state VALUES ('%s', %d, %d)"
                        .formatted(id, Query.TransactionState.COMMIT_VALUE, began));
        return id;
    }

    private void asDba(Shard shard, String sql) throws ClusterException {
        Connections.asDba(journeys.connection(), shard, sql);
    }
}
