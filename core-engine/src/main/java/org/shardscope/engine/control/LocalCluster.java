package org.shardscope.engine.control;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.control.Endpoints.TabletEndpoint;
import org.shardscope.engine.tablet.Account;
import org.shardscope.engine.tablet.ClusterException;
import org.shardscope.engine.tablet.Loopback;
import org.shardscope.engine.tablet.MysqlServer;
import org.shardscope.engine.tablet.Parallel;
import org.shardscope.engine.tablet.ReplicaSet;
import org.shardscope.engine.tablet.ServerBinary;
import org.shardscope.engine.tablet.StatusServer;
import org.shardscope.engine.tablet.Tablet;
import org.shardscope.engine.tablet.TabletSettings;
import org.shardscope.engine.tablet.TabletSpec;

/** A sharded cluster of real servers on this machine, with its gateway and control plane. */
public final class LocalCluster implements AutoCloseable {
    private final ClusterFolder folder;
    private final ServerBinary binary;
    private final Topology topology;
    private final VtctldServer vtctld;
    private final StatusServer gatewayHttp;
    private boolean closed;

    private LocalCluster(ClusterFolder folder, ServerBinary binary, Topology topology, VtctldServer vtctld) {
        this.folder = folder;
        this.binary = binary;
        this.topology = topology;
        this.vtctld = vtctld;
        gatewayHttp = new StatusServer(15001, Map.of("/debug/health", _ -> StatusServer.Page.ok("ok")));
    }

    /**
     * Creates or reopens the cluster, and returns when it serves. Interrupting the thread cancels the start.
     *
     * @param progress called from several threads, one call at a time
     * @throws ClusterException with a message for the user; nothing is then left running
     */
    public static LocalCluster start(ClusterOptions options, Consumer<StartProgress> progress) {
        ClusterFolder folder = ClusterFolder.open(options.folder());
        try {
            Seed seed = Seed.sample();
            ServerBinary binary = options.mysqld() == null ? ServerBinary.find() : ServerBinary.at(options.mysqld());
            Manifest manifest = Manifest.plan(seed, Layout.of(options, seed), binary);
            folder.save(manifest);
            progress.accept(new StartProgress("Starting " + binary, 0.1));
            List<ReplicaSet> shards = Parallel.start(
                    folder.shards(),
                    specs -> ReplicaSet.start(specs, binary, manifest.accounts().servers(), () -> {}));
            Catalog catalog = manifest.catalog();
            Topology topology = new Topology(() -> catalog, shards);
            VtctldServer vtctld = new VtctldServer(manifest.accounts().vtctld(), new VtctldService(() -> topology));
            LocalCluster cluster = new LocalCluster(folder, binary, topology, vtctld);
            folder.publish(cluster.endpoints());
            return cluster;
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    public Endpoints endpoints() {
        List<TabletEndpoint> tablets =
                topology.tablets().stream().map(LocalCluster::endpoint).toList();
        Account account = folder.manifest().orElseThrow().accounts().mysql();
        return new Endpoints(
                new Endpoints.Login(Loopback.HOST, 0, account.user(), account.password()),
                gatewayHttp.uri(),
                vtctld.login(),
                tablets);
    }

    private static TabletEndpoint endpoint(Tablet tablet) {
        TabletSpec spec = tablet.spec();
        MysqlServer server = tablet.server();
        return new TabletEndpoint(
                spec.alias().toString(), spec.shard(), spec.type(), tablet.httpUri(), server.port(), server.pid());
    }

    /** The file that holds {@link #endpoints()} while the cluster runs. */
    public Path endpointsFile() {
        return folder.endpointsFile();
    }

    /** Such as "MariaDB 10.11.6". */
    public String serverDescription() {
        return binary.toString();
    }

    /** What holds the replicas back so that they can lag, as a sentence without its full stop. */
    public Optional<String> replicaHandicap() {
        boolean hasReplicas = topology.tablets().size() > topology.shards().size();
        return TabletSettings.replicaHandicap().filter(_ -> hasReplicas);
    }

    /** Stops everything and frees the folder. Closing twice is harmless. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            gatewayHttp.close();
            vtctld.close();
            Parallel.close(topology.shards());
            folder.close();
        }
    }
}
