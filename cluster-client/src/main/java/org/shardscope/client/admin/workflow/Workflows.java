package org.shardscope.client.admin.workflow;

import binlogdata.Binlogdata.VReplicationWorkflowState;
import io.vitess.proto.Topodata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.VtctldException;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;
import tabletmanagerdata.Tabletmanagerdata.TabletSelectionPreference;
import tabletmanagerdata.Tabletmanagerdata.UpdateVReplicationWorkflowRequest;
import vschema.Vschema;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.GetCellInfoNamesRequest;
import vtctldata.Vtctldata.GetCellsAliasesRequest;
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
    /** How long each step of a switch may take, and the usual limit on its lag. */
    public static final Duration SWITCH_LIMIT = Duration.ofSeconds(30);

    private static final int TENANT_ROWS_AT_ONCE = 1000;

    private final ClusterClient client;

    /**
     * A cluster's workflows.
     *
     * @param problems a sentence for each keyspace or workflow that could not be read
     */
    public record Listing(List<Workflow> workflows, List<String> problems) {}

    public Workflows(ClusterClient client) {
        this.client = client;
    }

    /** Those of every keyspace that has tablets. */
    public Listing list(Topology topology) throws ClusterException {
        return list(topology.shards().stream()
                .filter(shard -> !shard.tablets().isEmpty())
                .map(Shard::keyspace)
                .distinct()
                .toList());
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

    /** How many rows there are to copy, by the statistics of the source's primaries. Empty if one does not answer, or if not whole tables are copied. */
    public OptionalLong estimatedRows(Workflow workflow, Topology topology) throws ClusterException {
        if (workflow.kind() == Workflow.Kind.OTHER || workflow.extent() == Workflow.Extent.ONE_TENANT) {
            return OptionalLong.empty();
        }
        List<String> read = workflow.kind() == Workflow.Kind.LOOKUP_VINDEX
                ? List.of(new VSchemas(client)
                        .get(workflow.source().keyspace())
                        .getVindexesOrDefault(workflow.name(), Vschema.Vindex.getDefaultInstance())
                        .getOwner())
                : workflow.tables();
        List<Shard> sources = topology.shards().stream()
                .filter(shard -> shard.keyspace().equals(workflow.source().keyspace())
                        && workflow.source().shards().contains(shard.name()))
                .toList();
        FanOut<Shard, List<TableDefinition>> schemas = FanOut.ask(sources, new Schemas(client)::tables);
        return schemas.answers().size() < workflow.source().shards().size()
                ? OptionalLong.empty()
                : OptionalLong.of(schemas.answers().values().stream()
                        .flatMap(List::stream)
                        .filter(table -> read.isEmpty() || read.contains(table.name()))
                        .mapToLong(TableDefinition::estimatedRows)
                        .sum());
    }

    static List<Topodata.TabletType> wire(List<TabletType> types) {
        return types.stream()
                .map(type -> Topodata.TabletType.valueOf(type.name()))
                .toList();
    }

    /** Vitess takes any name for a cell, and then finds no tablet there. */
    public void requireCells(List<String> cells) throws ClusterException {
        if (cells.isEmpty()) {
            return;
        }
        Set<String> known = new TreeSet<>(client.vtctld()
                .call(stub -> stub.getCellInfoNames(GetCellInfoNamesRequest.getDefaultInstance()))
                .getNamesList());
        known.addAll(client.vtctld()
                .call(stub -> stub.getCellsAliases(GetCellsAliasesRequest.getDefaultInstance()))
                .getAliasesMap()
                .keySet());
        for (String cell : cells) {
            if (!known.contains(cell)) {
                throw new ClusterException("There is no cell %s, only %s.".formatted(cell, String.join(", ", known)));
            }
        }
    }

    /** It starts at once. */
    public void create(NewWorkflow workflow) throws ClusterException {
        if (Flow.isReverse(workflow.name())) {
            throw new ClusterException("A workflow's name cannot end in " + Flow.REVERSE + ".");
        }
        switch (workflow) {
            case NewWorkflow.Reshard reshard -> callPastStreams(stub -> stub.reshardCreate(CreateRequests.of(reshard)));
            case NewWorkflow.MoveTables move ->
                new TableMoves(client)
                        .create(move, () -> callPastStreams(stub -> stub.moveTablesCreate(CreateRequests.of(move))));
            case NewWorkflow.LookupVindex lookup ->
                callPastStreams(stub -> stub.lookupVindexCreate(CreateRequests.of(lookup)));
        }
    }

    public void setRunning(Flow flow, boolean running) throws ClusterException {
        // A setting that is left out would be cleared. These four values mean "as it is".
        var update = UpdateVReplicationWorkflowRequest.newBuilder()
                .setWorkflow(flow.name())
                .addCells("NULL")
                .addTabletTypesValue(-1)
                .setOnDdlValue(-1)
                .setTabletSelectionPreference(TabletSelectionPreference.UNKNOWN)
                .setState(running ? VReplicationWorkflowState.Running : VReplicationWorkflowState.Stopped);
        if (!running && flow.isReverse() && flow.state() == Flow.State.ERROR) {
            // vtctld reports an error for as long as the message has that word, so it could never be completed.
            update.setMessage("Stopped after a failure");
        }
        var request = WorkflowUpdateRequest.newBuilder()
                .setKeyspace(flow.keyspace())
                .setTabletRequest(update)
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.workflowUpdate(request));
    }

    /**
     * Reads the workflow again, as what a screen showed may be old.
     *
     * @throws ClusterException unless the step is safe now
     */
    public Workflow readyFor(WorkflowStep step, Workflow seen) throws ClusterException {
        Listing listing = list(Stream.of(seen.target().keyspace(), seen.source().keyspace())
                .distinct()
                .toList());
        Optional<Workflow> found = listing.workflows().stream()
                .filter(each -> each.id().equals(seen.id())
                        && each.source().equals(seen.source())
                        && each.tables().equals(seen.tables()))
                .findFirst();
        String problems = String.join(" ", listing.problems());
        Optional<String> obstacle = found.isEmpty()
                ? Optional.of("The workflow " + seen.id() + " is no longer listed.")
                : step.obstacle(found.get());
        if (obstacle.isEmpty()
                && step == WorkflowStep.COMPLETE
                && found.get().reverse().isEmpty()
                && found.get().kind().switchesTraffic()
                && !problems.isEmpty()) {
            obstacle = Optional.of("Its streams could not all be read.");
        }
        if (obstacle.isPresent()) {
            throw new ClusterException((obstacle.get() + " " + problems).strip());
        }
        return found.orElseThrow();
    }

    /** What the cluster says that the switch would do. It makes the checks of a real one, and throws if one fails. */
    public List<String> rehearse(Workflow seen, SwitchOrder order) throws ClusterException {
        var request = switchRequest(readyFor(order.step(), seen), order).setDryRun(true);
        return callPastStreams(stub -> stub.workflowSwitchTraffic(request.build()))
                .getDryRunResultsList();
    }

    /** Always keeps the other side current, so that the switch can be reversed. */
    public void switchTraffic(Workflow seen, SwitchOrder order) throws ClusterException {
        Workflow workflow = readyFor(order.step(), seen);
        var request = switchRequest(workflow, order).build();
        if (request.getInitializeTargetSequences()) {
            new TableMoves(client).beforeWritesSwitch(workflow);
        }
        callPastStreams(stub -> stub.workflowSwitchTraffic(request));
    }

    private static WorkflowSwitchTrafficRequest.Builder switchRequest(Workflow workflow, SwitchOrder order)
            throws ClusterException {
        List<TabletType> moving = order.moving(workflow.traffic());
        if (moving.isEmpty()) {
            throw new ClusterException("That traffic is there already.");
        }
        boolean writes = moving.contains(TabletType.PRIMARY);
        return WorkflowSwitchTrafficRequest.newBuilder()
                .setKeyspace(workflow.target().keyspace())
                .setWorkflow(workflow.name())
                .setDirection(order.back() ? 1 : 0)
                .addAllTabletTypes(wire(moving))
                .addAllCells(order.cells())
                .setEnableReverseReplication(true)
                .setInitializeTargetSequences(writes && !order.back() && workflow.kind() == Workflow.Kind.MOVE_TABLES)
                .setMaxReplicationLagAllowed(Wire.duration(order.lagLimit()))
                .setTimeout(Wire.duration(SWITCH_LIMIT));
    }

    /** Vitess refuses these calls while a shard has other streams, and does not say where such streams come from. */
    private <T> T callPastStreams(Function<VtctldBlockingStub, T> call) throws ClusterException {
        try {
            return client.vtctld().call(Wire.CHANGE_DEADLINE, call);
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
    public void complete(Workflow seen, Leftovers kept) throws ClusterException {
        Workflow workflow = readyFor(WorkflowStep.COMPLETE, seen);
        var request = MoveTablesCompleteRequest.newBuilder()
                .setTargetKeyspace(workflow.target().keyspace())
                .setWorkflow(workflow.name())
                .setKeepData(kept.data())
                .setKeepRoutingRules(kept.routing() && workflow.kind() == Workflow.Kind.MOVE_TABLES)
                .build();
        client.vtctld().call(Wire.BULK_DEADLINE, stub -> stub.moveTablesComplete(request));
    }

    /** Lets queries use a vindex whose backfill is done, and ends the workflow. */
    public void externalize(Workflow seen) throws ClusterException {
        Workflow backfill = readyFor(WorkflowStep.COMPLETE, seen);
        var request = LookupVindexExternalizeRequest.newBuilder()
                .setKeyspace(backfill.source().keyspace())
                .setTableKeyspace(backfill.target().keyspace())
                .setName(backfill.name())
                .setDeleteWorkflow(true)
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.lookupVindexExternalize(request));
    }

    /** Ends a workflow whose traffic is not switched. Unless kept, what it has copied goes. */
    public void cancel(Workflow seen, Leftovers kept) throws ClusterException {
        Workflow workflow = readyFor(WorkflowStep.CANCEL, seen);
        var request = WorkflowDeleteRequest.newBuilder()
                .setKeyspace(workflow.target().keyspace())
                .setWorkflow(workflow.name())
                .setKeepData(kept.data())
                .setKeepRoutingRules(workflow.movesWholeTables())
                .setDeleteBatchSize(TENANT_ROWS_AT_ONCE)
                .build();
        TableMoves.Call delete = () -> client.vtctld().call(Wire.BULK_DEADLINE, stub -> stub.workflowDelete(request));
        if (workflow.movesWholeTables() && !kept.routing()) {
            new TableMoves(client).cancel(workflow, delete);
        } else {
            delete.run();
        }
    }
}
