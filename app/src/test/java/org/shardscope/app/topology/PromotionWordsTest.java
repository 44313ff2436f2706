package org.shardscope.app.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import replicationdata.Replicationdata.FullStatus;

class PromotionWordsTest {
    @Test
    void aCellThatCannotBeListedMayHoldWhatTheSuccessorLacks() {
        FullStatus.Builder status = FullStatus.newBuilder();
        status.getPrimaryStatusBuilder().setPosition("MySQL56/96e5cff5-0549-11f2-a7c2-02fc00000001:1-9");
        Tablet tablet = new Tablet("east-0000000101", TabletType.REPLICA, Optional.empty());
        TabletStatus successor = new TabletStatus(
                tablet, Optional.of(new ServerStatus(status.build())), "", Optional.empty(), Optional.empty());
        ShardStatus shard = new ShardStatus(new Shard("ks", "0", true, List.of(tablet)), List.of(successor));
        assertThat(PromotionWords.forced(shard, successor, Optional.empty(), List.of()))
                .contains("has every transaction");
        assertThat(PromotionWords.forced(shard, successor, Optional.empty(), List.of("west")))
                .contains("The tablets in west cannot be listed")
                .doesNotContain("has every transaction");
    }
}
