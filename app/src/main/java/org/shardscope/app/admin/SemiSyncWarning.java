package org.shardscope.app.admin;

import java.util.List;
import java.util.Optional;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** Says when taking a replica away would stop its primary's commits. */
public final class SemiSyncWarning {
    private SemiSyncWarning() {}

    /** Empty if the primary waits for no replica, or another one acknowledges its commits. */
    public static List<String> without(Tablet tablet, ShardStatus shard) {
        Optional<ServerStatus> primary = shard.primary().flatMap(TabletStatus::server);
        boolean other = shard.candidates().stream()
                .filter(replica -> !replica.tablet().alias().equals(tablet.alias()))
                .flatMap(replica -> replica.server().stream())
                .anyMatch(
                        server -> server.semiSyncReplica() && server.replication() == ServerStatus.Replication.RUNNING);
        if (tablet.type() != TabletType.REPLICA
                || other
                || !primary.map(ServerStatus::semiSyncSource).orElse(true)) {
            return List.of();
        }
        return List.of("No other replica of %s acknowledges commits. %s, they hang while %s is away."
                .formatted(
                        shard.shard().id(),
                        primary.isPresent()
                                ? "As the primary waits for semi-sync"
                                : "If the primary waits for semi-sync",
                        tablet.alias()));
    }
}
