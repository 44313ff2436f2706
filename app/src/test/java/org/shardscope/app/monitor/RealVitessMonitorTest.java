package org.shardscope.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.Samples;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.TabletClient;
import org.shardscope.client.admin.wire.Wire;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.throttler.ThrottlerReader;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import vtctldata.Vtctldata;

/** Watches the cluster that the environment names. */
class RealVitessMonitorTest {
    private static final String APP = "shardscope-test";

    private ClusterConnection connection;
    private ClusterClient client;

    @TempDir
    private Path folder;

    @BeforeEach
    void connect() throws ClusterException {
        connection = Connections.realVitess(folder);
        client = connection.client();
    }

    @AfterEach
    void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    @Test
    void readsEveryTabletsLoadAndThrottler() throws Exception {
        assumeTrue(client.hasVtctld());
        try (Samples samples = new Samples(connection)) {
            Sample sample = samples.await(
                    next -> next.frame().figure(Subject.CLUSTER, Measure.QPS).known());
            assertThat(sample.tablets())
                    .extracting(tablet -> tablet.subject().tablet())
                    .containsExactlyInAnyOrderElementsOf(connection.topology().current().tablets().stream()
                            .map(Tablet::alias)
                            .toList());
            assertThat(sample.tablets()).extracting(TabletState::problem).containsOnly("");
            assertThat(sample.frame().figure(Subject.CLUSTER, Measure.LAG)).isNotEqualTo(Figure.MISSING);
        }
    }

    @Test
    void readsLagThroughVtgateAlone() throws Exception {
        ClusterConnection gateway = Connections.to(ClusterAddress.vitess(client.gateway()), folder);
        try (var _ = gateway.client();
                Samples samples = new Samples(gateway)) {
            Sample sample = samples.await(next -> !next.tablets().isEmpty());
            assumeTrue(sample.problem().isEmpty() && sample.frame().has(Subject.CLUSTER, Measure.LAG));
            assertThat(sample.frame().figure(Subject.CLUSTER, Measure.LAG).known())
                    .isTrue();
        }
    }

    /** Needs a keyspace that nothing else writes to, with heartbeats on demand. */
    @Test
    void watchingWritesNothing() throws Exception {
        Shard shard = scratchShard();
        Subject subject = Subject.of(shard);
        ClusterConnection gateway = Connections.to(ClusterAddress.vitess(client.gateway()), folder);
        try (Samples samples = new Samples(connection);
                var _ = gateway.client();
                Samples throughVtgate = new Samples(gateway)) {
            samples.await(sample -> sample.frame().figure(subject, Measure.LAG).equals(Figure.of(Gap.STALE))
                    && heartbeatAge(shard) > 3);
            List<Object> before = writes(shard);
            long until = System.currentTimeMillis() + 30_000;
            samples.await(sample -> sample.time() > until);
            throughVtgate.await(sample -> sample.time() > until);
            assertThat(writes(shard)).isEqualTo(before);
            System.out.println("HeartbeatWrites and GTID position, before and after 30 s: " + before);
        }
    }

    @Test
    void explainsAReplicaThatIsHeldBack() throws Exception {
        Shard shard = scratchShard();
        Subject subject = Subject.of(shard);
        Tablet replica = shard.replicas().getFirst();
        client.setReadOnly(false);
        client.vtctld()
                .call(stub -> stub.stopReplication(Vtctldata.StopReplicationRequest.newBuilder()
                        .setTabletAlias(Wire.alias(replica.alias()))
                        .build()));
        try (Samples samples = new Samples(connection)) {
            Sample sample = samples.await(next -> {
                askForHeartbeats(shard.primary().orElseThrow());
                return next.frame().subjects().get(subject).reasons().stream()
                        .anyMatch(reason -> reason.cause() instanceof Reason.Over over
                                && over.tablet().equals(replica.alias()));
            });
            assertThat(sample.frame().figure(subject, Measure.LAG).high())
                    .isGreaterThan(sample.frame().threshold(subject, Measure.LAG));
            assertThat(sample.frame().throttled(subject)).isTrue();
        } finally {
            client.vtctld()
                    .call(stub -> stub.startReplication(Vtctldata.StartReplicationRequest.newBuilder()
                            .setTabletAlias(Wire.alias(replica.alias()))
                            .build()));
        }
    }

    private Shard scratchShard() throws Exception {
        Shard shard = connection
                .topology()
                .current()
                .keyspace(Connections.scratchKeyspace())
                .orElseThrow()
                .servingShards()
                .getFirst();
        assumeTrue(
                new ThrottlerReader(client)
                        .status(shard.primary().orElseThrow())
                        .config()
                        .enabled(),
                "Its throttler is off");
        return shard;
    }

    private double heartbeatAge(Shard shard) {
        try {
            return new ThrottlerReader(client)
                    .status(shard.primary().orElseThrow())
                    .own()
                    .getOrDefault(ThrottlerStatus.LAG, 0.0);
        } catch (ClusterException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private void askForHeartbeats(Tablet primary) {
        try {
            client.http().get(primary, "/throttler/check-self?app=" + APP, TabletClient.TIMEOUT);
        } catch (ClusterException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private List<Object> writes(Shard shard) throws Exception {
        Tablet primary = shard.primary().orElseThrow();
        var request = Vtctldata.ShardReplicationPositionsRequest.newBuilder()
                .setKeyspace(shard.keyspace())
                .setShard(shard.name())
                .build();
        return List.of(
                client.tablets().vars(primary).heartbeatWrites().orElseThrow(),
                client.vtctld()
                        .call(stub -> stub.shardReplicationPositions(request))
                        .getReplicationStatusesOrThrow(primary.alias())
                        .getPosition());
    }
}
