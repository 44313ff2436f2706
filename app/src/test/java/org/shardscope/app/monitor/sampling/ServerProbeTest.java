package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.Endpoint;
import org.shardscope.client.tablet.StatementKind;

class ServerProbeTest {
    @Test
    void chartsAServersOwnLoadWithoutItsPollsAndNoLagWhileReplicationIsStopped(@TempDir Path folder) throws Exception {
        ScratchServer server = new ScratchServer(folder.resolve("server"));
        ClusterConnection connection = Connections.to(ClusterAddress.plainServer(server.endpoint()), folder);
        connection.setReadOnly(true);
        try (var _ = connection.client();
                Samples samples = new Samples(connection)) {
            try (server) {
                Sample idle =
                        samples.await(sample -> figure(sample, Measure.QPS).equals(Figure.of(0)));
                assertThat(idle.frame().has(Subject.CLUSTER, Measure.LAG)).isFalse();

                server.run("CREATE TABLE t (id INT)");
                samples.await(sample -> sample.events().stream()
                        .anyMatch(event -> event.text().equals("The server ran 1 CREATE TABLE statement.")));
                server.run("SELECT 1");
                samples.await(sample ->
                        figure(sample, Measure.qpsOf(StatementKind.SELECT)).high() > 0);

                boolean mariaDb = server.session()
                        .query("SELECT VERSION()")
                        .column(0)
                        .getFirst()
                        .contains("MariaDB");
                server.run(
                        mariaDb
                                ? "CHANGE MASTER TO MASTER_HOST = '127.0.0.1'"
                                : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1'");
                Sample stopped = samples.await(sample -> sample.frame().has(Subject.CLUSTER, Measure.LAG));
                assertThat(figure(stopped, Measure.LAG)).isEqualTo(Figure.of(Gap.STOPPED));
                assertThat(stopped.frame().stalls(Subject.CLUSTER).values())
                        .containsExactly(new Reason.Stall("", Reason.Stall.Kind.STOPPED, ""));

                // Its source is itself, with an account that it does not have.
                server.run(
                        (mariaDb
                                        ? "CHANGE MASTER TO MASTER_USER = 'nobody', MASTER_PORT = "
                                        : "CHANGE REPLICATION SOURCE TO SOURCE_USER = 'nobody', SOURCE_PORT = ")
                                + server.endpoint().port(),
                        "START REPLICA");
                samples.await(sample -> sample.frame().stalls(Subject.CLUSTER).values().stream()
                        .anyMatch(stall -> stall.error().contains("nobody")));
            }
            Sample gone = samples.await(
                    sample -> sample.tablets().getFirst().condition() == TabletState.Condition.UNREACHABLE);
            assertThat(figure(gone, Measure.QPS)).isEqualTo(Figure.MISSING);
        }
    }

    @Test
    void anAccountThatMayNotSeeLagAddsNoLoad(@TempDir Path folder) throws Exception {
        try (ScratchServer server = new ScratchServer(folder.resolve("server"))) {
            server.run("CREATE USER watcher@'127.0.0.1' IDENTIFIED BY 'word'");
            Endpoint watcher = new Endpoint("127.0.0.1", server.endpoint().port(), "watcher", "word");
            ClusterConnection connection = Connections.to(ClusterAddress.plainServer(watcher), folder);
            try (var _ = connection.client();
                    Samples samples = new Samples(connection)) {
                Sample idle =
                        samples.await(sample -> figure(sample, Measure.QPS).equals(Figure.of(0)));
                assertThat(idle.tablets().getFirst().problem()).contains("may not run");
            }
        }
    }

    private static Figure figure(Sample sample, Measure measure) {
        return sample.frame().figure(Subject.CLUSTER, measure);
    }
}
