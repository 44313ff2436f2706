package org.shardscope.client.topology;

import java.util.List;
import org.shardscope.client.ClusterException;

/** A logical database and its shards, in name order. */
public record Keyspace(String name, List<Shard> shards) {
    public Keyspace {
        shards = List.copyOf(shards);
    }

    /** The shards that take writes. During a reshard the others overlap them. */
    public List<Shard> servingShards() {
        return shards.stream().filter(Shard::serving).toList();
    }

    public Shard firstServingShard() throws ClusterException {
        return servingShards().stream()
                .findFirst()
                .orElseThrow(() -> new ClusterException(name + " has no serving shard."));
    }
}
