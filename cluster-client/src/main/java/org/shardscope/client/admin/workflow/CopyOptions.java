package org.shardscope.client.admin.workflow;

import java.util.List;
import org.shardscope.client.topology.TabletType;

/**
 * How a workflow's streams read their source.
 *
 * @param cells or cell aliases; empty for each target's own
 * @param tablets the types that may be read, the preferred one first
 */
public record CopyOptions(List<String> cells, List<TabletType> tablets, OnDdl onDdl) {
    public static final CopyOptions USUAL =
            new CopyOptions(List.of(), List.of(TabletType.REPLICA, TabletType.PRIMARY), OnDdl.IGNORE);

    /** What a stream does on meeting a schema change, by Vitess's names. */
    public enum OnDdl {
        IGNORE,
        STOP,
        EXEC,
        EXEC_IGNORE
    }
}
