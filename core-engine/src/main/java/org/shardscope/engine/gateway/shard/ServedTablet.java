package org.shardscope.engine.gateway.shard;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.tablet.query.QueryService;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;

/**
 * A tablet that the gateway may send queries to.
 *
 * @param group the shard's tablets, for SHOW to report on; null for a server that no tablet manages
 */
public record ServedTablet(
        String alias,
        ShardId shard,
        TabletType type,
        QueryService queries,
        @Nullable ReplicaSet group) {
    /** Returns once no failover can undo what the tablet has committed, or throws. */
    void awaitAcknowledged() {
        if (group != null && type == TabletType.PRIMARY) {
            group.tablets().stream()
                    .filter(tablet -> tablet.queryService().equals(queries))
                    .forEach(group::awaitAcknowledged);
        }
    }

    /** Stays the same for as long as the shard keeps every commit. */
    String history() {
        return shard.name() + "/" + (group == null ? 0 : group.rewinds());
    }

    /** Whether others than replicas read the shard's binary log. */
    boolean isFollowed() {
        return group != null && !group.followers().names().isEmpty();
    }

    public static List<ServedTablet> allOf(List<ReplicaSet> shards) {
        return shards.stream()
                .flatMap(group -> group.roles().entrySet().stream()
                        .map(role -> new ServedTablet(
                                role.getKey().spec().alias().toString(),
                                group.id(),
                                role.getValue(),
                                role.getKey().queryService(),
                                group)))
                .toList();
    }
}
