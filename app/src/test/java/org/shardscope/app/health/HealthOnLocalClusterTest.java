package org.shardscope.app.health;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.shardscope.app.health.check.Severity.NOTE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.data.DuplicateKeys;
import org.shardscope.app.health.data.MisplacedRows;
import org.shardscope.app.health.data.ScanJob;
import org.shardscope.app.health.quick.BackupAge;
import org.shardscope.app.health.quick.IdHeadroom;
import org.shardscope.app.health.quick.RedundantIndexes;
import org.shardscope.app.health.quick.SemiSync;
import org.shardscope.app.health.quick.ShardAvailability;
import org.shardscope.app.health.quick.StalledWorkflows;
import org.shardscope.app.health.view.HealthScreen;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Look;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.workflow.CopyOptions;
import org.shardscope.client.admin.workflow.Leftovers;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.admin.workflow.SwitchOrder;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.ThrottlerAdmin;
import org.shardscope.client.topology.Tablet;
import org.shardscope.engine.control.Drills;

/** On a cluster of its own, which starts as the sample. */
class HealthOnLocalClusterTest extends PlantedFaults {
    private Path folder;
    private ClusterSource source;
    private ClusterConnection connection;
    private CommandRun ofNewSample;

    @BeforeAll
    void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        source = new LocalClusterSource(folder);
        connection = source.open(_ -> {});
        ofNewSample = CommandRun.of("health", "--dir", folder, "--data", "--format", "json");
        plantTables(connection.client().address(), "shop", "shop");
    }

    @AfterAll
    void stop() {
        writer.close();
        reader.close();
        source.close();
    }

    @Test
    void aNewSampleHasOnlyNotes() throws Exception {
        JsonNode report = new ObjectMapper().readTree(ofNewSample.out());
        assertThat(ofNewSample.exitCode()).as(ofNewSample.out()).isZero();
        assertThat(report.get("findings")).isNotEmpty().allSatisfy(finding -> {
            assertThat(finding.fieldNames()).toIterable().startsWith("check", "severity", "subject", "message", "fix");
            assertThat(finding.get("severity").asText()).isEqualTo("note");
        });
        assertThat(report.get("notChecked").findValuesAsText("check"))
                .as(ofNewSample.out())
                .containsOnly("unused-index");
        assertThat(report.get("passed").toString())
                .contains("misplaced-rows", "lookup-entries", "shard")
                .doesNotContain("unused-index");
    }

    private Tablet replicaOf(String shard) throws ClusterException {
        return writer.topology().shards().stream()
                .filter(each -> each.name().equals(shard))
                .findFirst()
                .orElseThrow()
                .replicas()
                .getFirst();
    }

    @Test
    void whatOnlyALaggingReplicaShowsIsNoFinding() throws Exception {
        run(keyspace, "INSERT INTO hl_user (id, email) VALUES (1, 'moves')");
        Drills drills = connection.local().orElseThrow().drills();
        String replica = replicaOf(LEFT).alias();
        List<ScanJob.Step> steps = new ArrayList<>();
        // By the second step it has chosen that replica, and the second pass reads it again.
        ScanJob job = new ScanJob(new JobControl(), Set.of("shop.hl_user"), step -> {
            steps.add(step);
            if (steps.size() == 2) {
                drills.pauseReplica(replica);
                org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> run(
                        keyspace,
                        "DELETE FROM hl_user WHERE id = 1",
                        "INSERT INTO hl_user (id, email) VALUES (4, 'moves')"));
            }
        });
        try {
            assertThat(findings(new DuplicateKeys(job))).isEmpty();
            assertThat(steps)
                    .as("two shards, twice: the replicas did show a duplicate")
                    .hasSize(4);
            assertThat(new ShardAvailability().run(new ClusterFacts(reader)).findings())
                    .extracting(HealthFinding::subject)
                    .containsExactly("shop/-80 replicas");
        } finally {
            drills.resumeReplica(replica);
        }
        await().untilAsserted(() -> assertThat(
                        new ShardAvailability().run(new ClusterFacts(reader)).findings())
                .isEmpty());
    }

    @Test
    void waitsForTheThrottlerAndForAPause() throws Exception {
        ThrottlerAdmin throttler = new ThrottlerAdmin(writer, keyspace);
        JobControl control = new JobControl();
        List<ScanJob.Step> steps = new CopyOnWriteArrayList<>();
        throttler.setRule(new AppRule("shardscope-health", 1, Instant.now().plusSeconds(600), false));
        FutureTask<List<HealthFinding>> scan = new FutureTask<>(
                () -> findings(new MisplacedRows(new ScanJob(control, Set.of("shop.customer"), steps::add))));
        Thread thread = Thread.ofPlatform().start(scan);
        await().until(() -> steps.stream().anyMatch(step -> !step.heldBy().isEmpty()));
        control.pause();
        throttler.removeRule("shardscope-health");
        await().until(() -> Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("proceed")));
        assertThat(steps).allMatch(step -> step.rows() == 0);

        control.resume();
        assertThat(scan.get()).isEmpty();
        assertThat(steps.getLast().rows()).isPositive();
    }

    @Test
    void aReshardUnderWritesGivesNoWarning() throws Exception {
        run(
                keyspace,
                IntStream.range(100, 400)
                        .mapToObj(id -> "(%d, 'n%1$d', 'e%1$d')".formatted(id))
                        .collect(joining(", ", "INSERT INTO hl_user (id, name, email) VALUES ", "")));
        Workflows workflows = new Admin(writer).workflows();
        Callable<Workflow> split =
                () -> workflows.list(List.of(keyspace)).workflows().getFirst();
        try (Churn _ = new Churn()) {
            workflows.create(new NewWorkflow.Reshard(
                    keyspace, "split", List.of(RIGHT), List.of("80-c0", "c0-"), CopyOptions.USUAL));
            assertNoWarning();
            await().until(() -> split.call().active().caughtUp());
            workflows.setRunning(split.call().active(), false);
            assertThat(warnings(new StalledWorkflows(inDays(0)))).isEmpty();
            assertThat(warnings(new StalledWorkflows(inDays(2))))
                    .singleElement()
                    .asString()
                    .startsWith("It is stopped");
            workflows.setRunning(split.call().active(), true);
            await().until(() -> split.call().active().caughtUp());
            assertThat(warnings(new StalledWorkflows(inDays(2)))).isEmpty();
            workflows.switchTraffic(split.call(), SwitchOrder.EVERYTHING);
            assertNoWarning();
            assertThat(new StalledWorkflows(inDays(8))
                            .run(new ClusterFacts(reader))
                            .findings())
                    .singleElement()
                    .matches(finding -> finding.message().endsWith("not been completed."));
        } finally {
            if (split.call().traffic().allSwitched()) {
                workflows.switchTraffic(
                        split.call(), new SwitchOrder(true, RoutedName.TRAFFIC, List.of(), Workflows.SWITCH_LIMIT));
            }
            workflows.cancel(split.call(), Leftovers.NOTHING);
        }
        assertThat(warnings(new StalledWorkflows(inDays(8)))).isEmpty();
    }

    private List<String> warnings(HealthCheck check) {
        CheckOutcome outcome = check.run(new ClusterFacts(reader));
        assertThat(outcome.unchecked()).isEmpty();
        return outcome.findings().stream()
                .filter(finding -> finding.severity() != NOTE)
                .map(HealthFinding::message)
                .toList();
    }

    @Test
    void aShardThatHangsIsSaidAndNotWaitedFor() throws Exception {
        Drills drills = connection.local().orElseThrow().drills();
        List<String> frozen = Stream.of(
                        replicaOf(RIGHT),
                        writer.topology().shards().stream()
                                .filter(shard -> shard.name().equals(RIGHT))
                                .findFirst()
                                .orElseThrow()
                                .primary()
                                .orElseThrow())
                .map(Tablet::alias)
                .toList();
        frozen.forEach(drills::freeze);
        try {
            ClusterFacts facts = new ClusterFacts(reader);
            assertThat(new ShardAvailability().run(facts).findings())
                    .extracting(HealthFinding::subject)
                    .contains("shop/80-");
            assertThat(List.of(
                            new IdHeadroom(), new RedundantIndexes(), new SemiSync(), new MisplacedRows(on("hl_user"))))
                    .allSatisfy(check -> assertThat(check.run(facts).unchecked())
                            .anyMatch(each -> each.reason().endsWith("does not answer.")));
        } finally {
            frozen.forEach(drills::thaw);
        }
        await().untilAsserted(
                        () -> assertThat(warnings(new ShardAvailability())).isEmpty());
    }

    @Test
    void aBackupClearsTheFindingForAWeek() throws Exception {
        Function<Instant, List<String>> said = now -> new BackupAge(now)
                .run(new ClusterFacts(reader)).findings().stream()
                        .filter(finding -> finding.subject().equals("shop/-80"))
                        .map(HealthFinding::message)
                        .toList();
        assertThat(said.apply(inDays(0))).containsExactly("It has no backup.");
        new Admin(writer).backups().take(replicaOf(LEFT), false, _ -> {});
        assertThat(said.apply(inDays(6))).isEmpty();
        assertThat(said.apply(inDays(8))).singleElement().asString().startsWith("Its newest backup is 8");
    }

    private void assertNoWarning() throws InterruptedException {
        assertThat(new Checkup(reader, Optional.empty()).quick())
                .flatMap(CheckOutcome::findings)
                .allMatch(finding -> finding.severity() == NOTE);
        assertThat(dataChecks(_ -> {})).flatMap(CheckOutcome::findings).isEmpty();
    }

    @Test
    void theScreenLeadsToTheFixAndItsMutesHoldForTheCommand() throws Exception {
        onShard(RIGHT, "INSERT INTO hl_user (id, email) VALUES (1, 'ann@example.com')");
        onShard(LEFT, "CREATE TABLE hl_stray (id INT PRIMARY KEY)");
        try (ScreenWindow window = new ScreenWindow(connection, HealthScreen::new)) {
            window.labels().await("#health-summary", "1 critical, 1 warning.*did not see everything.*");
            window.press("#health-fix");
            window.press("#health-data");
            await().until(() -> window.robot().lookup("#health-only").tryQuery().isPresent());
            window.robot()
                    .interact(() -> window.robot()
                            .lookup("#health-only")
                            .queryTextInputControl()
                            .setText("shop.hl_user"));
            Button start = window.robot().lookup("#form-proceed").queryButton();
            LayoutFaults.photograph(start.getScene(), "health-form");
            assertThat(LayoutFaults.in(start.getScene())).isEmpty();
            window.robot().interact(start::fire);
            window.labels().await("#health-step", "Rows on the wrong shard: shop.hl_user.*");
            LayoutFaults.photograph(window.stage().getScene(), "health-running");
            window.labels().await("#health-summary", "2 critical.*");
            await().until(() -> window.screen().unsavedWork().isEmpty());
            window.robot()
                    .interact(() -> window.robot()
                            .lookup("#health-findings")
                            .queryTableView()
                            .getSelectionModel()
                            .select(1));
            window.labels().await(".finding-code", "id = 1 on 80-, belongs on -80");
            LayoutFaults.photograph(window.stage().getScene(), "health");
            assertThat(LayoutFaults.in(window.stage().getScene())).isEmpty();
            window.robot().interact(() -> Look.apply(window.stage().getScene(), true));
            LayoutFaults.photograph(window.stage().getScene(), "health-dark");
            window.press("#health-fix");
            assertThat(window.visits()).containsExactly(Destination.SCHEMA, Destination.WORKBENCH);

            window.press("#health-mute");
            window.labels().await("#health-summary", "1 critical.*1 muted.*");
            window.robot()
                    .interact(() -> window.robot()
                            .lookup("#health-findings")
                            .queryTableView()
                            .getSelectionModel()
                            .select(0));
            window.press("#health-mute");
            window.labels().await("#health-summary", "1 warning.*2 muted.*");
            assertThat(connection.dataFolder().resolve("health.json"))
                    .content()
                    .contains("drift:shop.hl_stray")
                    .doesNotContain("ann@");

            CommandRun warned = CommandRun.of("health", "--dir", folder);
            assertThat(warned.exitCode()).isEqualTo(1);
            assertThat(warned.out())
                    .contains("WARNING  shop.hl_stray", "NOT CHECKED  Rows on the wrong shard", "1 muted")
                    .doesNotContain("CRITICAL");
            assertThat(CommandRun.of("health", "--dir", folder, "--mute", "vschema")
                            .exitCode())
                    .isZero();
        } finally {
            onShard(LEFT, "DROP TABLE hl_stray");
        }
    }
}
