package org.shardscope.app.incidents.history;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.shardscope.app.incidents.history.SimulatedActivity.START;
import static org.shardscope.app.incidents.history.SimulatedActivity.executed;
import static org.shardscope.app.incidents.history.SimulatedActivity.server;
import static org.shardscope.app.incidents.history.SimulatedActivity.session;
import static org.shardscope.app.incidents.history.SimulatedActivity.tick;
import static org.shardscope.app.incidents.history.SimulatedActivity.totals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.client.admin.activity.WaitKind;

class IncidentHistoryTest {
    private static final long STEP = 10_000;
    private static final Subject FIRST = server(0);
    private static final Subject SECOND = server(2);

    @TempDir
    Path folder;

    /** In step n, statement 0 runs n times on the first server and once on the second, and one session is active. */
    private static void record(IncidentWriter writer, int from, int to) throws SQLException, IOException {
        for (int step = from; step < to; step++) {
            long end = START + (step + 1) * STEP;
            writer.add(totals(FIRST, end, STEP, List.of(executed(0, FIRST, step, 1000))));
            writer.add(totals(SECOND, end, STEP, List.of(executed(0, SECOND, 1, 3000))));
            writer.add(
                    tick(
                            end,
                            STEP,
                            List.of(session(FIRST, 7, WaitKind.RUNNING, 0, 0)),
                            Set.of(FIRST, SECOND),
                            List.of()),
                    List.of(),
                    false);
        }
    }

    private static Interval steps(int from, int to) {
        return new Interval(START + from * STEP, START + to * STEP);
    }

    private static long executions(StatementTable table) {
        return table.rows().stream()
                .mapToLong(row -> row.totals().orElseThrow().executions())
                .sum();
    }

    @Test
    void anySpanIsExactAcrossGrainsAndARestart() throws Exception {
        int last = 800;
        for (int from : List.of(5, 333)) {
            try (IncidentWriter writer = new IncidentWriter(folder)) {
                record(writer, from, from == 5 ? 333 : last);
            }
        }
        Random random = new Random(1);
        try (IncidentHistory history = new IncidentHistory(folder)) {
            for (int trial = 0; trial < 40; trial++) {
                int from = trial == 0 ? 5 : 5 + random.nextInt(last - 5);
                int to = trial == 0 ? last : from + 1 + random.nextInt(last - from);
                StatementTable table = history.statements(steps(from, to), Subject.CLUSTER);
                assertThat(table.covered()).isEqualTo(steps(from, to));
                assertThat(executions(table))
                        .isEqualTo(
                                IntStream.range(from, to).map(step -> step + 1).sum());
                StatementTable.Row row = table.rows().getFirst();
                assertThat(row.spread().get().get(SECOND.parent())).isCloseTo(0.003 * (to - from), within(1e-4));
                assertThat(row.before().map(StatementTable.Totals::executions).orElse(0L))
                        .isEqualTo(IntStream.range(Math.max(5, 2 * from - to), from)
                                .map(step -> step + 1)
                                .sum());
                assertThat(executions(history.statements(steps(from, to), SECOND)))
                        .isEqualTo(to - from);
                assertThat(history.load(steps(from, to), Subject.CLUSTER, LoadDimension.SHARD, 3)
                                .points())
                        .isNotEmpty()
                        .allMatch(point -> point.total() == 1 && point.complete());
            }
            assertThat(history.extent().orElseThrow().start()).isBetween(START + 5 * STEP, START + 6 * STEP);
        }
    }

    @Test
    void whenTheFileIsFullOldTimeIsCoarserAndNothingIsCountedTwice() throws Exception {
        try (IncidentWriter writer = new IncidentWriter(folder, 1e-4)) {
            record(writer, 0, 800);
        }
        try (IncidentHistory history = new IncidentHistory(folder)) {
            assertThat(executions(history.statements(steps(0, 800), SECOND))).isEqualTo(800);
            for (int from = 1; from < 800; from += 37) {
                StatementTable table = history.statements(steps(from, from + 1), SECOND);
                assertThat(executions(table)).isEqualTo(table.covered().length() / STEP);
            }
            assertThat(history.statements(steps(1, 2), SECOND).covered().length())
                    .isGreaterThan(STEP);
            assertThat(history.momentNear(START).orElseThrow().sessions()).hasSize(1);
        }
    }

