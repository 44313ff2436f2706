package org.shardscope.client.topology;

import com.google.common.base.Enums;
import io.vitess.proto.Topodata;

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
    DRAINED;

    public static TabletType of(Topodata.TabletType type) {
        return named(type.name());
    }

    public static TabletType named(String name) {
        return Enums.getIfPresent(TabletType.class, name).or(UNKNOWN);
    }
}
