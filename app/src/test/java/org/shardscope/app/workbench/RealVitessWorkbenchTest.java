package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TreeView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.schema.InternalTables;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;

/** Drives the Workbench on the Vitess that the environment names. It makes its own tables in the scratch keyspace. */
class RealVitessWorkbenchTest {
    private static final String TABLE = "workbench_test";

    private ClusterConnection connection;
    private String keyspace;
    private List<String> shards;
    private Bench bench;

    @TempDir
    private Path folder;

    @BeforeEach
    void open() throws Exception {
        keyspace = Connections.scratchKeyspace();
        connection = Connections.realVitess(folder.resolve("data"));
        connection.setReadOnly(false);
        shards = connection.topology().current().keyspace(keyspace).orElseThrow().servingShards().stream()
                .map(Shard::name)
                .toList();
        bench = new Bench(connection);
        bench.choose("#keyspace", keyspace);
    }

    @AfterEach
    void close() throws SqlFailure {
        if (bench != null) {
            bench.close();
            Bench.act(() -> connection.setReadOnly(false));
            onEachShard("DROP TABLE IF EXISTS " + TABLE);
            connection.client().close();
        }
    }

    /** A shard target needs no VSchema. */
    private void onEachShard(String... statements) throws SqlFailure {
        for (String shard : shards) {
            try (SqlSession session = connection.client().openSession(keyspace + ":" + shard)) {
                for (String sql : statements) {
                    session.execute(sql, 0);
                }
            }
        }
    }

    private int sleepers() throws SqlFailure {
        int count = 0;
        for (String shard : shards) {
            try (SqlSession session = connection.client().openSession(keyspace + ":" + shard)) {
                count += session.query(
                                "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND info LIKE '%"
                                        + TABLE + "%'")
                        .rows()
                        .size();
            }
        }
        return count;
    }

    @Test
    void readsPastTheRowLimitAndStillWritesInTransactions() throws Exception {
        onEachShard(
                "CREATE TABLE " + TABLE + " (n INT PRIMARY KEY)",
                "INSERT INTO " + TABLE + " " + PlainServerWorkbenchTest.numbers(5));
        bench.choose("#shard", shards.getFirst());
        assertThat(bench.run("SELECT n FROM " + TABLE)).startsWith("100,000 rows");
        bench.press("#begin");
        bench.labels.await("#transaction", "Transaction open");
        assertThat(bench.run("DELETE FROM " + TABLE + " WHERE n < 10")).contains("10 rows affected");
        assertThat(bench.value("SELECT ROW_COUNT()")).isEqualTo("10");
        assertThat(bench.run("SELECT n FROM " + TABLE)).startsWith("99,990 rows");
        bench.press("#roll-back");
        bench.labels.await("#transaction", "No transaction");
        assertThat(bench.value("SELECT COUNT(*) FROM " + TABLE)).isEqualTo("100000");

        bench.start("SELECT a.n FROM " + TABLE + " a, " + TABLE + " b WHERE a.n <> b.n AND (a.n + b.n) % 500 = 0");
        bench.labels.await("#result-summary", "[1-9].* so far…");
        bench.press("#cancel");
        assertThat(bench.said()).startsWith("This result is incomplete. Cancelled");

        bench.run("SELECT 'é', n,\nFROM " + TABLE);
        assertThat(bench.underlined()).isEqualTo("FROM");
        bench.run("SELECT n, nothing FROM " + TABLE);
        assertThat(bench.underlined()).isEqualTo("nothing");
    }

    @Test
    void cancelStopsTheQueryOnTheShardsEvenWhenReadOnly() throws Exception {
        onEachShard("CREATE TABLE " + TABLE + " (n INT PRIMARY KEY)", "INSERT INTO " + TABLE + " VALUES (1), (2)");
        bench.run("USE `" + keyspace + "[-]`");
        bench.start("BEGIN; DELETE FROM " + TABLE + " WHERE n = 1; UPDATE " + TABLE
                + " SET n = 3 WHERE SLEEP(n * 100) = 0");
        Bench.eventually("it on a shard", () -> sleepers() > 0);
        bench.press("#cancel");
        assertThat(bench.said()).contains("The open transaction was lost");
        assertThat(sleepers()).isZero();
        bench.press("#roll-back");
        bench.labels.await("#transaction", "No transaction");

        bench.run("SET transaction_mode = 'single'");
        for (boolean readOnly : List.of(false, true)) {
            Bench.act(() -> connection.setReadOnly(readOnly));
            bench.start("SELECT n FROM " + TABLE + " WHERE SLEEP(n * 100) = 0");
            Bench.eventually("it on every shard", () -> sleepers() == shards.size());
            bench.press("#cancel");
            assertThat(bench.said()).contains("Cancelled");
            assertThat(sleepers()).isZero();
            assertThat(bench.run("SELECT n FROM " + TABLE)).startsWith(2 * shards.size() + " rows");
            assertThat(bench.labels.texts("#transaction")).containsExactly("No transaction");
        }
    }

