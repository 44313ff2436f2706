package org.shardscope.app.workbench.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;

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
            assertThat(plan.labels().texts(".plan-card .badge")).contains("ALL", "eq_ref");
            assertThat(plan.labels().texts(".plan-mode")).doesNotContain("Planners", "Find a row");
            plan.press("#plan-advice-mode");
            plan.labels().await(".advice-title", "Every row of a is read");

            plan.press("#plan-graph-mode");
            plan.analyze(JOIN);
            plan.labels().await(".plan-work", "3 rows · 3 calls.*");
        }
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
