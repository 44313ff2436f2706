package org.shardscope.engine.control.workflow.copy;

import java.util.Optional;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.wire.ServerAddress;

/** What a copy needs of the shards. Each answer is for the shard's primary of the moment. */
public record Primaries(LocalTopology topology) {
    /** How to log in with every privilege. */
    ServerAddress address(ShardId shard) {
        LocalTablet primary = topology.shard(shard).primary();
        if (!primary.isServing()) {
            throw Faults.passing("Shard " + shard + " has no primary that serves");
        }
        return primary.server().address();
    }

    /** A count that rises whenever the shard may have lost commits that it had acknowledged. */
    long losses(ShardId shard) {
        return topology.shard(shard).rewinds();
    }

    /** Why the throttler holds this app back, if it does. */
    public Optional<String> throttled(ShardId shard, String app) {
        CheckResult check = topology.shard(shard).primary().throttler().check(app);
        return check.granted() ? Optional.empty() : Optional.of(check.summary());
    }

    /** Keeps the shard's binary logs from this position on, or all of them if it is empty. */
    void retainLogs(ShardId shard, String owner, String position) {
        topology.shard(shard).followers().keep(owner, position);
    }

    void releaseLogs(ShardId shard, String owner) {
        topology.findShard(shard).ifPresent(found -> found.followers().release(owner));
    }
}
