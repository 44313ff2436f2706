package org.shardscope.client.topology;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A cluster's keyspaces at one moment, in name order. */
public record Topology(List<Keyspace> keyspaces) {
    public Topology {
        keyspaces = List.copyOf(keyspaces);
    }

    public Optional<Keyspace> keyspace(String name) {
        return keyspaces.stream()
                .filter(keyspace -> keyspace.name().equals(name))
                .findFirst();
    }

    /** The keyspace to show first: the one with the most serving shards. */
    public Optional<Keyspace> mainKeyspace() {
        return keyspaces.stream()
                .max(Comparator.comparingInt(
                        keyspace -> keyspace.servingShards().size()));
    }

    public List<Shard> shards() {
        return keyspaces.stream()
                .flatMap(keyspace -> keyspace.shards().stream())
                .toList();
    }

    public List<Tablet> tablets() {
        return shards().stream().flatMap(shard -> shard.tablets().stream()).toList();
    }
}
