package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.ArrayList;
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
import org.shardscope.app.monitor.series.Reason;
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

/** Polls one plain MySQL or MariaDB server for its counters and its own lag or, if it is no replica, that of its replicas. */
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

    /** {@code sources} is empty if the account may not ask. */
    private record Answer(long nanos, Map<String, Long> status, Optional<List<ReplicaHealth>> sources) {}

    private final SqlPoller poller;
    private final Counters counters = new Counters();
    private final ProcessChanges changes = new ProcessChanges(true);
    private final ReplicaStatusReader replication;
    private final PlainReplicas replicas;
    private final OwnStatements own;
    private final OthersCount questions = new OthersCount();
    private final OthersCount selects = new OthersCount();

    ServerProbe(ClusterClient client) {
        poller = new SqlPoller(client);
        own = client.ownStatements();
        replication = new ReplicaStatusReader(sql -> client.ownStatements().note("", sql));
        replicas = new PlainReplicas(client);
    }

    @Override
    public Duration period() {
        return PERIOD;
    }

    @Override
    public Round start(Interval time, ExecutorService pollers) {
        SqlPoller.Pending<Answer> answer = poller.start(pollers, Duration.ofSeconds(5), this::read);
        List<PlainReplicas.Asked> asked = replicas.start(pollers);
        return () -> {
            try {
                return withReplicas(sample(time, answer.await()), asked);
            } catch (ClusterException e) {
                TabletState state = new TabletState(Subject.CLUSTER, "server", Condition.UNREACHABLE, Words.reason(e));
                return withReplicas(sample(time, new Readings(Rates.figures(counters.missed())), state), asked);
            }
        };
    }

    /** The whole has the worst lag of its parts, as a shard does. */
    private static Sample withReplicas(Sample alone, List<PlainReplicas.Asked> asked) throws InterruptedException {
        if (asked.isEmpty() || alone.tablets().getFirst().role().equals(TabletState.REPLICA)) {
            return alone;
        }
        Readings whole = alone.frame().subjects().getOrDefault(Subject.CLUSTER, Readings.NONE);
        Map<Subject, Readings> subjects = new HashMap<>();
        List<TabletState> servers = new ArrayList<>(alone.tablets());
        List<Reason> reasons = new ArrayList<>();
        List<Figure> lags = new ArrayList<>();
        for (PlainReplicas.Asked answer : asked) {
            PlainReplicas.Seen replica = answer.await();
            servers.add(replica.state());
            reasons.addAll(replica.reasons());
            lags.add(replica.lag());
            subjects.put(replica.state().subject(), new Readings(Map.of(Measure.LAG, replica.lag())));
        }
        Map<Measure, Figure> figures = new HashMap<>(whole.figures());
        figures.put(Measure.LAG, Figure.worst(lags));
        figures.put(Measure.LAG_BY_SERVER, Figure.of(1));
        subjects.put(Subject.CLUSTER, new Readings(figures, reasons));
        return new Sample(new Frame(alone.frame().time(), subjects), PERIOD, servers, alone.events(), alone.problem());
    }

    private Answer read(SqlSession session) throws SqlFailure {
        Optional<List<ReplicaHealth>> sources = replication.read(session);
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
        List<ReplicaHealth> sources = answer.sources().orElse(List.of());
        if (!sources.isEmpty() || answer.sources().isEmpty()) {
            figures.put(
                    Measure.LAG,
                    Figure.worst(sources.stream().map(ReplicaHealth::lag).toList()));
            figures.put(Measure.LAG_BY_SERVER, Figure.of(1));
        }
        String problem = answer.sources().isEmpty() ? ReplicaStatusReader.DENIED : "";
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
        replicas.close();
    }
}
