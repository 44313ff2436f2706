package org.shardscope.engine.control.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;

import binlogdata.Binlogdata;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.vitess.proto.Query;
import io.vitess.proto.Topodata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tabletmanagerdata.Tabletmanagerdata;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.GetWorkflowsRequest;
import vtctldata.Vtctldata.MoveTablesCompleteRequest;
import vtctldata.Vtctldata.ReshardCreateRequest;
import vtctldata.Vtctldata.VDiffCreateRequest;
import vtctldata.Vtctldata.VDiffShowRequest;
import vtctldata.Vtctldata.VDiffShowResponse;
import vtctldata.Vtctldata.WorkflowDeleteRequest;
import vtctldata.Vtctldata.WorkflowStatusRequest;
import vtctldata.Vtctldata.WorkflowStatusResponse;
import vtctldata.Vtctldata.WorkflowSwitchTrafficRequest;
import vtctldata.Vtctldata.WorkflowUpdateRequest;
import vtctlservice.VtctldGrpc;
import vttime.Vttime;

/** The vtctld calls for one workflow. */
record Steps(Control rig, String keyspace, String name) {
    interface Control {
        VtctldGrpc.VtctldBlockingStub vtctld();
    }

    static Steps reshard(Control rig, String name, String from, String to) {
        return reshard(rig, Rig.KEYSPACE, name, from, to);
    }

    static Steps reshard(Control rig, String keyspace, String name, String from, String to) {
        rig.vtctld()
                .reshardCreate(ReshardCreateRequest.newBuilder()
                        .setKeyspace(keyspace)
                        .setWorkflow(name)
                        .addAllSourceShards(List.of(from.split(",")))
                        .addAllTargetShards(List.of(to.split(",")))
                        .setAutoStart(true)
                        .build());
        return new Steps(rig, keyspace, name);
    }

    Vtctldata.Workflow get() {
        return rig.vtctld()
                .getWorkflows(GetWorkflowsRequest.newBuilder()
                        .setKeyspace(keyspace)
                        .setWorkflow(name)
                        .build())
                .getWorkflows(0);
    }

    List<Vtctldata.Workflow.Stream> streams() {
        return get().getShardStreamsMap().values().stream()
                .flatMap(shard -> shard.getStreamsList().stream())
                .toList();
    }

    WorkflowStatusResponse status() {
        return rig.vtctld()
                .workflowStatus(WorkflowStatusRequest.newBuilder()
                        .setKeyspace(keyspace)
                        .setWorkflow(name)
                        .build());
    }

    /** Waits for every stream to be in the state, and returns their messages. */
    String await(String state) throws Exception {
        eventually(() -> {
            List<Vtctldata.Workflow.Stream> streams = streams();
            if (!state.equals("Error")
                    && streams.stream().anyMatch(stream -> stream.getState().equals("Error"))) {
                throw new IllegalStateException(streams.toString());
            }
            assertThat(streams)
                    .isNotEmpty()
                    .allMatch(stream -> stream.getState().equals(state));
        });
        return streams().stream().map(Vtctldata.Workflow.Stream::getMessage).collect(joining());
    }

    void setState(Binlogdata.VReplicationWorkflowState state) {
        WorkflowUpdateRequest.Builder request =
                WorkflowUpdateRequest.newBuilder().setKeyspace(keyspace);
        request.getTabletRequestBuilder().setWorkflow(name).setState(state);
        rig.vtctld().workflowUpdate(request.build());
    }

    WorkflowSwitchTrafficRequest.Builder switching(int direction, Topodata.TabletType... types) {
        Vttime.Duration generous = Vttime.Duration.newBuilder().setSeconds(120).build();
        return WorkflowSwitchTrafficRequest.newBuilder()
                .setKeyspace(keyspace)
                .setWorkflow(name)
                .setDirection(direction)
                .addAllTabletTypes(List.of(types))
                .setTimeout(generous)
                .setMaxReplicationLagAllowed(generous)
                .setEnableReverseReplication(true);
    }

    String switchTraffic(int direction, Topodata.TabletType... types) {
        return rig.vtctld()
                .workflowSwitchTraffic(switching(direction, types).build())
                .getCurrentState();
    }

    void complete() {
        rig.vtctld()
                .moveTablesComplete(MoveTablesCompleteRequest.newBuilder()
                        .setTargetKeyspace(keyspace)
                        .setWorkflow(name)
                        .build());
    }

    void cancel() {
        rig.vtctld()
                .workflowDelete(WorkflowDeleteRequest.newBuilder()
                        .setKeyspace(keyspace)
                        .setWorkflow(name)
                        .build());
    }

    /** Runs a VDiff, and returns its report for each table on each shard. */
    List<JsonNode> diff() throws Exception {
        rig.vtctld()
                .vDiffCreate(VDiffCreateRequest.newBuilder()
                        .setTargetKeyspace(keyspace)
                        .setWorkflow(name)
                        .build());
        eventually(() ->
                assertThat(diffRows()).allMatch(row -> !row.get("vdiff_state").equals("started")));
        assertThat(diffRows())
                .allSatisfy(row ->
                        assertThat(row).containsEntry("last_error", "").containsEntry("vdiff_state", "completed"));
        List<JsonNode> reports = new ArrayList<>();
        for (Map<String, String> row : diffRows()) {
            reports.add(new ObjectMapper().readTree(row.get("report")));
        }
        return reports;
    }

    void assertNoDifference() throws Exception {
        List<JsonNode> reports = diff();
        assertThat(reports).allMatch(report -> report.get("MatchingRows").equals(report.get("ProcessedRows")));
        assertThat(total(reports, "MatchingRows")).isPositive();
    }

    static long total(List<JsonNode> reports, String field) {
        return reports.stream().mapToLong(report -> report.get(field).asLong()).sum();
    }

    private List<Map<String, String>> diffRows() {
        VDiffShowResponse shown = rig.vtctld()
                .vDiffShow(VDiffShowRequest.newBuilder()
                        .setTargetKeyspace(keyspace)
                        .setWorkflow(name)
                        .setArg("last")
                        .build());
        List<Map<String, String>> rows = new ArrayList<>();
        for (Tabletmanagerdata.VDiffResponse shard :
                shown.getTabletResponsesMap().values()) {
            for (Query.Row row : shard.getOutput().getRowsList()) {
                Map<String, String> cells = new HashMap<>();
                int at = 0;
                for (int i = 0; i < row.getLengthsCount(); i++) {
                    int end = at + (int) Math.max(0, row.getLengths(i));
                    cells.put(
                            shard.getOutput().getFields(i).getName(),
                            row.getValues().substring(at, end).toStringUtf8());
                    at = end;
                }
                rows.add(cells);
            }
        }
        return rows;
    }
}
