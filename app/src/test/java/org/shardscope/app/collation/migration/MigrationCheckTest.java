package org.shardscope.app.collation.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.collation.migration.MigrationCheck.Request;
import org.shardscope.app.collation.migration.MigrationFindings.Collision;
import org.shardscope.app.collation.migration.MigrationFindings.Loss;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;

/** The judge is what a live server's ALTER TABLE does. */
class MigrationCheckTest {
    private static final int DUPLICATE_ENTRY = 1062;
    private static final List<String> PIECES = List.of(
            "a", "A", "á", "ä", "ae", "s", "ss", "ß", "c", "cs", " ", " ", "\t", "\u200B", "\u0301", "ő", "😀", "😢");
    private static final List<String> SHAPES = List.of(
            "a VARCHAR(8), b VARCHAR(8), n INT, UNIQUE (a)",
            "a CHAR(8), b VARCHAR(8), n INT, UNIQUE (a)",
            "a CHAR(3), b CHAR(1), n INT, UNIQUE (a, b)",
            "a VARCHAR(8), b VARCHAR(8), n FLOAT, UNIQUE (n, a, b(1))",
            "a TEXT, b VARBINARY(30), n DECIMAL(5, 2), UNIQUE (a(2), b(1), n)",
            "a CHAR(8), b VARCHAR(8), n ENUM('x', 'y'), UNIQUE (a(2), n)");

