package org.shardscope.app.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.admin.AdminDriver;
import org.shardscope.app.bulk.load.FileImport;
import org.shardscope.app.bulk.load.ImportOptions;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.workbench.WorkbenchScreen;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.ThrottleGate;
import org.shardscope.client.throttler.ThrottlerAdmin;

@ExtendWith(SampleCluster.class)
class BulkOnClusterTest extends BulkJourneys {
    private ClusterConnection cluster;

    @BeforeEach
    void connect(ClusterConnection sample) {
        cluster = sample;
    }

    @Override
    ClusterConnection connection() {
        return cluster;
    }

    @Override
    String keyspace() {
        return "shop";
    }

    @Test
    void theCommandLoadsAFileOrSaysWhatItNeeds() throws Exception {
        try (ScratchTables tables = accounts()) {
            Path rows = file("more.csv", "Kind,Id,Owner,Seen,Colour\na,900,Ann,03/04/2025,red\n");
            Path endpoints = cluster.local().orElseThrow().endpointsFile();
            List<Object> command =
                    List.of("import", "--endpoints", endpoints, "--keyspace", "shop", "--table", "bulk_account", rows);

            CommandRun refused = CommandRun.of(command.toArray());
            CommandRun done =
                    CommandRun.of(Stream.concat(command.stream(), Stream.of("--dates", "day-first", "--map", "Colour="))
                            .toArray());

            assertThat(refused.exitCode()).isEqualTo(1);
            assertThat(refused.err())
                    .contains(
                            "Nothing was loaded.",
                            "Line 2, Seen: “03/04/2025” can be read in two ways. Give --dates day-first",
                            "has no column Colour",
                            "--map NAME=");
            assertThat(done)
                    .isEqualTo(new CommandRun(0, "1 row loaded into shop.bulk_account." + System.lineSeparator(), ""));
            assertThat(tables.value("SELECT DATE(seen) FROM bulk_account WHERE id = 900"))
                    .isEqualTo("2025-04-03");
        }
    }

    @Test
    void withOnlyAGatewayTheTableIsWalkedAsAWholeAndNoIdIsReplaced() throws Exception {
        try (ScratchTables tables = accounts();
                ClusterClient bare = new ClusterClient(ClusterAddress.vitess(client().gateway()))) {
            assertThat(ChunkedChange.plan(bare, "shop", "UPDATE bulk_account SET balance = balance + 1")
                            .run(70, new JobControl(), _ -> {}))
                    .isEqualTo("300 rows changed.");
            assertThat(tables.value("SELECT MAX(balance) FROM bulk_account")).isEqualTo("1");
            assertThat(new FileImport(bare, "shop", "customer", file("zero.csv", "id\n0\n"))
                            .preview(ImportOptions.USUAL)
                            .problems())
                    .anyMatch(problem -> problem.contains("would be replaced if the column has a sequence"));
        }
    }

    @Test
    void aThrottlerThatGivesNoAnswerHoldsTheJobUntilItIsCancelled() {
        ClusterClient gone = new ClusterClient(client().address());
        gone.close();
        JobControl job = new JobControl();
        List<String> reasons = new ArrayList<>();

        boolean passed = new ThrottleGate(gone, "shop", "test").await("-80", job, why -> {
            reasons.add(why);
            job.cancel();
        });

        assertThat(passed).isFalse();
        assertThat(reasons.getFirst()).startsWith("The throttler of shop gives no answer.");
    }

    @Test
    void theWindowImportsAndChangesUnderTheThrottlerAndTheGuards() throws Exception {
        ClusterConnection production = Connections.production(cluster, folder);
        ThrottlerAdmin throttler = new ThrottlerAdmin(client(), "shop");
        try (ScratchTables tables = accounts();
                ClusterClient _ = production.client();
                AdminDriver user = new AdminDriver(production, WorkbenchScreen::new)) {
            user.window().dialogs().choose(file("new accounts.csv", """
                    Kind;Number;Owner;Balance;Seen
                    a;901;Ann;1.200;03.04.2025 10:00
                    z;902;Bob;7;05.04.2025
                    """));
            WorkbenchScreen workbench = (WorkbenchScreen) user.window().screen();
            user.window().robot().interact(() -> workbench.importInto("shop", "bulk_account"));
            user.text("#form-problem", ".*“03.04.2025 10:00” can be read in two ways.*has no column Number.*");
            user.inspect("import-dates");
            user.choose("import-columns-1", "id");
            user.choose("import-dates", "03/04/2025 is 3 April");
            user.choose("import-decimals", "1,234 is one");
            user.text("#import-columns-values-4", "'2025-04-03 10:00:00', '2025-04-05 00:00:00'");
            user.text("#form-problem", "This connection is read-only.*");
            user.window().robot().interact(() -> production.setReadOnly(false));
            user.text("#form-note", "It adds 2 rows.*");
            assertThat(user.isEnabled("form-proceed")).isFalse();
            user.type("dialog-name", "Orders");

            user.press("form-proceed");
            assertThat(user.outcome()).isEqualTo("Done: 2 rows loaded into shop.bulk_account.");
            assertThat(tables.value("SELECT balance FROM bulk_account WHERE id = 901"))
                    .isEqualTo("1200");

            throttler.setRule(
                    new AppRule(ChunkedChange.THROTTLER_APP, 1, Instant.now().plusSeconds(600), false));
            user.window().robot().interact(() -> {
                workbench.open("UPDATE bulk_account SET balance = balance + 31337", "shop");
                workbench.commands().stream()
                        .filter(each -> each.title().contains("in chunks"))
                        .forEach(each -> each.action().run());
            });
            user.text("#form-warnings", "It has no WHERE.*");
            user.type("dialog-name", "Orders");

            user.press("form-proceed");
            user.text(".activity-message", "Throttled. Shard .* 0 rows changed.*denied.*");
            assertThat(workbench.unsavedWork())
                    .hasValueSatisfying(text -> assertThat(text).contains("still running"));
            user.press("pause-job");
            user.text(".activity-state", "Paused");

            user.press("stop-job");
            user.text(".activity-message", "It was stopped. 0 rows changed.");
            user.press("reopen-form");
            user.type("dialog-name", "Orders");
            user.press("form-proceed");
            user.press("pause-job");
            throttler.removeRule(ChunkedChange.THROTTLER_APP);
            assertThat(tables.value("SELECT MAX(balance) FROM bulk_account")).isEqualTo("1200");
            user.press("pause-job");
            assertThat(user.outcome()).isEqualTo("Done: 302 rows changed.");
            assertThat(tables.value("SELECT MAX(balance) FROM bulk_account")).isEqualTo("32537");
        } finally {
            throttler.removeRule(ChunkedChange.THROTTLER_APP);
        }
        assertThat(AuditLog.of(production).read().entries().reversed())
                .extracting(entry ->
                        entry.title() + ": " + entry.outcome().orElseThrow().kind())
                .containsExactly(
                        "Import into shop.bulk_account: DONE",
                        "Update shop.bulk_account in chunks: STOPPED",
                        "Update shop.bulk_account in chunks: DONE");
        assertThat(Files.readString(AuditLog.of(production).file()))
                .contains("balance + ?")
                .doesNotContain("+ 31337");
    }
}
