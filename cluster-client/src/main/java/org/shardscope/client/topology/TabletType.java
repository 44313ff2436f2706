package org.shardscope.client.topology;

/** A tablet's role. {@link #UNKNOWN} also stands for roles that a later Vitess adds. */
public enum TabletType {
    UNKNOWN,
    PRIMARY,
    REPLICA,
    RDONLY,
    SPARE,
    EXPERIMENTAL,
    BACKUP,
    RESTORE,
    DRAINED
}
