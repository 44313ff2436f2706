package org.shardscope.client.admin.replication;

import java.util.List;
import java.util.Optional;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.TabletType;

/** A shard's tablets with what each answered, in the shard's order. */
public record ShardStatus(Shard shard, List<TabletStatus> tablets) {
    public ShardStatus {
        tablets = List.copyOf(tablets);
    }

    public static ShardStatus unread(Shard shard) {
        return new ShardStatus(
                shard, shard.tablets().stream().map(TabletStatus::unread).toList());
    }

    public Optional<TabletStatus> primary() {
        return shard.primary().flatMap(primary -> tablet(primary.alias()));
    }

    public Optional<TabletStatus> tablet(String alias) {
        return tablets.stream()
                .filter(status -> status.tablet().alias().equals(alias))
                .findFirst();
    }

    /** The replicas that answered, of which one could become the primary. */
    public List<TabletStatus> candidates() {
        return tablets.stream()
                .filter(status -> status.tablet().type() == TabletType.REPLICA
                        && status.server().isPresent())
                .toList();
    }
}
