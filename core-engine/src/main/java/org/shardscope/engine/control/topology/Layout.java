package org.shardscope.engine.control.topology;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.service.EngineException;

/** How many shards each sharded keyspace of a new cluster gets, and how many replicas each shard. */
public record Layout(int shards, int replicas) {
    private static final int DEFAULT_SHARDS = 2;
    private static final int DEFAULT_REPLICAS = 1;
    private static final int MAX_REPLICAS = 5;
    /** Each takes 100 to 400 MB of memory. */
    private static final int MAX_SERVERS = 64;

    public Layout {
        if (shards < 1 || shards > MAX_SERVERS) {
            throw new EngineException("A keyspace can have 1 to " + MAX_SERVERS + " shards, not " + shards + ".");
        }
        checkReplicas(replicas);
    }

    static void checkReplicas(int replicas) {
        if (replicas < 0 || replicas > MAX_REPLICAS) {
            throw new EngineException("A shard can have 0 to " + MAX_REPLICAS + " replicas, not " + replicas + ".");
        }
    }

    public static Layout of(@Nullable Integer shards, @Nullable Integer replicas, Seed seed) {
        if (shards != null
                && shards > 1
                && seed.vschemas().keyspaces().values().stream().noneMatch(VSchema::sharded)) {
            throw new EngineException(
                    "The VSchema does not say \"sharded\": true, so its keyspace has one shard, not " + shards + ".");
        }
        Layout layout = new Layout(
                Objects.requireNonNullElse(shards, DEFAULT_SHARDS),
                Objects.requireNonNullElse(replicas, DEFAULT_REPLICAS));
        var _ = layout.keyspaces(seed);
        return layout;
    }

    List<Keyspace> keyspaces(Seed seed) {
        List<Keyspace> keyspaces = seed.vschemas().keyspaces().entrySet().stream()
                .map(entry -> new Keyspace(
                        entry.getKey(),
                        entry.getValue(),
                        seed.shards().getOrDefault(entry.getKey(), Keyspace.shardNames(entry.getValue(), shards)),
                        null))
                .toList();
        int servers = keyspaces.stream()
                        .mapToInt(keyspace -> keyspace.shards().size())
                        .sum()
                * (1 + replicas);
        requireRoomFor(servers);
        return keyspaces;
    }

    static void requireRoomFor(int servers) {
        if (servers > MAX_SERVERS) {
            throw new EngineException(
                    "That makes " + servers + " servers, and a local cluster runs at most " + MAX_SERVERS + ".");
        }
    }
}
