package org.shardscope.client.admin.workflow;

import binlogdata.Binlogdata.VReplicationWorkflowState;
import io.vitess.proto.Topodata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.VtctldException;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.admin.wire.Wire;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;
import tabletmanagerdata.Tabletmanagerdata.UpdateVReplicationWorkflowRequest;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.GetWorkflowsRequest;
import vtctldata.Vtctldata.LookupVindexExternalizeRequest;
import vtctldata.Vtctldata.MoveTablesCompleteRequest;
import vtctldata.Vtctldata.WorkflowDeleteRequest;
import vtctldata.Vtctldata.WorkflowStatusRequest;
import vtctldata.Vtctldata.WorkflowSwitchTrafficRequest;
import vtctldata.Vtctldata.WorkflowUpdateRequest;
import vtctlservice.VtctldGrpc.VtctldBlockingStub;

/** Creates, follows and steers workflows. */
public final class Workflows {
    /** A switch is refused beyond this lag, and undone if the target takes longer than this to catch up. */
    public static final Duration SWITCH_LIMIT = Duration.ofSeconds(30);

    /** Where rows are read: from a replica if there is one. */
    static final List<Topodata.TabletType> SOURCES = List.of(Topodata.TabletType.REPLICA, Topodata.TabletType.PRIMARY);

    private static final List<Topodata.TabletType> READERS =
            List.of(Topodata.TabletType.RDONLY, Topodata.TabletType.REPLICA);

    private final ClusterClient client;

    /**
     * A cluster's workflows.
     *
     * @param problems a sentence for each keyspace or workflow that could not be read
     */
    public record Listing(List<Workflow> workflows, List<String> problems) {}

    public enum Switch {
        READS,
        EVERYTHING,
        BACK
    }

    public Workflows(ClusterClient client) {
        this.client = client;
    }

    /** Reads the keyspaces together, because the reverse of a table move lives in another one. */
    public Listing list(List<String> keyspaces) throws ClusterException {
        FanOut<String, List<Vtctldata.Workflow>> replies = FanOut.ask(keyspaces, keyspace -> {
            var request = GetWorkflowsRequest.newBuilder().setKeyspace(keyspace).build();
            return client.vtctld().call(stub -> stub.getWorkflows(request)).getWorkflowsList();
        });
        List<Workflow> found = WorkflowReplies.fold(
                replies.answers().values().stream().flatMap(List::stream).toList());
        FanOut<Workflow, Traffic> traffic = FanOut.ask(
                found.stream().filter(each -> each.kind().switchesTraffic()).toList(), this::traffic);
        List<String> problems = new ArrayList<>();
        Wire.reasons(replies)
                .forEach((keyspace, why) -> problems.add("The workflows of " + keyspace + " are unknown: " + why));
        Wire.reasons(traffic)
                .forEach((each, why) -> problems.add("The traffic of " + each.id() + " is unknown: " + why));
        return new Listing(
                found.stream()
                        .map(each -> each.with(each.reverse(), traffic.answers().getOrDefault(each, Traffic.UNKNOWN)))
                        .toList(),
                problems);
    }

    /** Only this is taken from {@code WorkflowStatus}, whose percentages pass 100 and whose lag is always -1 s. */
    private Traffic traffic(Workflow workflow) throws ClusterException {
        var request = WorkflowStatusRequest.newBuilder()
                .setKeyspace(workflow.target().keyspace())
                .setWorkflow(workflow.name())
                .build();
        return Traffic.parse(
                client.vtctld().call(stub -> stub.workflowStatus(request)).getTrafficState());
    }

    /** How many rows there are to copy, by the statistics of the source's primaries. Empty if one does not answer. */
    public OptionalLong estimatedRows(Workflow workflow, Topology topology) throws ClusterException {
        List<Shard> sources = topology.shards().stream()
                .filter(shard -> shard.keyspace().equals(workflow.source().keyspace())
                        && workflow.source().shards().contains(shard.name()))
                .toList();
        FanOut<Shard, List<TableDefinition>> schemas = FanOut.ask(sources, new Schemas(client)::tables);
        return schemas.answers().size() < workflow.source().shards().size()
                ? OptionalLong.empty()
                : OptionalLong.of(schemas.answers().values().stream()
                        .flatMap(List::stream)
                        .filter(table ->
                                workflow.tables().isEmpty() || workflow.tables().contains(table.name()))
                        .mapToLong(TableDefinition::estimatedRows)
                        .sum());
    }