    @Test
    void theShardsThemselvesAreReadOnly() throws Exception {
        onEachShard("CREATE TABLE " + TABLE + " (n INT PRIMARY KEY)", "INSERT INTO " + TABLE + " VALUES (1)");
        bench.choose("#shard", shards.getFirst());
        Bench.act(() -> connection.setReadOnly(true));
        assertThat(bench.run("VEXPLAIN /*vt+ EXECUTE_DML_QUERIES */ ALL DELETE FROM " + TABLE))
                .startsWith("Not run");
        // The guard lets a locking read through, so its refusal can only be the server's.
        assertThat(bench.run("SELECT n FROM " + TABLE + " FOR UPDATE")).startsWith("Error 1792");
        assertThat(bench.labels.texts("#transaction")).containsExactly("No transaction");
        assertThat(bench.run(
                        "SET autocommit = 0, workload = 'olap'; SHOW TABLES; SELECT n FROM " + TABLE + " FOR UPDATE"))
                .contains("READ ONLY transaction");
        bench.run("SET autocommit = 1");
        assertThat(bench.run("BEGIN; SELECT n FROM " + TABLE + " FOR UPDATE")).contains("READ ONLY transaction");
        bench.press("#roll-back");
        bench.labels.await("#transaction", "No transaction");
        Bench.act(() -> connection.setReadOnly(false));
        assertThat(bench.run("DELETE FROM " + TABLE)).contains("1 row affected");
    }

    @Test
    void thePickerShowsWhereTheSessionIs() throws Exception {
        for (Keyspace each : connection.topology().current().keyspaces()) {
            bench.choose("#keyspace", each.name());
            bench.close();
            bench = new Bench(connection);
            bench.await(
                    "all on offer",
                    () -> bench.node("#keyspace", ComboBox.class).getItems().size() > 1);
            assertThat(bench.chosen("#keyspace")).isEqualTo(each.name()).isEqualTo(bench.value("SELECT DATABASE()"));
        }
    }

    /** Tablets end a transaction after 30 s. Stored functions cannot be made through vtgate, so vtctld makes them. It takes no body of several statements, so the one that opens a table for writing only locks it. */
    @Test
    void aReadOnlyReadMayRunLongButNeverWrites() throws Exception {
        onEachShard("CREATE TABLE " + TABLE + " (n INT PRIMARY KEY)", "INSERT INTO " + TABLE + " VALUES (1)");
        String function = "CREATE FUNCTION workbench_test_%s(x INT) RETURNS INT DETERMINISTIC %s";
        try {
            asDba(
                    function.formatted("reads", "RETURN x + 1"),
                    function.formatted("writes", "RETURN (SELECT n FROM " + TABLE + " FOR UPDATE)"),
                    "CREATE VIEW workbench_test_view AS SELECT workbench_test_writes(1) AS w");
            bench.run("USE `" + keyspace + "[-]`");
            Bench.act(() -> connection.setReadOnly(true));
            for (String write : List.of("SELECT workbench_test_writes(1)", "SELECT * FROM workbench_test_view")) {
                assertThat(bench.run(write)).startsWith("Error 1792");
            }
            try (SqlSession any = connection.client().openSession(keyspace)) {
                assertThatThrownBy(() -> any.query("SELECT workbench_test_writes(1)"))
                        .hasMessageContaining("READ ONLY");
            }

            Path file = folder.resolve("slow.csv");
            bench.dialogs.choose(file);
            bench.type("SELECT workbench_test_reads(n) AS two FROM " + TABLE + " WHERE SLEEP(32 * n) = 0");
            bench.command("run to file csv");
            bench.labels.await("#export-status", ".*(Wrote|not written).*");
            assertThat(Files.readAllLines(file).stream().skip(1))
                    .hasSize(shards.size())
                    .containsOnly("2");
        } finally {
            Bench.act(() -> connection.setReadOnly(false));
            asDba(
                    "DROP VIEW IF EXISTS workbench_test_view",
                    "DROP FUNCTION IF EXISTS workbench_test_reads",
                    "DROP FUNCTION IF EXISTS workbench_test_writes");
        }
    }

