package org.shardscope.engine.control;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.control.Endpoints.TabletEndpoint;
import org.shardscope.engine.control.topology.ClusterFolder;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import org.shardscope.engine.tablet.server.MysqlServer;

/** A sharded cluster of real servers on this machine, with its gateway and control plane. */
public final class LocalCluster implements AutoCloseable {
    private final ClusterFolder folder;
    private final ControlPlane control;
    private final LocalTopology topology;
    private final GatewayHost gateway;
    private final VtctldServer vtctld;
    private final EndpointsFile endpointsFile;
    private final List<String> loadNotes;
    private boolean closed;

    LocalCluster(
            ClusterFolder folder,
            ControlPlane control,
            GatewayHost gateway,
            VtctldServer vtctld,
            List<String> loadNotes) {
        this.loadNotes = loadNotes;
        this.folder = folder;
        this.control = control;
        this.topology = control.topology;
        this.gateway = gateway;
        this.vtctld = vtctld;
        endpointsFile = new EndpointsFile(folder.endpointsFile(), this::endpoints);
    }

    /**
     * Creates or reopens the cluster, and returns when it serves. Interrupting the thread cancels the start.
     *
     * @param progress called from several threads, one call at a time
     * @throws EngineException with a message for the user; nothing is then left running
     */
    public static LocalCluster start(ClusterOptions options, Consumer<StartProgress> progress) {
        whyNotHere().ifPresent(why -> {
            throw new EngineException(why);
        });
        return new ClusterStart(options, progress).run();
    }

    /** Why this system cannot run one. */
    public static Optional<String> whyNotHere() {
        return Optional.of("The local cluster runs on Linux and macOS, and on Windows only under WSL.")
                .filter(_ -> System.getProperty("os.name").startsWith("Windows"));
    }

    public Endpoints endpoints() {
        List<TabletEndpoint> tablets =
                topology.tablets().stream().map(LocalCluster::endpoint).toList();
        return new Endpoints(gateway.login(), gateway.httpUri(), vtctld.login(), tablets);
    }

    /** Writes endpoints.json, now and whenever the topology changes. */
    void publishEndpoints() {
        topology.onChange(() -> {
            try {
                endpointsFile.write();
            } catch (EngineException e) {
                // A failover must not stop for this.
                System.getLogger(LocalCluster.class.getName()).log(Level.WARNING, e.getMessage());
            }
        });
        try {
            endpointsFile.write();
        } catch (EngineException e) {
            endpointsFile.close();
            throw e;
        }
    }

    private static TabletEndpoint endpoint(LocalTablet tablet) {
        TabletSpec spec = tablet.spec();
        MysqlServer server = tablet.server();
        return new TabletEndpoint(
                spec.alias().toString(), spec.shard(), spec.type(), tablet.httpUri(), server.port(), server.pid());
    }

    public Drills drills() {
        return control.drills;
    }

    /** For the engine's own parts and their tests. The app reaches a cluster through its endpoints. */
    public LocalTopology topology() {
        return topology;
    }

    /** The file that holds {@link #endpoints()} while the cluster runs. */
    public Path endpointsFile() {
        return endpointsFile.path();
    }

    /** Such as "MariaDB 10.11.6". */
    public String serverDescription() {
        return topology.binary().toString();
    }

    /** What holds the replicas back so that they can lag, as a sentence without its full stop. */
    public Optional<String> replicaHandicap() {
        boolean applies = topology.shards().stream()
                .anyMatch(
                        shard -> !shard.replicas().isEmpty() && !shard.quorum().isSemiSync());
        return TabletSettings.replicaHandicap().filter(_ -> applies);
    }

    /** What this start converted or left out as it loaded a file, in sentences. */
    public List<String> loadNotes() {
        return loadNotes;
    }

    /** Where the VSchema and the tables do not fit each other. */
    public List<String> vschemaFindings() {
        Catalog catalog = topology.catalog();
        return catalog.keyspaces().stream()
                .flatMap(keyspace -> VSchemaCheck.findings(catalog, keyspace).stream())
                .filter(finding -> !finding.problem().onlyOnVitess())
                .map(VSchemaCheck.Finding::toString)
                .toList();
    }

    /** Stops everything and frees the folder. Closing twice is harmless. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            endpointsFile.close();
            vtctld.close();
            control.close();
            gateway.close();
            topology.close();
            folder.close();
        }
    }
}
