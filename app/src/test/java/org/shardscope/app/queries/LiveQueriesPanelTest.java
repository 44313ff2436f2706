package org.shardscope.app.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javafx.scene.Node;
import javafx.scene.control.TableView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.ActivityBar;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.Layouts;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.testfx.util.WaitForAsyncUtils;

@ExtendWith(SampleCluster.class)
class LiveQueriesPanelTest {
    private static ScreenWindow open(ClusterConnection connection) throws Exception {
        return new ScreenWindow(connection, context -> {
            Actions actions = new Actions(context);
            LiveQueriesPanel panel = new LiveQueriesPanel(context, actions);
            Node view = Layouts.column(panel.controls(), panel.view(), new ActivityBar(actions));
            return () -> view;
        });
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // as TestFX's own query
    private static <T extends Node> T find(ScreenWindow window, String selector) {
        return window.robot()
                .from(window.stage().getScene().getRoot())
                .lookup(selector)
                .query();
    }

    @Test
    void killsALiveQuery(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        kill(Connections.production(cluster, folder), "shop", "customer");
    }

    @Test
    void killsALiveQueryOnRealVitess(@TempDir Path folder) throws Exception {
        String keyspace = Connections.scratchKeyspace();
        ClusterConnection vitess = Connections.realVitess(folder);
        try (var _ = vitess.client()) {
            assertThat(new QueryActivity(vitess.client().http()).recent()).isNotEmpty();
            kill(Connections.production(vitess, folder), keyspace, "information_schema.collations");
        }
    }

    /** A server's SLEEP in a condition fails when killed, where one alone would return 1. */
    private void kill(ClusterConnection production, String keyspace, String table) throws Exception {
        try (var client = production.client();
                ExecutorService thread = Executors.newSingleThreadExecutor();
                SqlSession session = client.openSession(keyspace);
                ScreenWindow window = open(production)) {
            Future<?> sleeper = thread.submit(() -> session.query(
                    "SELECT 'private' AS doomed FROM " + table + " WHERE id = 8 AND SLEEP(600 + 0 * id) = 0"));
            window.labels().await("#live-queries .table-cell", ".*doomed.*");
            TableView<LiveQuery> live = find(window, "#live-queries");
            window.robot()
                    .interact(() -> live.getSelectionModel()
                            .select(live.getItems().stream()
                                    .filter(query -> query.sql().contains("doomed"))
                                    .findFirst()
                                    .orElseThrow()));
            LiveQuery query = WaitForAsyncUtils.asyncFx(live.getSelectionModel()::getSelectedItem)
                    .get();

            window.press("#kill-query");
            window.labels().await(".activity-message", ".*read-only.*");
            window.robot().interact(() -> production.setReadOnly(false));
            window.press("#kill-query");
            assertThat(window.dialogs().questions()).singleElement().asString().contains("Optional[Orders]");
            assertThat(sleeper).isNotDone();

            window.dialogs().answer(true);
            window.press("#kill-query");
            window.labels().await(".activity-message", "The tablet was told to stop it.");
            assertThatThrownBy(() -> sleeper.get(60, TimeUnit.SECONDS)).hasCauseInstanceOf(SqlFailure.class);
            assertThat(new QueryActivity(client.http()).kill(query)).isFalse();
            assertThat(Files.readString(AuditLog.of(production).file()))
                    .contains("doomed")
                    .doesNotContain("private");
        }
    }
}
