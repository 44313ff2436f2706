package org.shardscope.app.monitor.sampling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.tablet.GatewayVars;
import org.shardscope.client.tablet.Timing;

/** Polls a cluster of which only vtgate can be reached: its counters over HTTP, and the tablets' state and lag over SQL. */
final class GatewayProbe implements Probe {
    private static final Pattern VERSION = Pattern.compile("Version: (\\d+)\\.");

    /** Before this version, {@code SHOW VITESS_REPLICATION_STATUS} checks the throttlers, which starts heartbeats. */
    private static final int FIRST_PASSIVE_VERSION = 21;

    private static final int ROUNDS_BETWEEN_SETTINGS = 12;

    private final ClusterClient client;
    private final boolean countersInReach;
    private final Duration period;
    private final SqlPoller poller;
    private final Map<Subject, Counters> counters = new HashMap<>();
    private final TopologyChanges changes = new TopologyChanges();
    private List<TabletState> lastTablets = List.of();
    private Map<String, Double> thresholds = Map.of();
    private volatile boolean tooOld;
    private int rounds;

    private record Counted(GatewayVars vars, long nanos) {}

    GatewayProbe(ClusterConnection connection) {
        client = connection.client();
        countersInReach = connection.has(ClusterPart.GATEWAY_HTTP);
        // vtgate asks the replicas for their lag one after another.
        period = TabletProbe.periodFor(connection.topology().current().tablets().size())
                .multipliedBy(3);
        poller = new SqlPoller(client);
    }

    @Override
    public Duration period() {
        return period;
    }

    @Override
    public Round start(Interval time, ExecutorService pollers) {
        SqlPoller.Pending<GatewayView> view = poller.start(pollers, period.multipliedBy(3), this::read);
        Optional<Future<Counted>> counted = countersInReach
                ? Optional.of(pollers.submit(() -> new Counted(client.tablets().gatewayVars(), System.nanoTime())))
                : Optional.empty();
        return () -> {
            List<String> problems = new ArrayList<>();
            List<Event> events = List.of();
            GatewayView seen;
            try {
                seen = view.await();
                events = changes.next(time.end(), seen.tablets());
            } catch (ClusterException e) {
                problems.add(Words.reason(e));
                seen = new GatewayView(
                        lastTablets.stream().map(GatewayProbe::unseen).toList(), List.of(), Map.of());
            }
            lastTablets = seen.tablets();
            if (tooOld) {
                problems.add("Lag is not read: before Vitess 21, asking vtgate for it makes the primaries write.");
            }
            Map<Subject, Readings> subjects = seen.readings();
            Rollup.addAncestors(subjects);
            try {
                if (counted.isPresent()) {
                    addRates(subjects, counted.get().get());
                }
            } catch (ExecutionException e) {
                counters.clear();
                problems.add(Words.reason(requireNonNull(e.getCause())));
            }
            Optional<String> problem = problems.stream().reduce((first, second) -> first + " " + second);
            return new Sample(new Frame(time, subjects), period, seen.tablets(), events, problem);
        };
    }

    private static TabletState unseen(TabletState tablet) {
        return new TabletState(tablet.subject(), tablet.role(), TabletState.Condition.UNKNOWN, "");
    }

    private GatewayView read(SqlSession session) throws SqlFailure {
        List<TabletState> tablets = GatewayView.tablets(session);
        if (rounds % ROUNDS_BETWEEN_SETTINGS == 0) {
            Matcher version = VERSION.matcher(
                    String.join("", session.query("SELECT @@version_comment").column(0)));
            tooOld = version.find() && Integer.parseInt(version.group(1)) < FIRST_PASSIVE_VERSION;
            thresholds = thresholds(session, tablets);
        }
        rounds++;
        return new GatewayView(
                tablets, tooOld ? List.of() : optionalRows(session, "SHOW VITESS_REPLICATION_STATUS"), thresholds);
    }

    private static Map<String, Double> thresholds(SqlSession session, List<TabletState> tablets) throws SqlFailure {
        Map<String, Double> found = new HashMap<>();
        for (String keyspace : tablets.stream()
                .map(tablet -> tablet.subject().keyspace())
                .distinct()
                .toList()) {
            session.execute("USE " + SqlSession.quoteName(keyspace), 0);
            for (Map<String, String> shard : optionalRows(session, "SHOW VITESS_THROTTLER STATUS")) {
                String threshold = shard.get("threshold");
                if (threshold != null
                        && "1".equals(shard.get("enabled"))
                        && shard.getOrDefault("query", "").contains("replication_lag")) {
                    found.merge(keyspace, Double.valueOf(threshold), Math::min);
                }
            }
        }
        return found;
    }

    /** A statement that fails while a shard has no primary, or that this vtgate lacks, leaves a gap and no more. */
    private static List<Map<String, String>> optionalRows(SqlSession session, String sql) throws SqlFailure {
        try {
            return SqlPoller.rows(session, sql);
        } catch (SqlFailure e) {
            if (!session.isAlive()) {
                throw e;
            }
            return List.of();
        }
    }

    private void addRates(Map<Subject, Readings> subjects, Counted counted) {
        GatewayVars vars = counted.vars();
        Map<Subject, Map<Measure, Long>> counts = new HashMap<>();
        counts.put(
                Subject.CLUSTER,
                Rates.counters(
                        vars.timings().values().stream().reduce(Timing.NONE, Timing::plus),
                        vars.errors().values().stream()
                                .mapToLong(Long::longValue)
                                .sum()));
        subjects.keySet().stream()
                .filter(subject -> subject.depth() == Subject.Depth.KEYSPACE)
                .forEach(keyspace -> counts.put(
                        keyspace,
                        Rates.counters(
                                vars.timings().getOrDefault(keyspace.keyspace(), Timing.NONE),
                                vars.errors().getOrDefault(keyspace.keyspace(), 0L))));
        counts.forEach((subject, now) -> Rollup.addRates(
                subjects,
                subject,
                counters.computeIfAbsent(subject, _ -> new Counters())
                        .advance(vars.uptimeNanos().orElse(counted.nanos()), now, period)));
    }

    @Override
    public void close() {
        poller.close();
    }
}
