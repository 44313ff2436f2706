package org.shardscope.app.advise.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.advise.Samples;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.Connector;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.testfx.util.WaitForAsyncUtils;

@ExtendWith(SampleCluster.class)
class AdviseScreenTest {
    private static void click(ScreenWindow window, String query) {
        window.labels().settle();
        window.robot().clickOn(query);
    }

    private static void choose(ScreenWindow window, String field, String sample) {
        window.dialogs().choose(Samples.file(sample));
        click(window, "#choose-" + field);
        window.labels().await(".file-button", sample);
    }

    @Test
    void judgesTheClustersOwnVSchemaByWhatItsGatewayHasCounted(ClusterConnection cluster) throws Exception {
        try (SqlSession session = cluster.client().openSession("shop")) {
            session.query("SELECT COUNT(*) AS counted_for_advice FROM customer");
        }
        try (ScreenWindow window = new ScreenWindow(cluster, context -> new AdviseScreen(context, _ -> {}))) {
            window.labels().await(".file-button", "Gateway statistics");
            click(window, "Find keys");
            window.labels().await(".advice-summary", ".* from the gateway's plan statistics: .*");
            click(window, ".option-card");
            window.labels().await(".panel-title", "Current VSchema");
            window.labels().await(".table-cell", ".* values in .* rows, the commonest in .*");
            window.labels().await(".tab-label", "Worst statements \\([1-9].*");
        }
    }

    @Test
    void aProposalFromFilesIsSavedAndRunsOnANewCluster(ClusterConnection cluster, @TempDir Path folder)
            throws Exception {
        CompletableFuture<LocalProfile> trial = new CompletableFuture<>();
        try (ScreenWindow window = new ScreenWindow(cluster, context -> new AdviseScreen(context, trial::complete))) {
            choose(window, "Schema", "blog.sql");
            choose(window, "Workload", "blog.sql");
            click(window, "Find keys");
            window.labels().await(".state-detail", ".*blog.sql, line 11: .*");

            choose(window, "Schema", "blog-schema.sql");
            window.dialogs().choose(Files.createFile(folder.resolve("empty.log")));
            click(window, "#choose-Workload");
            window.labels().await(".file-button", "empty.log");
            click(window, "Find keys");
            window.labels().await(".state-title", "The workload has no statements");

            choose(window, "Workload", "blog.sql");
            click(window, "Find keys");
            window.labels().await(".panel-title", "By users.id");
            click(window, "Not routed (2)");
            window.labels().await(".mono", "SELEKT \\* FROM users WHERE email = \\?");

            window.dialogs().choose(folder.resolve("vschema.json"));
            click(window, "Save VSchema…");
            window.labels().await(".text-muted", "Saved vschema.json.");
            assertThat(VSchemaDocument.parse(Files.readString(folder.resolve("vschema.json")), "")
                            .keyspaces()
                            .get("main")
                            .vindexes())
                    .containsKey("users_email_lookup");

            window.dialogs().choose(folder);
            click(window, "Try locally…");
            WaitForAsyncUtils.waitFor(
                    3,
                    TimeUnit.MINUTES,
                    () -> trial.isDone() || !window.dialogs().errors().isEmpty());
            assertThat(window.dialogs().errors()).isEmpty();
        }
        ClusterSource source = Connector.forTerminal(AppData.in(folder)).source(trial.get());
        try (SqlSession session = source.open(_ -> {}).client().openSession("main")) {
            session.execute("INSERT INTO users (email) VALUES ('a@example.com'), ('b@example.com')", 0);
            assertThat(session.query("SELECT id FROM users WHERE email = 'B@example.com'")
                            .column(0))
                    .containsExactly("2");
        } finally {
            source.close();
        }
    }
}
