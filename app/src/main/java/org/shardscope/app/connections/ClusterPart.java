package org.shardscope.app.connections;

/** A way into a cluster, which a connection may lack. */
public enum ClusterPart {
    /** vtgate's MySQL port, or the plain server. */
    SQL,
    VTCTLD,
    GATEWAY_HTTP,
    TABLET_HTTP
}
