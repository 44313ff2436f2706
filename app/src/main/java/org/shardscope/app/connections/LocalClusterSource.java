package org.shardscope.app.connections;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection.Survey;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.tablet.server.ServerBinary;

/** Starts and stops a local cluster, and then reaches it as it would any other. */
public final class LocalClusterSource implements ClusterSource {
    private final LocalProfile profile;
    private final AppData data;
    private @Nullable LocalCluster cluster;
    private @Nullable ClusterClient client;

    /** The cluster in this folder, with the app's data beside it. */
    public LocalClusterSource(Path folder) {
        this(LocalProfile.BUILT_IN, AppData.in(folder));
    }

    LocalClusterSource(LocalProfile profile, AppData data) {
        this.profile = profile;
        this.data = data;
    }

    public static Path defaultFolder() {
        return ClusterOptions.defaultFolder();
    }

    @Override
    public synchronized ClusterConnection open(Consumer<String> progress) throws ClusterException {
        try {
            LocalCluster started = start(progress);
            cluster = started;
            progress.accept("Reading the topology");
            Endpoints endpoints = started.endpoints();
            ClusterClient connected = new ClusterClient(ClusterAddress.local(endpoint(endpoints.mysql()))
                    .withVtctld(endpoint(endpoints.vtctld()))
                    .withGatewayHttp(endpoints.gatewayHttp()));
            client = connected;
            return new ClusterConnection(
                    data.identity(profile),
                    connected,
                    new Survey(connected.topology(), Map.of()),
                    Optional.of(started));
        } catch (ClusterException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private LocalCluster start(Consumer<String> progress) throws MissingServer {
        if (LocalCluster.whyNotHere().isPresent()) {
            throw new MissingServer(LocalCluster.whyNotHere().get());
        }
        profile.check();
        ClusterOptions options = ClusterOptions.in(profile.folderPath().orElse(data.localCluster()));
        boolean isNew = !Files.exists(options.folder().resolve("cluster.json"));
        if (isNew) {
            options = options.withLayout(profile.shards(), profile.replicas());
        }
        try {
            return LocalCluster.start(
                    profile.serverPath().map(options::withMysqld).orElse(options),
                    step -> progress.accept(step.message()));
        } catch (RuntimeException e) {
            if (isNew && !Thread.currentThread().isInterrupted()) {
                requireServer();
            }
            throw e;
        }
    }

    private void requireServer() throws MissingServer {
        try {
            var _ = profile.serverPath().map(ServerBinary::at).orElseGet(ServerBinary::find);
        } catch (RuntimeException e) {
            throw new MissingServer(
                    profile.server().isEmpty()
                            ? "MariaDB 10.11, MySQL 8.0 or a later one was not found."
                            : Words.reason(e));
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
