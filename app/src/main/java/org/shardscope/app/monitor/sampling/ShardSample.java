package org.shardscope.app.monitor.sampling;

import java.util.List;
import java.util.OptionalDouble;
import org.shardscope.client.topology.Shard;

/**
 * One shard at one moment.
 *
 * @param lag that of its worst replica
 * @param throttled its throttler refuses writers because of lag
 */
public record ShardSample(Shard shard, Lag lag, boolean throttled, List<TabletSample> tablets) {
    public OptionalDouble qps() {
        return Sample.sum(tablets.stream().map(TabletSample::qps).toList());
    }
}
