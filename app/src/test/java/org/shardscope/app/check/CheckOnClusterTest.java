package org.shardscope.app.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.check.view.CheckScreen;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.client.sql.SqlSession;

@ExtendWith(SampleCluster.class)
class CheckOnClusterTest {
    /** Prepares each argument on the server and runs it three times, whatever fails. "fail" makes it exit with 7. */
    public static final class Application {
        public static void main(String[] statements) throws SQLException {
            String url = "jdbc:mysql://%s:%s/shop?useServerPrepStmts=true"
                    .formatted(System.getenv("SHARDSCOPE_HOST"), System.getenv("SHARDSCOPE_PORT"));
            try (Connection connection = DriverManager.getConnection(
                    url, System.getenv("SHARDSCOPE_USER"), System.getenv("SHARDSCOPE_PASSWORD"))) {
                for (String sql : statements) {
                    try (PreparedStatement statement = connection.prepareStatement(sql)) {
                        for (int run = 0; run < (sql.contains("?") ? 3 : 1); run++) {
                            if (sql.contains("?")) {
                                statement.setLong(1, 987654 + run);
                            }
                            statement.execute();
                        }
                    } catch (SQLException e) {
                        System.out.println("The application got error " + e.getErrorCode());
                    }
                }
            }
            System.exit(List.of(statements).contains("fail") ? 7 : 0);
        }
    }

    private static CommandRun check(ClusterConnection cluster, String... javaArguments) {
        Path folder = cluster.local().orElseThrow().endpointsFile().getParent();
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return CommandRun.of(Stream.concat(
                        Stream.of(
                                "check",
                                "--format",
                                "json",
                                "--dir",
                                folder,
                                "--",
                                java,
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path")),
                        Stream.of(javaArguments))
                .toArray());
    }

    @Test
    void judgesAllThatACommandSends(ClusterConnection cluster) throws IOException {
        CommandRun run = check(
                cluster,
                Application.class.getName(),
                "SELECT name FROM customer WHERE id = ?",
                "SELECT id FROM order_line JOIN nowhere",
                "SELECT quantity FROM order_line WHERE product_id = ?",
                "UPDATE orders SET customer_id = 1 WHERE customer_id = ?",
                "BEGIN",
                "DELETE FROM order_line WHERE customer_id = ?",
                "COMMIT",
                "SELEKT 'secret'",
                "SELECT doc FROM profile WHERE id = 1",
                "CREATE DATABASE checked",
                "CREATE TABLE checked.t (id INT PRIMARY KEY)",
                "SELECT id FROM checked.t",
                "DROP DATABASE checked");

        assertThat(run.exitCode()).as(run.err()).isOne();
        assertThat(run.err()).contains("The application got error 1064");
        assertThat(CheckCommandTest.findings(run))
                .contains(
                        "refused 3 UPDATE orders SET customer_id = ? WHERE customer_id = ?",
                        "not_judged 0 Keyspace checked",
                        "schema 0 Table shop.profile",
                        "cross_shard_transaction 1 A transaction that writes order_line",
                        "scatter 3 SELECT quantity FROM order_line WHERE product_id = ?")
                .anyMatch(found -> found.matches("not_judged . SELEKT \\?"))
                .anyMatch(found -> found.matches("not_judged . .* JOIN nowhere"))
                .noneMatch(found -> found.contains("FROM customer"));
        assertThat(run.out()).doesNotContain("secret", "98765");
    }

    @Test
    void passesOnlyACommandThatSentSomethingAndSucceeded(ClusterConnection cluster) {
        String fine = "SELECT name FROM customer WHERE id = ?";
        CommandRun passed = check(cluster, Application.class.getName(), fine);
        assertThat(passed.exitCode()).as(passed.out()).isZero();
        assertThat(check(cluster, Application.class.getName(), fine, "fail").exitCode())
                .isEqualTo(4);

        CommandRun silent = check(cluster, "-version");
        assertThat(silent.exitCode()).isEqualTo(3);
        assertThat(silent.err()).contains("The command sent no statement");
    }

    @Test
    void theWindowShowsTheSameReport(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        try (ScreenWindow window = new ScreenWindow(cluster, CheckScreen::new);
                SqlSession session = cluster.client().openSession("shop")) {
            window.press("Start check");
            window.labels().await(".check-summary", "Watching. No statement has come.");
            session.query("SHOW VITESS_TABLETS");
            session.query("SELECT quantity FROM order_line WHERE product_id = 1");
            session.execute("UPDATE orders SET customer_id = 1 WHERE customer_id = 987654", 0);

            window.labels().await(".check-summary", "Watching. 2 statements of 2 kinds, judged for Vitess 24.");
            window.press("Stop check");
            window.labels().await(".check-summary", "Stopped. .*");
            window.robot().clickOn("UPDATE orders SET customer_id = ? WHERE customer_id = ?");
            window.labels().await(".check-cause", ".*sharding key.*");
            LayoutFaults.photograph(window.stage().getScene(), "check");
            assertThat(LayoutFaults.in(window.stage().getScene())).isEmpty();

            Path report = folder.resolve("report.xml");
            window.dialogs().choose(report);
            window.press("Save report…");
            Awaitility.await()
                    .untilAsserted(() -> assertThat(report).content().contains("vitess.refused", "</testsuite>"));
        }
    }
}
