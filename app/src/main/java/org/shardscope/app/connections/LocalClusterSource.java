package org.shardscope.app.connections;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection.Survey;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;

/** Starts and stops the local cluster, and then reaches it as it would any other. */
public final class LocalClusterSource implements ClusterSource {
    private final ClusterOptions options;
    private final Identity identity;
    private @Nullable LocalCluster cluster;
    private @Nullable ClusterClient client;

    public LocalClusterSource(Path folder) {
        this(AppData.in(folder));
    }

    public LocalClusterSource(AppData data) {
        options = ClusterOptions.in(data.localCluster());
        identity = new Identity("local", name(), ConnectionKind.LOCAL, false, data.connectionFolder("local"));
    }

    public static Path defaultFolder() {
        return ClusterOptions.defaultFolder();
    }

    @Override
    public String name() {
        return "Local cluster";
    }

    @Override
    public synchronized ClusterConnection open(Consumer<String> progress) throws ClusterException {
        try {
            LocalCluster started = LocalCluster.start(options, step -> progress.accept(step.message()));
            cluster = started;
            progress.accept("Reading the topology");
            Endpoints endpoints = started.endpoints();
            ClusterClient connected = new ClusterClient(ClusterAddress.local(endpoint(endpoints.mysql()))
                    .withVtctld(endpoint(endpoints.vtctld()))
                    .withGatewayHttp(endpoints.gatewayHttp()));
            client = connected;
            return new ClusterConnection(
                    identity, connected, new Survey(connected.topology(), Map.of()), Optional.of(started));
        } catch (ClusterException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private static Endpoint endpoint(Endpoints.Login login) {
        return new Endpoint(login.host(), login.port(), login.user(), login.password());
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
            client = null;
        }
        if (cluster != null) {
            cluster.close();
            cluster = null;
        }
    }
}