    @Test
    void tooManyPairsKeepBothKindsOfTotal() throws Exception {
        List<Subject> servers =
                IntStream.range(95, 105).mapToObj(SimulatedActivity::server).toList();
        try (IncidentWriter writer = new IncidentWriter(folder)) {
            for (Subject server : servers) {
                writer.add(totals(
                        server,
                        START + STEP,
                        STEP,
                        IntStream.range(0, 600)
                                .mapToObj(number -> executed(number, server, 2, number))
                                .toList()));
            }
        }
        try (IncidentHistory history = new IncidentHistory(folder)) {
            assertThat(history.statements(steps(0, 1), Subject.CLUSTER).rows())
                    .hasSize(1200)
                    .allMatch(row -> row.totals().orElseThrow().executions() == 10);
            assertThat(history.statements(steps(0, 1), Subject.ofKeyspace("logs"))
                            .rows())
                    .hasSize(600)
                    .allMatch(row -> row.totals().orElseThrow().executions() == 10);
            StatementTable one = history.statements(steps(0, 1), servers.getFirst());
            assertThat(executions(one)).isEqualTo(1200);
            assertThat(one.rows()).anyMatch(row -> row.statement().equals(WatchedStatement.OTHERS));
        }
    }

    @Test
    void unknownIsNotZeroAndASecondWriterAddsNothing() throws Exception {
        try (IncidentWriter writer = new IncidentWriter(folder);
                IncidentWriter second = new IncidentWriter(folder);
                IncidentHistory history = new IncidentHistory(folder)) {
            for (IncidentWriter each : List.of(writer, second)) {
                each.add(
                        tick(
                                START + 1000,
                                1000,
                                List.of(session(FIRST, 7, WaitKind.RUNNING, 0, 0)),
                                Set.of(FIRST),
                                List.of(SECOND)),
                        List.of(),
                        false);
                each.add(tick(START + 2000, 1000, List.of(), Set.of(), List.of(FIRST, SECOND)), List.of(), false);
                each.add(tick(START + 9000, 1000, List.of(), Set.of(FIRST, SECOND), List.of()), List.of(), false);
            }
            assertThat(history.load(steps(0, 1), Subject.CLUSTER, LoadDimension.USER, 3)
                            .points())
                    .containsExactly(
                            new LoadChart.Point(new Interval(START, START + 1000), List.of(1.0), false),
                            new LoadChart.Point(new Interval(START + 8000, START + 9000), List.of(0.0), true));
            assertThat(history.statements(steps(0, 1), Subject.CLUSTER)
                            .rows()
                            .getFirst()
                            .activeSeconds())
                    .isEqualTo(1);
        }
    }

    @Test
    void whatWasNotWatchedIsNeitherNewNorZero() throws Exception {
        new History(folder).close();
        try (IncidentWriter writer = new IncidentWriter(folder)) {
            for (int reading = 1; reading <= 7; reading++) {
                long end = START + reading * 10_000L;
                writer.add(totals(FIRST, end, 10_000, List.of(executed(reading == 7 ? 2 : 1, FIRST, 1, 1000))));
                writer.add(tick(end, 1000, List.of(), Set.of(), List.of(FIRST)), List.of(), false);
            }
        }
        try (IncidentHistory history = new IncidentHistory(folder)) {
            StatementTable watched = history.statements(new Interval(START + 40_000, START + 70_000), Subject.CLUSTER);
            assertThat(watched.rows()).filteredOn(watched::isNew).hasSize(1);
            StatementTable glimpsed = history.statements(new Interval(START + 10_000, START + 70_000), Subject.CLUSTER);
            assertThat(glimpsed.rows()).hasSize(2).noneMatch(glimpsed::isNew);
        }
        JsonNode query = new ObjectMapper()
                .readTree(CommandRun.of("report", folder, "--format", "json").out())
                .at("/queries/0");
        assertThat(query.path("executions").asInt()).isPositive();
        assertThat(query.path("activeSeconds").isNull()).isTrue();
    }

    @Test
    void aReportOpensTheReleasedHistoryAndEscapesWhatUsersWrote() throws Exception {
        try (InputStream released =
                new GZIPInputStream(requireNonNull(History.class.getResourceAsStream("format-1.db.gz")))) {
            Files.copy(released, folder.resolve(History.FILE));
        }
        assertThat(CommandRun.of("report", folder).out()).contains("It was reparented.", "Sessions were not watched");
        try (IncidentWriter writer = new IncidentWriter(folder)) {
            var hostile = new WatchedStatement(9, "shop", "select `<img src=x>` from t", true, "");
            writer.add(
                    tick(
                            START + 1000,
                            1000,
                            List.of(new SeenSession(
                                    FIRST,
                                    session(FIRST, 7, WaitKind.RUNNING, 0, 0).session(),
                                    Optional.of(hostile))),
                            Set.of(FIRST),
                            List.of()),
                    List.of(),
                    false);
        }
        Instant start = Instant.ofEpochMilli(START);
        assertThat(CommandRun.of("report", folder, "--from", start).out())
                .contains("&lt;img src=x&gt;")
                .doesNotContain("<img");
        JsonNode query = new ObjectMapper()
                .readTree(CommandRun.of("report", folder, "--from", start, "--format", "json")
                        .out())
                .at("/queries/0");
        assertThat(query.path("executions").isNull()).isTrue();
    }
}
