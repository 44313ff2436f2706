package org.shardscope.app.incidents.history;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.incidents.history.SimulatedActivity.START;
import static org.shardscope.app.incidents.history.SimulatedActivity.executed;
import static org.shardscope.app.incidents.history.SimulatedActivity.session;
import static org.shardscope.app.incidents.history.SimulatedActivity.tick;
import static org.shardscope.app.incidents.history.SimulatedActivity.totals;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.WaitKind;

/** Opens spans of 7 days of 200 simulated tablets and 10,000 statements, all of which run in every reading. */
public class IncidentHistoryBenchmark {
    private static final int SERVERS = 200;
    private static final int STATEMENTS_IN_KEYSPACE = 5000;
    private static final int SCATTERED = 50;
    private static final int SESSIONS_ON_SERVER = 5;
    private static final long WEEK = Duration.ofDays(7).toMillis();

    @Test
    void spans(@TempDir Path folder) throws Exception {
        Stopwatch writing = Stopwatch.createStarted();
        fill(folder, START + WEEK);
        System.out.printf(
                "Written in %s; the file has %,d MB%n",
                writing, Files.size(folder.resolve(IncidentFile.NAME)) / 1_000_000);
        Random random = new Random(1);
        try (IncidentHistory history = new IncidentHistory(folder)) {
            for (String text : List.of("P7D", "PT84H", "PT33H", "PT3H", "PT30M", "PT5M")) {
                long length = Duration.parse(text).toMillis();
                List<Long> millis = new ArrayList<>();
                StatementTable kept = null;
                for (int trial = 0; trial < 6; trial++) {
                    // Before the last three hours, only every tenth minute has a reading.
                    long reach = length < 600_000 ? Duration.ofHours(3).toMillis() : WEEK;
                    long end = START + WEEK - (trial < 2 ? 0 : random.nextLong(reach - length + 1));
                    Interval span = new Interval(end - length, end);
                    Subject scope = trial == 5 ? SimulatedActivity.server(4).parent() : Subject.CLUSTER;
                    Stopwatch opening = Stopwatch.createStarted();
                    assertThat(history.load(
                                            span,
                                            scope,
                                            List.of(LoadDimension.values()).get(trial % 5),
                                            8)
                                    .points())
                            .isNotEmpty();
                    StatementTable table = history.statements(span, scope);
                    assertThat(history.momentNear(end).orElseThrow().sessions()).isNotEmpty();
                    millis.add(opening.elapsed().toMillis());
                    kept = trial == 5 ? kept : table;
                }
                System.gc();
                System.out.printf(
                        "%-6s load, statements and sessions in %s ms; heap %d MB with %,d rows held%n",
                        text,
                        millis,
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1_000_000,
                        requireNonNull(kept).rows().size());
            }
        }
    }

    /** Seven days up to that time. Each stretch is written at the finest grain that the file would still have of it. */
    public static void fill(Path folder, long end) throws SQLException, IOException {
        Random random = new Random(1);
        Set<Subject> servers =
                IntStream.range(0, SERVERS).mapToObj(SimulatedActivity::server).collect(Collectors.toSet());
        Map<Subject, List<Integer>> statements = new HashMap<>();
        for (int server = 0; server < SERVERS; server++) {
            int own = server % 100;
            statements.put(
                    SimulatedActivity.server(server),
                    IntStream.range(0, STATEMENTS_IN_KEYSPACE)
                            .filter(number -> number < SCATTERED || number % 100 == own)
                            .boxed()
                            .toList());
        }
        try (IncidentWriter writer = new IncidentWriter(folder)) {
            for (long time = end - WEEK, totalsAt = time; time < end; ) {
                long left = end - time;
                long step = left <= 600_000 ? 1000 : left <= 1_800_000 ? 10_000 : left <= 10_800_000 ? 60_000 : 600_000;
                time += step;
                List<SeenSession> sessions = new ArrayList<>();
                boolean totalsDue = time - totalsAt >= 10_000;
                for (Subject server : servers) {
                    List<Integer> numbers = requireNonNull(statements.get(server));
                    for (int id = 1; id <= SESSIONS_ON_SERVER; id++) {
                        sessions.add(session(
                                server,
                                id,
                                List.of(WaitKind.values()).get(random.nextInt(5)),
                                numbers.get(random.nextInt(numbers.size())),
                                0));
                    }
                    if (totalsDue) {
                        long seconds = (time - totalsAt) / 1000;
                        writer.add(totals(
                                server,
                                time,
                                time - totalsAt,
                                numbers.stream()
                                        .map(number -> executed(
                                                number,
                                                server,
                                                seconds * (1 + random.nextInt(20)),
                                                seconds * random.nextInt(1_000_000 / (number + 1))))
                                        .toList()));
                    }
                }
                totalsAt = totalsDue ? time : totalsAt;
                writer.add(tick(time, step, sessions, servers, List.of()), List.of(), false);
            }
        }
    }
}
