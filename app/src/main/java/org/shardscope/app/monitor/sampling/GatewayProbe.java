package org.shardscope.app.monitor.sampling;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.connections.LiveTopology;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.ClusterHttp;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Tablet;

/** Polls a cluster whose tablets are out of reach: the vtgates' counters over HTTP, and the tablets' state, lag and load over SQL. */
final class GatewayProbe implements Probe {
    private static final String REPLICATION = "SHOW VITESS_REPLICATION_STATUS";
    private static final int ROUNDS_BETWEEN_SETTINGS = 12;

    /** vtgate picks replicas at random, and misses a stalled one for this many rounds less than once in 1,000 times. */
    private static final int ROUNDS_TO_FORGET_A_STALL = 7;

    private final ClusterClient client;
    private final LiveTopology topology;
    private final boolean vtctldInReach;
    private final boolean countersInReach;
    private final Duration period;
    private final SqlPoller poller;
    private final GatewayLoad gateways;
    private final ServerLoad servers;
    private final TopologyChanges changes = new TopologyChanges();

    private final Map<Subject, Reason> unnamedStalls;
    private List<TabletState> lastTablets = List.of();
    private Map<String, Double> thresholds = Map.of();
    private volatile List<String> unasked = List.of();
    private int rounds;

    GatewayProbe(ClusterConnection connection) {
        client = connection.client();
        topology = connection.topology();
        vtctldInReach = connection.has(ClusterPart.VTCTLD);
        countersInReach = connection.has(ClusterPart.GATEWAY_HTTP);
        // vtgate asks the replicas for their lag one after another.
        period = TabletProbe.periodFor(connection.topology().current().tablets().size())
                .multipliedBy(3);
        poller = new SqlPoller(client);
        gateways = new GatewayLoad(client.ownStatements(), period);
        servers = new ServerLoad(client, vtctldInReach, period);
        unnamedStalls = CacheBuilder.newBuilder()
                .expireAfterWrite(period.multipliedBy(ROUNDS_TO_FORGET_A_STALL))
                .<Subject, Reason>build()
                .asMap();
    }

    @Override
    public Duration period() {
        return period;
    }

    @Override
    public Round start(Interval time, ExecutorService pollers) {
        SqlPoller.Pending<GatewayView> view = poller.start(pollers, period.multipliedBy(3), this::read);
        Optional<Future<FanOut<ClusterHttp.Site, GatewayLoad.Counted>>> counted =
                countersInReach ? Optional.of(pollers.submit(this::askGateways)) : Optional.empty();
        ServerLoad.Asked asked = servers.start(topology.current(), pollers);
        return () -> {
            List<String> problems = new ArrayList<>();
            List<Event> events = new ArrayList<>();
            GatewayView seen;
            try {
                seen = view.await();
                events.addAll(changes.next(time.end(), seen.tablets()));
            } catch (ClusterException e) {
                problems.add(Words.reason(e));
                seen = new GatewayView(
                        lastTablets.stream().map(TabletState::unseen).toList(), Map.of(), false, Map.of());
            }
            lastTablets = seen.tablets();
            if (!unasked.isEmpty()) {
                problems.add(
                        "Lag is not read in %s: before Vitess 21, asking vtgate for it makes a throttler write heartbeats."
                                .formatted(Words.list(unasked)));
            }
            Map<Subject, Readings> subjects = seen.readings(unnamedStalls);
            Rollup.addAncestors(subjects);
            Map<Subject, Optional<Rates>> rates =
                    new HashMap<>(servers.finish(asked, seen.tablets(), time.end(), events));
            if (counted.isPresent()) {
                Set<Subject> sums = Stream.concat(
                                Stream.of(Subject.CLUSTER),
                                subjects.keySet().stream().filter(subject -> subject.depth() == Subject.Depth.KEYSPACE))
                        .collect(Collectors.toSet());
                rates.putAll(gateways.next(
                        answers(counted.get(), problems),
                        sums,
                        name -> events.add(
                                new Event(time.end(), Subject.CLUSTER, Event.Kind.RESTART, name + " restarted."))));
            }
            if (gateways.isBalanced()) {
                problems.add(
                        "Several vtgates answer at one HTTP address, so load is shown only when one answers twice in a row. Give the address of each.");
            }
            rates.forEach((subject, each) -> Rollup.addRates(subjects, subject, each));
            Optional<String> problem = problems.stream().reduce((first, second) -> first + " " + second);
            return new Sample(new Frame(time, subjects), period, seen.tablets(), events, problem);
        };
    }

