package org.shardscope.client.admin.workflow;

import java.util.List;
import java.util.Optional;

/**
 * A job that copies tables and then follows their changes.
 *
 * @param tables those that it writes; empty for all
 * @param reverse what keeps the source current once writes have been switched
 */
public record Workflow(
        Kind kind,
        Extent extent,
        Side source,
        Side target,
        List<String> tables,
        Flow forward,
        Optional<Flow> reverse,
        Traffic traffic) {

    public enum Kind {
        RESHARD,
        MOVE_TABLES,
        LOOKUP_VINDEX,
        /** Materialize and Migrate, which can be watched, stopped and started. */
        OTHER;

        public boolean switchesTraffic() {
            return this == RESHARD || this == MOVE_TABLES;
        }
    }

    /** Which of its tables' rows it takes. Only a move of them all is routed by the tables' names. */
    public enum Extent {
        ALL_ROWS,
        SOME_SHARDS,
        ONE_TENANT
    }

    public record Side(String keyspace, List<String> shards) {}

    public String name() {
        return forward.name();
    }

    /** {@code keyspace.name}, which is unique in a cluster. */
    public String id() {
        return target.keyspace() + "." + name();
    }

    /** The direction in which rows flow now. */
    public Flow active() {
        return forward.state() == Flow.State.FROZEN ? reverse.orElse(forward) : forward;
    }

    public boolean movesWholeTables() {
        return kind == Kind.MOVE_TABLES && extent == Extent.ALL_ROWS;
    }

    Workflow with(Optional<Flow> reverseFlow, Traffic switched) {
        return new Workflow(kind, extent, source, target, tables, forward, reverseFlow, switched);
    }
}
