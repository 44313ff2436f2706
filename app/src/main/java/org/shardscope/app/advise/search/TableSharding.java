package org.shardscope.app.advise.search;

import java.util.List;

/** Where one table's rows go. */
public sealed interface TableSharding {
    TableSharding REFERENCE = new Reference();
    TableSharding UNSHARDED = new Unsharded();

    /** Spread by one column, and findable through a lookup vindex on each of some others. */
    record Sharded(String key, List<String> lookups) implements TableSharding {}

    /** Whole on every shard. */
    record Reference() implements TableSharding {}

    /** In the unsharded keyspace, which a routing rule sends its statements to. */
    record Unsharded() implements TableSharding {}
}
