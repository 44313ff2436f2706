package org.shardscope.app.monitor.sampling;

import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.Part;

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
        boolean tabletsInReach = connection.has(Part.VTCTLD) && connection.has(Part.TABLET_HTTP);
        return tabletsInReach || !connection.has(Part.SQL) ? TABLETS : GATEWAY;
    }
}
