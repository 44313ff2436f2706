package org.shardscope.app.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javafx.scene.Node;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.plan.QueryStatistic;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.testfx.util.WaitForAsyncUtils;

@ExtendWith(SampleCluster.class)
class QueriesScreenTest {
    private final List<String> opened = new CopyOnWriteArrayList<>();

    private ScreenWindow open(ClusterConnection connection) throws Exception {
        return new ScreenWindow(
                connection, context -> new QueriesScreen(context, (sql, target) -> opened.add(target + ": " + sql)));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // as TestFX's own query
    private static <T extends Node> T find(ScreenWindow window, String selector) {
        return window.robot()
                .from(window.stage().getScene().getRoot())
                .lookup(selector)
                .query();
    }

    @Test
    void ranksQueriesAndOpensOne(ClusterConnection cluster) throws Exception {
        try (SqlSession session = cluster.client().openSession("shop")) {
            for (int id = 1; id <= 7; id++) {
                session.query("SELECT name AS ranked_point FROM customer WHERE id = " + id);
            }
            session.query("SELECT name AS ranked_scatter FROM customer");
            // A statement may be counted after its rows are sent, but before the next begins.
            session.query("SELECT 1");
        }
        try (ScreenWindow window = open(cluster)) {
            TableView<QueryStatistic> table = find(window, "#top-queries");
            window.robot()
                    .interact(() -> QueriesScreenTest.<TextField>find(window, "#query-filter")
                            .setText("RANKED_"));
            window.labels().await("#top-queries .table-cell", ".*ranked_point.*");

            window.press("#by-shards");
            assertThat(table.getItems())
                    .extracting(QueryStatistic::shardQueriesPerExecution)
                    .containsExactly(2.0, 1.0);
            window.press("#by-count");
            assertThat(table.getItems()).extracting(QueryStatistic::executions).containsExactly(7L, 1L);

            window.robot().interact(() -> table.getSelectionModel().selectFirst());
            window.press("#open-query");
            assertThat(opened).singleElement().asString().matches("(?is)shop: -- Put values.*ranked_point.* = :\\w+");
        }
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
