package org.shardscope.app.workbench.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.workbench.plan.advice.Advice;
import org.shardscope.app.workbench.plan.advice.ServerAdvice;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.ServerPlans;

class PlainServerPlanTest {
    private static final String JOIN =
            "SELECT a.v FROM t a STRAIGHT_JOIN t b ON b.id = a.v WHERE a.v > 1 AND a.note <> 'it''s \"x\"' ORDER BY a.v";

    private static ScratchServer server;
    private static ClusterConnection connection;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new ScratchServer(folder.resolve("server"));
        server.run(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, note VARCHAR(9) DEFAULT '')",
                "INSERT INTO t (id, v) VALUES (1, 3), (2, 2), (3, 1), (4, 4)",
                "CREATE TABLE calls (n INT)",
                "CREATE FUNCTION noted() RETURNS INT DETERMINISTIC BEGIN INSERT INTO calls VALUES (1); RETURN 1; END");
        connection = Connections.to(ClusterAddress.plainServer(server.endpoint()), folder);
    }

    @AfterAll
    static void stop() {
        connection.client().close();
        server.close();
    }

    @Test
    void drawsAndAnalyzesTheServersOwnPlan() throws Exception {
        try (PlanWindow plan = new PlanWindow(connection, ScratchServer.DATABASE)) {
            plan.explain(JOIN);
            // MySQL 9 gives version 2 of its JSON.
            assertThat(plan.labels().texts(".plan-heading .label"))
                    .satisfiesAnyOf(
                            words -> assertThat(List.<String>copyOf(words)).contains("ALL", "eq_ref"),
                            words -> assertThat(List.<String>copyOf(words))
                                    .contains("Table scan", "Filter", "Single-row covering index lookup"));
            assertThat(plan.labels().texts(".plan-mode")).doesNotContain("Planners", "Find a row");
            plan.press("#plan-advice-mode");
            plan.labels().await(".advice-title", "Every row of a is read");
            plan.labels().await(".advice-remedy", "An index on t \\(v\\) would find the rows without a scan.");

            plan.press("#plan-graph-mode");
            plan.analyze(JOIN);
            plan.labels().await(".plan-work", "3 rows · 3 calls.*");
        }
    }

    @Test
    void aWriteHasAPlanToo() throws Exception {
        try (PlanWindow plan = new PlanWindow(connection, ScratchServer.DATABASE)) {
            plan.explain("UPDATE t SET note = 'x' WHERE v = 2");
            assertThat(plan.labels().texts(".plan-gist")).anyMatch(gist -> gist.startsWith("t"));
        }
    }

    @Test
    void theProposedIndexEndsTheScan() throws Exception {
        server.run(
                "CREATE TABLE d (n INT)",
                "INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE big (id INT PRIMARY KEY, `order` INT, day DATE, body TEXT, code VARCHAR(9), KEY (code))",
                "INSERT INTO big SELECT i, i, '2020-01-01' + INTERVAL i DAY, i, i FROM (SELECT a.n * 100 + b.n * 10 + c.n AS i FROM d a, d b, d c) x");
        Map<String, String> indexes = Map.of(
                "SELECT * FROM big WHERE day > '2022-09-20' AND `order` IN (1, 999)", "big ADD INDEX (`order`, day)",
                "SELECT * FROM test.big b WHERE b.body = '7' OR b.body = '8'", "test.big ADD INDEX (body(64))",
                "SELECT * FROM t STRAIGHT_JOIN big ON big.`order` = t.v WHERE t.id < 3", "big ADD INDEX (`order`)",
                "DELETE FROM big WHERE day BETWEEN '2020-01-02' AND '2020-01-03'", "big ADD INDEX (day)");
        for (Map.Entry<String, String> index : indexes.entrySet()) {
            assertThat(remedies(index.getKey())).containsExactly("ALTER TABLE " + index.getValue());
            server.run("ALTER TABLE " + index.getValue().replace("INDEX", "INDEX proposed"), "ANALYZE TABLE big");
            assertThat(ServerPlans.accesses(server.session(), index.getKey())
                            .getLast()
                            .property("key"))
                    .as(index.getKey())
                    .isEqualTo("proposed");
            server.run("DROP INDEX proposed ON big");
        }
        for (String beyondHelp : List.of(
                "SELECT * FROM big",
                "SELECT * FROM big WHERE code = 7",
                "SELECT * FROM big WHERE YEAR(day) = 2020 OR id = 1")) {
            assertThat(remedies(beyondHelp)).as(beyondHelp).isEmpty();
        }
    }

    private static List<String> remedies(String sql) throws ClusterException {
        return new ServerAdvice(server.session(), sql, "")
                .read().stream()
                        .flatMap(advice -> advice.remedies().stream())
                        .map(Advice.Remedy::snippet)
                        .toList();
    }

    @Test
    void aFunctionCannotWriteUnasked() throws Exception {
        try (PlanWindow plan = new PlanWindow(connection, ScratchServer.DATABASE)) {
            plan.analyze("SELECT noted() FROM t");
            plan.labels().await(".state-title", "This statement calls a function that writes");
            assertThat(plan.session().inTransaction()).isFalse();

            plan.session().execute("BEGIN", 0);
            plan.analyze("SELECT noted() FROM t");
            plan.labels().await(".plan-work", "4 rows.*");
            assertThat(plan.session().inTransaction()).isTrue();
            assertThat(plan.session().query("SELECT n FROM calls").rows()).isEmpty();
        }
    }
}
