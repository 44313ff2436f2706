package org.shardscope.app.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.admin.AdminJourneys.TABLE;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.app.operations.OperationsScreen;
import org.shardscope.app.schema.SchemaScreen;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.topology.TopologyScreen;
import org.shardscope.app.ui.Destination;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import vschema.Vschema;

/** Drives the administration screens against a cluster of its own. Each test leaves that whole and healthy. */
class AdminOnLocalClusterTest {
    @TempDir
    private static Path folder;

    private static ClusterSource source;
    private static AdminJourneys journeys;

    @BeforeAll
    static void start() throws Exception {
        source = new LocalClusterSource(folder);
        journeys = new AdminJourneys(source.open(_ -> {}), "shop");
        journeys.addTable();
    }

    @AfterAll
    static void stop() {
        source.close();
    }

    @Test
    void reparents() throws Exception {
        journeys.reparent();
        journeys.assertRowsIntact();
    }

    @Test
    void previewsPlans() throws Exception {
        journeys.previewPlans();
    }

    @Test
    void altersOnline() throws Exception {
        journeys.alterOnline();
        journeys.forceCutOver();
    }

    @Test
    void driftIgnoresTheShardsOwnCounters() throws Exception {
        journeys.compareCounters();
    }

    @Test
    void reshards() throws Exception {
        journeys.reshard();
    }

    @Test
    void backfillsALookupVindex() throws Exception {
        journeys.backfillLookup();
    }

    @Test
    void addsAndRemovesLearners() throws Exception {
        try (AdminDriver driver = journeys.open(TopologyScreen::new)) {
            driver.press("learners");
            driver.choose("learner-scope", "Some");
            driver.pick("learner-tables", TABLE);
            driver.perform("form-proceed");
            driver.row("tablets", ".* learner \\| Healthy \\| \\d+ s .*");
            driver.press("learners");
            driver.choose("learner-scope", "No");
            driver.perform("form-proceed");
        }
        assertThat(journeys.connection().client().topology().tablets()).noneMatch(Tablet::isLearner);
    }

    @Test
    void backsUpAndRestores() throws Exception {
        journeys.backUpAndRestore();
        try (AdminDriver driver = journeys.open(TopologyScreen::new)) {
            AdminJourneys.showShard(driver, journeys.replicated());
            driver.row("tablets", ".* replica \\| Healthy .*");
        }
    }

    @Test
    void takesAKeyspaceBackInTime() throws Exception {
        Shard shard = journeys.replicated();
        try (AdminDriver driver = journeys.open(OperationsScreen::new)) {
            driver.tab("Backups");
            driver.press("take-backup");
            driver.perform("form-proceed");
            assertThat(driver.asked()).contains("as of one moment");
            try (SqlSession session = journeys.connection().client().openSession("shop")) {
                session.execute("DELETE FROM " + TABLE, 1);
            }
            driver.row("backups", shard.name() + " \\| .*");
            driver.press("restore-backup");
            driver.choose("restore-tablet", shard.primary().orElseThrow().alias());
            driver.press("form-proceed");
            assertThat(driver.outcome()).startsWith("Done: shop has the data of ");
            assertThat(driver.asked()).contains("All of shop goes back");
        }
        journeys.assertRowsIntact();
    }

    @Test
    void aForcedPromotionFirstShowsWhatItLoses() throws Exception {
        Shard shard = journeys.replicated();
        String primary = shard.primary().orElseThrow().alias();
        String replica = shard.replicas().getFirst().alias();
        try (AdminDriver driver = journeys.open(TopologyScreen::new)) {
            AdminJourneys.showShard(driver, shard);
            driver.row("tablets", replica + ".* Healthy .*");
            driver.perform("stop-replication");
            try (SqlSession session = journeys.connection().client().openSession("shop:" + shard.name())) {
                session.execute("UPDATE " + TABLE + " SET n = -n", 1);
            }
            driver.row("tablets", primary + ".*");
            driver.perform("freeze-tablet");
            driver.press("watch-monitor");
            driver.row("tablets", primary + ".* No answer .* Unknown");
            assertThat(driver.window().visits()).containsExactly(Destination.MONITOR);
            driver.perform("emergency-reparent", "form-proceed");
            assertThat(driver.asked()).contains("Promoting " + replica + " loses", TABLE + " (1)");
            driver.row("tablets", replica + ".* primary \\| Healthy .*");
            driver.row("tablets", primary + ".* replica \\| Healthy \\| \\d+ s \\| None .*");
        }
        journeys.assertRowsIntact();
    }

