package org.shardscope.app.monitor.sampling;

import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;

/** What a connection lets the Monitor see. */
public enum Coverage {
    TABLETS,
    /** Only vtgate. */
    GATEWAY,
    /** One plain server. */
    SERVER;

    public static Coverage of(ClusterConnection connection) {
        if (!connection.capabilities().sharded()) {
            return SERVER;
        }
        boolean tabletsInReach = connection.has(ClusterPart.VTCTLD) && connection.has(ClusterPart.TABLET_HTTP);
        return tabletsInReach || !connection.has(ClusterPart.SQL) ? TABLETS : GATEWAY;
    }
}
