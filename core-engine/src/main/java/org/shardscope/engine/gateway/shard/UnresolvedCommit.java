package org.shardscope.engine.gateway.shard;

import java.time.Instant;
import java.util.Set;
import org.shardscope.engine.catalog.ShardId;

/**
 * A two-phase commit that has begun, and that some shards have not finished.
 *
 * @param shards those where it may still be prepared
 */
public record UnresolvedCommit(String xid, Outcome outcome, Instant since, Set<ShardId> shards) {
    public enum Outcome {
        UNDECIDED,
        COMMIT,
        ROLLBACK
    }
}
