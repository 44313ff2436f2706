package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.tablet.query.Timings;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerAddress;

@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class SessionTest {
    private final TestCluster cluster;

    SessionTest(TestCluster cluster) {
        this.cluster = cluster;
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, v VARCHAR(10))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (4, 'é'), (6, 'f')");
    }

    @Test
    void userVariablesKeepTheirValuesAndTypes() {
        cluster.assertAsOneServer("""
                SET @i = 4, @d = 1/3, @f = 1e0/3, @s = _latin1 x'e9' COLLATE latin1_bin, @u = ~0, @b = x'00ff', @t = DATE '2024-02-29'
                SELECT @i, @d, @f, @s, COLLATION(@s), @u, HEX(@b), COLLATION(@b), @t, @I, @never
                SELECT v, @i + id FROM t WHERE id >= @i ORDER BY id
                SET @top = (SELECT MAX(id) FROM t), @i = @i + 1
                SELECT @top, @i, @n := @i * 2
                SELECT @n
                SELECT COUNT(*), MIN(v) INTO @count, @least FROM t
                SELECT @count, @least
                SELECT id INTO @count FROM t
                SELECT id INTO @least FROM t WHERE id = 99
                SELECT @m := MAX(id) FROM t
                SELECT @m, @least
                SET @i = NULL
                SELECT @i FROM t WHERE id = 4""");
    }

    @Test
    void serversCheckSystemVariablesAndEveryShardObeysThem() {
        cluster.assertAsOneServer("""
                SET time_zone = '+05:30', div_precision_increment = 2
                SELECT id, FROM_UNIXTIME(0), id / 3 FROM t ORDER BY id
                SET time_zone = 'Nowhere', div_precision_increment = 7
                SET no_such_variable = 1
                SET version = 'x'
                SELECT @@time_zone, @@div_precision_increment
                SET time_zone = DEFAULT
                SELECT @@time_zone FROM t WHERE id = 4
                SET sql_mode = CONCAT(@@sql_mode, ',ANSI_QUOTES,NO_BACKSLASH_ESCAPES')
                SELECT "v", 'a\\' FROM "t" WHERE id = 1
                SET timestamp = 86400
                SELECT UNIX_TIMESTAMP() FROM t
                SET sql_select_limit = 3
                SELECT id FROM t ORDER BY id
                SELECT id FROM t ORDER BY id LIMIT 4
                SELECT COUNT(*) FROM (SELECT DISTINCT v FROM t) d
                SET sql_select_limit = DEFAULT, wait_timeout = 1000
                SELECT @@sql_select_limit, @@wait_timeout
                SET autocommit = 'maybe'
                SET autocommit = OFF
                SHOW VARIABLES LIKE 'autocommit'""");
    }

    @Test
    void functionsAnswerForTheClientsOwnSession() {
        cluster.create("pinned", "(id INT AUTO_INCREMENT PRIMARY KEY, n INT UNIQUE)");
        cluster.assertAsOneServer("""
                INSERT INTO pinned (n) VALUES (1), (2)
                SELECT LAST_INSERT_ID(), ROW_COUNT(), @@last_insert_id
                INSERT INTO pinned VALUES (40, 3)
                SELECT n FROM pinned WHERE id = LAST_INSERT_ID() ORDER BY LAST_INSERT_ID()
                INSERT INTO pinned (n) VALUES (2) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)
                SELECT LAST_INSERT_ID()
                UPDATE pinned SET n = LAST_INSERT_ID(n + 10) WHERE id = 40
                SELECT LAST_INSERT_ID()
                SELECT LAST_INSERT_ID(77)
                SELECT LAST_INSERT_ID() FROM t WHERE id = 4
                UPDATE t SET v = 'z'
                SELECT ROW_COUNT()
                SELECT ROW_COUNT()
                SELECT SQL_CALC_FOUND_ROWS id FROM t ORDER BY id LIMIT 1, 2
                SELECT FOUND_ROWS(), DATABASE()""");
        try (Client client = cluster.connect()) {
            assertThat(client.value("SELECT CONNECTION_ID(), USER(), CURRENT_USER FROM t WHERE id = 4"))
                    .isEqualTo(client.connection.id() + "|app@localhost|app@localhost");
        }
    }

    @Test
    void lastInsertIdTakesTheValueThatAStatementGivesIt() {
        cluster.create("pinned", "(id INT AUTO_INCREMENT PRIMARY KEY, n INT UNIQUE, v INT)");
        cluster.assertAsOneServer("""
                INSERT INTO pinned (n) VALUES (1), (2), (3)
                INSERT INTO pinned (n) VALUES (2), (3) ON DUPLICATE KEY UPDATE v = 1
                SELECT LAST_INSERT_ID()
                INSERT INTO pinned VALUES (1 + 20, 4, 0)
                SELECT LAST_INSERT_ID()
                INSERT INTO pinned VALUES (NULLIF(1, 1), 5, 0)
                SELECT LAST_INSERT_ID()
                UPDATE t SET v = LAST_INSERT_ID(0) WHERE id = 4
                SELECT LAST_INSERT_ID()
                UPDATE pinned SET v = LAST_INSERT_ID(LAST_INSERT_ID() + 2)
                SELECT LAST_INSERT_ID(), SUM(v) FROM pinned
                DELETE FROM t WHERE id = 4 AND v = LAST_INSERT_ID(77)
                SELECT LAST_INSERT_ID()
                INSERT INTO t VALUES (4, LAST_INSERT_ID(8))
                SELECT LAST_INSERT_ID()
                SELECT LAST_INSERT_ID(id), LAST_INSERT_ID() FROM t WHERE id = 2
                SELECT LAST_INSERT_ID(MAX(id)) FROM t
                SELECT LAST_INSERT_ID()
                SELECT LAST_INSERT_ID(id) FROM t ORDER BY id DESC
                SELECT LAST_INSERT_ID()
                SELECT LAST_INSERT_ID(LAST_INSERT_ID() + 1), GET_LOCK('l', 0), RELEASE_LOCK('l')
                SET @n = 0
                SELECT n, @n := @n + n FROM pinned ORDER BY n
                SELECT @n, LAST_INSERT_ID()""");
    }

    @Test
    void foundRowsCountsTheRowsThatAnOffsetSkips() {
        cluster.assertAsOneServer(Stream.of(
                        "id FROM t ORDER BY id LIMIT 1, 2",
                        "id FROM t ORDER BY id LIMIT 3, 2",
                        "id FROM t ORDER BY id LIMIT 9, 2",
                        "id FROM t ORDER BY id LIMIT 2, 0",
                        "id FROM t WHERE id = 4 LIMIT 3, 1",
                        "COUNT(*) FROM t LIMIT 1, 1",
                        "id FROM t UNION SELECT 9 ORDER BY 1 LIMIT 1, 2",
                        "id INTO @id FROM t ORDER BY id LIMIT 2, 1")
                .map(query -> "SELECT " + query + "\nSELECT FOUND_ROWS()\n")
                .collect(Collectors.joining("", "", "SHOW TABLES LIKE 't'\nSELECT FOUND_ROWS()")));
    }

    /** Each kind of server ignores or rejects the other's form. */
    @Test
    void variablesForOneStatementReachEveryPartOfItsPlan() {
        cluster.assertAsOneServer("""
                SELECT /*+ SET_VAR(div_precision_increment = 9) SET_VAR(div_precision_increment = 2) */ AVG(id) FROM t
                SELECT /*+ SET_VAR(sql_select_limit = 2) NO_ICP(t) */ DISTINCT v FROM t ORDER BY v
                SELECT a.id, FROM_UNIXTIME(b.id) FROM t a JOIN t b ON a.id = b.id * 2 WHERE a.id IN (SELECT /*+ SET_VAR(time_zone = '+09:00') */ id FROM t) ORDER BY 1
                SELECT /*+ SET_VAR(sql_mode = 'ANSI') SET_VAR(autocommit = 0) SET_VAR(no_such = 1) */ "v" FROM t
                UPDATE /*+ SET_VAR(sql_mode = '') */ t SET v = 'far too long a value' ORDER BY id DESC LIMIT 1
                SET STATEMENT div_precision_increment = 9 FOR SELECT AVG(id) FROM t
                SET STATEMENT sql_select_limit = 2, time_zone = '+09:00' FOR SELECT FROM_UNIXTIME(id) FROM t ORDER BY id
                SET STATEMENT sql_mode = 'ANSI_QUOTES' FOR UPDATE t SET v = "far too long a value" ORDER BY id LIMIT 1
                SET STATEMENT time_zone = '+01:00' FOR SELECT missing FROM t
                SELECT v, id / 3, @@time_zone, @@sql_mode FROM t ORDER BY id""");
    }

    @Test
    void strictModeFailsAWriteWhoseRowsAreReadWithAWarning() {
        cluster.assertAsOneServer("""
                SELECT COUNT(*) / (MIN(id) - 1) FROM t
                SHOW WARNINGS
                INSERT INTO t SELECT 9, ROUND(COUNT(*) / (MIN(id) - 1)) FROM t
                INSERT INTO t SELECT id + 10, v + 1 FROM t
                UPDATE t SET v = 1 WHERE v = 0 LIMIT 2
                UPDATE t SET id = id + 10 WHERE 1 / (id - 4) < 0
                SELECT * FROM t ORDER BY id
                UPDATE IGNORE t SET id = id + 10 WHERE 1 / (id - 4) > 0
                DELETE FROM t WHERE 1 / (id - 4) > 0 ORDER BY id LIMIT 1
                SET sql_mode = ''
                INSERT INTO t SELECT 9, ROUND(COUNT(*) / (MIN(id) - 1)) FROM t
                SELECT * FROM t ORDER BY id""");
    }

    @Test
    void literalsAreConvertedAsTheClientsCharacterSetsSay() {
        // The second is an emoji as drivers write it in utf8mb3, a surrogate pair; the third is é in latin1.
        List<String> texts = List.of("a😀", "\uDCED\uDCA0\uDCBD\uDCED\uDCB8\uDC80", "\uDCE9", "é");
        // MySQL also warns where it loses a character on the way to the connection's set, and the gateway does not.
        List<String> settings = cluster.isMariaDb()
                ? List.of(
                        "NAMES utf8mb3",
                        "character_set_client = latin1",
                        "character_set_client = utf8mb3",
                        "character_set_connection = utf8mb3")
                : List.of("NAMES utf8mb3", "character_set_client = latin1");
        for (String setting : settings) {
            cluster.assertAsOneServer(texts.stream()
                    .map(text -> "UPDATE t SET v = '%s' WHERE id > 1\nSELECT HEX(v) AS v FROM t ORDER BY id\n"
                            .formatted(text))
                    .collect(Collectors.joining("", "SET " + setting + "\n", "")));
        }
    }

    @Test
    void columnsThatChangeOnAShardsOwnServerAreNoticed() {
        try (Client client = cluster.connect()) {
            alterDirectly(cluster.shards.getFirst(), "ALTER TABLE bank.t MODIFY v VARCHAR(10) FIRST");
            assertThat(client.failure("SELECT * FROM t")).hasMessageContaining("not the same on all shards");
            alterDirectly(cluster.shards.getLast(), "ALTER TABLE bank.t MODIFY v VARCHAR(10) FIRST");
            cluster.shards.forEach(shard -> alterDirectly(shard, "ALTER TABLE bank.t ADD n INT DEFAULT 7"));
            TestCluster.await(
                    () -> client.value("SELECT * FROM t ORDER BY id LIMIT 1").equals("a|1|7"));
        }
    }

    private static void alterDirectly(ReplicaSet shard, String sql) {
        try (PooledConnection connection = shard.primary().queryService().borrow(ConnectionSettings.DEFAULT)) {
            connection.server().update(sql);
        }
    }

    @Test
    void namedStatementsArePlannedWithTheirValues() {
        cluster.assertAsOneServer("""
                SET @sql = CONCAT('SELECT id, ? FROM t WHERE v > ? ', 'ORDER BY id LIMIT ?'), @v = 'A', @n = 2
                PREPARE s FROM @sql
                EXECUTE S USING @nothing, @v, @n
                EXECUTE s USING @v
                PREPARE s FROM 'SELECT * FROM missing'
                EXECUTE s
                PREPARE `w` FROM 'DELETE FROM t'
                EXECUTE w
                DEALLOCATE PREPARE w
                DEALLOCATE PREPARE w""");
    }

    @Test
    void warningsComeFromAllShards() {
        cluster.assertAsOneServer("""
                SELECT v + 1 FROM t WHERE id IN (1, 6) ORDER BY id
                SHOW WARNINGS
                SHOW COUNT(*) WARNINGS
                SHOW WARNINGS LIMIT 1, 1
                INSERT IGNORE INTO t VALUES (1, 'x'), (4, 'x'), (7, 'x')
                SELECT @@warning_count
                INSERT INTO t VALUES (4, 'x')
                SHOW ERRORS""");
    }

    @Test
    void nothingLeaksToTheNextUserOfAConnection() {
        String probe =
                "SELECT @a, @b, @@time_zone, @@sql_mode, LAST_INSERT_ID(), IS_FREE_LOCK('l'), YEAR(NOW()) > 2000";
        String onShards = "SELECT @a, @b, @@time_zone, @@sql_mode, YEAR(NOW()) > 2000 FROM t";
        try (Client other = cluster.connect()) {
            List<String> clean = List.of(other.value(probe), other.value(onShards));
            try (Client client = cluster.connect()) {
                client.run(
                        "SET @a = 1, time_zone = '+01:00', sql_mode = '', timestamp = 1",
                        "SELECT @b := 2, LAST_INSERT_ID(9)",
                        onShards);
                assertThat(List.of(other.value(probe), other.value(onShards))).isEqualTo(clean);
                assertThat(client.value("SELECT GET_LOCK('l', 0)")).isEqualTo("1");
                assertThat(other.value("SELECT GET_LOCK('l', 0), RELEASE_LOCK('l')"))
                        .isEqualTo("0|0");
            }
            TestCluster.await(() -> other.value(probe).equals(clean.getFirst()));
        }
    }

    @Test
    void resultsAndTheirColumnsAreInTheClientsCharacterSet() {
        cluster.create(
                "t",
                "(id INT PRIMARY KEY, l VARCHAR(5) CHARSET latin1, u TEXT, w CHAR(2) CHARSET utf16, b VARBINARY(4), e ENUM('é'))",
                "INSERT INTO t VALUES (4, 'é', 'é😀', 'é', x'e9ff', 'é')");
        // A lone surrogate is a raw byte: here é in latin1.
        String latin1 =
                "SELECT l, u, w, b, e, id, '\uDCE9' AS `\uDCE9`, HEX('\uDCE9'), HEX(_binary '\uDCE9') AS h FROM t WHERE l = '\uDCE9'";
        for (String names : List.of(
                "NAMES latin1",
                "NAMES utf8mb3",
                "NAMES utf8mb4 COLLATE utf8mb4_bin",
                "NAMES binary",
                "character_set_results = NULL")) {
            String select = names.equals("NAMES latin1")
                    ? latin1.replace("HEX('\uDCE9')", "HEX('\uDCE9') AS x")
                    : "SELECT * FROM t";
            assertThat(wireResult(cluster.address(), names, select))
                    .as(names)
                    .isEqualTo(wireResult(cluster.judgeAddress(), names, select));
        }
    }

    private static String wireResult(ServerAddress address, String setting, String select) {
        try (Client client = new Client(address)) {
            client.run("SET " + setting);
            RowStream rows = (RowStream) client.connection.execute(select);
            return rows.columns()
                    + HexFormat.of().formatHex(rows.toList().getFirst().payload());
        }
    }

    @Test
    void refusesWhatWouldBeWrongOrHarmful() {
        try (Client client = cluster.connect()) {
            """
            SET NAMES gbk
            SET sql_log_bin = 0
            SET GLOBAL read_only = 1
            SET binlog_format = 'STATEMENT'
            SET insert_id = 4
            SET sql_auto_is_null = 1
            SELECT @n := @n + 1 FROM t
            SELECT GET_LOCK(v, 0) FROM t
                SELECT @@port FROM t
            SELECT * FROM t INTO OUTFILE 'rows'
            CREATE TEMPORARY TABLE x (a INT)
            CREATE PROCEDURE p() SELECT 1
            CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET @a = 1
            CREATE TABLE x (a INT) ENGINE = MyISAM
            ALTER TABLE t DROP COLUMN id
            ALTER TABLE t MODIFY id VARCHAR(10)
            ALTER TABLE t ADD n SERIAL
            CREATE VIEW x AS SELECT LAST_INSERT_ID()
            DROP DATABASE bank
            CALL p()
            XA START 'mine'
            STOP REPLICA
            FLUSH TABLES WITH READ LOCK""".lines().forEach(
                    sql -> assertThat(client.failure(sql).code()).as(sql).isEqualTo(ErrorCode.NOT_SUPPORTED.number()));
            client.run("USE `bank:-80`");
            assertThat(client.failure("DELETE FROM _vt.heartbeat").code()).isEqualTo(1142);
            assertThat(client.failure("DROP TABLE _vt.heartbeat").code()).isEqualTo(1049);
        }
    }

    @Test
    void targetsChooseShardsAndReplicas() {
        try (Client client = cluster.connect()) {
            client.run("USE `bank:80-`");
            assertThat(client.rows("SELECT id FROM t ORDER BY id")).containsExactly("4", "6");
            assertThat(client.value("SHOW VITESS_TARGET")).isEqualTo("bank:80-");
            assertThat(client.failure("USE `bank:40-`").code()).isEqualTo(1049);
            assertThat(client.failure("USE other").code()).isEqualTo(1049);
            client.run("USE `bank@replica`");
            TestCluster.await(() -> client.value("SELECT COUNT(*), MIN(@@read_only) FROM t WHERE v IS NOT NULL")
                    .equals("4|1"));
            assertThat(client.failure("DELETE FROM t").code()).isEqualTo(1290);
            assertThat(client.failure("DROP TABLE t").code()).isEqualTo(1290);
            client.run("BEGIN", "SELECT * FROM t");
            assertThat(client.failure("USE `@primary`").code()).isEqualTo(1568);
        }
    }

    @Test
    void showsTheCluster() {
        try (Client client = cluster.connect()) {
            assertThat(client.rows("SHOW DATABASES")).containsExactly("bank");
            assertThat(client.rows("SHOW VITESS_SHARDS LIKE '%-80'")).containsExactly("bank/-80");
            assertThat(client.rows("SHOW VITESS_TABLETS"))
                    .hasSize(4)
                    .contains("local|bank|80-|REPLICA|SERVING|local-0000008201|127.0.0.1|");
            TestCluster.await(() -> client.value("SHOW VITESS_REPLICATION_STATUS LIKE 'bank/80-'")
                    .contains("\"EventApplierRunning\":\"Yes\""));
            assertThat(client.rows("SHOW VITESS_THROTTLER STATUS")).hasSize(2);
            assertThat(client.rows("SHOW VITESS_THROTTLED_APPS"))
                    .hasSize(2)
                    .allMatch(row -> row.startsWith("always-throttled-app|"));
            assertThat(client.rows("SHOW VSCHEMA TABLES")).containsExactly("account", "pinned", "t");
            assertThat(client.rows("SHOW VSCHEMA VINDEXES ON t")).containsExactly("id|hash|hash||");
            assertThat(client.value("SHOW PROCESSLIST")).contains("|bank|Query|0|executing|SHOW PROCESSLIST");
            assertThat(client.rows("SELECT schema_name FROM information_schema.schemata"))
                    .containsExactlyInAnyOrder("information_schema", "bank");
        }
    }

    @Test
    void tabletsCountEachQueryOnceAndNoHousekeeping() {
        Timings queries =
                cluster.shards.getLast().primary().queryService().stats().queries();
        try (Client client = cluster.connect()) {
            Map<String, Long> before = queries.counts();
            client.run(
                    "SET time_zone = '+01:00'",
                    "SELECT * FROM t",
                    "SELECT * FROM t WHERE id = 1",
                    "INSERT INTO t VALUES (3, 'c'), (7, 'g')");
            client.run("BEGIN", "DELETE FROM t WHERE id = 7", "COMMIT");
            Map<String, Long> added = new HashMap<>(queries.counts());
            before.forEach((type, count) -> added.merge(type, -count, Long::sum));
            added.values().removeIf(count -> count == 0);
            assertThat(added).isEqualTo(Map.of("Select", 1L, "Insert", 1L, "BEGIN", 1L, "Delete", 1L, "COMMIT", 1L));
        }
    }

    /** The KILL comes at every stage of the statement's way to the server, some of which a server would forget. */
    @Test
    void killIsNeverLost() {
        try (Client victim = cluster.connect();
                Client killer = cluster.connect()) {
            killer.run("BEGIN", "SELECT * FROM t WHERE id = 4 FOR UPDATE");
            for (int round = 0; round < 20; round++) {
                CompletableFuture<SqlError> blocked =
                        CompletableFuture.supplyAsync(() -> victim.failure("UPDATE t SET v = 'lost' WHERE id = 4"));
                while (!killer.value("SHOW PROCESSLIST").contains("'lost'")) {
                    Thread.onSpinWait();
                }
                killer.run("KILL QUERY " + victim.connection.id());
                assertThat(blocked.join().code()).isEqualTo(1317);
            }
        }
    }

    @Test
    void killStopsAQueryOrAConnection() {
        try (Client victim = cluster.connect();
                Client killer = cluster.connect()) {
            killer.run("BEGIN", "SELECT * FROM t WHERE id = 4 FOR UPDATE");
            victim.run("BEGIN", "UPDATE t SET v = 'kept' WHERE id = 2");
            CompletableFuture<SqlError> blocked =
                    CompletableFuture.supplyAsync(() -> victim.failure("UPDATE t SET v = 'lost'"));
            TestCluster.await(() -> killer.value("SHOW PROCESSLIST").contains("'lost'"));
            killer.run("KILL QUERY " + victim.connection.id());
            assertThat(blocked.join().code()).isEqualTo(1317);
            assertThat(victim.rows("SELECT v FROM t WHERE id < 3 ORDER BY id")).containsExactly("a", "kept");
            assertThat(victim.failure("UPDATE /*vt+ QUERY_TIMEOUT_MS=50 */ t SET v = 'late'")
                            .code())
                    .isEqualTo(3024);

            killer.run("KILL " + victim.connection.id());
            assertThat(victim.connection.ping()).isFalse();
            assertThat(killer.value("SELECT v FROM t WHERE id = 2 FOR UPDATE")).isEqualTo("b");
            assertThat(killer.failure("KILL 99999").code()).isEqualTo(1094);
        }
    }
}