    /** It starts at once. */
    public void create(NewWorkflow workflow) throws ClusterException {
        callPastStreams(stub -> switch (workflow) {
            case NewWorkflow.Reshard reshard -> stub.reshardCreate(CreateRequests.of(reshard));
            case NewWorkflow.MoveTables move -> stub.moveTablesCreate(CreateRequests.of(move));
            case NewWorkflow.LookupVindex lookup -> stub.lookupVindexCreate(CreateRequests.of(lookup));
        });
    }

    public void setRunning(Flow flow, boolean running) throws ClusterException {
        // An empty list would clear the setting. These two values mean "as it is".
        var update = UpdateVReplicationWorkflowRequest.newBuilder()
                .setWorkflow(flow.name())
                .addCells("NULL")
                .addTabletTypesValue(-1)
                .setState(running ? VReplicationWorkflowState.Running : VReplicationWorkflowState.Stopped);
        var request = WorkflowUpdateRequest.newBuilder()
                .setKeyspace(flow.keyspace())
                .setTabletRequest(update)
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.workflowUpdate(request));
    }

    /** Always keeps the other side current, so that the switch can be reversed. */
    public void switchTraffic(Workflow workflow, Switch what) throws ClusterException {
        var request = WorkflowSwitchTrafficRequest.newBuilder()
                .setKeyspace(workflow.target().keyspace())
                .setWorkflow(workflow.name())
                .setDirection(what == Switch.BACK ? 1 : 0)
                .setEnableReverseReplication(true)
                .setInitializeTargetSequences(what == Switch.EVERYTHING && workflow.kind() == Workflow.Kind.MOVE_TABLES)
                .setMaxReplicationLagAllowed(Wire.duration(SWITCH_LIMIT))
                .setTimeout(Wire.duration(SWITCH_LIMIT));
        Traffic.Share done = what == Switch.BACK ? Traffic.Share.NONE : Traffic.Share.ALL;
        if (workflow.traffic().reads() != done) {
            request.addAllTabletTypes(READERS);
        }
        if (what != Switch.READS && workflow.traffic().writes() != done) {
            request.addTabletTypes(Topodata.TabletType.PRIMARY);
        }
        callPastStreams(stub -> stub.workflowSwitchTraffic(request.build()));
    }

    /** Vitess refuses these calls while a shard has other streams, and does not say where such streams come from. */
    private void callPastStreams(Function<VtctldBlockingStub, Object> call) throws ClusterException {
        try {
            client.vtctld().call(Wire.CHANGE_DEADLINE, call);
        } catch (VtctldException e) {
            String message = String.valueOf(e.getMessage());
            if (message.contains("some streams already exist") || message.contains("until all streams are running")) {
                throw new ClusterException(
                        "Another stream is in the way. An online schema change leaves one behind until it is cleaned up. "
                                + message,
                        e);
            }
            throw e;
        }
    }

    /** Ends a workflow whose traffic is all switched. Unless kept, the source's shards or tables go. */
    public void complete(Workflow workflow, boolean keepSource) throws ClusterException {
        var request = MoveTablesCompleteRequest.newBuilder()
                .setTargetKeyspace(workflow.target().keyspace())
                .setWorkflow(workflow.name())
                .setKeepData(keepSource)
                .build();
        client.vtctld().call(Wire.BULK_DEADLINE, stub -> stub.moveTablesComplete(request));
    }

    /** Lets queries use a vindex whose backfill is done, and ends the workflow. */
    public void externalize(Workflow backfill) throws ClusterException {
        var request = LookupVindexExternalizeRequest.newBuilder()
                .setKeyspace(backfill.source().keyspace())
                .setTableKeyspace(backfill.target().keyspace())
                .setName(backfill.name())
                .setDeleteWorkflow(true)
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.lookupVindexExternalize(request));
    }

    /** Ends a workflow whose traffic is not switched. Unless kept, what it has copied goes. */
    public void cancel(Workflow workflow, boolean keepCopy) throws ClusterException {
        var request = WorkflowDeleteRequest.newBuilder()
                .setKeyspace(workflow.target().keyspace())
                .setWorkflow(workflow.name())
                .setKeepData(keepCopy)
                .build();
        client.vtctld().call(Wire.BULK_DEADLINE, stub -> stub.workflowDelete(request));
    }
}