    @Test
    void createsAKeyspaceUsesItAndDropsIt() throws Exception {
        try (AdminDriver driver = journeys.open(TopologyScreen::new)) {
            driver.press("create-keyspace");
            driver.type("keyspace-name", "shop");
            driver.text("#form-problem", "There is a keyspace of that name.");
            driver.type("keyspace-name", "spare");
            driver.perform("form-proceed");
            driver.choose("keyspace", "spare");
            driver.text("#chosen-shard", "of spare/0");
            driver.row("tablets", ".* replica \\| Healthy .*");
            driver.perform("change-type", "form-proceed");
            driver.row("tablets", ".* rdonly \\| Healthy .*");
            journeys.copyTableAndCancel("spare");
            try (MoveJourneys moves = new MoveJourneys(journeys.connection(), "spare", "shop")) {
                moves.failRetryRepairAndCancel();
                moves.switchReverseSwitchAndComplete();
            }
            driver.press("drop-keyspace");
            driver.text("#form-note", "Every query on spare fails .*");
            assertThat(driver.isEnabled("form-proceed")).isFalse();
            driver.tick("with-shards");
            driver.perform("form-proceed");
            assertThat(driver.asked()).contains("2 tablets", "all their rows are deleted");
            driver.text("#chosen-shard", "of shop/.*");
        }
        assertThat(journeys.connection().client().topology().keyspace("spare")).isEmpty();
    }

    @Test
    void anEditIsMergedWithSomeoneElses() throws Exception {
        VSchemas vschemas = new Admin(journeys.connection().client()).vschemas();
        Vschema.Keyspace before = vschemas.get("shop");
        try (AdminDriver driver = journeys.open(SchemaScreen::new)) {
            AdminJourneys.editVSchema(
                    driver,
                    text -> text.replace("\"vindexes\": {", "\"vindexes\": {\"ours\": {\"type\": \"numeric\"},"));
            Vschema.Vindex binary =
                    Vschema.Vindex.newBuilder().setType("binary").build();
            vschemas.replace(
                    "shop",
                    before,
                    before.toBuilder().putVindexes("theirs", binary).build());
            driver.text("#vschema-conflict", "Someone changed .*");
            assertThat(driver.isEnabled("apply-vschema")).isFalse();
            driver.perform("merge-vschema", "apply-vschema");
        }
        Vschema.Keyspace after = vschemas.get("shop");
        assertThat(after.getVindexesMap()).containsKeys("ours", "theirs");
        assertThat(after.toBuilder()
                        .removeVindexes("ours")
                        .removeVindexes("theirs")
                        .build())
                .isEqualTo(before);
    }

    @Test
    void productionRefusesAndLogsIt(@TempDir Path data) throws Exception {
        ClusterConnection production = Connections.production(journeys.connection(), data);
        try (ClusterClient _ = production.client()) {
            try (AdminDriver driver = new AdminJourneys(production, "shop").open(TopologyScreen::new)) {
                driver.press("drop-keyspace");
                driver.tick("with-shards");
                driver.text("#form-problem", "This connection is read-only.*");
                assertThat(driver.isEnabled("form-proceed")).isFalse();
                driver.press("form-cancel");
                driver.row("tablets", ".* replica \\| Healthy .*");
                driver.press("stop-replication");
                assertThat(driver.outcome()).startsWith("Refused: This connection is read-only");
            }
            try (AdminDriver driver = new AdminDriver(production, OperationsScreen::new)) {
                driver.tab("Audit log");
                driver.row("audit", ".* Stop replication on .* \\| Refused .*");
            }
        }
        journeys.assertRowsIntact();
    }
}
