package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.engine.catalog.Column;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableSchema;

@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class SchemaChangeTest {
    private final TestCluster cluster;

    SchemaChangeTest(TestCluster cluster) {
        this.cluster = cluster;
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, v VARCHAR(10))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (4, 'same'), (6, 'same')");
    }

    @Test
    void plansFollowTheSchema() {
        cluster.assertAsOneServer("""
                SELECT * FROM t ORDER BY 2, 1
                ALTER TABLE t ADD COLUMN n INT DEFAULT 7 FIRST
                SELECT * FROM t ORDER BY 2, 1
                CREATE VIEW tally AS SELECT v, COUNT(*) AS c FROM t GROUP BY v
                SELECT * FROM tally ORDER BY v
                DROP VIEW tally
                CREATE TABLE t (id INT)
                CREATE TABLE IF NOT EXISTS t (id INT)
                DESCRIBE t
                ANALYZE TABLE t
                TRUNCATE t
                SELECT COUNT(*) FROM t
                DROP TABLE t
                SELECT * FROM t""");
    }

    @Test
    void theCatalogHasColumnsAndKeys() {
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, s VARCHAR(9) COLLATE latin1_bin NOT NULL DEFAULT 'it''s', j JSON, g VARCHAR(12) AS (CONCAT(id, 'x')) STORED, UNIQUE KEY u (s, id))");
        Table table = cluster.gateway().catalog().findTable(null, "t", "bank");
        assertThat(table.column("s"))
                .isEqualTo(new Column("s", "varchar(9)", "latin1_bin", "'it''s'", null, Set.of(Column.Trait.NOT_NULL)));
        assertThat(table.column("j").columnType()).isEqualTo("json");
        assertThat(table.column("g").generatedSql()).endsWith("'x')");
        assertThat(table.schema().keys())
                .containsExactlyInAnyOrder(
                        new TableSchema.Key("PRIMARY", List.of("id"), true),
                        new TableSchema.Key("u", List.of("s", "id"), true));
    }

    @Test
    void anAdditionThatFailsOnALaterShardIsTakenBack() {
        cluster.assertAsOneServer("""
                ALTER TABLE t ADD COLUMN n INT, ADD UNIQUE KEY (v)
                CREATE UNIQUE INDEX u ON t (v)
                SHOW CREATE TABLE t
                INSERT INTO t VALUES (3, 'a')""");
    }

    @Test
    void anyOtherChangeStopsTheTableUntilItIsRepeated() {
        String narrow = "ALTER TABLE t CHANGE v w CHAR(1)";
        try (Client client = cluster.connect()) {
            assertThat(client.failure(narrow))
                    .hasMessageContaining("on shard bank/80-, after the change was made on [bank/-80]");
            assertThat(client.failure("SELECT * FROM t")).hasMessageContaining("not the same on all shards");
            client.run("USE `bank:80-`", "UPDATE t SET v = 's'", "USE bank", narrow);
            assertThat(client.rows("SELECT w FROM t ORDER BY id")).containsExactly("a", "b", "s", "s");
        }
    }

    @Test
    void aKeylessTableLooksKeyless() {
        cluster.create("t", "(id INT, v INT, KEY (v))", "INSERT INTO t VALUES (4, 1), (4, 1)");
        cluster.assertAsOneServer("""
                SELECT * FROM t
                SHOW CREATE TABLE t
                SHOW COLUMNS FROM t
                SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE COLUMNS.table_schema = 'bank' AND table_name = 't' ORDER BY 1
                SELECT INDEX_NAME FROM information_schema.statistics s WHERE s.table_schema = DATABASE() AND table_name = 't'
                ALTER TABLE t ADD COLUMN n INT
                INSERT INTO t VALUES (1, 2, 3)
                DELETE FROM t WHERE id = 4
                ALTER TABLE t ADD PRIMARY KEY (id)
                SHOW CREATE TABLE t""");
    }

    @Test
    void aTableThatLosesItsKeyStillReplicates() {
        try (Client client = cluster.connect()) {
            client.run(
                    "ALTER TABLE t DROP PRIMARY KEY",
                    "INSERT INTO t VALUES (4, 'new')",
                    "DELETE FROM t WHERE v <> 'new'");
            client.run("USE `@replica`");
            TestCluster.await(() -> client.value("SELECT * FROM t").equals("4|new"));
        }
    }

    @Test
    void waitsForTransactionsThatUseTheTable() {
        try (Client user = cluster.connect();
                Client changer = cluster.connect()) {
            user.run("BEGIN", "SELECT * FROM t WHERE id = 4");
            CompletableFuture<Void> truncate = CompletableFuture.runAsync(() -> changer.run("TRUNCATE t"));
            TestCluster.await(() -> user.value("SHOW PROCESSLIST").contains("TRUNCATE"));
            assertThat(user.value("SELECT COUNT(*) FROM t")).isEqualTo("4");
            user.run("COMMIT");
            truncate.join();
            assertThat(user.value("SELECT COUNT(*) FROM t")).isEqualTo("0");
        }
    }
}
