package org.shardscope.engine.control.workflow;

import binlogdata.Binlogdata;
import io.vitess.proto.Topodata;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.control.workflow.copy.CutOver;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.WorkflowCallRegistry;
import org.shardscope.engine.service.EngineException;
import tabletmanagerdata.Tabletmanagerdata;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.GetWorkflowsRequest;
import vtctldata.Vtctldata.GetWorkflowsResponse;
import vtctldata.Vtctldata.MoveTablesCompleteRequest;
import vtctldata.Vtctldata.MoveTablesCompleteResponse;
import vtctldata.Vtctldata.WorkflowDeleteRequest;
import vtctldata.Vtctldata.WorkflowDeleteResponse;
import vtctldata.Vtctldata.WorkflowStatusResponse;
import vtctldata.Vtctldata.WorkflowSwitchTrafficRequest;
import vtctldata.Vtctldata.WorkflowSwitchTrafficResponse;
import vtctldata.Vtctldata.WorkflowUpdateRequest;
import vtctldata.Vtctldata.WorkflowUpdateResponse;
import vtctlservice.VtctldGrpc;

/** The vtctld calls that create, steer and end a Reshard or a MoveTables. */
record WorkflowCalls(LocalTopology topology, WorkflowManager workflows) {
    private static final Duration USUAL_MAX_LAG = Duration.ofSeconds(30);

    void register(VtctldCalls vtctld) {
        WorkflowCallRegistry calls = new WorkflowCallRegistry(vtctld);
        calls.add(
                VtctldGrpc.getReshardCreateMethod(),
                request -> create(
                        links -> Reshard.plan(topology, request, links),
                        run(request.getAutoStart(), request.getStopAfterCopy())));
        calls.add(
                VtctldGrpc.getMoveTablesCreateMethod(),
                request -> create(
                        links -> MoveTables.plan(topology, request, links),
                        run(request.getAutoStart(), request.getStopAfterCopy())));
        calls.add(VtctldGrpc.getGetWorkflowsMethod(), this::list);
        calls.add(
                VtctldGrpc.getWorkflowStatusMethod(),
                request -> new WorkflowMessages(workflows.find(request.getKeyspace(), request.getWorkflow())).status());
        calls.add(VtctldGrpc.getWorkflowUpdateMethod(), this::update);
        calls.add(VtctldGrpc.getWorkflowSwitchTrafficMethod(), this::switchTraffic);
        calls.add(VtctldGrpc.getMoveTablesCompleteMethod(), this::complete);
        calls.add(VtctldGrpc.getWorkflowDeleteMethod(), this::cancel);
    }

    private static WorkflowState.Run run(boolean autoStart, boolean stopAfterCopy) {
        return !autoStart
                ? WorkflowState.Run.STOPPED
                : stopAfterCopy ? WorkflowState.Run.UNTIL_COPIED : WorkflowState.Run.ON;
    }

    private WorkflowStatusResponse create(Function<PrimaryConnections, Blueprint> plan, WorkflowState.Run run) {
        return new WorkflowMessages(new WorkflowManager.Named(workflows.create(plan, run), false)).status();
    }

    private GetWorkflowsResponse list(GetWorkflowsRequest request) {
        topology.vschema(request.getKeyspace());
        GetWorkflowsResponse.Builder response = GetWorkflowsResponse.newBuilder();
        for (WorkflowManager.Named named : workflows.in(request.getKeyspace())) {
            boolean stopped = named.frozen() || named.workflow().standing().run() == WorkflowState.Run.STOPPED;
            if ((request.getWorkflow().isEmpty() || request.getWorkflow().equals(named.name()))
                    && !(request.getActiveOnly() && stopped)) {
                response.addWorkflows(
                        request.getNameOnly()
                                ? Vtctldata.Workflow.newBuilder()
                                        .setName(named.name())
                                        .build()
                                : new WorkflowMessages(named).workflow());
            }
        }
        return response.build();
    }

    private WorkflowUpdateResponse update(WorkflowUpdateRequest request) {
        Tabletmanagerdata.UpdateVReplicationWorkflowRequest change = request.getTabletRequest();
        WorkflowManager.Named named = workflows.find(request.getKeyspace(), change.getWorkflow());
        boolean on = change.getState() == Binlogdata.VReplicationWorkflowState.Running;
        if ((!on && change.getState() != Binlogdata.VReplicationWorkflowState.Stopped) || change.getShardsCount() > 0) {
            throw new IllegalArgumentException(
                    "the local cluster can only set a whole workflow's state, to Running or Stopped");
        }
        named.workflow().step(() -> {
            if (named.frozen()) {
                throw new EngineException(
                        "The writes have left the source of %s, so it stays stopped. Reverse the traffic, or complete it."
                                .formatted(named.name()));
            }
            named.workflow().setRunning(on);
        });
        WorkflowUpdateResponse.Builder response = WorkflowUpdateResponse.newBuilder()
                .setSummary("The workflow %s.%s is %s"
                        .formatted(named.keyspace(), named.name(), on ? "started" : "stopped"));
        new WorkflowMessages(named)
                .targetTablets()
                .forEach(
                        tablet -> response.addDetailsBuilder().setTablet(tablet).setChanged(true));
        return response.build();
    }

