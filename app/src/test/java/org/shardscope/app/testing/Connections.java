package org.shardscope.app.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ConnectionIdentity;
import org.shardscope.app.connections.Surveyor;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Shard;
import vtctldata.Vtctldata.ExecuteFetchAsDBARequest;

/** Connections by address. Each has its own client, which the caller closes, and keeps its data in the folder given. */
public final class Connections {
    private Connections() {}

    /** The Vitess that the environment names, read-only. Without one the test is skipped. */
    public static ClusterConnection realVitess(Path dataFolder) throws ClusterException {
        ClusterAddress address =
                ClusterAddress.fromEnvironment(System.getenv()).orElseGet(() -> abort("No cluster is given"));
        ClusterConnection connection = to(address, dataFolder);
        connection.setReadOnly(true);
        return connection;
    }

    /** The keyspace of the real Vitess that tests may change. Without one the test is skipped. */
    public static String scratchKeyspace() {
        return Optional.ofNullable(System.getenv("SHARDSCOPE_SCRATCH_KEYSPACE"))
                .orElseGet(() -> abort("No keyspace may be changed"));
    }

    /** A second one, unsharded, which nothing else writes to. Without one the test is skipped. */
    public static String unshardedScratchKeyspace() {
        return Optional.ofNullable(System.getenv("SHARDSCOPE_SCRATCH_UNSHARDED"))
                .orElseGet(() -> abort("No unsharded keyspace may be changed"));
    }

    public static ClusterConnection to(ClusterAddress address, Path dataFolder) throws ClusterException {

        return open(address, new ConnectionIdentity("test", "Staging", false, dataFolder));
    }

    /** The local cluster, taken for a Vitess. */
    public static ClusterConnection asVitess(ClusterConnection local, Path dataFolder) throws ClusterException {
        ClusterAddress address = local.client().address();
        return to(
                ClusterAddress.vitess(address.gateway())
                        .withVtctld(address.vtctld().orElseThrow()),
                dataFolder);
    }

    /** The same cluster under a production profile named "Orders", and so read-only at first. */
    public static ClusterConnection production(ClusterConnection cluster, Path dataFolder) throws ClusterException {
        return open(cluster.client().address(), new ConnectionIdentity("orders", "Orders", true, dataFolder));
    }

    /** Runs a statement on the server of the shard's primary, past the gateway. */
    public static void asDba(ClusterConnection connection, Shard shard, String sql) throws ClusterException {
        asDba(connection.client(), shard, sql);
    }

    public static void asDba(ClusterClient client, Shard shard, String sql) throws ClusterException {
        var request = ExecuteFetchAsDBARequest.newBuilder()
                .setTabletAlias(Wire.alias(shard.primary().orElseThrow().alias()))
                .setQuery(sql)
                .build();
        client.vtctld().call(stub -> stub.executeFetchAsDBA(request));
    }

    private static ClusterConnection open(ClusterAddress address, ConnectionIdentity identity) throws ClusterException {
        ClusterClient client = new ClusterClient(address);
        return patient(new ClusterConnection(identity, client, Surveyor.survey(client), Optional.empty()));
    }

    /** A slow machine must not make a tablet seem to be gone. */
    static ClusterConnection patient(ClusterConnection connection) {
        connection.client().tablets().setTimeout(Duration.ofMinutes(1));
        return connection;
    }
}
