package org.shardscope.app.health.check;

import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.activity.Limitation;
import org.shardscope.client.admin.activity.ServerChannel;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.admin.activity.WatchedServer;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;
import org.shardscope.engine.catalog.ShardId;

/** What the checks of one run read. Each fact is read when it is first wanted, and once. Thread-safe. */
public final class ClusterFacts {
    /**
     * What a server's dictionary has of a table. MySQL's figures may be a day old.
     *
     * @param age since it was created or last rebuilt
     */
    public record TableFigures(long rows, BigInteger counter, Optional<Duration> age) {}

    private interface Reading<T> {
        T read() throws ClusterException;
    }

    private final ClusterClient client;
    private final Map<List<Object>, FutureTask<?>> read = new ConcurrentHashMap<>();

    public ClusterFacts(ClusterClient client) {
        this.client = client;
    }

    public ClusterClient client() {
        return client;
    }

    public Admin admin() throws ClusterException {
        var _ = client.vtctld();
        return new Admin(client);
    }

    /** For what does harm on Vitess, and none on the local cluster. */
    public Severity onVitess(Severity severity) {
        return client.capabilities().managesServers() ? NOTE : severity;
    }

    public Topology topology() throws ClusterException {
        return once(client::topology, "topology");
    }

    /** Those that a reshard is filling, or has left, take no traffic and are left out. */
    public List<Shard> servingShards() throws ClusterException {
        return topology().shards().stream().filter(Shard::serving).toList();
    }

    /** A plain server's database is its only shard. */
    public List<ShardId> shardsOf(String keyspace) throws ClusterException {
        return client.capabilities().sharded()
                ? servingShards().stream()
                        .filter(shard -> shard.keyspace().equals(keyspace))
                        .map(shard -> new ShardId(keyspace, shard.name()))
                        .toList()
                : List.of(new ShardId(keyspace, "0"));
    }

    /** What follows USE, for statements that are to reach the shard's primary as they are. */
    public String target(ShardId shard) {
        return shard.keyspace() + (client.capabilities().sharded() ? ":" + shard.name() : "");
    }

    /** The caller closes it. A gateway may wait for ever on a server that hangs, so a silent primary's shard is refused. */
    public SqlSession open(String target, String... settings) throws SqlFailure {
        for (Shard shard : silentShards()) {
            if (List.of(shard.keyspace(), shard.keyspace() + ":" + shard.name()).contains(target)) {
                throw new SqlFailure("The primary of " + shard.id() + " does not answer.", 0, false);
            }
        }
        SqlSession session = client.openSession("");
        try {
            session.execute("USE " + quoteName(target), 0);
            for (String setting : settings) {
                session.execute(setting, 0);
            }
            return session;
        } catch (SqlFailure e) {
            session.close();
            throw e;
        }
    }

    public List<ShardStatus> statuses(CheckOutcome outcome) throws ClusterException {
        noteUnreadCells(outcome);
        FanOut<Shard, ShardStatus> asked = askStatuses();
        asked.failures().forEach((shard, failure) -> outcome.notChecked(shard.id(), Words.reason(failure)));
        return List.copyOf(asked.answers().values());
    }

    private FanOut<Shard, ShardStatus> askStatuses() throws ClusterException {
        return once(() -> FanOut.ask(servingShards(), admin().tablets()::status), "statuses");
    }

    /** The aliases of those that gave no status. If none gave one, the fault is more likely vtctld's. */
    private Set<String> silentTablets() throws ClusterException {
        Map<Boolean, Set<String>> answered = (client.hasVtctld()
                        ? askStatuses().answers().values().stream()
                        : Stream.<ShardStatus>empty())
                .flatMap(shard -> shard.tablets().stream())
                .filter(status -> !status.tablet().isLearner())
                .collect(partitioningBy(
                        status -> status.server().isPresent(),
                        mapping(status -> status.tablet().alias(), toSet())));
        return answered.getOrDefault(true, Set.of()).isEmpty() ? Set.of() : answered.getOrDefault(false, Set.of());
    }

    List<Shard> silentShards() {
        try {
            Set<String> silent = silentTablets();
            return silent.isEmpty()
                    ? List.of()
                    : servingShards().stream()
                            .filter(shard -> shard.primary()
                                    .map(Tablet::alias)
                                    .filter(silent::contains)
                                    .isPresent())
                            .toList();
        } catch (ClusterException _) {
            return List.of();
        }
    }

    private void noteUnreadCells(CheckOutcome outcome) throws ClusterException {
        topology()
                .unreadCells()
                .forEach(cell -> outcome.notChecked(cell, "The cell's topology server did not answer."));
    }

    public Workflows.Listing workflows() throws ClusterException {
        return once(() -> admin().workflows().list(topology()), "workflows");
    }

    public List<Migration> migrations(org.shardscope.client.topology.Keyspace keyspace) throws ClusterException {
        return once(() -> admin().migrations().of(keyspace), "migrations", keyspace.name());
    }

