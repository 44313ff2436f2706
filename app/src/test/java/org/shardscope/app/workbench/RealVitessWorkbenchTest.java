package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import javafx.scene.control.TreeView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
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
}
