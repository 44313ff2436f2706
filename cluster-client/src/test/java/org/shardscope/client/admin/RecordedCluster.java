package org.shardscope.client.admin;

import java.util.List;
import java.util.Optional;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** The shards of the cluster that the recordings were made on, while -80 was being split. */
final class RecordedCluster {
    static final Tablet PRIMARY = tablet(100, TabletType.PRIMARY);
    static final Tablet REPLICA = tablet(101, TabletType.REPLICA);
    static final Shard LOW = new Shard("suite", "-80", true, List.of(PRIMARY, REPLICA));
    static final Shard HIGH = new Shard("suite", "80-", true, List.of(tablet(200, TabletType.PRIMARY)));
    static final Keyspace SUITE = new Keyspace(
            "suite",
            List.of(
                    new Shard("suite", "-40", false, List.of(tablet(300, TabletType.PRIMARY))),
                    LOW,
                    new Shard("suite", "40-80", false, List.of(tablet(400, TabletType.PRIMARY))),
                    HIGH));

    private RecordedCluster() {}

    private static Tablet tablet(int uid, TabletType type) {
        return new Tablet("zone1-0000000" + uid, type, Optional.empty());
    }
}
