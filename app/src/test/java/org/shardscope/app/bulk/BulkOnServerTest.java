package org.shardscope.app.bulk;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.actions.Stopped;
import org.shardscope.app.bulk.load.Doubt;
import org.shardscope.app.bulk.load.ImportOptions;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.TlsSettings;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.Tls;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.JobControl;

class BulkOnServerTest extends BulkJourneys {
    private static final String CLEAN = """
            id,name,amount,day,moment,ok
            1,"Zoë, ""Z\""",1234.50,2025-04-03,2025-04-03 14:05:00,1
            2,007,-0.25,2025-12-25,2025-12-25 00:00:00,0
            """;

    private static ScratchServer server;
    private static ClusterConnection plain;

    @BeforeAll
    static void start(@TempDir Path data) throws ClusterException {
        server = new ScratchServer(data.resolve("server"));
        plain = Connections.to(ClusterAddress.plainServer(server.endpoint()), data);
    }

    @AfterAll
    static void stop() {
        plain.client().close();
        server.close();
    }

    @BeforeEach
    void makeTable() throws SqlFailure {
        server.reset();
        server.run(
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), amount DECIMAL(10,3), day DATE, moment DATETIME, ok BOOL NOT NULL DEFAULT 1)");
    }

    @Override
    ClusterConnection connection() {
        return plain;
    }

    @Override
    String keyspace() {
        return ScratchServer.DATABASE;
    }

    private List<List<String>> rowsOf(Path file, ImportOptions options) throws Exception {
        server.run("DELETE FROM t");
        load("t", file, options);
        return server.session().query("SELECT * FROM t ORDER BY id").rows();
    }

    private String refusal(String text) throws Exception {
        server.run("DELETE FROM t");
        Path file = file("bad.csv", text);
        Stopped stopped = catchThrowableOfType(Stopped.class, () -> load("t", file, ImportOptions.USUAL));
        assertThat(stopped).as(text).isNotNull();
        assertThat(stopped.kind()).as(stopped.wholeText()).isEqualTo(Outcome.Kind.REFUSED);
        assertThat(server.session().query("SELECT * FROM t").rows()).isEmpty();
        return stopped.wholeText();
    }

    @Test
    void aFileAsASpreadsheetSavesItGivesTheSameRows() throws Exception {
        List<List<String>> clean = rowsOf(file("clean.csv", CLEAN), ImportOptions.USUAL);
        assertThat(clean.getFirst())
                .containsExactly("1", "Zoë, \"Z\"", "1234.500", "2025-04-03", "2025-04-03 14:05:00", "1");
        String german = """
                sep=;\r
                Bestellungen;;;;;;\r
                ;;;;;;\r
                ID;Name ;Amount;Day;Moment;OK;\r
                1;"Zoë, ""Z\""";1.234,5;03.04.2025;03.04.2025 14:05;TRUE;\r
                2,0;007;−0,25;25.12.2025;25.12.2025;false;\r
                ;;;;;;\r
                """;
        String american = """
                ok\tid\tname\tamount\tday\tmoment
                1\t1\t"Zoë, ""Z\"""\t"1,234.50"\t4/3/2025\t4/3/2025 2:05 PM
                0\t2\t007\t-2.5E-1\t25-Dec-2025\t12/25/2025 12:00:00 AM""";
        String json = """
                {"id": 1, "name": "Zo\\u00eb, \\"Z\\"", "amount": 1234.5, "day": "2025-04-03", "moment": "2025-04-03T14:05:00"}

                {"ok": false, "id": "2", "name": "007", "amount": -25e-2, "day": "Dec 25, 2025", "moment": "2025/12/25"}
                """;
        Path packed = folder.resolve("rows.jsonl.gz");
        try (GZIPOutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(json.getBytes(UTF_8));
        }
        for (Path file : List.of(
                file("german.csv", "\uFEFF" + german),
                Files.writeString(folder.resolve("unicode.txt"), "\uFEFF" + american, UTF_16LE),
                file("mac.csv", CLEAN.replace('\n', '\r')),
                packed)) {
            assertThat(rowsOf(file, ImportOptions.USUAL)).as(file.toString()).isEqualTo(clean);
        }
        Charset western = Charset.forName("windows-1252");
        Path ansi = Files.writeString(folder.resolve("ansi.csv"), CLEAN, western);
        assertThatThrownBy(() -> rowsOf(ansi, ImportOptions.USUAL))
                .extracting(thrown -> ((Stopped) thrown).wholeText())
                .asString()
                .contains("Line 2, name: “Zo�, \"Z\"” is not text in the file's encoding");
        assertThat(rowsOf(ansi, new ImportOptions(western, Map.of(), Map.of(), 0)))
                .isEqualTo(clean);
    }

    @Test
    void whatReadsInTwoWaysIsAsked() throws Exception {
        record Case(Doubt doubt, String text, int column, String first, String second) {}
        for (Case each : List.of(
                new Case(Doubt.DATES, "id,day\n1,03/04/2025", 3, "2025-04-03", "2025-03-04"),
                new Case(Doubt.DECIMALS, "id;amount\n1;1.234", 2, "1.234", "1234.000"),
                new Case(Doubt.DECIMALS, "id,amount\n1,\"1,234\"", 2, "1234.000", "1.234"),
                new Case(Doubt.DECIMALS, "\uFEFFid\tamount\n1\t1.000", 2, "1.000", "1000.000"),
                new Case(Doubt.NULLS, "id,name\n1,NULL", 1, null, "NULL"),
                new Case(Doubt.BACKSLASHES, "id\tname\n1\tC:\\temp", 1, "C:\\temp", "C:\temp"),
                new Case(Doubt.APOSTROPHES, "\uFEFFid,name\n1,'007", 1, "'007", "007"),
                new Case(
                        Doubt.ZONES,
                        "id,moment\n1,2025-01-01T01:00+02:00",
                        4,
                        "2024-12-31 23:00:00",
                        "2025-01-01 01:00:00"))) {
            assertThat(refusal(each.text()))
                    .contains("Line 2, ")
                    .endsWith("can be read in two ways. " + each.doubt().option());
            for (boolean answer : List.of(true, false)) {
                var options = new ImportOptions(UTF_8, Map.of(), Map.of(each.doubt(), answer), 0);
                assertThat(rowsOf(file("asked.csv", each.text()), options)
                                .getFirst()
                                .get(each.column()))
                        .isEqualTo(answer ? each.first() : each.second());
            }
        }
        assertThat(refusal("id,day\n1,25/04/2025\n2,04/25/2025"))
                .contains("Line 3, day: “04/25/2025” is written the other way than this: Line 2");
    }

    @Test
    void anExportsRowOfNullsComesBackAndASheetsPaddingDoesNot() throws Exception {
        server.run("CREATE TABLE loose (a INT, b TEXT)");
        for (String columns : List.of("a, b", "b")) {
            server.run("DELETE FROM loose", "INSERT INTO loose VALUES (NULL, NULL), (1, ''), (NULL, NULL)");
            for (Format format : List.of(Format.EXACT_CSV, Format.CSV)) {
                Path file = export("SELECT " + columns + " FROM loose", format);
                server.run("DELETE FROM loose");
                assertThat(load("loose", file, ImportOptions.USUAL)).isEqualTo("3 rows loaded into test.loose.");
                assertThat(server.session()
                                .query("SELECT IFNULL(b, 'none') FROM loose")
                                .column(0))
                        .containsExactly("none", "", "none");
            }
        }
        assertThat(load("loose", file("sheet.csv", "a,b\n1,x\n,\n,\n"), ImportOptions.USUAL))
                .isEqualTo("1 row loaded into test.loose. 2 empty lines left out.");
    }

    @Test
    void bothMomentsOfARepeatedHourComeBack() throws Exception {
        // The clocks go from 02:00 to 03:00 on 2023-03-26, and from 03:00 to 02:00 on 2023-10-29.
        server.run(
                "INSERT INTO mysql.time_zone VALUES (777, 'N')",
                "INSERT INTO mysql.time_zone_name VALUES ('Folding', 777)",
                "INSERT INTO mysql.time_zone_transition_type VALUES (777, 0, 3600, 0, 'W'), (777, 1, 7200, 1, 'S')",
                "INSERT INTO mysql.time_zone_transition VALUES (777, 1679792400, 1), (777, 1698541200, 0)",
                "CREATE TABLE log (id INT PRIMARY KEY, at TIMESTAMP(3) NULL, seen TIMESTAMP NULL, day DATETIME)",
                "SET time_zone = '+00:00'",
                "INSERT INTO log VALUES (1, '2023-10-29 00:30:00.5', '2023-07-01', '2023-10-29 02:30'), (2, '2023-01-01', NULL, NULL),"
                        + " (3, '2023-10-29 01:30:00.5', '2023-10-29 00:00', NULL), (4, '2023-10-29 02:00', '2023-10-28 23:59:59', NULL)",
                "SET GLOBAL time_zone = 'Folding'");
        try {
            String all = "SELECT * FROM log ORDER BY id";
            List<List<String>> before = server.session().query(all).rows();
            for (Format format : List.of(Format.EXACT_CSV, Format.JSON, Format.SQL)) {
                Path file = export(all, format);
                server.run("DELETE FROM log");
                if (format == Format.SQL) {
                    try (SqlSession session = client().openSession(keyspace())) {
                        for (String sql : Files.readString(file).split(";\n", -1)) {
                            session.execute(sql.isBlank() ? "DO 0" : sql, 0);
                        }
                    }
                } else {
                    assertThat(file)
                            .content()
                            .contains("02:30:00.500+02:00\"", "02:30:00.500+01:00\"", "03:00:00.000\"", "01:59:59\"");
                    load("log", file, ImportOptions.USUAL);
                }
                assertThat(server.session().query(all).rows()).as("%s", format).isEqualTo(before);
            }

            server.run("DROP TABLE t", "CREATE TABLE t (id INT, at TIMESTAMP NULL)");
            assertThat(refusal("id,at\n1,2023-03-26 02:30:00")).contains("Line 2, at", "clocks skip");
            assertThat(refusal("id,at\n1,2023-10-29 02:30:00")).endsWith("two ways. --repeated");
            for (boolean first : List.of(true, false)) {
                var options = new ImportOptions(UTF_8, Map.of(), Map.of(Doubt.REPEATED, first), 0);
                assertThat(rowsOf(file("asked.csv", "id,at\n1,29.10.2023 2:30\n2,2023-07-01T12:00Z"), options))
                        .containsExactly(
                                List.of("1", first ? "2023-10-29 00:30:00" : "2023-10-29 01:30:00"),
                                List.of("2", "2023-07-01 12:00:00"));
            }
        } finally {
            server.run("SET GLOBAL time_zone = DEFAULT", "SET time_zone = DEFAULT");
        }
    }

    @Test
    void aMalformedFileIsRefusedWithItsLine() throws Exception {
        assertThat(refusal("id,name\n1,\"a\nb\"\n2\n3,c,d\nid,name\n"))
                .contains(
                        "Line 4 has 1 value, and the header has 2.",
                        "Line 5 has 3 values",
                        "Line 6 repeats the header.");
        assertThat(refusal("id,name\n1,a\n2,\"b\n3,c\n")).contains("Line 3 has a quote that is not closed");
        assertThat(refusal("id,colour\n1,red")).contains("t has no column colour");
        assertThat(refusal("id,name,\n1,a,b")).contains("Line 2, column 3: “b” has no name in the header");
        assertThat(refusal("id,name,NAME\n1,a,b")).contains("Two of the file's columns go to name.");
        assertThat(refusal("name\na")).contains("Nothing goes to id, which has no default.");
        assertThat(refusal("")).contains("no header");
        assertThat(refusal("{\"id\": 1}\n{\"id\": 2,}")).contains("Line 2 is not valid JSON");
        assertThat(refusal("{\"id\": 1}\n{\"id\": 2, \"id\": 3}\n{\"name\": \"a\"}"))
                .contains("Line 2 repeats a key.", "Line 3, id is empty");
        var mapped = new ImportOptions(UTF_8, Map.of("nr", "id", "name", "", "colour", "name"), Map.of(), 0);
        assertThat(rowsOf(file("mapped.csv", "nr,name,colour\n1,a,red"), mapped).getFirst())
                .startsWith("1", "red");
    }

    @Test
    void nothingIsRoundedCutOrReplaced() throws Exception {
        for (String line : """
                TINYINT|128|is not from -128 to 127
                INT|1.5|is not a whole number
                BIGINT|1.23457E+15|lacks its last digits
                INT|12 kg|is not a number
                INT NOT NULL||is empty, and the column takes no NULL
                DECIMAL(5,2)|1.005|would be rounded to 2 decimals
                DECIMAL(5,2)|1000|has more than 3 digits before the point
                DECIMAL(5,2) UNSIGNED|-1|is negative
                FLOAT|16777217|would be rounded to 1.6777216E7
                FLOAT|1e-60|would be rounded to 0.0
                DOUBLE|1e999|is too large
                DOUBLE(6,2)|0.125|would be rounded to 2 decimals
                BIT(3)|0x08|is not from 0 to 7
                YEAR|25|is not from 1901 to 2155
                DATE|2025-02-29|is not a day of the calendar
                DATE|2025-02-01 10:00|has a time, which a DATE would drop
                DATE|2025-13-01|is not a day of the calendar
                DATETIME|2025-01-01 10:60:00|is not a date
                DATE|3/4/25|needs a year of four digits
                DATE|45750|is not a date
                DATETIME|2025-02-01 10:00:00.5|would be rounded to whole seconds
                DATETIME|2025-02-01 24:00|has no such hour
                TIMESTAMP NULL|1960-01-01|is not from 19
                TIME|839:00|is beyond 838:59:59
                CHAR(3)|"a "|ends in a space
                VARCHAR(2)|"ab "|has 3 characters, and the column holds 2
                VARCHAR(9) CHARACTER SET latin1|Łódź|has the character Ł (U+0141), which latin1 lacks
                TEXT CHARACTER SET utf8mb3|😀|has the character 😀
                BINARY(4)|0x01|has 1 byte, and would be padded to 4
                VARBINARY(2)|äö|has 4 bytes, and the column holds 2
                ENUM('a', 'b')|1|is none of a, b
                ENUM('a', 'b')|A|is none of a, b
                SET('a', 'b')|"a,c"|is not made of a, b
                JSON|{a}|is not valid JSON
                POINT|POINT(1 2)|is not 0x
                """.lines().toList()) {
            String[] parts = line.split("\\|", -1);
            server.run("DROP TABLE t", "CREATE TABLE t (id INT, c " + parts[0] + ")");
            assertThat(refusal("id,c\n1," + parts[1])).as(line).contains("Line 2, c", parts[2]);
        }
    }

    @Test
    void theCommandAsksForAProductionConnectionsNameAndLogsNoValue() throws Exception {
        server.run("CREATE USER loader@'127.0.0.1'", "GRANT ALL ON test.* TO loader@'127.0.0.1'");
        RemoteProfile orders = new RemoteProfile(
                "orders",
                "Orders",
                true,
                false,
                new ServiceSettings(server.endpoint().address(), "loader", true, TlsSettings.of(Tls.Mode.IF_OFFERED)),
                null,
                null);
        new ProfileStore(folder).save(orders);
        Function<String, CommandRun> run = name -> CommandRun.of(
                "import",
                "--dir",
                folder,
                "--connection",
                "Orders",
                "--keyspace",
                "test",
                "--table",
                "t",
                "--allow-changes",
                name,
                folder.resolve("rows.csv"));

        file("rows.csv", "id\nsecret\n");
        assertThat(run.apply("Other").err()).contains("Orders is a production connection");
        assertThat(run.apply("Orders").err()).contains("Line 2, id: “secret” is not a number.");
        file("rows.csv", CLEAN);
        assertThat(run.apply("Orders").out()).startsWith("2 rows loaded");

        assertThat(Files.readString(AppData.in(folder).dataFolder(orders).resolve("audit.jsonl")))
                .contains("Import into test.t", "REFUSED", "2 rows loaded")
                .doesNotContain("secret");
    }

    @Test
    void whatChunksCannotDoExactlyIsRefusedByName() throws Exception {
        server.run(
                "CREATE VIEW v AS SELECT id FROM t",
                "CREATE TABLE keyless (a INT UNIQUE)",
                "CREATE TABLE old (a INT PRIMARY KEY) ENGINE = MyISAM",
                "CREATE TABLE stamped (at TIMESTAMP NOT NULL DEFAULT NOW() ON UPDATE NOW() PRIMARY KEY, a INT)",
                "CREATE FUNCTION f() RETURNS INT READS SQL DATA RETURN (SELECT COUNT(*) FROM t)");
        for (String line : """
                UPDATE t SET id = id + 1|a change of id
                UPDATE stamped SET a = 1|a change of at
                DELETE FROM t LIMIT 5|LIMIT
                DELETE FROM t ORDER BY day|ORDER BY
                UPDATE t JOIN keyless ON a = id SET ok = 0|a join
                UPDATE t SET ok = (@n := @n + 1)|a user variable
                UPDATE t SET ok = RAND(1) > 0.5|RAND with a seed
                DELETE FROM t WHERE id = LAST_INSERT_ID()|LAST_INSERT_ID()
                DELETE FROM t WHERE id < (SELECT m FROM (SELECT AVG(id) m FROM t) d)|a subquery on t
                DELETE FROM t WHERE id - 1 IN (SELECT id FROM v)|a subquery on the view v
                DELETE FROM t WHERE id < f()|the stored function f
                DELETE FROM keyless|need a primary key
                DELETE FROM v|is a view
                DELETE FROM old|cannot roll back
                DELETE FROM t; DELETE FROM t|one UPDATE or DELETE
                TRUNCATE t|Only an UPDATE or a DELETE
                """.lines().toList()) {
            String[] parts = line.split("\\|", -1);
            assertThatThrownBy(() -> ChunkedChange.plan(client(), keyspace(), parts[0]))
                    .as(line)
                    .hasMessageContaining(parts[1]);
        }
    }

    @Test
    void aPausedChangeOutlivesItsConnectionsAndAReadOnlyOneWritesNothing() throws Exception {
        rowsOf(file("clean.csv", CLEAN), ImportOptions.USUAL);
        ChunkedChange change = ChunkedChange.plan(client(), keyspace(), "UPDATE t SET amount = amount + 1");
        JobControl control = new JobControl();
        control.pause();
        CountDownLatch waits = new CountDownLatch(1);
        FutureTask<String> job = new FutureTask<>(() -> change.run(1, control, _ -> waits.countDown()));
        Thread.ofPlatform().start(job);
        waits.await();
        for (String id : server.session()
                .query("SELECT id FROM information_schema.processlist WHERE db = 'test' AND id <> CONNECTION_ID()")
                .column(0)) {
            server.run("KILL " + id);
        }
        control.resume();
        assertThat(job.get()).isEqualTo("2 rows changed.");

        client().setReadOnly(true);
        try {
            assertThatThrownBy(() -> change("DELETE FROM t", 1)).hasMessageEndingWith("0 rows deleted.");
            assertThatThrownBy(() -> load("t", file("more.csv", "id\n9"), ImportOptions.USUAL))
                    .hasMessageEndingWith("Nothing was loaded.");
        } finally {
            client().setReadOnly(false);
        }
        assertThat(server.session().query("SELECT amount FROM t ORDER BY id").column(0))
                .containsExactly("1235.500", "0.750");
    }
}
