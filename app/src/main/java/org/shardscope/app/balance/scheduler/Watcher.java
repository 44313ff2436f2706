package org.shardscope.app.balance.scheduler;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.app.balance.scheduler.ShardLoad.Size;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.engine.catalog.vindex.KeyRange;

/** Measures shards from their primaries' counters and table statistics. One call at a time; calls block. */
public final class Watcher {
    private static final Duration LOAD_WINDOW = Duration.ofMinutes(1);
    private static final Duration SHORTEST_WINDOW = Duration.ofSeconds(1);
    private static final Duration SIZE_LIFE = Duration.ofMinutes(1);

    private record Count(long nanos, long queries) {}

    private record KnownSize(Deadline fresh, Size size) {}

    private final ClusterConnection connection;
    private final ClusterClient client;
    // Both are by tablet, so that a new primary starts afresh.
    private final Map<String, Deque<Count>> counts = new ConcurrentHashMap<>();
    private final Map<String, KnownSize> sizes = new ConcurrentHashMap<>();

    public Watcher(ClusterConnection connection) {
        this.connection = connection;
        client = connection.client();
    }

    /** The serving shards in key order. Load needs two calls, at least a second apart. */
    public List<ShardLoad> measure(Keyspace keyspace) throws ClusterException {
        List<Shard> shards = keyspace.servingShards().stream()
                .sorted(Comparator.comparing(
                        shard -> KeyRange.parse(shard.name()).start(), Arrays::compareUnsigned))
                .toList();
        FanOut<Shard, Size> size = FanOut.ask(shards, shard -> size(primary(shard)));
        FanOut<Shard, Optional<Double>> load = FanOut.ask(shards, shard -> rate(primary(shard)));
        return shards.stream()
                .map(shard -> new ShardLoad(
                        shard,
                        Optional.ofNullable(size.answers().get(shard)),
                        load.answers().getOrDefault(shard, Optional.empty()),
                        Wire.reasons(load)
                                .getOrDefault(shard, Wire.reasons(size).getOrDefault(shard, ""))))
                .toList();
    }

    private static Tablet primary(Shard shard) throws ClusterException {
        return shard.primary().orElseThrow(() -> new ClusterException("It has no primary."));
    }

    private Size size(Tablet primary) throws ClusterException {
        KnownSize known = sizes.get(primary.alias());
        if (known == null || known.fresh().hasPassed()) {
            List<TableDefinition> tables = new Schemas(client).sizes(primary);
            known = new KnownSize(
                    Deadline.after(SIZE_LIFE),
                    new Size(
                            tables.stream()
                                    .mapToLong(TableDefinition::dataBytes)
                                    .sum(),
                            tables.stream()
                                    .mapToLong(TableDefinition::estimatedRows)
                                    .sum()));
            sizes.put(primary.alias(), known);
        }
        return known.size();
    }

    private Optional<Double> rate(Tablet primary) throws ClusterException {
        connection.require(ClusterPart.TABLET_HTTP);
        long queries;
        try {
            queries = client.tablets().vars(primary).queries();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("The request was interrupted.", e);
        }
        Count now = new Count(System.nanoTime(), queries);
        Deque<Count> earlier = counts.computeIfAbsent(primary.alias(), _ -> new ArrayDeque<>());
        // A restarted tablet counts from zero.
        earlier.removeIf(count -> count.queries() > queries || now.nanos() - count.nanos() > LOAD_WINDOW.toNanos());
        earlier.add(now);
        long elapsed = now.nanos() - earlier.getFirst().nanos();
        return elapsed < SHORTEST_WINDOW.toNanos()
                ? Optional.empty()
                : Optional.of((double) (queries - earlier.getFirst().queries()) * 1e9 / (double) elapsed);
    }
}
