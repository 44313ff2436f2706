package org.shardscope.engine.tablet.replicaset;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replication.BinlogFollowers;

/**
 * All that is needed to start a shard again.
 *
 * @param tablets the primary first
 * @param followers the names in its {@link BinlogFollowers}
 * @param rewinds see {@link ReplicaSet#rewinds}
 */
public record ShardState(List<TabletSpec> tablets, Instant primarySince, Set<String> followers, int rewinds) {
    public static ShardState of(List<TabletSpec> tablets) {
        return new ShardState(tablets, Instant.now(), Set.of(), 0);
    }

    public TabletSpec primary() {
        return tablets.getFirst();
    }
}
