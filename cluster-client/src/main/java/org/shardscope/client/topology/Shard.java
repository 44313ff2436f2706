package org.shardscope.client.topology;

import java.util.List;
import java.util.Optional;

/** A key range of a keyspace and the tablets that hold it, in alias order. */
public record Shard(String keyspace, String name, boolean serving, List<Tablet> tablets) {
    public Shard {
        tablets = List.copyOf(tablets);
    }

    /** {@code keyspace/shard}, which is unique in a cluster. */
    public String id() {
        return keyspace + "/" + name;
    }

    public Optional<Tablet> primary() {
        return ofType(TabletType.PRIMARY).stream().findFirst();
    }

    public List<Tablet> replicas() {
        return ofType(TabletType.REPLICA);
    }

    private List<Tablet> ofType(TabletType type) {
        return tablets.stream().filter(tablet -> tablet.type() == type).toList();
    }
}