    private void asDba(String... statements) throws ClusterException {
        for (Shard shard :
                connection.topology().read().keyspace(keyspace).orElseThrow().servingShards()) {
            for (String sql : statements) {
                Connections.asDba(connection, shard, sql);
            }
        }
    }

    @Test
    void anAlterRunsOnlineAndItsLeftoversStayOutOfSight() throws Exception {
        onEachShard("CREATE TABLE " + TABLE + " (n INT PRIMARY KEY, name VARCHAR(9))");
        ClusterConnection production = Connections.production(connection, folder.resolve("production"));
        production.setReadOnly(false);
        bench.close();
        bench = new Bench(production);
        try (var client = production.client();
                SqlSession session = client.openSession(keyspace)) {
            bench.choose("#keyspace", keyspace);
            String id = bench.runOnline("ALTER TABLE " + TABLE + " ADD KEY (name)");
            assertThat(bench.value("SELECT @@ddl_strategy")).isEqualTo("direct");
            Bench.eventually(
                    "it complete",
                    () -> session.query("SHOW VITESS_MIGRATIONS LIKE '" + id + "'").rows().stream()
                            .allMatch(row -> row.contains("complete")));

            assertThat(session.query("SHOW TABLES").column(0)).anyMatch(InternalTables::isInternal);
            bench.command("schema again");
            bench.describe(keyspace, TABLE, "Indexes", "name");
            assertThat(bench.unfold(keyspace).getChildren().toString()).doesNotContain("name=_");
            assertThat(new SchemaInspector(session).tables())
                    .extracting(TableStructure::name)
                    .contains(TABLE)
                    .noneMatch(name -> name.startsWith("_"));
            session.execute("ALTER VITESS_MIGRATION '" + id + "' CLEANUP", 0);
        }
    }

    @Test
    void topQueriesSurviveAHugeStatement() throws Exception {
        String huge = "SELECT " + String.join(", ", Collections.nCopies(600, "1 AS " + "x".repeat(100)))
                + " FROM information_schema.engines";
        try (SqlSession session = connection.client().openSession(keyspace)) {
            // vtgate caches only a plan that it has seen before.
            for (int run = 0; run < 5; run++) {
                session.query(huge);
            }
        }
        QueryActivity activity = new QueryActivity(connection.client().http());
        Bench.eventually(
                "its plan",
                () -> activity.recent().stream().anyMatch(query -> query.sql().length() > 50_000));
    }

    @Test
    void valuesAreExactAndExportedSqlLoadsBack() throws Exception {
        onEachShard("CREATE TABLE " + TABLE + " " + Awkward.COLUMNS);
        bench.choose("#shard", shards.getFirst());
        try (SqlSession judge = connection.client().openSession(keyspace + ":" + shards.getFirst())) {
            judge.execute("SET sql_mode = 'STRICT_ALL_TABLES'", 0);
            judge.execute("INSERT INTO " + TABLE + " " + Awkward.ROWS, 0);
            Awkward.survivesExport(bench, judge, TABLE, folder.resolve("awkward.sql"));
        }
        bench.command("schema again");
        bench.await(
                "the new table",
                () -> bench.node("#schema", TreeView.class)
                        .getRoot()
                        .getChildren()
                        .toString()
                        .contains(keyspace));
        assertThat(bench.describe(keyspace, TABLE, "next")).contains("stored as (`amount` + 1)");
    }

    @Test
    void everyTypeSurvivesEditing() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, keyspace)) {
            checks.everyTypeSurvives(folder);
        }
    }

    @Test
    void anEditOverwritesNoChange() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, keyspace)) {
            checks.noChangeIsOverwritten();
        }
    }

    @Test
    void pagesMissNoRowAndResultsSortByCollation() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, keyspace)) {
            checks.pagesMissNoRow();
        }
    }

    @Test
    void foreignKeysLeadBothWays() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, keyspace)) {
            checks.foreignKeysLeadBothWays();
        }
    }

    @Test
    void aCommitThatFailsHalfwaySaysSoAndIsNotRepeated() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, keyspace)) {
            checks.aCommitAcrossShardsCanFailHalfway();
        }
    }
}
