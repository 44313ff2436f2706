package org.shardscope.app.advise.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.shardscope.app.advise.Samples;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.advise.workload.Workload.Kind;
import org.shardscope.engine.sql.Dialect;

class WorkloadTest {
    private static Workload read(String text) throws IOException {
        return WorkloadFormat.read(new ByteArrayInputStream(text.getBytes(UTF_8)), Optional.empty(), Dialect.MYSQL);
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
