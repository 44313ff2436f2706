package org.shardscope.engine.control.workflow;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.control.workflow.copy.CopyFlow;
import org.shardscope.engine.control.workflow.copy.CutOver;
import org.shardscope.engine.control.workflow.copy.Definitions;
import org.shardscope.engine.control.workflow.copy.Faults;
import org.shardscope.engine.control.workflow.copy.FlowStatus;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.service.EngineException;

/**
 * Sends reads, writes or both to one side of a workflow. One stored change moves the traffic and turns the flows
 * round, and each direction has its starting point on disk before that, so a crash at any moment loses nothing.
 *
 * @param followBack whether, after writes have moved, their changes are copied to the side that they left
 */
record TrafficSwitch(LocalWorkflow workflow, boolean toTarget, Set<TabletType> types, boolean followBack) {
    /** The kinds of traffic that are not yet where they are to go. */
    Set<TabletType> moving() {
        Set<TabletType> wanted =
                workflow.blueprint.kind() == Blueprint.Kind.RESHARD && types.contains(TabletType.PRIMARY)
                        ? WorkflowState.ALL_TRAFFIC
                        : types;
        return wanted.stream()
                .filter(type -> workflow.standing().switched().contains(type) != toTarget)
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(TabletType.class)));
    }

    /** @throws EngineException unless the switch could be made now */
    void check(Duration maxLag) {
        Blueprint blueprint = workflow.blueprint;
        WorkflowState standing = workflow.standing();
        if (blueprint.kind() == Blueprint.Kind.LOOKUP) {
            throw new EngineException("A lookup vindex has no traffic to switch. Externalize it.");
        }
        if (standing.phase() != WorkflowState.Phase.ACTIVE) {
            throw new EngineException("The workflow %s is not running. %s"
                    .formatted(blueprint.id(), workflow.failure())
                    .strip());
        }
        if (moving().isEmpty()) {
            return;
        }
        if (blueprint.kind() == Blueprint.Kind.RESHARD && !types.contains(TabletType.PRIMARY)) {
            throw new EngineException(
                    "In a reshard of the local cluster, reads move with the writes. Switch all traffic.");
        }
        workflow.procedure.requireWritesOn(blueprint.from(standing.writesSwitched()));
        RowDestinations.requireUnchanged(workflow.topology.catalog(), blueprint);
        if (toTarget != standing.writesSwitched()) {
            workflow.activeFlows().forEach(flow -> requireFollowing(flow.status(), maxLag));
        }
        if (moving().contains(TabletType.PRIMARY) && workflow.diffs.isRunning()) {
            throw new EngineException("A VDiff of %s is running. Wait for it, or stop it.".formatted(blueprint.id()));
        }
    }

    private void requireFollowing(FlowStatus status, Duration maxLag) {
        String problem =
                switch (status.state()) {
                    case STOPPED -> "is stopped. Start it first";
                    case COPYING -> "is still copying";
                    case ERROR -> "has failed: " + status.message();
                    case RUNNING ->
                        status.lag()
                                .filter(lag -> lag.compareTo(maxLag) > 0)
                                .map(lag -> "is %s s behind, and only %s s is allowed"
                                        .formatted(lag.toSeconds(), maxLag.toSeconds()))
                                .orElse("");
                };
        if (!problem.isEmpty()) {
            throw new EngineException("Cannot switch traffic: %s %s."
                    .formatted(
                            workflow.standing().writesSwitched() ? "the reverse workflow" : "the workflow", problem));
        }
    }

    /** Returns how long writes were held. */
    Duration run(CutOver.Patience patience) {
        Set<TabletType> moving = moving();
        if (!moving.contains(TabletType.PRIMARY)) {
            if (!moving.isEmpty() && toTarget != workflow.standing().writesSwitched()) {
                FanOut.each(workflow.activeFlows(), flow -> flow.catchUp(CutOver.CATCH_UP_LIMIT));
            }
            workflow.change(standing -> standing.routing(moving, toTarget));
            return Duration.ZERO;
        }
        return Faults.retrying(patience.timeout(), () -> moveWrites(moving, patience));
    }

    private Duration moveWrites(Set<TabletType> moving, CutOver.Patience patience) {
        List<CopyFlow> leaving = workflow.flows(!toTarget);
        try (PrimaryConnections links = workflow.links()) {
            List<TableCopy> tables = new CopyOnWriteArrayList<>();
            FanOut.each(leaving, flow -> tables.addAll(flow.verifyAndCatchUp(CutOver.CATCH_UP_LIMIT)));
            carryCounters(links, tables, false);
            FanOut.each(workflow.flows(toTarget), CopyFlow::followFromNow);
            return new CutOver(workflow.topology, workflow.blueprint.keyspaces(), leaving).run(patience, () -> {
                carryCounters(links, tables, true);
                leaving.forEach(CopyFlow::stop);
                workflow.change(standing -> standing.routing(moving, toTarget)
                        .with(followBack ? WorkflowState.Run.ON : WorkflowState.Run.STOPPED));
            });
        } finally {
            workflow.settleFlows();
        }
    }

    private void carryCounters(PrimaryConnections links, List<TableCopy> tables, boolean held) {
        for (TableCopy table : tables) {
            if (table.source().hasCounter()) {
                Definitions.carryCounter(links, table.sources(), table.targets());
            }
        }
        if (toTarget) {
            workflow.procedure.beforeWritesSwitch(links, held);
        }
    }
}