    private WorkflowSwitchTrafficResponse switchTraffic(WorkflowSwitchTrafficRequest request) {
        WorkflowManager.Named named = workflows.find(request.getKeyspace(), request.getWorkflow());
        if (request.getShardsCount() > 0 || request.getDirection() < 0 || request.getDirection() > 1) {
            throw new IllegalArgumentException("give direction 0 or 1, and no shards");
        }
        LocalWorkflow workflow = named.workflow();
        boolean forward = request.getDirection() == 0;
        TrafficSwitch traffic = new TrafficSwitch(
                workflow, forward != named.reversed(), types(request), request.getEnableReverseReplication());
        String what = "%s %%s for workflow %s.%s"
                .formatted(forward ? "SwitchTraffic" : "ReverseTraffic", named.keyspace(), named.name());
        return workflow.step(() -> {
            traffic.check(WorkflowCallRegistry.duration(request.getMaxReplicationLagAllowed(), USUAL_MAX_LAG));
            WorkflowSwitchTrafficResponse.Builder response = WorkflowSwitchTrafficResponse.newBuilder()
                    .setStartState(workflow.standing().traffic());
            if (request.getDryRun()) {
                Blueprint.Side side = workflow.blueprint.from(traffic.toTarget());
                traffic.moving()
                        .forEach(type -> response.addDryRunResults(
                                "Send %s traffic to %s, shards %s".formatted(type, side.keyspace(), side.shards())));
                response.setSummary(what.formatted("dry run results"));
            } else {
                Duration held = traffic.run(new CutOver.Patience(
                        WorkflowCallRegistry.duration(request.getTimeout(), CutOver.Patience.USUAL.timeout()),
                        request.getForce()));
                response.setSummary(what.formatted("was successful")
                        + (held.isZero() ? "" : ". Writes were held for " + held.toMillis() + " ms"));
            }
            return response.setCurrentState(workflow.standing().traffic()).build();
        });
    }

    private static Set<TabletType> types(WorkflowSwitchTrafficRequest request) {
        Set<TabletType> types = new HashSet<>();
        for (Topodata.TabletType type : request.getTabletTypesList()) {
            types.add(WorkflowState.ALL_TRAFFIC.stream()
                    .filter(known -> known.name().equals(type.name()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(type + " tablets have no traffic")));
        }
        return types.isEmpty() ? WorkflowState.ALL_TRAFFIC : types;
    }

    private MoveTablesCompleteResponse complete(MoveTablesCompleteRequest request) {
        LocalWorkflow workflow = original(request.getTargetKeyspace(), request.getWorkflow());
        Blueprint blueprint = workflow.blueprint;
        return workflow.step(() -> {
            if (!workflow.standing().switched().equals(WorkflowState.ALL_TRAFFIC)) {
                throw new EngineException("Cannot complete %s until all its traffic is switched. %s."
                        .formatted(blueprint.id(), workflow.standing().traffic()));
            }
            MoveTablesCompleteResponse.Builder response = MoveTablesCompleteResponse.newBuilder();
            if (request.getDryRun()) {
                if (!request.getKeepData()) {
                    response.addDryRunResults(
                            blueprint.kind() == Blueprint.Kind.RESHARD
                                    ? "Delete the shards " + blueprint.source().ids()
                                    : "%s the tables %s in %s"
                                            .formatted(
                                                    request.getRenameTables() ? "Rename" : "Drop",
                                                    blueprint.tables(),
                                                    blueprint.source().keyspace()));
                }
                return response.addDryRunResults("Delete the workflow " + blueprint.id())
                        .setSummary("Complete dry run results for workflow " + blueprint.id())
                        .build();
            }
            workflows.end(
                    workflow,
                    new EndOptions(request.getKeepData(), request.getKeepRoutingRules(), request.getRenameTables()));
            return response.setSummary("The workflow %s is complete".formatted(blueprint.id()))
                    .build();
        });
    }

    private WorkflowDeleteResponse cancel(WorkflowDeleteRequest request) {
        LocalWorkflow workflow = original(request.getKeyspace(), request.getWorkflow());
        return workflow.step(() -> {
            if (!workflow.standing().switched().isEmpty()) {
                throw new EngineException(
                        "Cannot cancel %s while traffic is switched. Reverse the traffic, or complete it."
                                .formatted(workflow.blueprint.id()));
            }
            WorkflowDeleteResponse.Builder response = WorkflowDeleteResponse.newBuilder()
                    .setSummary("The workflow %s is cancelled".formatted(workflow.blueprint.id()));
            new WorkflowMessages(new WorkflowManager.Named(workflow, false))
                    .targetTablets()
                    .forEach(tablet ->
                            response.addDetailsBuilder().setTablet(tablet).setDeleted(true));
            workflows.end(workflow, new EndOptions(request.getKeepData(), request.getKeepRoutingRules(), false));
            return response.build();
        });
    }

    private LocalWorkflow original(String keyspace, String name) {
        WorkflowManager.Named named = workflows.find(keyspace, name);
        if (named.reversed()) {
            throw new EngineException("%s ends with the workflow %s."
                    .formatted(name, named.workflow().blueprint.id()));
        }
        return named.workflow();
    }
}
