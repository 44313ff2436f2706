package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.TableKey;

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
                "(id INT PRIMARY KEY, s VARCHAR(9) COLLATE latin1_bin NOT NULL DEFAULT 'it''s', j JSON, g VARCHAR(12) AS (CONCAT(id, 'x')) STORED, UNIQUE KEY u (s(3), id))");
        Table table = cluster.gateway().catalog().findTable(null, "t", "bank");
        assertThat(table.column("s"))
                .isEqualTo(new Column("s", "varchar(9)", "latin1_bin", "'it''s'", null, Set.of(Column.Trait.NOT_NULL)));
        assertThat(table.column("j").columnType()).isEqualTo("json");
        assertThat(table.column("g").generatedSql()).endsWith("'x')");
        assertThat(table.schema().keys())
                .containsExactlyInAnyOrder(
                        new TableKey("PRIMARY", TableKey.Kind.PRIMARY, List.of(TableKey.Part.of("id"))),
                        new TableKey(
                                "u",
                                TableKey.Kind.UNIQUE,
                                List.of(new TableKey.Part("s", 3, null), TableKey.Part.of("id"))));
    }

    @Test
    void refusesAnEngineThatCannotRollBackAndNothingElse() {
        try (Client client = cluster.connect()) {
            for (String sql : List.of(
                    "CREATE TABLE e (id INT PRIMARY KEY /* the user's id */) ENGINE=MyISAM COMMENT='log'",
                    "CREATE TABLE e (id INT PRIMARY KEY COMMENT \"user's id\") ENGINE=MyISAM COMMENT='log'",
                    "CREATE TABLE e (id INT PRIMARY KEY) ENGINE /* fast */ 'MyISAM'",
                    "CREATE TABLE e (id INT) PARTITION BY HASH (id) (PARTITION engine ENGINE = MyISAM)",
                    "ALTER TABLE t /* it's */ COMMENT 'a' ENGINE MyISAM",
                    "ALTER TABLE t ADD n INT, ENGINE = MyISAM",
                    "ALTER TABLE t ADD n INT PARTITION BY HASH (id) (PARTITION p ENGINE = MyISAM)")) {
                assertThat(client.failure(sql)).as(sql).hasMessageContaining("the storage engine MyISAM");
            }
            assertThat(client.failure("ALTER TABLE t /* it's */ EXCHANGE PARTITION p WITH TABLE u -- it's"))
                    .hasMessageContaining("moving a partition");
        }
        cluster.assertAsOneServer("""
                ALTER TABLE t ADD engine VARCHAR(9) DEFAULT 'csv' /* engine = csv, exchange partition */, ENGINE = InnoDB
                CREATE VIEW jobs AS SELECT * FROM t WHERE engine = 'csv'
                SELECT * FROM jobs ORDER BY id
                DROP VIEW jobs""");
    }

    @Test
    void aLeadingCommentChangesNothing() {
        cluster.assertAsOneServer("""
                /* app */ PREPARE s FROM 'SELECT v FROM t WHERE id = ?'
                SET @id = 4
                /* app */ EXECUTE s /* with */ USING @id
                /* app */ DEALLOCATE PREPARE s
                /* app */ EXECUTE s USING @id
                PREPARE `a b` FROM 'SELECT 1'
                DROP PREPARE `a b`
                /* check table other.t */ CHECK TABLE t
                DO 1 / 0, 2 / 0
                /* limit 0 */ SHOW WARNINGS LIMIT 1""");
    }

    @Test
    void theServersOwnDefinitionSaysWhatTheCatalogDoes() {
        cluster.create("t", """
                (id INT AUTO_INCREMENT PRIMARY KEY, p INT DEFAULT -1, s VARCHAR(20) DEFAULT 'a\\\\''),', b BIT(3) DEFAULT b'101',
                e ENUM('a,', 'b''c') CHARSET latin1, x VARBINARY(4) DEFAULT x'00ff27', j JSON, d DATETIME(3) DEFAULT NOW(3) ON UPDATE NOW(3),
                c VARCHAR(40) DEFAULT (CONCAT('it''s', p)), id2 INT DEFAULT 1, g INT AS (p + 1) VIRTUAL, i INT INVISIBLE,
                UNIQUE (s(4), id), KEY (p DESC), CONSTRAINT up FOREIGN KEY (id2) REFERENCES t (id) ON DELETE CASCADE ON UPDATE SET NULL,
                CONSTRAINT positive CHECK (p <> 0)) AUTO_INCREMENT = 70 COMMENT 'AUTO_INCREMENT=5'""");
        TableSchema known =
                cluster.gateway().catalog().findTable(null, "t", "bank").schema();
        try (Client client = cluster.connect()) {
            String shown = client.value("SHOW CREATE TABLE t").substring("t|".length());
            CreateTable table = CreateTable.shown(
                            shown, Dialect.of(cluster.gateway().catalog().server()))
                    .orElseThrow();
            assertThat(table.sql()).isEqualTo(shown);
            assertThat(table.counter()).isEqualTo(70);
            assertThat(table.columns())
                    .extracting(ColumnSpec::name)
                    .isEqualTo(known.columns().stream().map(Column::name).toList());
            assertThat(table.keys()).hasSize(4).containsExactlyInAnyOrderElementsOf(known.keys());
            assertThat(table.foreignKeys()).hasSize(1).isEqualTo(known.foreignKeys());
        }
    }

    @Test
    void anAdditionThatFailsOnALaterShardIsTakenBack() {
        cluster.assertAsOneServer("""
                ALTER TABLE t ADD COLUMN n INT, ADD CONSTRAINT c CHECK (n > 0), ADD UNIQUE KEY (v)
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

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            VARCHAR(3);                   MODIFY id VARCHAR(150) NOT NULL;                 true
            CHAR(3) CHARSET latin1;       CHANGE id id VARCHAR(9) CHARSET latin1;          true
            VARCHAR(3) COLLATE utf8mb3_bin; CONVERT TO CHARSET utf8mb4 COLLATE utf8mb4_bin; true
            VARCHAR(3);                   MODIFY id TEXT;                                  true
            VARBINARY(3);                 MODIFY id BLOB;                                  true
            INT;                          MODIFY id DECIMAL(20);                           true
            DECIMAL(5);                   MODIFY id BIGINT;                                true
            ENUM('1','4','6');            MODIFY id ENUM('1','4','6','7');                 true
            VARCHAR(3);                   MODIFY id VARCHAR(2);                            false
            VARCHAR(3);                   MODIFY id CHAR(9);                               false
            VARCHAR(3) COLLATE utf8mb4_bin; MODIFY id VARCHAR(9);                          false
            VARCHAR(3);                   MODIFY id VARCHAR(9), DEFAULT CHARSET latin1;    false
            INT;                          MODIFY id DECIMAL(20,2);                         false
            """)
    void aVindexColumnIsWidenedIfNoKeyspaceIdChanges(String type, String change, boolean allowed) {
        cluster.create("t", "(id " + type + ", n INT PRIMARY KEY)", "INSERT INTO t VALUES ('1', 1), ('4', 4)");
        if (allowed) {
            cluster.assertAsOneServer("ALTER TABLE t " + change + """

                    INSERT INTO t VALUES ('6', 6)
                    SELECT n FROM t WHERE id = '4'
                    SELECT n FROM t WHERE id IN ('1', '6') ORDER BY n""");
            return;
        }
        try (Client client = cluster.connect()) {
            assertThat(client.failure("ALTER TABLE t " + change)).hasMessageContaining("can only be widened");
        }
    }

    @Test
    void aChangeRereadsOnlyWhatItReaches() {
        try (Client client = cluster.connect()) {
            // The watch for outside changes rereads all, if it happens to look in the middle of a statement.
            await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> changesSpareABystander(client));
        }
    }

    private boolean changesSpareABystander(Client client) {
        client.run(
                "CREATE TABLE bystander (id INT PRIMARY KEY)",
                "CREATE TABLE parent (id INT PRIMARY KEY, v INT)",
                "CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES parent (id))",
                "CREATE VIEW near AS SELECT v FROM parent",
                "CREATE VIEW far AS SELECT v FROM near");
        Set<TableSchema> reread = Sets.newIdentityHashSet();
        for (String sql : List.of(
                "ALTER TABLE parent RENAME COLUMN id TO code",
                "RENAME TABLE parent TO elder",
                "ALTER TABLE elder RENAME parent",
                "DROP TABLE child, parent",
                "DROP VIEW near, far")) {
            TableSchema before = known().tables().get("bystander");
            client.run(sql);
            Schema tracked = known();
            reread.add(tracked.tables().get("bystander"));
            reread.remove(before);
            cluster.gateway().reloadSchema("bank");
            assertThat(tracked).as(sql).isEqualTo(known());
        }
        client.run("DROP TABLE bystander");
        return reread.isEmpty();
    }

    @Test
    void aTableIsMadeFromAQuery() {
        String show =
                "\nSELECT column_name, column_type, is_nullable, column_default, collation_name, column_key FROM information_schema.columns"
                        + " WHERE table_schema = 'bank' AND table_name = 'account' ORDER BY ordinal_position\nSELECT * FROM account ORDER BY id\nDROP TABLE account\n";
        cluster.create("account", "(id INT PRIMARY KEY)");
        cluster.assertAsOneServer("""
                CREATE TABLE account SELECT * FROM t
                CREATE TABLE IF NOT EXISTS account SELECT * FROM t
                DROP TABLE account
                CREATE TABLE account SELECT nothing FROM t
                CREATE TABLE account (PRIMARY KEY (id)) SELECT 4 AS id FROM t
                SELECT * FROM account
                SET autocommit = 0
                CREATE TABLE account SELECT id FROM t
                ROLLBACK
                SET autocommit = 1
                SELECT COUNT(*) FROM account
                DROP TABLE account
                """
                + String.join(
                        show,
                        "CREATE TABLE account AS SELECT * FROM t ORDER BY id DESC LIMIT 3",
                        "CREATE TABLE account (x INT DEFAULT 5, v CHAR(9), PRIMARY KEY (id)) CHARSET latin1 SELECT v, MAX(id) id, COUNT(*), AVG(id) a, MIN(v) m FROM t GROUP BY v",
                        "CREATE TABLE account (v CHAR(1)) IGNORE AS (SELECT * FROM t)",
                        "CREATE TABLE account (id INT PRIMARY KEY) REPLACE SELECT LENGTH(v) AS id, v FROM t ORDER BY v",
                        "CREATE TABLE account WITH c AS (SELECT id FROM t) SELECT id FROM c UNION SELECT 9",
                        ""));
    }

    @Test
    void aTableOutsideTheVSchemaSaysHowToNameIt() {
        try (Client client = cluster.connect()) {
            assertThat(client.failure("CREATE TABLE stray SELECT * FROM t"))
                    .hasMessageContaining("ALTER VSCHEMA ON bank.stray ADD VINDEX");
            client.run("CREATE TABLE stray (PRIMARY KEY (v)) SELECT * FROM t WHERE FALSE");
            String advice =
                    "ALTER VSCHEMA ON bank.stray ADD VINDEX unicode_loose_xxhash (v) USING unicode_loose_xxhash";
            assertThat(client.value("SHOW WARNINGS")).endsWith(advice);
            assertThat(client.failure("SELECT * FROM stray")).hasMessageEndingWith(advice);
            client.run("DROP TABLE stray");
        }
    }

    private Schema known() {
        return cluster.gateway().catalog().keyspace("bank").schema();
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
    void aKeylessTableOnOneShardTakesRowsWithNoColumnList() {
        cluster.create("pinned", "(a INT, b INT)", "INSERT INTO pinned VALUES (1, 1)");
        cluster.assertAsOneServer("""
                INSERT INTO pinned VALUES (1, 1), (2, 2)
                REPLACE INTO pinned VALUES (1, 1)
                INSERT IGNORE INTO pinned VALUES (1, 1)
                INSERT INTO pinned VALUES ()
                INSERT INTO pinned VALUES (1)
                SELECT * FROM pinned ORDER BY a""");
        try (Client client = cluster.connect()) {
            client.run("USE `bank:-80`", "INSERT INTO pinned VALUES (3, 3)", "INSERT INTO pinned VALUES (3, 3)");
            assertThat(client.value("SELECT COUNT(*) FROM pinned")).isEqualTo("8");
        }
    }

    /** The second transaction has a row that the first wants, and itself wants a table that the statement waits for. */
    @ParameterizedTest
    @ValueSource(strings = {"OPTIMIZE", "REPAIR", "ANALYZE", "CHECK"})
    void maintenanceBetweenTwoTransactionsHoldsUpNeither(String verb) throws Exception {
        cluster.create("account", "(id INT PRIMARY KEY, balance INT)", "INSERT INTO account VALUES (4, 0)");
        try (Client first = cluster.connect();
                Client second = cluster.connect();
                Client keeper = cluster.connect();
                Client server = TestCluster.direct(cluster.shards.getFirst().primary());
                ExecutorService threads = Executors.newCachedThreadPool()) {
            first.run("SET innodb_lock_wait_timeout = 15", "BEGIN", "UPDATE t SET v = 'x' WHERE id = 1");
            second.run("BEGIN", "UPDATE account SET balance = 1 WHERE id = 4");
            Future<?> maintained = threads.submit(() -> keeper.run(verb + " TABLE t"));
            TestCluster.await(
                    () -> maintained.isDone() || first.value("SHOW PROCESSLIST").contains(verb));
            Future<?> waiting =
                    threads.submit(() -> first.run("UPDATE account SET balance = 2 WHERE id = 4", "COMMIT"));
            TestCluster.await(() -> second.value("SHOW PROCESSLIST").contains("balance = 2"));
            assertThat(server.value("SHOW PROCESSLIST")).doesNotContain("metadata lock");
            second.run("UPDATE t SET v = 'y' WHERE id = 2", "COMMIT");
            waiting.get();
            maintained.get();
            assertThat(first.value("SELECT balance FROM account")).isEqualTo("2");
        }
    }

    /** The first value is full of bytes that need escaping, and the second is in a character set whose bytes may look like quotes. */
    @Test
    void aValueTooLargeForHexIsMovedAndCopied() {
        cluster.create("pinned", "(id INT PRIMARY KEY, b LONGBLOB)");
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, b LONGBLOB, s LONGTEXT CHARSET utf16)",
                "INSERT INTO t VALUES (1, REPEAT(x'275c255f00ff0a1a6162', 3500000), REPEAT(x'5c270027005c', 200000))");
        cluster.assertAsOneServer("""
                UPDATE t SET id = 4
                SET sql_mode = 'NO_BACKSLASH_ESCAPES'
                INSERT INTO pinned SELECT id, b FROM t
                SELECT id, LENGTH(b), CRC32(b), CRC32(s) FROM t
                SELECT id, LENGTH(b), CRC32(b) FROM pinned
                TRUNCATE t
                INSERT INTO t (id) VALUES (1), (2), (3)
                UPDATE t SET id = id + 5, b = REPEAT('a', 23000000)
                SELECT SUM(id), SUM(LENGTH(b)) FROM t
                DROP TABLE t, pinned""");
    }

    @Test
    void refusesADefaultThatEachReplicaWouldDrawAnew() {
        try (Client client = cluster.connect()) {
            assertThat(client.failure("ALTER TABLE t ADD token CHAR(36) DEFAULT (UUID())"))
                    .hasMessageContaining("each replica");
        }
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