    private FanOut<ClusterHttp.Site, GatewayLoad.Counted> askGateways() throws ClusterException, InterruptedException {
        return FanOut.askAtOnce(
                client.http().gateways(),
                gateway -> new GatewayLoad.Counted(
                        System.nanoTime(), client.tablets().vars(gateway), System.nanoTime()));
    }

    private static Map<String, Optional<GatewayLoad.Counted>> answers(
            Future<FanOut<ClusterHttp.Site, GatewayLoad.Counted>> asked, List<String> problems)
            throws InterruptedException {
        Map<String, Optional<GatewayLoad.Counted>> answers = new HashMap<>();
        try {
            asked.get().answers().forEach((gateway, counted) -> answers.put(gateway.name(), Optional.of(counted)));
            asked.get().failures().keySet().forEach(gateway -> answers.put(gateway.name(), Optional.empty()));
            asked.get().failures().values().stream()
                    .findFirst()
                    .map(Words::reason)
                    .ifPresent(problems::add);
        } catch (ExecutionException e) {
            problems.add(Words.reason(requireNonNull(e.getCause())));
        }
        return answers;
    }

    private GatewayView read(SqlSession session) throws SqlFailure {
        List<TabletState> tablets = GatewayView.tablets(session);
        List<String> keyspaces = tablets.stream()
                .map(tablet -> tablet.subject().keyspace())
                .distinct()
                .toList();
        boolean passive = vtctldInReach || client.capabilities().showsReplicationPassively();
        if (rounds++ % ROUNDS_BETWEEN_SETTINGS == 0 || !passive) {
            readThrottlers(session, keyspaces, passive);
        }
        if (vtctldInReach) {
            return new GatewayView(tablets, askThroughVtctld(tablets), true, thresholds);
        }
        List<Map<String, String>> rows = new ArrayList<>();
        if (unasked.isEmpty()) {
            rows.addAll(optionalRows(session, REPLICATION));
        } else {
            for (String keyspace : keyspaces) {

                if (!unasked.contains(keyspace)) {
                    rows.addAll(optionalRows(session, REPLICATION + " LIKE " + SqlSession.quoteText(keyspace + "/%")));
                }
            }
        }
        return new GatewayView(tablets, GatewayView.healths(rows), false, thresholds);
    }

    /** Unlike vtgate, vtctld asks the very tablet that is named. */
    private Map<Subject, ReplicaHealth> askThroughVtctld(List<TabletState> tablets) {
        Set<String> listed = tablets.stream()
                .filter(tablet -> !tablet.role().equals(TabletState.PRIMARY))
                .map(tablet -> tablet.subject().tablet())
                .collect(Collectors.toSet());
        Map<Subject, Tablet> replicas = new HashMap<>();
        topology.current()
                .shards()
                .forEach(shard -> shard.tablets().stream()
                        .filter(tablet -> listed.contains(tablet.alias()) && ReplicaHealth.appliesTo(tablet))
                        .forEach(tablet -> replicas.put(Subject.of(shard).withTablet(tablet.alias()), tablet)));
        return FanOut.ask(
                        replicas.entrySet(),
                        replica -> ReplicaHealth.of(new Tablets(client)
                                .server(replica.getValue(), client.tablets().timeout())))
                .answers()
                .entrySet()
                .stream()
                .collect(Collectors.toMap(answer -> answer.getKey().getKey(), Map.Entry::getValue));
    }

    /** Where asking for replication is not passive, it is harmless only while the keyspace's throttlers are off. */
    private void readThrottlers(SqlSession session, List<String> keyspaces, boolean passive) throws SqlFailure {
        Map<String, Double> found = new HashMap<>();
        List<String> throttled = new ArrayList<>();
        for (String keyspace : keyspaces) {
            session.execute("USE " + SqlSession.quoteName(keyspace), 0);
            List<Map<String, String>> shards = optionalRows(session, "SHOW VITESS_THROTTLER STATUS");
            if (shards.isEmpty() || shards.stream().anyMatch(shard -> !"0".equals(shard.get("enabled")))) {
                throttled.add(keyspace);
            }
            for (Map<String, String> shard : shards) {
                String threshold = shard.get("threshold");
                if (threshold != null
                        && "1".equals(shard.get("enabled"))
                        && shard.getOrDefault("query", "").contains("replication_lag")) {
                    found.merge(keyspace, Double.valueOf(threshold), Math::min);
                }
            }
        }
        thresholds = found;
        // In a LIKE pattern, one keyspace's underscore can match another's name.
        unasked = keyspaces.stream()
                .filter(keyspace -> !passive
                        && throttled.stream()
                                .anyMatch(name ->
                                        name.matches(Pattern.quote(keyspace).replace("_", "\\E.\\Q"))))
                .toList();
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

    @Override
    public void close() {
        poller.close();
        servers.close();
    }
}
