package org.shardscope.app.balance.scheduler;

import java.util.Optional;
import org.shardscope.client.topology.Shard;

/**
 * A serving shard as last measured. What could not be measured is empty, never zero.
 *
 * @param queriesPerSecond on its primary, which is the load that only a split can spread
 * @param problem why something could not be measured, or nothing
 */
public record ShardLoad(Shard shard, Optional<Size> size, Optional<Double> queriesPerSecond, String problem) {
    /** By the server's statistics, without secondary indexes. */
    public record Size(long bytes, long rows) {}
}
