package org.shardscope.client.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.client.admin.RecordedCluster.SUITE;
import static org.shardscope.client.admin.RecordedVtctld.recorded;

import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Traffic.Share;
import org.shardscope.client.admin.workflow.VDiff;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.topology.Topology;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.GetWorkflowsRequest;
import vtctldata.Vtctldata.GetWorkflowsResponse;
import vtctldata.Vtctldata.VDiffShowResponse;
import vtctldata.Vtctldata.WorkflowStatusResponse;
import vtctldata.Vtctldata.WorkflowSwitchTrafficResponse;

class WorkflowsTest {
    @AutoClose
    private final RecordedVtctld vtctld = new RecordedVtctld();

    private final Workflows workflows = vtctld.admin().workflows();

    WorkflowsTest() throws IOException {}

    private Workflow only() throws ClusterException {
        List<Workflow> listed = workflows.list(List.of("suite")).workflows();
        assertThat(listed).hasSize(1);
        return listed.getFirst();
    }

    private Workflow running() throws ClusterException {
        vtctld.replay("GetWorkflows-running");
        vtctld.replay("WorkflowStatus-running");
        return only();
    }

    private Traffic traffic(String words) throws ClusterException {
        vtctld.answer(
                "WorkflowStatus",
                _ -> WorkflowStatusResponse.newBuilder().setTrafficState(words).build());
        return only().traffic();
    }

    @Test
    void aRunningReshardHasItsRowsAndARealLag() throws Exception {
        Workflow split = running();
        assertThat(split.forward().state()).isEqualTo(Flow.State.FOLLOWING);
        assertThat(split.forward().rowsCopied()).isEqualTo(188);
        assertThat(split.forward().lag()).contains(Duration.ZERO);
        assertThat(split.forward().throttled()).isFalse();
        assertThat(split.traffic().noneSwitched()).isTrue();
        vtctld.replay("GetSchema");
        assertThat(workflows.estimatedRows(split, new Topology(List.of(SUITE)))).hasValue(189);
    }

    @Test
    void aCopyHasNoLag() throws Exception {
        GetWorkflowsResponse.Builder reply = recorded("GetWorkflows-running", GetWorkflowsResponse.class).toBuilder();
        Vtctldata.Workflow.Builder split =
                reply.getWorkflowsBuilder(0).setMaxVReplicationTransactionLag(Long.MAX_VALUE);
        Vtctldata.Workflow.ShardStream.Builder shard = split.getShardStreamsOrThrow("-40/zone1-0000000300").toBuilder();
        shard.getStreamsBuilder(0).setPosition("");
        split.putShardStreams("-40/zone1-0000000300", shard.build());
        vtctld.answer("GetWorkflows", _ -> reply.build());
        assertThat(only().forward().state()).isEqualTo(Flow.State.COPYING);
        assertThat(only().forward().lag()).isEmpty();
    }

    @Test
    void afterASwitchTheReverseWorkflowIsTheActiveOne() throws Exception {
        vtctld.replay("GetWorkflows-switched");
        Workflow split = only();
        assertThat(split.forward().state()).isEqualTo(Flow.State.FROZEN);
        assertThat(split.forward().canStart()).isFalse();
        assertThat(split.active().name()).isEqualTo("split_reverse");
        assertThat(split.active().lag()).contains(Duration.ofSeconds(1));
    }

    @Test
    void readsEveryWordingOfTraffic() throws Exception {
        vtctld.replay("GetWorkflows-switched");
        assertThat(traffic(recorded("WorkflowSwitchTraffic", WorkflowSwitchTrafficResponse.class)
                        .getCurrentState()))
                .isEqualTo(new Traffic(Share.NONE, Share.NONE, Share.ALL));
        assertThat(traffic("All Reads Switched. Writes Not Switched"))
                .isEqualTo(new Traffic(Share.ALL, Share.ALL, Share.NONE));
        assertThat(traffic(
                        "Reads partially switched. Replica not switched. All Rdonly Reads Switched. Writes Switched"))
                .isEqualTo(new Traffic(Share.NONE, Share.ALL, Share.ALL));
        assertThat(traffic("All Reads Switched. All Writes Switched").allSwitched())
                .isTrue();
        assertThat(traffic("Something new")).isEqualTo(Traffic.UNKNOWN);
    }

    @Test
    void aKeyspaceThatFailsIsNamedAndCostsNoOther() throws Exception {
        vtctld.answer("GetWorkflows", request -> {
            if (((GetWorkflowsRequest) request).getKeyspace().equals("other")) {
                throw Status.UNKNOWN.withDescription("no primary").asRuntimeException();
            }
            return recorded("GetWorkflows-running", GetWorkflowsResponse.class);
        });
        Workflows.Listing listing = workflows.list(List.of("other", "suite"));
        assertThat(listing.workflows()).hasSize(1);
        assertThat(listing.problems()).containsExactly("The workflows of other are unknown: no primary");
    }

    @Test
    void aVDiffIsSummedOverItsShards() throws Exception {
        vtctld.replay("VDiffShow");
        VDiff vdiff = vtctld.admin().vdiffs().latest(running().forward()).orElseThrow();
        assertThat(vdiff.clean()).isTrue();
        assertThat(vdiff.tables()).extracting(VDiff.Table::compared).containsExactly(34L, 9L, 6L, 139L);
    }

    @Test
    void aVDiffThatAShardLacksIsNotClean() throws Exception {
        VDiffShowResponse whole = recorded("VDiffShow", VDiffShowResponse.class);
        var none = whole.getTabletResponsesOrThrow("-40").getDefaultInstanceForType();
        vtctld.answer(
                "VDiffShow",
                _ -> whole.toBuilder().putTabletResponses("-40", none).build());
        assertThat(vtctld.admin()
                        .vdiffs()
                        .latest(running().forward())
                        .orElseThrow()
                        .state())
                .isEqualTo(VDiff.State.INCOMPLETE);
    }
}
