package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;
import org.shardscope.app.monitor.sampling.TabletState.Condition;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.OwnStatements;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.tablet.StatementKind;

/** Polls one plain MySQL or MariaDB server for its counters and, if it is a replica, its lag. */
final class ServerProbe implements Probe {
    private static final Duration PERIOD = Duration.ofSeconds(1);
    private static final Map<StatementKind, List<String>> COMMANDS = Map.of(
            StatementKind.SELECT, List.of("Com_select"),
            StatementKind.INSERT, List.of("Com_insert", "Com_insert_select", "Com_replace", "Com_replace_select"),
            StatementKind.UPDATE, List.of("Com_update", "Com_update_multi"),
            StatementKind.DELETE, List.of("Com_delete", "Com_delete_multi"),
            StatementKind.TRANSACTION, List.of("Com_begin", "Com_commit", "Com_rollback"));
    private static final String QUESTIONS = "Questions";
    private static final String THREADS = "Threads_running";
    private static final String STATUS = ServerCounters.query(Stream.concat(
                    Stream.of(QUESTIONS, THREADS), COMMANDS.values().stream().flatMap(List::stream))
            .toList());

    /** MariaDB's form for all sources, MySQL's since 8.0.22, and MySQL's before that. */
    private static final List<String> REPLICA_STATUS =
            List.of("SHOW ALL SLAVES STATUS", "SHOW REPLICA STATUS", "SHOW SLAVE STATUS");

    private static final int SYNTAX_ERROR = 1064;
    private static final int PRIVILEGE_NEEDED = 1227;

    /** {@code sources} is empty if the account may not ask. */
    private record Answer(long nanos, Map<String, Long> status, Optional<List<Map<String, String>>> sources) {}

    private final SqlPoller poller;
    private final Counters counters = new Counters();
    private final ProcessChanges changes = new ProcessChanges();
    private int statusForm;
    private final OwnStatements own;
    private final OthersCount questions = new OthersCount();
    private final OthersCount selects = new OthersCount();

    ServerProbe(ClusterClient client) {
        poller = new SqlPoller(client);
        own = client.ownStatements();
    }

    @Override
    public Duration period() {
        return PERIOD;
    }

    @Override
    public Round start(Interval time, ExecutorService pollers) {
        SqlPoller.Pending<Answer> answer = poller.start(pollers, Duration.ofSeconds(5), this::read);
        return () -> {
            try {
                return sample(time, answer.await());
            } catch (ClusterException e) {
                TabletState state = new TabletState(Subject.CLUSTER, "server", Condition.UNREACHABLE, Words.reason(e));
                return sample(time, new Readings(Rates.figures(counters.missed())), state);
            }
        };
    }

    private Answer read(SqlSession session) throws SqlFailure {
        Optional<List<Map<String, String>>> sources = sources(session);
        Map<String, Long> status = new HashMap<>();
        own.note("", STATUS);
        SqlResult.Rows rows = session.query(STATUS);
        for (int i = 0; i < rows.rows().size(); i++) {
            status.put(rows.column(0).get(i), Long.parseLong(rows.column(1).get(i)));
        }
        status.put(QUESTIONS, questions.next(status.getOrDefault(QUESTIONS, 0L), own.count("")));
        status.computeIfPresent("Com_select", (_, total) -> selects.next(total, own.selects()));
        return new Answer(System.nanoTime(), status, sources);
    }

    private Optional<List<Map<String, String>>> sources(SqlSession session) throws SqlFailure {
        while (true) {
            try {
                own.note("", REPLICA_STATUS.get(statusForm));
                return Optional.of(SqlPoller.rows(session, REPLICA_STATUS.get(statusForm)));
            } catch (SqlFailure e) {
                own.note("", "SHOW WARNINGS"); // The session follows an error with a statement of its own.
                if (e.code() == PRIVILEGE_NEEDED) {
                    return Optional.empty();
                }
                if (e.code() != SYNTAX_ERROR || statusForm == REPLICA_STATUS.size() - 1) {
                    throw e;
                }
                statusForm++;
            }
        }
    }

    private Sample sample(Interval time, Answer answer) {
        if (ServerCounters.of(answer.status())
                .filter(read -> changes.note(time.end(), Subject.CLUSTER, new Poll.Counted(answer.nanos(), read)))
                .isPresent()) {
            counters.missed();
        }
        Map<Measure, Long> counts = new HashMap<>();
        counts.put(Measure.QPS, answer.status().getOrDefault(QUESTIONS, 0L));
        COMMANDS.forEach((kind, names) -> counts.put(
                Measure.qpsOf(kind),
                names.stream()
                        .mapToLong(name -> answer.status().getOrDefault(name, 0L))
                        .sum()));
        Map<Measure, Figure> figures = Rates.figures(counters.advance(answer.nanos(), counts, PERIOD));
        Optional.ofNullable(answer.status().get(THREADS))
                .ifPresent(threads -> figures.put(Measure.metric("threads_running"), Figure.of(threads.doubleValue())));
        List<ReplicaHealth> sources = answer.sources().orElse(List.of()).stream()
                .map(ReplicaHealth::ofServerRow)
                .toList();
        if (!sources.isEmpty() || answer.sources().isEmpty()) {
            figures.put(
                    Measure.LAG,
                    Figure.worst(sources.stream().map(ReplicaHealth::lag).toList()));
            figures.put(Measure.LAG_BY_SERVER, Figure.of(1));
        }
        String problem =
                answer.sources().isEmpty() ? "Its lag is unknown: this account may not run SHOW REPLICA STATUS." : "";
        String role = sources.isEmpty() ? "server" : TabletState.REPLICA;
        return sample(
                time,
                new Readings(
                        figures,
                        sources.stream()
                                .flatMap(source -> source.reason("").stream())
                                .toList()),
                new TabletState(Subject.CLUSTER, role, Condition.SERVING, problem));
    }

    private Sample sample(Interval time, Readings readings, TabletState state) {
        Frame frame = new Frame(time, Map.of(Subject.CLUSTER, readings));
        return new Sample(frame, PERIOD, List.of(state), changes.drain(time.end()), Optional.empty());
    }

    @Override
    public void close() {
        poller.close();
    }
}