    private static ScratchServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws SqlFailure {
        server = new ScratchServer(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void reset() throws SqlFailure {
        server.reset();
    }

    private static MigrationFindings check(String target) throws SqlFailure {
        return new MigrationCheck(server, request(target), _ -> {}).run();
    }

    private static Request request(String target) {
        return new Request(ScratchServer.DATABASE, List.of(), target, ScanLimits.DEFAULT);
    }

    private static String convert(String table, String target) {
        Collation collation = CollationNames.require(server.kind(), target);
        return "ALTER TABLE %s CONVERT TO CHARACTER SET %s COLLATE %s"
                .formatted(table, collation.characterSet(), collation);
    }

    private static void assertFails(String sql, Integer... codes) {
        assertThatThrownBy(() -> server.run(sql))
                .isInstanceOfSatisfying(
                        SqlFailure.class, failure -> assertThat(failure.code()).isIn((Object[]) codes));
    }

    @TestFactory
    Stream<DynamicTest> findsExactlyTheRowsThatAlterRefuses() {
        List<String> changes = new ArrayList<>(List.of(
                "utf8mb4_general_ci utf8mb4_unicode_ci",
                "utf8mb4_bin utf8mb4_general_ci",
                "utf8mb4_bin latin1_german2_ci",
                "utf16_bin utf32_unicode_ci",
                "latin1_bin utf8mb4_hungarian_ci"));
        changes.addAll(
                server.kind() == ServerKind.MYSQL
                        ? List.of(
                                "utf8mb4_0900_bin utf8mb4_bin",
                                "utf8mb4_0900_bin utf8mb4_0900_ai_ci",
                                "utf8mb4_bin utf8mb4_0900_as_cs")
                        : List.of(
                                "utf8mb4_nopad_bin utf8mb4_bin",
                                "utf8mb4_nopad_bin utf8mb4_general_nopad_ci",
                                "utf8mb4_nopad_bin utf8mb4_uca1400_nopad_ai_ci",
                                "utf8mb4_bin utf8mb4_uca1400_nopad_as_cs",
                                "utf8mb4_bin utf8mb4_uca1400_as_ci"));
        return changes.stream()
                .map(change -> change.split(" ", -1))
                .flatMap(change -> SHAPES.stream()
                        .map(shape -> dynamicTest(
                                change[0] + " to " + change[1] + ": " + shape,
                                () -> agreesWithAlter(shape, change[0], change[1]))));
    }

    private static void agreesWithAlter(String shape, String source, String target) throws SqlFailure {
        String name = source + " to " + target + ": " + shape;
        server.run(
                "DROP TABLE IF EXISTS t, judge",
                "SET sql_mode = ''",
                "CREATE TABLE t (id INT PRIMARY KEY, %s) COLLATE %s".formatted(shape, source),
                "INSERT IGNORE INTO t VALUES " + seededRows(new Random(name.hashCode())));
        MigrationFindings findings = check(target);
        if (!findings.obstacles().isEmpty() || !findings.unchecked().isEmpty()) {
            // The two cases in which the server itself is at fault, and the check says so.
            assertThat(name).containsPattern("^utf16.*ENUM|uca1400_nopad.*: a CHAR");
            return;
        }

        server.run("CREATE TABLE judge LIKE t", convert("judge", target));
        server.run("INSERT IGNORE INTO judge SELECT * FROM t ORDER BY id");
        List<String> refused = ids("SELECT id FROM t WHERE id NOT IN (SELECT id FROM judge)");
        assertThat(findings.collisions().stream()
                        .mapToLong(collision -> collision.rowCount() - 1)
                        .sum())
                .as(name)
                .isEqualTo(refused.size());
        for (Collision collision : findings.collisions()) {
            assertThat(collision.rows())
                    .as(name)
                    .filteredOn(
                            row -> !refused.contains(row.primaryKey().getFirst().text()))
                    .hasSizeLessThan(2);
        }
        if (!refused.isEmpty()) {
            assertFails(convert("t", target), DUPLICATE_ENTRY);
            server.run("DELETE FROM t WHERE id IN (" + String.join(", ", refused) + ")");
            assertThat(check(target).collisionCount()).as(name).isZero();
        }
        server.run(convert("t", target));
    }

    private static String seededRows(Random random) {
        return IntStream.range(0, 250)
                .mapToObj(id -> "(%d, %s, %s, %s)"
                        .formatted(
                                id,
                                seededText(random, 4),
                                seededText(random, 2),
                                random.nextInt(10) == 0 ? "NULL" : 1 + random.nextInt(2)))
                .collect(Collectors.joining(", "));
    }

    private static String seededText(Random random, int pieces) {
        String text = random.ints(random.nextInt(pieces), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
        return random.nextInt(12) == 0 ? "NULL" : "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    private static List<String> ids(String sql) throws SqlFailure {
        return server.session().query(sql).column(0);
    }

    @Test
    void findsExactlyTheRowsThatLoseACharacter() throws SqlFailure {
        for (String target : List.of("latin1_swedish_ci", "latin2_general_ci", "utf8mb3_general_ci", "sjis_bin")) {
            server.run(
                    "DROP TABLE IF EXISTS t, original",
                    "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b CHAR(8) COLLATE utf32_bin, n INT) COLLATE utf8mb4_bin",
                    "INSERT INTO t VALUES " + seededRows(new Random(4)),
                    "CREATE TABLE original AS SELECT * FROM t",
                    "SET sql_mode = 'STRICT_ALL_TABLES'");
            List<Loss> losses = check(target).losses().stream()
                    .filter(loss -> loss.table().equals("t"))
                    .toList();

            assertFails(convert("t", target), 1366, 1977);
            server.run("SET sql_mode = ''", convert("t", target));
            assertThat(losses).extracting(Loss::column).containsExactly("a", "b");
            for (Loss loss : losses) {
                List<String> changed = ids(("SELECT id FROM t JOIN original o USING (id) WHERE"
                                + " HEX(CONVERT(t.%1$s USING utf8mb4)) <> HEX(CONVERT(o.%1$s USING utf8mb4)) ORDER BY id")
                        .formatted(loss.column()));
                assertThat(loss.rowCount()).isEqualTo(changed.size());
                assertThat(loss.rows())
                        .extracting(row -> row.primaryKey().getFirst().text())
                        .isEqualTo(changed.subList(0, loss.rows().size()));
                assertThat(loss.characters()).contains("😀 (U+1F600)");
            }
        }
    }

    @Test
    void aByteThatStandsForNoCharacterIsLostEvenInUtf8mb4() throws SqlFailure {
        server.run("CREATE TABLE t (a VARCHAR(5)) CHARSET cp1250", "INSERT INTO t VALUES (X'6181'), ('?')");

        assertThat(MigrationReport.of(check("utf8mb4_bin"))).contains("Loss in t.a, 1 row: 0x81 (undefined)");
        assertFails(convert("t", "utf8mb4_bin"), 1366, 1977);
    }

    @Test
    void valuesThatOnlyPrintAlikeDoNotCollide() throws SqlFailure {
        server.run(
                "CREATE TABLE t (a VARCHAR(5), f FLOAT, bits BIT(9), y YEAR, d DATETIME(6), UNIQUE (a, f, bits, y, d))"
                        + " COLLATE utf8mb4_bin",
                "INSERT INTO t VALUES ('a', 1.0000001, 1, 2000, '2020-01-01'), ('A', 1.0000002, 1, 2000, '2020-01-01'),"
                        + " ('b', 0, 1, 2000, '2020-01-01'), ('B', 0, 257, 2000, '2020-01-01'),"
                        + " ('c', 0, 1, 2000, '2020-01-01'), ('C', 0, 1, 2000, '2020-01-01 00:00:00.000001')");

        assertThat(check("utf8mb4_general_ci").collisionCount()).isZero();
        server.run(convert("t", "utf8mb4_general_ci"));
    }

    @Test
    void namesMembersAndForeignKeysThatStopAlter() throws SqlFailure {
        server.run(
                "CREATE TABLE e (size ENUM('s', 'it''s', 'S')) COLLATE utf8mb4_bin",
                "CREATE TABLE parent (code VARCHAR(5) PRIMARY KEY) COLLATE utf8mb4_bin",
                "CREATE TABLE child (code VARCHAR(5), CONSTRAINT fk FOREIGN KEY (code) REFERENCES parent (code))"
                        + " COLLATE utf8mb4_bin");

        assertThat(check("utf8mb4_general_ci").obstacles())
                .containsExactly(
                        "child.code is part of the foreign key fk, so ALTER fails until that is dropped.",
                        "e.size has the members “s” and “S”, which would be equal.",
                        "parent.code is part of the foreign key fk, so ALTER fails until that is dropped.");
        assertFails(convert("e", "utf8mb4_general_ci"), 1291);
        assertFails(convert("child", "utf8mb4_general_ci"), 1832, 3780);
        assertFails(convert("parent", "utf8mb4_general_ci"), 1833, 3780);
    }

    @Test
    void aMemberBeyondAsciiIsDamagedEvenByACharsetThatHoldsIt() throws SqlFailure {
        server.run("CREATE TABLE t (drink ENUM('café', 'tea')) CHARSET latin1", "INSERT INTO t VALUES ('café')");

        assertThat(check("utf8mb4_bin").obstacles())
                .containsExactly(
                        "t.drink has the member “café”, which CONVERT would damage. Change that column with MODIFY first.");
        server.run("CREATE TABLE copy LIKE t", "INSERT INTO copy SELECT * FROM t");
        if (server.kind() == ServerKind.MARIADB) {
            assertFails(convert("copy", "utf8mb4_bin"), 1265);
        } else {
            server.run(convert("copy", "utf8mb4_bin"));
            assertThat(server.session().query("SELECT HEX(drink) FROM copy").column(0))
                    .containsExactly("636166E9");
        }
        server.run("DROP TABLE copy");

        server.run("ALTER TABLE t MODIFY drink ENUM('café', 'tea') CHARSET utf8mb4");
        assertThat(check("utf8mb4_bin").hasProblems()).isFalse();
        server.run(convert("t", "utf8mb4_bin"));
    }

    @Test
    void namesTheKeysAndRowsThatAWiderCharsetMakesTooLong() throws SqlFailure {
        server.run(
                "CREATE TABLE fits (n INT, a VARCHAR(767), b TEXT, c VARCHAR(15000), PRIMARY KEY (n, a)) CHARSET latin1",
                "CREATE TABLE long_key (n INT, a VARCHAR(768), PRIMARY KEY (n, a)) CHARSET latin1",
                "CREATE TABLE long_row (a VARCHAR(9000), b VARCHAR(9000)) CHARSET latin1");

        assertThat(check("utf8mb4_bin").obstacles())
                .satisfiesExactly(
                        key -> assertThat(key).startsWith("The key PRIMARY of long_key would take 3,076 bytes"),
                        row -> assertThat(row).startsWith("A row of long_row would take 72,005 bytes"));
        assertFails(convert("long_key", "utf8mb4_bin"), 1071);
        assertFails(convert("long_row", "utf8mb4_bin"), 1118);
        server.run(convert("fits", "utf8mb4_bin"));
    }

    private static void runAlters(MigrationFindings findings) throws SqlFailure {
        for (Script.Piece piece : Script.splitFile(findings.alters(), Dialect.MYSQL)) {
            server.run(piece.text());
        }
    }

    private static List<String> described(String table) throws SqlFailure {
        return ids(
                "SELECT CONCAT_WS(' ', COLUMN_NAME, COLUMN_TYPE, COLLATION_NAME) FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'test' AND COLLATION_NAME IS NOT NULL AND TABLE_NAME = '%s' ORDER BY ORDINAL_POSITION"
                        .formatted(table));
    }

    @Test
    void keysAreHeldToTheLimitOfTheirRowFormatAndEngine() throws SqlFailure {
        server.run(
                "CREATE TABLE fits (name VARCHAR(191) PRIMARY KEY) CHARSET utf8mb3 ROW_FORMAT=COMPACT",
                "CREATE TABLE old_engine (name VARCHAR(255) PRIMARY KEY) ENGINE=MyISAM CHARSET utf8mb3",
                "CREATE TABLE old_format (name VARCHAR(255) PRIMARY KEY) CHARSET utf8mb3 ROW_FORMAT=COMPACT");
        MigrationFindings findings = check("utf8mb4_unicode_ci");

        assertThat(findings.obstacles())
                .satisfiesExactly(
                        key -> assertThat(key).contains("old_engine", "1,020 bytes", "1,000 of MyISAM"),
                        key -> assertThat(key).contains("old_format", "1,020 bytes", "767 of ROW_FORMAT=COMPACT"));
        assertFails(convert("old_engine", "utf8mb4_unicode_ci"), 1071, 3886);
        assertFails(convert("old_format", "utf8mb4_unicode_ci"), 1071, 1709, 3886);
        assertThat(findings.alters()).contains("-- old_engine is left out.");
        runAlters(findings);
        assertThat(described("old_format")).containsExactly("name varchar(255) utf8mb4_unicode_ci");
    }

    @Test
    void utf8ThatIsStoredAsLatin1IsFoundAndComesOutRight() throws SqlFailure {
        server.run(
                "CREATE TABLE pure (id INT PRIMARY KEY, name CHAR(9) NOT NULL DEFAULT 'x' COMMENT 'kept', body TEXT, city VARCHAR(9), UNIQUE (name)) CHARSET latin1",
                "INSERT INTO pure VALUES (1, X'4DC3BC6C6C6572', X'F09F9880', X'4BF66C6E'), (2, 'plain', NULL, NULL)",
                "CREATE TABLE mixed (id INT PRIMARY KEY, name VARCHAR(40)) CHARSET latin1",
                "INSERT INTO mixed VALUES (1, X'4DC3BC6C6C6572'), (2, X'47726FDF'), (3, X'E282AC3F'), (4, X'C581C3B364C5BA'), (5, 'a?')");
        MigrationFindings findings = check("utf8mb4_unicode_ci");

        assertThat(findings.changes())
                .filteredOn(change -> change.startsWith("UTF-8"))
                .satisfiesExactly(
                        change -> assertThat(change)
                                .contains("3 values of mixed.name (such as “MÃ¼ller”)", "real latin1, in 1 row"),
                        change -> assertThat(change).contains("1 value of pure.name", "two steps"),
                        change -> assertThat(change).contains("1 value of pure.body", "two steps"));
        runAlters(findings);
        assertThat(ids("SELECT name FROM mixed ORDER BY id")).containsExactly("Müller", "Groß", "€?", "Łódź", "a?");
        assertThat(ids("SELECT CONCAT_WS('|', name, body, city) FROM pure ORDER BY id"))
                .containsExactly("Müller|😀|Köln", "plain");
        assertThat(ids("SELECT COLUMN_COMMENT FROM information_schema.COLUMNS WHERE TABLE_NAME = 'pure'"))
                .contains("kept");
        assertThat(described("pure")).contains("name char(9) utf8mb4_unicode_ci", "body text utf8mb4_unicode_ci");
    }

    @Test
    void trailingSpacesThatBeginToCountAreFound() throws SqlFailure {
        String noPad = server.kind() == ServerKind.MYSQL ? "utf8mb4_0900_ai_ci" : "utf8mb4_general_nopad_ci";
        server.run(
                "CREATE TABLE t (a VARCHAR(5), b CHAR(5)) COLLATE utf8mb4_general_ci",
                "INSERT INTO t VALUES ('x ', 'x '), ('x', 'x'), (' x', NULL)");

        assertThat(check(noPad).changes())
                .containsExactly(
                        "Trailing spaces would begin to count in 1 value of t.a (“x␣”): = would no longer match such a value without them.");
        assertThat(ids("SELECT a FROM t WHERE a = 'x'")).hasSize(2);
        server.run(convert("t", noPad));
        assertThat(ids("SELECT a FROM t WHERE a = 'x'")).hasSize(1);
    }

    @Test
    void theAltersKeepBinaryColumnsTextTypesMembersAndForeignKeys() throws SqlFailure {
        server.run(
                "CREATE TABLE parent (code VARCHAR(5) PRIMARY KEY, token VARCHAR(9) COLLATE utf8mb3_bin UNIQUE, body TEXT, drink ENUM('café', 'it''s') CHARSET latin1) CHARSET utf8mb3",
                "INSERT INTO parent VALUES ('a', 'k', 'é', 'café'), ('b', 'K', '', NULL)",
                "CREATE TABLE child (code VARCHAR(5), CONSTRAINT fk FOREIGN KEY (code) REFERENCES parent (code) ON DELETE CASCADE) CHARSET utf8mb3",
                "INSERT INTO child VALUES ('b')");
        MigrationFindings findings = check("utf8mb4_unicode_ci");

        assertThat(findings.changes())
                .containsExactly(
                        "parent.body grows from TEXT to MEDIUMTEXT.",
                        "parent.token would no longer tell upper from lower case, so = and LIKE would match more rows.");
        assertThat(MigrationReport.columns(findings)).contains("parent.token\tvarchar(9)\tutf8mb3_bin\tutf8mb4_bin");
        Request alone = new Request(ScratchServer.DATABASE, List.of("child"), "utf8mb4_unicode_ci", ScanLimits.DEFAULT);
        assertThat(new MigrationCheck(server, alone, _ -> {}).run().alters())
                .startsWith("-- child is left out.")
                .hasLineCount(1);

        runAlters(findings);
        assertThat(described("parent"))
                .containsExactly(
                        "code varchar(5) utf8mb4_unicode_ci",
                        "token varchar(9) utf8mb4_bin",
                        "body text utf8mb4_unicode_ci",
                        "drink enum('café','it''s') utf8mb4_unicode_ci");
        server.run("DELETE FROM parent WHERE token = 'K'");
        assertThat(ids("SELECT CONCAT(body, drink) FROM parent UNION ALL SELECT code FROM child"))
                .containsExactly("écafé");
    }

    @Test
    void partitionsWhoseValuesBecomeEqualStopAlter() throws SqlFailure {
        server.run(
                "CREATE TABLE t (id INT, c VARCHAR(4)) COLLATE utf8mb4_bin PARTITION BY LIST COLUMNS (c) (PARTITION a VALUES IN ('a'), PARTITION b VALUES IN ('A'))");

        assertThat(check("utf8mb4_unicode_ci").obstacles())
                .containsExactly("The partitions by t.c list “a” and “A”, which would be equal, so ALTER fails.");
        assertFails(convert("t", "utf8mb4_unicode_ci"), 1495);
    }

    @Test
    void noForeignKeyIsDroppedThatCouldNotBeMadeAgain() throws SqlFailure {
        server.run(
                "CREATE TABLE parent (code VARCHAR(5), n INT, PRIMARY KEY (code, n)) COLLATE utf8mb4_general_ci",
                "CREATE TABLE child (code VARCHAR(5), n INT, CONSTRAINT fk FOREIGN KEY (code, n) REFERENCES parent (code, n)) COLLATE utf8mb4_general_ci",
                "INSERT INTO parent VALUES ('abc', 1), ('ABC', 2)",
                "INSERT INTO child VALUES ('abc', 1), ('ABC', 1), ('x', NULL)");
        assertThat(check("utf8mb4_unicode_ci").alters()).contains("DROP FOREIGN KEY");
        MigrationFindings findings = check("utf8mb4_bin");
        assertThat(findings.obstacles())
                .anyMatch(line -> line.startsWith("child has a row (“ABC, 1”) that would no longer equal its parent"));
        assertThat(findings.alters()).doesNotContain("ALTER TABLE");

        server.run(
                "SET foreign_key_checks = 0", "UPDATE child SET n = 3 WHERE n IS NULL", "SET foreign_key_checks = 1");
        assertThat(check("utf8mb4_unicode_ci").alters())
                .contains("with no parent")
                .doesNotContain("ALTER TABLE");
    }

    @Test
    void theTwoStepsAreNotBegunWhereTheMendedValuesWouldCollide() throws SqlFailure {
        server.run(
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE) CHARSET latin1",
                "INSERT INTO t VALUES (1, _latin1 X'4DC3BC6C6C6572'), (2, 'Muller')");
        MigrationFindings findings = check("utf8mb4_unicode_ci");
        assertThat(MigrationReport.of(findings)).contains("'Müller'", "'Muller'", "read 2 rows");
        assertThat(findings.alters()).doesNotContain("ALTER TABLE");
        runAlters(check("utf8mb4_bin"));
        assertThat(ids("SELECT name FROM t ORDER BY id")).containsExactlyInAnyOrder("Müller", "Muller");
    }

    /** A side effect is no excuse: the warning must be of a kind that says that ALTER may fail. */
    @Test
    void warnsWheneverAlterFailsOnARandomTableAndWritesAltersThatRun() throws SqlFailure {
        Multiset<Integer> outcomes = TreeMultiset.create();
        int falseAlarms = 0;
        SoftAssertions all = new SoftAssertions();
        int first = Integer.getInteger("seed", 0);
        for (int seed = first; seed < first + Integer.getInteger("tables", 200); seed++) {
            RandomTextTable table = new RandomTextTable(new Random(seed), server.kind());
            server.run("DROP TABLE IF EXISTS t, judge");
            if (!table.create(server, "t")) {
                continue;
            }
            MigrationFindings findings = check(table.target());
            String report =
                    "Seed " + seed + ": " + table + "\n" + MigrationReport.of(findings) + "\n" + findings.alters();
            boolean sure = findings.collisionCount() > 0
                    || !findings.losses().isEmpty()
                    || !findings.obstacles().isEmpty();
            table.create(server, "judge");
            int error = errorOf(() -> server.run(convert("judge", table.target())));
            outcomes.add(error);
            all.assertThat(error == 0 || sure || !findings.unchecked().isEmpty())
                    .as("error %d. %s", error, report)
                    .isTrue();
            falseAlarms += sure && error == 0 ? 1 : 0;

            List<String> before = ids(table.valuesSql("t"));
            int errorOfAlters = errorOf(() -> runAlters(findings));
            all.assertThat(errorOfAlters == 0 || !findings.unchecked().isEmpty())
                    .as("error %d of the ALTERs. %s", errorOfAlters, report)
                    .isTrue();
            all.assertThat(ids(table.valuesSql("t"))).as(report).isEqualTo(before);
        }

        all.assertAll();
        assertThat(outcomes.elementSet()).hasSizeGreaterThan(7);
        assertThat(outcomes.count(0)).isGreaterThan(outcomes.size() / 4);
        assertThat(falseAlarms).isLessThan(outcomes.count(0) / 4);
    }

    private static int errorOf(ThrowingCallable work) {
        SqlFailure failure = catchThrowableOfType(SqlFailure.class, work);
        return failure == null ? 0 : failure.code();
    }

    @Test
    void saysThatAKeyOnAnExpressionWasNotChecked() throws SqlFailure {
        assumeTrue(server.kind() == ServerKind.MYSQL, "Only MySQL has such keys");
        server.run("CREATE TABLE t (a VARCHAR(5), UNIQUE KEY trimmed ((TRIM(a)))) COLLATE utf8mb4_bin");

        assertThat(check("utf8mb4_general_ci").unchecked()).isNotEmpty().allMatch(remark -> remark.contains("trimmed"));
    }

    @Test
    void needsOnlySelectAndIgnoresTheServersRowLimit() throws SqlFailure {
        server.run(
                "CREATE TABLE `odd ``name` (id INT PRIMARY KEY, `a'b` VARCHAR(9), UNIQUE KEY k (`a'b`))"
                        + " COLLATE utf8mb4_general_ci",
                "INSERT INTO `odd ``name` VALUES (1, 'Maße'), (2, NULL), (3, NULL), (4, 'Masse')",
                "CREATE USER reader IDENTIFIED BY 'word'",
                "GRANT SELECT ON test.* TO reader",
                "SET GLOBAL sql_select_limit = 1");
        Endpoint reader = new Endpoint("127.0.0.1", server.endpoint().port(), "reader", "word");
        try {
            MigrationFindings findings = new MigrationCheck(
                            database -> JdbcSession.open(reader, database), request("utf8mb4_unicode_ci"), _ -> {})
                    .run();

            assertThat(MigrationReport.of(findings).lines())
                    .containsExactlyInAnyOrderElementsOf("""
                    Collision in odd `name, key k (a'b). ALTER fails.
                      id = 1, a'b = 'Maße'
                      id = 4, a'b = 'Masse'

                    Converting to utf8mb4_unicode_ci meets 1 collision.
                    Checked 1 table and read 4 rows. ALTER would fail on 1 collision.""".lines().toList());
        } finally {
            server.run("SET GLOBAL sql_select_limit = DEFAULT");
        }
    }

    @Test
    void stopsInTheMiddleOfATableWhenCancelled() throws SqlFailure {
        server.run(
                "CREATE TABLE s (n INT)",
                "INSERT INTO s VALUES "
                        + IntStream.range(0, 250).mapToObj(n -> "(" + n + ")").collect(Collectors.joining(",")),
                "CREATE TABLE t (a VARCHAR(9) PRIMARY KEY) COLLATE utf8mb4_bin",
                "INSERT INTO t SELECT 250 * x.n + y.n FROM s x, s y ORDER BY 1");
        AtomicReference<MigrationCheck> check = new AtomicReference<>();
        List<Long> reported = new ArrayList<>();
        check.set(new MigrationCheck(server, request("utf8mb4_general_ci"), progress -> {
            reported.add(progress.rowsRead());
            if (progress.rowsRead() > 0) {
                check.get().cancel();
            }
        }));

        assertThatThrownBy(check.get()::run).isInstanceOf(CancellationException.class);
        assertThat(reported).containsExactly(0L, 20_000L);
    }

    @Test
    void neverPassesForWantOfATable() throws SqlFailure {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> check("utf8mb4_bin"))
                .withMessageContaining("no table that this user can see");
        server.run("CREATE TABLE t (a INT)");
        Request typo = new Request(ScratchServer.DATABASE, List.of("tt"), "utf8mb4_bin", ScanLimits.DEFAULT);
        assertThatIllegalArgumentException()
                .isThrownBy(new MigrationCheck(server, typo, _ -> {})::run)
                .withMessage("test has no table 'tt'.");
    }
}
