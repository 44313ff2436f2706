package org.shardscope.engine.control;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.control.backup.BackupRunner;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.seed.SeedLoad;
import org.shardscope.engine.control.topology.ClusterFolder;
import org.shardscope.engine.control.topology.Layout;
import org.shardscope.engine.control.topology.Learners;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Manifest;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.control.topology.SeedSource;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.replicaset.ShardState;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.value.SqlError;

/** One attempt to start a cluster. If it fails, it undoes all that it did. */
final class ClusterStart {
    /** Replicas with a longer backlog catch up while the cluster serves, and the throttler tells of it. */
    private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(2);

    private final ClusterOptions options;
    private final Consumer<StartProgress> listener;
    /** The latest first. */
    private final Deque<Service> undo = new ArrayDeque<>();

    private int serversUp;

    ClusterStart(ClusterOptions options, Consumer<StartProgress> listener) {
        this.options = options;
        this.listener = listener;
    }

    LocalCluster run() {
        boolean cancelled = false;
        try {
            LocalCluster cluster = start();
            undo.clear();
            return cluster;
        } catch (InterruptedException e) {
            cancelled = true;
            throw new EngineException("The start was cancelled.", e);
        } catch (SqlError e) {
            throw new EngineException(e.getMessage(), e);
        } finally {
            // An interrupt would cut the tidying short, so it waits.
            cancelled |= Thread.interrupted();
            undo.forEach(Service::close);
            if (cancelled) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private LocalCluster start() throws InterruptedException {
        String plannerName = options.planner();
        PlannerKind planner = plannerName == null ? PlannerKind.GEN4 : PlannerKind.parse(plannerName);
        ClusterFolder folder = ClusterFolder.open(options.folder());
        undo.push(folder::close);
        Seed seed = null;
        int laterReplicas = 0;
        ServerBinary binary;
        if (folder.manifest().isPresent()) {
            binary = new ReopeningCheck(options, folder).check();
        } else {
            SeedSource files = options.keyspace();
            Path mysqld = options.mysqld();
            seed = files == null ? Seed.sample() : files.seed();
            binary = mysqld == null ? ServerBinary.find() : ServerBinary.at(mysqld);
            Layout layout = Layout.of(options.shards(), options.replicas(), seed);
            // Copying a primary's files is far quicker than replaying its rows.
            laterReplicas = seed.dump() instanceof Dump dump && dump.isBulk() ? layout.replicas() : 0;
            folder.save(Manifest.plan(seed, new Layout(layout.shards(), layout.replicas() - laterReplicas), binary));
        }
        Manifest manifest = folder.manifest().orElseThrow();

        // These two are mostly class loading, which can go on while the servers start.
        CompletableFuture<Catalog> catalog = inBackground(manifest::catalog);
        CompletableFuture<VtctldServer> vtctld =
                inBackground(() -> new VtctldServer(manifest.accounts().vtctld()));
        undo.push(() ->
                vtctld.thenAccept(VtctldServer::close).exceptionally(_ -> null).join());

        LocalTopology topology = new LocalTopology(folder, binary);
        List<ReplicaSet> shards = startShards(folder, topology);
        shards.forEach(topology::adopt);
        undo.push(topology::close);
        new BackupRunner(topology).finishRestore();
        report("Starting the gateway", 0.7);
        GatewayHost gateway = new GatewayHost(folder, result(catalog), shards, planner);
        undo.push(gateway);
        topology.serveThrough(gateway.gateway());
        List<String> notes = seed != null && seed.dump() instanceof Dump dump
                ? SeedLoad.run(seed, dump, topology, (message, done) -> report(message, 0.75 + 0.15 * done))
                : List.of();
        if (laterReplicas > 0) {
            report("Copying the shards to their replicas", 0.9);
            topology.provisioning().addFirstReplicas(laterReplicas);
        }
        gateway.gateway().refuseAs(options.compatibility());
        startLearners(topology);
        report("Waiting for the replicas", 0.95);
        for (ReplicaSet shard : shards) {
            shard.awaitReplicas(CATCH_UP_LIMIT.dividedBy(shards.size()));
        }
        VtctldServer listening = result(vtctld);
        ControlPlane control = new ControlPlane(topology, listening.calls());
        undo.push(control);
        if (seed != null) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            topology.markComplete(seed);
        }
        LocalCluster cluster = new LocalCluster(folder, control, gateway, listening, notes);
        cluster.publishEndpoints();
        return cluster;
    }

    private void startLearners(LocalTopology topology) {
        Learners learners = topology.learners();
        learners.start();
        for (String keyspace : options.learners() == null ? List.<String>of() : topology.keyspaces()) {
            if (Boolean.FALSE.equals(options.learners())) {
                learners.remove(keyspace);
            } else if (learners.tables(keyspace).isEmpty()) {
                learners.set(keyspace, Set.of());
            }
        }
    }

    private List<ReplicaSet> startShards(ClusterFolder folder, LocalTopology topology) {
        List<ShardState> shards = folder.shards();
        int servers = shards.stream().mapToInt(shard -> shard.tablets().size()).sum();
        Manifest manifest = folder.manifest().orElseThrow();
        report(
                (manifest.complete() ? "Starting " : "Creating ") + servers + (servers == 1 ? " server" : " servers")
                        + " with " + topology.binary(),
                0.1);
        return Service.startAll(shards, state -> topology.start(state, () -> serverIsUp(servers)));
    }

    private synchronized void serverIsUp(int servers) {
        serversUp++;
        report("Server " + serversUp + " of " + servers + " is up", 0.1 + 0.5 * serversUp / servers);
    }

    private synchronized void report(String message, double fraction) {
        listener.accept(new StartProgress(message, fraction));
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread.ofPlatform().name("start")::start);
    }

    private static <T> T result(CompletableFuture<T> future) throws InterruptedException {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw new EngineException(
                    "The start failed: " + future.exceptionNow().getMessage(), e);
        }
    }
}
