package org.shardscope.engine.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.tablet.query.BranchHandover;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** The server's own SELECT is the judge of every value. SHARDSCOPE_MYSQLD chooses the server. */
@Timeout(120)
class BinlogFollowerTest {
    private static MysqlServer server;
    private ServerConnection client;

    @BeforeAll
    static void start(@TempDir Path folder) {
        ServerBinary binary = TestServer.binary();
        List<String> options = new ArrayList<>(List.of(
                "--log-bin=binlog",
                "--server-id=1",
                "--binlog-format=ROW",
                "--binlog-row-metadata=FULL",
                "--sync-binlog=0",
                "--innodb-flush-log-at-trx-commit=2"));
        if (binary.kind() == ServerKind.MYSQL) {
            options.addAll(List.of("--gtid-mode=ON", "--enforce-gtid-consistency"));
        }
        server = MysqlServer.standalone(binary, folder, options);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createDatabase() {
        client = ServerConnection.open(server.address());
        run(
                "DROP DATABASE IF EXISTS d",
                "CREATE DATABASE d CHARACTER SET utf8mb4",
                "USE d",
                "SET sql_mode = '', time_zone = '+00:00'",
                "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    private void run(String... statements) {
        Stream.of(statements).forEach(client::update);
    }

    private static BinlogFollower follow(Checkpoint from) {
        return BinlogFollower.open(server.address(), from, (schema, table) -> !table.equals("ignored"));
    }

    /** All that the server has logged since the checkpoint. */
    private List<Commit> commitsSince(Checkpoint from) {
        GtidSet end = Checkpoint.endOfLog(client);
        List<Commit> commits = new ArrayList<>();
        try (BinlogFollower follower = follow(from)) {
            while (commits.isEmpty()
                    || !commits.getLast().checkpoint().delivered().includes(end)) {
                Optional.ofNullable(follower.next()).ifPresent(commits::add);
            }
        }
        assertThat(commits.getLast().checkpoint().delivered()).isEqualTo(end);
        return commits;
    }

    private static List<RowChange> changes(List<Commit> commits) {
        List<RowChange> changes = new ArrayList<>();
        commits.forEach(commit -> commit.forEachChange(changes::add));
        return changes;
    }

    private static List<String> shown(List<Commit> commits) {
        return changes(commits).stream()
                .map(change -> cells(change.before()) + ">" + cells(change.after()))
                .toList();
    }

    private static String cells(Row row) {
        return row == null
                ? ""
                : IntStream.range(0, row.size()).mapToObj(row::text).collect(Collectors.joining("|"));
    }

    @Test
    void givesEachValueAsSelectDoes() {
        Map<String, List<String>> samples = new LinkedHashMap<>();
        List<String> numbers = List.of(
                "0", "-1", "127", "-1e30", "1e30", "1234567890123456789.0123456789", "-0.000000001", "-12345.678");
        for (String type : List.of(
                "YEAR",
                "TINYINT",
                "SMALLINT UNSIGNED",
                "BIT(1)",
                "MEDIUMINT",
                "MEDIUMINT UNSIGNED",
                "BIT(13)",
                "INT",
                "INT UNSIGNED",
                "BIGINT",
                "BIGINT UNSIGNED",
                "BIT(64)",
                "DECIMAL(1,0)",
                "DECIMAL(9,9)",
                "DECIMAL(15,2) UNSIGNED",
                "DECIMAL(18,9)",
                "DECIMAL(65,30)",
                "DECIMAL(28,10)")) {
            samples.put(type, numbers);
        }
        List<String> days = List.of(
                "'0000-00-00'",
                "'2024-02-00 00:00:01'",
                "'1970-01-01 00:00:01.000001'",
                "'9999-12-31 23:59:59.4'",
                "'0001-01-01'",
                "'2038-01-19 03:14:06.987654'");
        samples.put("DATE", days);
        for (int digits = 0; digits <= 6; digits++) {
            samples.put("DATETIME(" + digits + ")", days);
            samples.put("TIMESTAMP(" + digits + ") NULL", days);
            samples.put(
                    "TIME(" + digits + ")",
                    List.of("'00:00:00'", "'-00:00:00.5'", "'-838:59:59'", "'838:59:58.123456'", "'-01:02:03.040506'"));
        }
        samples.put("GEOMETRY", List.of("POINT(1, 2)"));
        List<String> texts = List.of("''", "'a  '", "'é'", "'a\\0'", "REPEAT('ü', 300)", "'b'", "'a,b'");
        for (String type : List.of(
                "CHAR(5)",
                "BINARY(5)",
                "CHAR(255)",
                "CHAR(9) CHARSET latin1",
                "CHAR(9) CHARSET utf16",
                "VARCHAR(10)",
                "VARCHAR(400)",
                "VARBINARY(255)",
                "TINYTEXT",
                "BLOB",
                "MEDIUMTEXT CHARSET latin1",
                "LONGBLOB",
                "ENUM('b','é')",
                "SET('a','b','é')",
                "SET('a','b') CHARSET utf16",
                "ENUM('é') CHARSET latin1")) {
            samples.put(type, texts);
        }
        List<String> types = List.copyOf(samples.keySet());
        run("CREATE TABLE every (id INT PRIMARY KEY, "
                + IntStream.range(0, types.size())
                        .mapToObj(i -> "c" + i + " " + types.get(i))
                        .collect(Collectors.joining(", "))
                + ", twice INT AS (id * 2) STORED)");
        Checkpoint start = Checkpoint.beforeCopy(client);
        for (int id = 0; id < 9; id++) {
            int row = id;
            run("INSERT INTO every VALUES (" + id + ", "
                    + samples.values().stream()
                            .map(values -> row < values.size() ? values.get(row) : "NULL")
                            .collect(Collectors.joining(", "))
                    + ", DEFAULT)");
        }

        List<RowChange> logged = changes(commitsSince(start));
        List<Row> selected = client.query("SELECT * FROM every ORDER BY id");
        assertThat(logged).hasSize(9);
        for (int row = 0; row < 9; row++) {
            assertThat(logged.get(row).after().size()).isEqualTo(types.size() + 2);
            for (int i = 1; i <= types.size(); i++) {
                assertThat(logged.get(row).after().text(i))
                        .as("%s, row %s", types.get(i - 1), row)
                        .isEqualTo(selected.get(row).text(i));
            }
        }
    }

    @Test
    void floatsAndJsonReadBackTheSame() {
        run("CREATE TABLE n (f FLOAT, d DOUBLE, j JSON)");
        Checkpoint start = Checkpoint.beforeCopy(client);
        run(
                "INSERT INTO n VALUES (1.2345678, 0.1e0 + 0.2e0, '{\"a\": [1e15, 12345678.0, 18446744073709551615, \"é\\\\n\\\\\"\", null]}')");

        Row row = changes(commitsSince(start)).getFirst().after();
        String json = "CONVERT(X'" + HexFormat.of().formatHex(row.bytes(2)) + "' USING utf8mb4)";
        run("INSERT INTO n VALUES (%s, %s, %s)".formatted(row.text(0), row.text(1), json));
        List<Row> both = client.query("SELECT f + 0e0, d, j FROM n");
        assertThat(cells(both.get(1))).isEqualTo(cells(both.get(0)));
    }

    @Test
    void deliversOnlyWhatWasCommitted() {
        Checkpoint start = Checkpoint.beforeCopy(client);
        run("CREATE TABLE ignored (id INT)", "INSERT INTO ignored VALUES (1)");
        run(
                "BEGIN",
                "INSERT INTO t VALUES (1, 'a'), (2, NULL)",
                "SAVEPOINT s",
                "DELETE FROM t",
                "CREATE TEMPORARY TABLE x (i INT)",
                "ROLLBACK TO s",
                "UPDATE t SET v = 'b' WHERE id = 1",
                "COMMIT");
        run("XA START 'x'", "DELETE FROM t", "XA END 'x'", "XA PREPARE 'x'", "XA ROLLBACK 'x'");
        run("XA START 'y'", "DELETE FROM t WHERE id = 2", "XA END 'y'", "XA COMMIT 'y' ONE PHASE");

        List<Commit> commits = commitsSince(start);
        assertThat(shown(commits)).containsExactly(">1|a", ">2|null", "1|a>1|b", "2|null>");
        assertThat(commits.getFirst().statements())
                .containsExactly(new Commit.LoggedStatement("d", "CREATE TABLE ignored (id INT)"));
        assertThat(changes(commits).getFirst().table()).isEqualTo(new LoggedTable("d", "t", List.of("id", "v")));
    }

    @Test
    void holdsPreparedRowsAcrossARestartAndRepeatsNothing() {
        Checkpoint start = Checkpoint.beforeCopy(client);
        try (ServerConnection branch = ServerConnection.open(server.address())) {
            Stream.of(
                            "XA START 'Az', 'b', 7",
                            "INSERT INTO d.t VALUES (1, 'held')",
                            "XA END 'Az', 'b', 7",
                            "XA PREPARE 'Az', 'b', 7")
                    .forEach(branch::update);
            run("INSERT INTO t VALUES (2, 'between')");
            List<Commit> first = commitsSince(start);
            assertThat(shown(first)).containsExactly(">2|between");

            branch.update("XA COMMIT 'Az', 'b', 7");
            Checkpoint stored = Checkpoint.parse(first.getLast().checkpoint().toString());
            List<Commit> second = commitsSince(stored);
            assertThat(shown(second)).containsExactly(">1|held");
            assertThat(second.getLast().checkpoint().resume()).isEqualTo(Checkpoint.endOfLog(client));
        }
    }

    @Test
    void forgetsAPreparedBranchWhoseOutcomeWasNeverLoggedAndNoOther() {
        Assumptions.assumeTrue(server.binary().kind() == ServerKind.MARIADB);
        Checkpoint start = Checkpoint.beforeCopy(client);
        try (ServerConnection orphan = ServerConnection.open(server.address());
                ServerConnection slow = ServerConnection.open(server.address());
                BinlogFollower follower = follow(start)) {
            Stream.of("XA START 'o'", "INSERT INTO d.t VALUES (1, 'orphan')", "XA END 'o'", "XA PREPARE 'o'")
                    .forEach(orphan::update);
            orphan.abort();
            run("SET sql_log_bin = 0");
            BranchHandover handover = new BranchHandover(client, _ -> false);
            while (!handover.isDone()) {
                Thread.onSpinWait();
            }
            run("XA ROLLBACK 'o'", "SET sql_log_bin = 1");
            GtidSet beforeSlow = Checkpoint.endOfLog(client);
            Stream.of("XA START 's'", "INSERT INTO d.t VALUES (2, 'slow')", "XA END 's'", "XA PREPARE 's'")
                    .forEach(slow::update);

            Commit commit = null;
            for (int id = 0; commit == null || !commit.checkpoint().resume().equals(beforeSlow); ) {
                commit = follower.next();
                if (commit == null) {
                    run("CREATE TABLE tick" + id++ + " (i INT)");
                }
            }
            slow.update("XA COMMIT 's'");
            List<Commit> rest = new ArrayList<>();
            while (changes(rest).isEmpty()) {
                Optional.ofNullable(follower.next()).ifPresent(rest::add);
            }
            assertThat(shown(rest)).containsExactly(">2|slow");
        }
    }

    @Test
    void followsTaggedTransactionsAndResumesAfterThem() {
        assumeThat(client.kind() == ServerKind.MYSQL && !client.serverVersion().startsWith("8.0"))
                .isTrue();
        Checkpoint start = Checkpoint.beforeCopy(client);
        run(
                "SET gtid_next = 'AUTOMATIC:Fix_1'",
                "INSERT INTO t VALUES (1, 'tagged')",
                "SET gtid_next = 'ffeeddcc-0011-2233-4455-66778899aabb:far:%d'".formatted(Long.MAX_VALUE - 2),
                "INSERT INTO t VALUES (2, 'far')",
                "SET gtid_next = 'AUTOMATIC'");
        List<Commit> tagged = commitsSince(start);
        assertThat(shown(tagged)).containsExactly(">1|tagged", ">2|far");

        run("INSERT INTO t VALUES (3, 'plain')");
        assertThat(shown(commitsSince(
                        Checkpoint.parse(tagged.getFirst().checkpoint().toString()))))
                .containsExactly(">2|far", ">3|plain");
    }

    @Test
    void anUnknownUserIsDeniedWhateverPluginTheServerPretends() {
        ServerAddress root = server.address();
        for (int user = 0; user < 20; user++) {
            ServerAddress unknown = new ServerAddress(root.host(), root.port(), "nobody" + user, "secret", "");
            assertThatThrownBy(() -> ServerConnection.open(unknown)).hasMessageContaining("Access denied");
        }
    }

    @Test
    void keepsALargeTransactionWhole() {
        Checkpoint start = Checkpoint.beforeCopy(client);
        run("BEGIN");
        IntStream.range(0, 100).forEach(id -> run("INSERT INTO t VALUES (%1$s, REPEAT(%1$s, 30000))".formatted(id)));
        run("COMMIT");

        List<Commit> commits = commitsSince(start);
        assertThat(commits).hasSize(1);
        assertThat(changes(commits))
                .hasSize(100)
                .allMatch(change ->
                        change.after().text(1).equals(change.after().text(0).repeat(30000)));
    }

    @Test
    void refusesAHistoryThatTheServerDoesNotHave() {
        String now = Checkpoint.endOfLog(client).toString();
        ServerKind kind = server.binary().kind();
        GtidSet other = GtidSet.parse(
                kind == ServerKind.MARIADB
                        ? now.replace("0-1-", "0-2-")
                        : now + ",00000000-0000-0000-0000-000000000001:1");
        run("INSERT INTO t VALUES (1, 'a')");

        assertThatThrownBy(() -> commitsSince(new Checkpoint(other, other))).isInstanceOf(HistoryLostException.class);
    }
}
