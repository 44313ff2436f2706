package org.shardscope.app.monitor.sampling;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.ServerChannel;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.tablet.StatementKind;
import org.shardscope.client.tablet.Timing;
import org.shardscope.client.topology.Topology;

/**
 * The load of tablets whose own counters are out of reach, from their servers' performance_schema. A cluster that does
 * not grant that has no such figures.
 */
final class ServerLoad implements AutoCloseable {
    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofMinutes(1);

    /** A row of {@link WatchQuery#STATEMENT_COUNTS}. That of Uptime has the server's clock and its id instead. */
    private record Row(long count, long nanos, long errors) {}

    private record Answer(long nanos, Map<String, Row> rows, long ownSelects) {}

    /** A round's reading of every server. */
    record Asked(Map<Server, Future<Answer>> answers, Deadline limit) {}

    private final class Server {
        final ServerRoute route;
        final ServerChannel channel;
        final Semaphore idle = new Semaphore(1);
        final Counters counters = new Counters();
        final OthersCount selects = new OthersCount();
        volatile Deadline nextTry = Deadline.after(Duration.ZERO);
        long id;

        Server(ServerRoute route) {
            this.route = route;
            channel = route.open(client);
        }

        Subject subject() {
            return new Subject(
                    route.place().keyspace(),
                    route.place().shard(),
                    route.place().name());
        }

        Answer read() throws ClusterException {
            if (!nextTry.hasPassed() || !idle.tryAcquire()) {
                throw new ClusterException("Not asked.");
            }
            try {
                Map<String, Row> rows = new HashMap<>();
                channel.read(WatchQuery.STATEMENT_COUNTS)
                        .forEach(cells -> rows.put(
                                cells.get(0),
                                new Row(
                                        Long.parseLong(cells.get(1)),
                                        Long.parseLong(cells.get(2)),
                                        Long.parseLong(cells.get(3)))));
                if (!rows.containsKey("select") || !rows.containsKey("Uptime")) {
                    throw new SqlFailure("performance_schema is off.", 0, false);
                }
                granted = true;
                return new Answer(
                        System.nanoTime(),
                        rows,
                        client.ownStatements().selectsOn(route.place().name()));
            } catch (SqlFailure e) {
                nextTry = Deadline.after(granted ? Duration.ZERO : PAUSE_AFTER_REFUSAL);
                throw e;
            } finally {
                idle.release();
            }
        }

        Optional<Rates> rates(Answer answer) {
            Row clock = requireNonNull(answer.rows().get("Uptime"));
            if (id != clock.errors()) {
                id = clock.errors();
                var _ = counters.missed(); // After a reparent, a shard's target leads to another server.
            }
            Map<Measure, Long> counts = new HashMap<>();
            answer.rows()
                    .forEach((name, row) -> kindOf(name).ifPresent(kind -> {
                        Timing all = new Timing(row.count(), row.nanos(), 0);
                        // This very statement is counted only once it has ended.
                        Timing timing = kind == StatementKind.SELECT ? selects.next(all, answer.ownSelects() - 1) : all;
                        counts.merge(Measure.qpsOf(kind), timing.count(), Long::sum);
                        counts.merge(Measure.QPS, timing.count(), Long::sum);
                        counts.merge(Measure.LATENCY, timing.nanos(), Long::sum);
                        counts.merge(Measure.ERRORS, row.errors(), Long::sum);
                    }));
            return counters.advance(clock.nanos() * 1000, counts, period);
        }
    }

    private final ClusterClient client;
    private final boolean throughVtctld;
    private final Duration period;
    private final Map<ServerRoute, Server> servers = new ConcurrentHashMap<>();
    private final ProcessChanges changes;
    private volatile boolean granted;

    ServerLoad(ClusterClient client, boolean throughVtctld, Duration period) {
        this.client = client;
        this.throughVtctld = throughVtctld;
        this.period = period;
        changes = new ProcessChanges(!throughVtctld);
    }

    private static Optional<StatementKind> kindOf(String statement) {
        return Optional.ofNullable(
                switch (statement.replaceFirst("_.*", "")) {
                    case "select" -> StatementKind.SELECT;
                    case "insert", "replace" -> StatementKind.INSERT;
                    case "update" -> StatementKind.UPDATE;
                    case "delete" -> StatementKind.DELETE;
                    case "begin", "commit", "rollback" -> StatementKind.TRANSACTION;
                    default -> null;
                });
    }

    Asked start(Topology topology, ExecutorService pollers) {
        Set<ServerRoute> routes = Set.copyOf(ServerRoute.toTablets(topology, client.capabilities(), throughVtctld));
        for (ServerRoute gone : Sets.difference(servers.keySet(), routes).immutableCopy()) {
            pollers.execute(requireNonNull(servers.remove(gone)).channel::close);
        }
        Map<Server, Future<Answer>> answers = new HashMap<>();
        for (ServerRoute route : routes) {
            Server server = servers.computeIfAbsent(route, Server::new);
            answers.put(server, pollers.submit(server::read));
        }
        return new Asked(answers, Deadline.after(period));
    }

    /** The rates of each tablet and of all above it; none at all until some server has answered. Adds what has happened. */
    Map<Subject, Optional<Rates>> finish(Asked asked, List<TabletState> tablets, long time, List<Event> events)
            throws InterruptedException {
        Set<Subject> primaries = tablets.stream()
                .filter(tablet -> tablet.role().equals(TabletState.PRIMARY))
                .map(TabletState::subject)
                .collect(Collectors.toSet());
        Map<Subject, List<Optional<Rates>>> parts = new HashMap<>();
        for (Map.Entry<Server, Future<Answer>> entry : asked.answers().entrySet()) {
            Server server = entry.getKey();
            Subject tablet = server.subject();
            Optional<Rates> rates;
            try {
                Answer answer = entry.getValue().get(asked.limit().left().toNanos(), TimeUnit.NANOSECONDS);
                long before = server.id;
                rates = server.rates(answer);
                if (before == server.id) {
                    noteChanges(time, tablet, primaries.contains(tablet), answer);
                }
            } catch (ExecutionException | TimeoutException _) {
                entry.getValue().cancel(true);
                rates = server.counters.missed();
            }
            for (Subject.Depth depth : Subject.Depth.values()) {
                parts.computeIfAbsent(tablet.upTo(depth), _ -> new ArrayList<>())
                        .add(rates);
            }
        }
        events.addAll(changes.drain(time));
        return granted ? Maps.transformValues(parts, Rates::sum) : Map.of();
    }

    /** A replica repeats its primary's DDL. */
    private void noteChanges(long time, Subject tablet, boolean primary, Answer answer) {
        ServerCounters.of(Maps.transformValues(answer.rows(), Row::count))
                .map(read -> primary ? read : new ServerCounters(read.uptime(), read.kills(), Map.of()))
                .ifPresent(read -> changes.note(time, tablet, new Poll.Counted(answer.nanos(), read)));
    }

    @Override
    public void close() {
        servers.values().forEach(server -> Thread.startVirtualThread(server.channel::close));
    }
}
