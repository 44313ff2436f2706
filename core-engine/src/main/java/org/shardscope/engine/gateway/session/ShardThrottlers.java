package org.shardscope.engine.gateway.session;

import java.util.List;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.client.throttler.ShardAnswer;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.value.SqlError;

/** Asks the throttlers of the primaries that the gateway sends a keyspace's writes to. */
record ShardThrottlers(GatewayServices services) implements KeyspaceThrottler.Shards {
    @Override
    public List<ShardAnswer> ask(String keyspace, String app) {
        Keyspace served = services.catalog().findKeyspace(keyspace);
        return served == null
                ? List.of()
                : served.shards().stream().map(shard -> ask(shard, app)).toList();
    }

    private ShardAnswer ask(ShardId shard, String app) {
        try {
            ReplicaSet group = services.tablets.primary(shard).group();
            return group == null
                    ? ShardAnswer.failed(shard.name(), app, "the shard has no throttler")
                    : group.primary().throttler().answer(shard.name(), app);
        } catch (SqlError noPrimary) {
            return ShardAnswer.failed(shard.name(), app, String.valueOf(noPrimary.getMessage()));
        }
    }
}
