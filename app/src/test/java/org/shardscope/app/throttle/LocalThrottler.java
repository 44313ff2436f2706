package org.shardscope.app.throttle;

import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.client.throttler.ThrottlerConfig;

/** The sample keyspace's throttler settings, past vtctld. */
final class LocalThrottler {
    static final String KEYSPACE = "shop";

    private LocalThrottler() {}

    static ThrottlerConfig config(ClusterConnection cluster) {
        return cluster.local().orElseThrow().topology().throttling().of(KEYSPACE);
    }

    static void reset(ClusterConnection cluster) {
        cluster.local().orElseThrow().topology().throttling().update(KEYSPACE, _ -> ThrottlerConfig.DEFAULT);
    }
}