    /** Notes the keyspaces and tables whose definitions could not be read. */
    public ClusterSchema schema(CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = once(() -> new ClusterSchema(this), "schema");
        schema.unread().forEach(outcome::notChecked);
        return schema;
    }

    public Map<String, TableFigures> figures(ShardId shard) throws ClusterException {
        return once(() -> readFigures(shard), "figures", shard);
    }

    private Map<String, TableFigures> readFigures(ShardId shard) throws SqlFailure {
        try (SqlSession session = open(target(shard))) {
            return TextRows.read(session, """
                            SELECT table_name, COALESCE(table_rows, 0), COALESCE(auto_increment, 0), \
                            TIMESTAMPDIFF(SECOND, create_time, NOW()) FROM information_schema.tables \
                            WHERE table_schema = DATABASE()""" + TextRows.NO_LIMIT).stream()
                    .collect(toMap(
                            List::getFirst,
                            row -> new TableFigures(
                                    Long.parseLong(row.get(1)),
                                    new BigInteger(row.get(2)),
                                    Optional.of(row.get(3))
                                            .filter(age -> !age.isEmpty())
                                            .map(age -> Duration.ofSeconds(Long.parseLong(age))))));
        }
    }

    /** The servers of the serving shards, or a plain server and then its replicas. */
    public List<ServerRoute> servers(CheckOutcome outcome) throws ClusterException {
        if (client.capabilities().sharded()) {
            noteUnreadCells(outcome);
            Set<String> serving = servingShards().stream().map(Shard::id).collect(toSet());
            return ServerRoute.toTablets(topology(), client.capabilities(), client.hasVtctld()).stream()
                    .filter(route -> serving.contains(setOf(route)))
                    .toList();
        }
        var found = once(this::findReplicas, "replicas");
        found.getValue().stream()
                .filter(Set.of(Limitation.REPLICAS_DENIED, Limitation.REPLICA_UNNAMED)::contains)
                .forEach(limitation -> outcome.notChecked("Replicas", limitation.problem()));
        return found.getKey();
    }

    private Map.Entry<List<ServerRoute>, Set<Limitation>> findReplicas() throws ClusterException {
        ServerRoute own = ServerRoute.toPlainServer(client);
        try (WatchedServer server = new WatchedServer(client, own)) {
            return Map.entry(
                    Stream.concat(Stream.of(own), server.replicas().stream()).toList(), server.limitations());
        }
    }

    /** Each server's answer. One that gives none is noted. */
    public Map<ServerRoute, List<List<String>>> ask(WatchQuery query, CheckOutcome outcome) throws ClusterException {
        List<ServerRoute> routes = servers(outcome);
        FanOut<ServerRoute, List<List<String>>> asked = once(
                () -> FanOut.ask(routes, route -> {
                    if (silentTablets().contains(route.place().name())) {
                        throw new ClusterException("It does not answer.");
                    }
                    try (ServerChannel channel = route.open(client)) {
                        return channel.read(query);
                    }
                }),
                query);
        asked.failures()
                .forEach((route, failure) -> outcome.notChecked(route.place().name(), Words.reason(failure)));
        return asked.answers();
    }

    public List<ServerSet> serverSets(CheckOutcome outcome) throws ClusterException {
        Set<String> primaries = servingShards().stream()
                .flatMap(shard -> shard.primary().stream())
                .map(Tablet::alias)
                .collect(toSet());
        Map<ServerRoute, List<List<String>>> status = ask(WatchQuery.STANDING, outcome);
        Map<String, ServerSet> sets = new LinkedHashMap<>();
        ask(WatchQuery.SETTINGS, outcome).forEach((route, variables) -> {
            if (status.containsKey(route)) {
                Map<String, String> values = new HashMap<>();
                Stream.concat(variables.stream(), status.get(route).stream())
                        .forEach(row -> values.put(
                                row.get(0)
                                        .toLowerCase(Locale.ROOT)
                                        .replace("master", "source")
                                        .replace("slave", "replica"),
                                row.get(1)));
                String name = route.place().name();
                sets.computeIfAbsent(
                                setOf(route),
                                set -> new ServerSet(set, route.place().keyspace(), new ArrayList<>()))
                        .servers()
                        .add(new ServerSet.Member(
                                name, route.way() == ServerRoute.Way.DIRECT || primaries.contains(name), values));
            }
        });
        return List.copyOf(sets.values());
    }

    private String setOf(ServerRoute route) {
        return route.place().keyspace().isEmpty()
                ? client.gateway().address()
                : route.place().keyspace() + "/" + route.place().shard();
    }

    @SuppressWarnings("unchecked") // Each key is used with one type.
    private <T> T once(Reading<T> reading, Object... key) throws ClusterException {
        FutureTask<?> task = read.computeIfAbsent(List.of(key), _ -> new FutureTask<>(reading::read));
        task.run();
        try {
            return (T) task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof ClusterException failure ? failure : new ClusterException(Words.reason(e), e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
