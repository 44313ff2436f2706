package org.shardscope.app.advise.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.app.advise.Samples;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.advise.workload.Workload.Kind;
import org.shardscope.engine.control.dump.UserFile;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlText;

class WorkloadTest {
    private static Workload read(String text) throws IOException {
        return UserFile.read(
                new ByteArrayInputStream(SqlText.encode(text)),
                "it",
                lines -> WorkloadFormat.read(lines, Optional.empty(), Dialect.MYSQL));
    }

    @Test
    void aLongScriptIsCutAsAShortOneWouldBe() throws IOException {
        String part = """
                DELIMITER //
                SELECT 'one;
                two//' FROM a//
                DELIMITER ;
                /* three;
                four */ SELECT 1 FROM b;
                """;
        assertThat(read(part.repeat(10_000) + "SELECT 2 FROM c").kinds())
                .extracting(Kind::text, Kind::executions, Kind::line)
                .containsExactly(
                        tuple("SELECT ? FROM a", 10_000L, 2L),
                        tuple("SELECT ? FROM b", 10_000L, 6L),
                        tuple("SELECT ? FROM c", 1L, 60_001L));
    }

    private static List<WorkloadEntry> logged(String text) {
        List<WorkloadEntry> all = new ArrayList<>();
        UserFile.read(
                new ByteArrayInputStream(SqlText.encode(text)),
                "it",
                lines -> WorkloadFormat.read(lines, Optional.empty(), Dialect.MYSQL, all::add));
        return all;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-01T10:00:00.000001Z\t12345 %s\t%s",
                "2024-03-01T10:00:00.000001Z12345 %s\t%s",
                "2024-03-01T10:00:00.000001+01:0012345 %s\t%s",
                "240301  9:00:00\t12345 %s       %s",
                "\t\t12345 %s\t%s",
                "                12345 %s   %s",
                "2024-03-01T10:00:00.000Z 2024-03-01T10:00:00.000001Z\t12345 %s\t%s",
                "2024-03-01T10:00:00.000Z \t\t12345 %s\t%s"
            })
    void aGeneralLogOfAnyAgeTellsWhoRanWhatAndWhere(String entry) {
        assertThat(logged(String.join(
                        "\r\n",
                        entry.formatted("Connect", "app@10.0.0.1 on blog using TCP/IP"),
                        entry.formatted("Query", "SELECT a,\n  1 Total FROM t"),
                        entry.formatted("Query", "use `shop`"),
                        entry.formatted("Execute", "SELECT 2"),
                        entry.formatted("Quit", ""))))
                .extracting(WorkloadEntry::sql, WorkloadEntry::line, WorkloadEntry::connection, WorkloadEntry::database)
                .containsExactly(
                        tuple("SELECT a,\n  1 Total FROM t", 2L, "12345", "blog"),
                        tuple("use `shop`", 4L, "12345", "blog"),
                        tuple("SELECT 2", 5L, "12345", "shop"));
    }

    @Test
    void aSlowLogMayComeFromCloudWatch() {
        assertThat(logged("""
                        2024-03-01T10:00:00.000Z # Time: 2024-03-01T10:00:00.000001Z
                        # User@Host: app[app] @  [10.0.0.1]  Id:    12
                        # Query_time: 1.5  Lock_time: 0.0 Rows_sent: 1  Rows_examined: 9
                        use blog;
                        SET timestamp=1709287200;
                        SELECT 1;
                        """.repeat(2)))
                .extracting(WorkloadEntry::sql, WorkloadEntry::connection, WorkloadEntry::database)
                .containsExactly(tuple("SELECT 1", "12", "blog"), tuple("SELECT 1", "12", "blog"));
    }

    @Test
    void bytesThatAreNotUtf8AreNeverGarbled() throws IOException {
        String latin1 = SqlText.decode("caf\u00e9".getBytes(ISO_8859_1));
        String log = "\t\t7 Query\tSELECT '%s'\n\t\t7 Query\tSELECT %s\n".formatted(latin1, latin1);
        assertThat(logged(log))
                .extracting(WorkloadEntry::sql)
                .containsExactly("SELECT  x'636166e9'", ServerLogReader.NOT_UTF8);
        assertThat(read(log).kinds())
                .filteredOn(kind -> kind.text().equals(ServerLogReader.NOT_UTF8))
                .singleElement()
                .satisfies(kind -> assertThat(kind.line()).isEqualTo(2));
        assertThatThrownBy(() -> read("SELECT 1;\nSELECT\n'" + latin1 + "';"))
                .hasMessageContaining("line 3 is not UTF-8");
        assertThat(logged("SET NAMES latin1;\nSELECT '" + latin1 + "';")
                        .getLast()
                        .sql())
                .isEqualTo("SELECT 'caf\u00e9'");
    }

    @Test
    void aDamagedEntryIsNotPassedOver() {
        assertThat(logged("\t\t7 Quit\t\n\t\t8\u00a0Query\tDROP TABLE t\n\t\t9 Query\tSELECT 1\n"))
                .extracting(WorkloadEntry::line)
                .containsExactly(2L, 3L);
    }

    @Test
    void aLogsHeadingIsNoStatementEvenWithSpacesAfterIt() throws IOException {
        Workload workload = read("""
                2026-01-01T00:00:00.000001Z\t    9 Query\tCOMMIT
                /usr/sbin/mysqld, Version: 8.4.0 (Source). started with:\s
                Time                 Id Command    Argument\s
                """);
        assertThat(workload.kinds()).extracting(Kind::text).containsExactly("COMMIT");
    }

    @Test
    void aGeneralLogCountsAPreparedStatementOnlyWhenItRuns() throws IOException {
        Workload workload = read("""
                  WHERE the file was cut
                2026-01-01T00:00:00.000001Z\t    9 Prepare\tSELECT a
                FROM t WHERE b = ?
                2026-01-01T00:00:00.000002Z\t    9 Execute\tSELECT a
                FROM t WHERE b = 1
                2026-01-01T00:00:00.000003Z\t    9 Close stmt\t
                2026-01-01T00:00:00.000004Z\t    9 Query\tSELECT a FROM t WHERE b = 2; COMMIT
                """);
        assertThat(workload.kinds())
                .extracting(Kind::text, Kind::executions)
                .containsExactly(tuple("SELECT a FROM t WHERE b = ?", 2L), tuple("COMMIT", 1L));
    }

    @Test
    void endlessKindsOfStatementKeepTheFrequentOnesAndTheTotal() {
        WorkloadTally tally = new WorkloadTally(Dialect.MYSQL);
        for (int i = 0; i < 3 * WorkloadTally.MAX_KINDS; i++) {
            tally.add("SELECT * FROM t" + i, i);
            tally.add("SELECT * FROM hot WHERE id = " + i, i);
        }
        Workload workload = tally.finish("test");
        assertThat(workload.kinds()).hasSizeLessThanOrEqualTo(WorkloadTally.MAX_KINDS);
        assertThat(workload.kinds().getFirst().executions()).isEqualTo(3L * WorkloadTally.MAX_KINDS);
        assertThat(workload.executions()).isEqualTo(6L * WorkloadTally.MAX_KINDS);
    }

    @Test
    void everyDigestThatAServerGaveCanBeRouted() throws IOException {
        WorkloadTally tally = new WorkloadTally(Dialect.MYSQL);
        for (String row : Files.readAllLines(Samples.file("mariadb-digests.tsv"))) {
            String[] cells = row.split("\t", 2);
            tally.add(cells[1], 0, Long.parseLong(cells[0]), () -> LiveWorkload.toSql(cells[1]));
        }
        Statements statements = Statements.of(
                tally.finish("digests"), Sources.schema(Samples.file("tpcc-schema.sql"), "tpcc", Optional.empty()));
        assertThat(statements.leftOut()).isEmpty();
        assertThat(statements.routableExecutions()).isEqualTo(28);
    }
}
