package org.shardscope.engine.control;

import java.util.List;
import java.util.function.Supplier;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.tablet.ReplicaSet;
import org.shardscope.engine.tablet.Tablet;

/** A running cluster's keyspaces, and the shards that serve them. */
record Topology(Supplier<Catalog> catalog, List<ReplicaSet> shards) {
    List<Tablet> tablets() {
        return shards.stream().flatMap(shard -> shard.tablets().stream()).toList();
    }
}
