package org.shardscope.app.workbench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.run.ResultLimits;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** Drives the Workbench on one MySQL or MariaDB server. */
class PlainServerWorkbenchTest {
    private static final String DIGITS =
            "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
    private static final ResultLimits LIMITS = new ResultLimits(20_000, 1L << 30);
    private static ScratchServer server;

    private ClusterConnection connection;
    private Bench bench;

    @TempDir
    private Path folder;

    @BeforeAll
    static void start(@TempDir Path data) throws SqlFailure {
        server = new ScratchServer(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** The numbers from 0 that have up to this many digits, as the column n, in no order. */
    static String numbers(int digits) {
        return "SELECT "
                + IntStream.range(0, digits)
                        .mapToObj(i -> "t" + i + ".d * 1" + "0".repeat(i))
                        .collect(joining(" + ")) + " AS n FROM "
                + IntStream.range(0, digits).mapToObj(i -> DIGITS + " t" + i).collect(joining(", "));
    }

    @BeforeEach
    void open() throws Exception {
        server.reset();
        connection = Connections.to(ClusterAddress.plainServer(server.endpoint()), folder.resolve("data"));
        bench = new Bench(connection, LIMITS);
        bench.choose("#keyspace", "test");
    }

    @AfterEach
    void close() {
        bench.close();
        connection.client().close();
    }

    private static String direct(String sql) throws SqlFailure {
        return server.session().query(sql).column(0).getFirst();
    }

    @Test
    void valuesAreExactAndExportedSqlLoadsBack() throws Exception {
        server.run("CREATE TABLE awkward " + Awkward.COLUMNS, "INSERT INTO awkward " + Awkward.ROWS);
        Awkward.survivesExport(bench, server.session(), "awkward", folder.resolve("awkward.sql"));

        bench.run("SELECT doc, '<a><b/></a>', raw FROM awkward WHERE id > 1");
        bench.row(0);
        bench.push("F6", "Down", "Enter");
        for (String shown : List.of("{\n  \"a\": [\n    1,", "<a>\n  <b/>\n</a>", "00000  00 FF")) {
            bench.await(
                    shown,
                    () -> bench.node("#value", TextArea.class) != null
                            && bench.node("#value", TextArea.class).getText().startsWith(shown));
            bench.push("Right");
        }
        bench.push("Shift+Left", "Shortcut+C");
        bench.labels.await("#export-status", "Copied 1 row");
        assertThat(Bench.fx(() -> Clipboard.getSystemClipboard().getString())).isEqualTo("<a><b/></a>\t0x00FF");
    }

    @Test
    void theGridScrollsThroughAWholeResultAndSaysWhenOneIsCut() throws Exception {
        assertThat(bench.run(numbers(4) + " ORDER BY n")).startsWith("10,000 rows");
        bench.push("F6", "Shortcut+End");
        assertThat(bench.row(9_999)).containsExactly("9999");

        assertThat(bench.run(numbers(9))).contains("This result is incomplete", "First 20,000 rows");
        Path file = Files.writeString(folder.resolve("numbers.csv"), "old");
        bench.export(Format.CSV, file);
        assertThat(bench.dialogs.questions())
                .singleElement()
                .extracting(Question::title)
                .isEqualTo("Export an incomplete result?");

        bench.type("SELECT IF(n = 900, (SELECT 1 UNION SELECT n), n) FROM (" + numbers(3) + ") t");
        bench.command("run to file csv");
        bench.labels.await("#export-status", "numbers.csv was not written");
        assertThat(file).hasContent("old");
        bench.press("#run");
        assertThat(bench.said()).startsWith("Error 1242");

        bench.type(numbers(5));
        bench.command("run to file csv");
        bench.labels.await("#export-status", "Wrote 100,000 rows to numbers.csv");
        assertThat(Files.readAllLines(file)).hasSize(100_001);
    }

    @Test
    void aStoredFunctionCannotWriteWhileReadOnlyAndAnExportRunsNothing() throws Exception {
        assertThat(bench.run("""
                CREATE TABLE hit (n INT);
                DELIMITER //
                CREATE FUNCTION hit() RETURNS INT DETERMINISTIC BEGIN INSERT INTO hit VALUES (1); RETURN 1; END//
                CREATE PROCEDURE two() BEGIN SELECT 'a'; SELECT hit(); END//
                DELIMITER ;
                CALL two();
                """)).endsWith("4 of 4 statements done");
        assertThat(bench.labels.texts("#result .tab-label")).contains("Result 1", "Result 2");
        assertThat(bench.describe("test", "hit", "n")).contains("int");
        bench.export(Format.JSON, folder.resolve("hit.json"));
        bench.labels.await("#export-status", "Wrote 1 row to hit.json");
        assertThat(folder.resolve("hit.json")).content().contains("{\"hit()\": 1}");

        Bench.act(() -> connection.setReadOnly(true));
        assertThat(bench.run("SELECT hit()")).startsWith("Error 1792");
        assertThat(bench.run("SET sql_mode = 'NO_BACKSLASH_ESCAPES'")).startsWith("Done");
        assertThat(bench.run("SELECT 'a\\' INTO OUTFILE 'x' -- '")).contains("it writes a file on the server");
        assertThat(direct("SELECT COUNT(*) FROM hit")).isEqualTo("1");
        Bench.act(() -> connection.setReadOnly(false));

        assertThat(bench.run("INSERT IGNORE INTO hit VALUES ('x')")).contains("1 row affected, 1 warning");
    }

    @Test
    void aCancelledAnalysisLeavesNoTransactionAndACancelledScriptKeepsItsOwn() throws Exception {
        server.run("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)");
        String sleep = "SELECT n FROM t WHERE SLEEP(777) = n";
        Callable<Boolean> sleeping =
                () -> direct("SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'User sleep'")
                        .equals("1");
        bench.type(sleep);
        bench.push("Shortcut+Shift+E");
        Bench.eventually("it running", sleeping);
        bench.press("#cancel");
        bench.said();
        assertThat(bench.labels.texts("#transaction")).containsExactly("No transaction");

        bench.start("BEGIN; INSERT INTO t VALUES (2); DO SLEEP(777); ROLLBACK");
        Bench.eventually("it running", sleeping);
        bench.press("#cancel");
        bench.said();
        assertThat(bench.value("SELECT COUNT(*) FROM t")).isEqualTo("2");
    }

    @Test
    void thePickerShowsWhereTheSessionIs() throws Exception {
        assertThat(bench.run("CREATE DATABASE an_earlier_name")).doesNotContain("Error");
        bench.close();
        bench = new Bench(connection, LIMITS);
        bench.await(
                "both on offer",
                () -> bench.node("#keyspace", ComboBox.class).getItems().contains("an_earlier_name"));
        assertThat(bench.chosen("#keyspace")).isEqualTo("test").isEqualTo(bench.value("SELECT DATABASE()"));
        bench.choose("#keyspace", "an_earlier_name");
        assertThat(bench.chosen("#keyspace")).isEqualTo("an_earlier_name").isEqualTo(bench.value("SELECT DATABASE()"));

        bench.run("USE test");
        server.run("DROP DATABASE an_earlier_name", "CREATE TABLE t (n INT)");
        bench.type("INSERT INTO t VALUES (1)");
        Bench.act(() -> {
            ComboBox<?> picker = bench.node("#keyspace", ComboBox.class);
            picker.getSelectionModel().select(picker.getItems().indexOf("an_earlier_name"));
            bench.node("#run-script", Button.class).fire();
        });
        assertThat(bench.said()).startsWith("Not run");
        assertThat(direct("SELECT COUNT(*) FROM t")).isEqualTo("0");
        assertThat(bench.chosen("#keyspace")).isEqualTo("test");

        bench.run("CREATE DATABASE brief; USE brief; DROP DATABASE brief");
        assertThat(bench.chosen("#keyspace")).isEqualTo("No database");
    }

    @Test
    void noSessionOfAReadOnlyClientCanWrite() throws Exception {
        server.run(
                "CREATE TABLE t (n INT)",
                "CREATE FUNCTION hit() RETURNS INT DETERMINISTIC BEGIN INSERT INTO t VALUES (1); RETURN 1; END");
        try (ClusterClient bare = new ClusterClient(connection.client().address())) {
            for (ClusterClient client : List.of(connection.client(), bare)) {
                try (SqlSession session = client.openSession("test")) {
                    client.setReadOnly(true);
                    for (String sql : List.of(
                            "INSERT INTO t VALUES (1)",
                            "DROP TABLE t",
                            "SELECT hit()",
                            "SET SESSION TRANSACTION READ WRITE")) {
                        assertThatThrownBy(() -> session.execute(sql, 0)).hasMessageFindingMatch("read-only|READ ONLY");
                    }
                    assertThat(session.query("SELECT COUNT(*) FROM t").column(0))
                            .containsExactly("0");
                }
            }
        }
    }

    /** To the client, a server whose id has changed is another one behind the same address. */
    @Test
    void cancelSendsNoKillToAnotherServer() throws Exception {
        String id = direct("SELECT @@global.server_id");
        Callable<Boolean> sleeping =
                () -> direct("SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'User sleep'")
                        .equals("1");
        bench.start("DO SLEEP(777)");
        Bench.eventually("it running", sleeping);
        server.run("SET GLOBAL server_id = " + id + " + 1");
        try {
            bench.press("#cancel");
            bench.labels.await(".label", ".*No KILL was sent.*");
            assertThat(sleeping.call()).isTrue();
        } finally {
            server.run("SET GLOBAL server_id = " + id);
        }
        bench.press("#cancel");
        bench.said();
        assertThat(sleeping.call()).isFalse();
    }

    @Test
    void whatAnOnlineAlterLeavesIsNotAmongTheTables() throws Exception {
        server.run(
                "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)",
                "CREATE TABLE _vt_hld_0f3c9a41d2b711efa1c40242ac110002_20270102030405_ LIKE t");
        bench.describe("test", "t");
        assertThat(bench.unfold("test").getChildren()).hasSize(1);
        assertThat(Sources.schema(connection.client(), "test").tables()).hasSize(1);
        assertThat(new SchemaInspector(server.session()).tables())
                .singleElement()
                .satisfies(table ->
                        assertThat(table.autoIncrement().orElseThrow().name()).isEqualTo("id"));
    }

    @Test
    void aWriteWhoseConnectionIsLostIsNotSentAgain() throws Exception {
        // A lock holds it. A SLEEP() would not: MySQL lets one that is killed return 1, and stores the row.
        server.run("CREATE TABLE t (n INT)", "LOCK TABLES t WRITE");
        String running =
                "SELECT COALESCE(MAX(id), 0) FROM information_schema.processlist WHERE info LIKE 'INSERT%' AND state LIKE 'Waiting for table%'";
        bench.start("INSERT INTO t VALUES (1)");
        Bench.eventually("it running", () -> !direct(running).equals("0"));
        server.run("KILL " + direct(running));
        assertThat(bench.said()).startsWith("Connection lost").contains("may or may not have taken effect");
        Bench.eventually("its end", () -> direct(running).equals("0"));
        server.run("UNLOCK TABLES");
        assertThat(bench.value("SELECT CONCAT(DATABASE(), COUNT(*)) FROM t")).isEqualTo("test0");
    }

    @Test
    void everyTypeSurvivesEditing() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "test")) {
            checks.everyTypeSurvives(folder);
        }
    }

    @Test
    void anEditOverwritesNoChange() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "test")) {
            checks.noChangeIsOverwritten();
        }
    }

    @Test
    void pagesMissNoRowAndResultsSortByCollation() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "test")) {
            checks.pagesMissNoRow();
        }
    }

    @Test
    void foreignKeysLeadBothWays() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "test")) {
            checks.foreignKeysLeadBothWays();
        }
    }

    @Test
    void aResultThatCannotBeEditedSaysWhy() throws Exception {
        server.run(
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(3), weight FLOAT, code CHAR(2) CHARACTER SET cp932)",
                "INSERT INTO t VALUES (1, 'a', 1.2345678, x'ED40'), (2, 'b', NULL, '')",
                "CREATE VIEW v AS SELECT * FROM t",
                "CREATE TABLE loose (n INT)",
                "CREATE TABLE plain (id INT PRIMARY KEY) ENGINE = MyISAM",
                "CREATE TABLE rough (f FLOAT PRIMARY KEY)");
        GridUser user = new GridUser(bench);
        Map.of(
                        "SELECT * FROM v",
                        "v is a view",
                        "SELECT * FROM loose",
                        "no primary key",
                        "SELECT * FROM plain",
                        "no transactions",
                        "SELECT * FROM rough",
                        "is a FLOAT",
                        "SELECT a.id, b.name FROM t a JOIN t b",
                        "a join",
                        "SELECT id, name FROM t GROUP BY id",
                        "GROUP BY",
                        "SELECT id + 1 AS id, name FROM t",
                        "It lacks id",
                        "WITH t AS (SELECT 2 AS id, 'x' AS name) SELECT * FROM t",
                        "plain SELECT")
                .forEach((sql, reason) -> assertThat(user.whyNot(sql))
                        .startsWith("This result cannot be edited.")
                        .contains(reason));

        // Labels, a sort and a search must not lead an edit to another column or row.
        user.query("SELECT id AS name, name AS id, UPPER(name) AS loud FROM t x");
        user.clickHeader("name");
        user.firstColumn();
        user.clickHeader("name");
        assertThat(user.firstColumn()).containsExactly("2", "1");
        user.type(0, 2, "c");
        assertThat(user.problem()).isEqualTo("loud is computed by the query.");
        user.type(0, 1, "c");
        bench.press("#run");
        assertThat(bench.dialogs.questions().getLast().title()).isEqualTo("Discard the changes in the grid?");
        assertThat(Bench.fx(bench.window.screen()::unsavedWork))
                .get()
                .asString()
                .contains("1 row changed");
        bench.push("F6");
        assertThat(user.commit()).contains("UPDATE test.t SET name = 'c' WHERE id = 2;");
        assertThat(user.firstColumn()).containsExactly("2", "1");

        user.query("SET sql_mode = ''; SELECT * FROM t");
        user.type(0, 1, "long");
        assertThat(user.failToCommit()).contains("would have stored another value");
        user.duplicate(0);
        user.type(2, 0, "3");
        user.commit();
        assertThat(direct("SELECT COUNT(DISTINCT name, weight, HEX(code)) FROM t WHERE id IN (1, 3)"))
                .isEqualTo("1");

        user.query(
                "CREATE TEMPORARY TABLE t (id INT, name CHAR(9), weight FLOAT, code CHAR); INSERT INTO t (id) VALUES (1); SELECT * FROM t");
        user.type(0, 1, "x");
        assertThat(user.failToCommit()).contains("a temporary table hides it");
    }

    @Test
    void aKeyThatTwoMomentsShareIsNotGuessedAt() throws Exception {
        server.run(
                "INSERT INTO mysql.time_zone VALUES (777, 'N')",
                "INSERT INTO mysql.time_zone_name VALUES ('Folding', 777)",
                "INSERT INTO mysql.time_zone_transition_type VALUES (777, 0, 3600, 1, 'S'), (777, 1, 0, 0, 'W')",
                "INSERT INTO mysql.time_zone_transition VALUES (777, 1, 0), (777, 1700000000, 1)",
                "CREATE TABLE t (at TIMESTAMP DEFAULT CURRENT_TIMESTAMP, n INT, k INT DEFAULT 0, PRIMARY KEY (at, k))",
                "INSERT INTO t (at, n) VALUES (FROM_UNIXTIME(1600000000), 0), (FROM_UNIXTIME(1699998200), 0), (FROM_UNIXTIME(1700001800), 0)");
        GridUser user = new GridUser(bench);
        user.query("SET time_zone = 'Folding'; SELECT * FROM t");
        assertThat(List.of(bench.row(1).getFirst(), bench.row(2).getFirst()))
                .containsExactly("2023-11-14 22:43:20+01:00", "2023-11-14 22:43:20+00:00");
        user.goTo(2, 0);
        bench.push("Shortcut+D");
        bench.labels.await("#edit-problem", "at lies in the hour that the clocks repeat.*");
        user.type(2, 1, "1");
        assertThat(user.failToCommit()).startsWith("Nothing was changed.");
        user.type(0, 1, "2");
        user.commit();
        assertThat(direct("SELECT GROUP_CONCAT(n ORDER BY at) FROM t")).isEqualTo("2,0,0");
    }

    @Test
    void parametersAreAskedForBoundAndRemembered() throws Exception {
        server.run(
                "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9), password VARCHAR(9))",
                "INSERT INTO t (id, code) VALUES (1, '7'), (2, '7x'), (3, 'a''\\\\')");
        GridUser user = new GridUser(bench);
        String sql = "SELECT id, ':not ?' FROM t WHERE code = :code AND id IN (?) LIMIT ?";
        user.after(() -> assertThat(user.answer(user.form(() -> bench.start(sql)), "7", "1, 2", "5"))
                .isEqualTo("SELECT id, ':not ?' FROM t WHERE code = '7' AND id IN (1, 2) LIMIT 5"));
        assertThat(user.firstColumn()).containsExactly("1");
        user.after(() -> user.answer(user.form(() -> bench.start(sql)), "a'\\", "3, '1) OR (1'"));
        assertThat(user.firstColumn()).containsExactly("3");
        user.after(() -> assertThat(user.answer(
                        user.form(() -> bench.start("SELECT ?+1 FROM t WHERE ? = t.code AND id IN (?, ?)")),
                        "-2",
                        "7",
                        "1",
                        "2, 3"))
                .isEqualTo("SELECT -2 +1 FROM t WHERE '7' = t.code AND id IN (1, 2, 3)"));
        String fromStatistics =
                "select id from t where id in ::ids /* TUPLE */ and code != :v /* VARCHAR */ limit :__upper_limit";
        user.after(
                () -> user.answer(user.form(() -> bench.start("-- A comment\n" + fromStatistics)), "1, 2", "7", "9"));
        assertThat(user.firstColumn()).containsExactly("2");
        user.answer(user.form(() -> bench.start("UPDATE t SET password = :secret WHERE id = 1")), "hunter2");
        assertThat(bench.said()).contains("1 row affected");

        bench.close();
        bench = new Bench(connection, LIMITS);
        GridUser later = new GridUser(bench);
        assertThat(later.answer(later.form(() -> bench.start(sql)))).endsWith("IN (3, '1) OR (1') LIMIT 5");
        bench.said();
        assertThat(folder.resolve("data/workbench/parameters.json")).content().doesNotContain("hunter2");
        assertThat(bench.run("CREATE PROCEDURE p() again:LOOP LEAVE again; END LOOP"))
                .startsWith("Done");
        assertThat(bench.describe("test", "Procedures", "p")).contains("PROGRAM");
    }

    @Test
    void savedQueriesAndTablesComeBack() throws Exception {
        server.run(
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9))",
                "INSERT INTO t VALUES (1, '5%'), (2, '55')",
                "CREATE TRIGGER stamp BEFORE INSERT ON t FOR EACH ROW SET NEW.name = 'x'",
                "CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY DISABLE DO DO 1");
        GridUser user = new GridUser(bench);
        user.query("SELECT * FROM t\\G");
        assertThat(List.of(bench.row(0), bench.row(1))).containsExactly(List.of("1"), List.of("5%"));
        bench.push("F6", "Right");
        assertThat(bench.row(1)).containsExactly("55");
        user.answer(user.form(() -> bench.push("Shortcut+B")), "All of t");
        bench.labels.await("#saved-queries .label", "All of t");
        user.browse("test", "t");
        Proposal filter = user.form(() -> bench.push("Down", "Right", "Shortcut+Shift+L"));
        Bench.act(() -> choose((FormField.Choice<?>) filter.form().fields().get(1), "contains"));
        user.after(() -> user.answer(filter, "5%"));
        assertThat(user.firstColumn()).containsExactly("1");

        bench.close();
        bench = new Bench(connection, LIMITS, "#table-filter");
        assertThat(Bench.fx(() -> bench.node("#table-filter", TextField.class).getText()))
                .isEqualTo("name LIKE '%5!%%' ESCAPE '!'");
        bench.labels.await("#messages .state-detail", "F5 reads the rows.");
        bench.command("schema again");
        assertThat(bench.describe("test", "Triggers", "stamp")).contains("before insert on t");
        assertThat(bench.describe("test", "Events", "nightly")).contains("every 1 day, disabled");
        bench.command("find saved");
        bench.labels.await("#saved-queries .label", "All of t");
        bench.push("Enter", "Enter");
        bench.labels.await("#tabs .tab-label", "All of t");
        assertThat(bench.text()).isEqualTo("SELECT * FROM t\\G");

        bench.start("DO SLEEP(777)");
        bench.labels.await("#elapsed", "Running for \\d+ s");
        bench.press("#cancel");
        bench.said();
        assertThat(bench.labels.texts("#elapsed")).containsOnly("");
    }

    private static <C> void choose(FormField.Choice<C> field, String words) {
        field.choices().stream()
                .filter(choice -> field.wordsFor(choice).equals(words))
                .forEach(field::choose);
    }
}
