package org.shardscope.engine.control.workflow;

import com.google.common.collect.Sets;
import java.util.Set;
import org.shardscope.client.topology.TabletType;

/**
 * Where a workflow stands.
 *
 * @param switched the kinds of traffic that go to the target
 */
record WorkflowState(Phase phase, Run run, Set<TabletType> switched) {
    enum Phase {
        PREPARING,
        ACTIVE,
        ENDING
    }

    enum Run {
        STOPPED,
        UNTIL_COPIED,
        ON
    }

    static final Set<TabletType> ALL_TRAFFIC = Set.of(TabletType.PRIMARY, TabletType.REPLICA, TabletType.RDONLY);

    /** Once it is so, changes flow back from the target to the source. */
    boolean writesSwitched() {
        return switched.contains(TabletType.PRIMARY);
    }

    WorkflowState in(Phase next) {
        return new WorkflowState(next, run, switched);
    }

    WorkflowState with(Run next) {
        return new WorkflowState(phase, next, switched);
    }

    WorkflowState routing(Set<TabletType> types, boolean toTarget) {
        return new WorkflowState(
                phase, run, Set.copyOf(toTarget ? Sets.union(switched, types) : Sets.difference(switched, types)));
    }

    WorkflowState withReadsAtWrites() {
        return routing(ALL_TRAFFIC, writesSwitched());
    }

    /** In Vitess's words. */
    String traffic() {
        boolean replica = switched.contains(TabletType.REPLICA);
        boolean rdonly = switched.contains(TabletType.RDONLY);
        String reads = replica && rdonly
                ? "All Reads Switched"
                : replica || rdonly
                        ? "Reads partially switched. "
                                + (replica
                                        ? "All Replica Reads Switched. Rdonly not switched"
                                        : "Replica not switched. All Rdonly Reads Switched")
                        : "Reads Not Switched";
        return reads + (writesSwitched() ? ". Writes Switched" : ". Writes Not Switched");
    }
}
