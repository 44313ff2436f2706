package org.shardscope.app.monitor.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.monitor.fake.FakeVitess;
import org.shardscope.app.monitor.fake.Simulation;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.topology.Topology;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;
import vtctldata.Vtctldata;

class JobWatchTest implements FakeVitess.Answers {
    private volatile String state = "Running";
    private volatile String traffic = "Reads Not Switched. Writes Not Switched";

    @Override
    public Optional<FakeVitess.Page> page(int uid, String target) {
        return Optional.empty();
    }

    @Override
    public GetThrottlerStatusResponse throttlerStatus(int uid) {
        return GetThrottlerStatusResponse.getDefaultInstance();
    }

    @Override
    public String trafficState() {
        return traffic;
    }

    @Override
    public List<Vtctldata.Workflow> workflows() {
        var stream = Vtctldata.Workflow.Stream.newBuilder()
                .setState(state)
                .setPosition("MySQL56/a:1")
                .setMessage(
                        state.equals("Error")
                                ? "Duplicate entry 'ann' for key 't.PRIMARY' (errno 1062) during query: insert into t values ('ann')"
                                : "");
        var workflow = Vtctldata.Workflow.newBuilder()
                .setName("move")
                .setWorkflowType("MoveTables")
                .putShardStreams(
                        "00-05/zone1-0",
                        Vtctldata.Workflow.ShardStream.newBuilder()
                                .addStreams(stream)
                                .build());
        workflow.getSourceBuilder().setKeyspace("legacy");
        workflow.getTargetBuilder().setKeyspace("sim0");
        return List.of(workflow.build());
    }

    @Test
    void tellsOnceOfAWorkflowsFailureAndOfEachSwitch(@TempDir Path folder) throws Exception {
        try (FakeVitess vitess = new FakeVitess(Simulation.places(1), this);
                ClusterClient client = FakeVitess.connect(vitess.port(), folder).client()) {
            ChangeLog log = new ChangeLog();
            JobWatch watch = new JobWatch(client, log);
            Topology topology = client.topology();
            List<Runnable> steps = List.of(
                    () -> {},
                    () -> state = "Error",
                    () -> {},
                    () -> state = "Running",
                    () -> traffic = "All Reads Switched. Writes Switched",
                    () -> traffic = "All Reads Switched. Writes Not Switched");
            for (Runnable step : steps) {
                step.run();
                watch.look(topology);
            }
            ClusterChanges.Found found = log.drain();
            assertThat(found.alerts())
                    .extracting(Event::text)
                    .containsExactly(
                            "The workflow sim0.move has failed: Duplicate entry '…' for key 't.PRIMARY' (errno 1062) during query: …");
            assertThat(found.events())
                    .extracting(Event::text)
                    .containsExactly(
                            "The workflow sim0.move runs again.",
                            "Reads of the workflow sim0.move were switched to sim0.",
                            "Writes of the workflow sim0.move were switched to sim0.",
                            "Writes of the workflow sim0.move were switched back to legacy.");
        }
    }
}
