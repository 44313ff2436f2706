package org.shardscope.engine.tablet;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.TabletType;
import org.shardscope.engine.tablet.throttle.Metric;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** The tablets of one shard: a primary, and the replicas that follow it. Roles and members change while it runs. */
public final class ReplicaSet implements Parallel.Service {
    private final ShardId id;
    private final ShardHost host;
    private final Replication replication;
    private final Tablet.Context context;
    private final BinlogFollowers followers;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final Instant primarySince;
    private final int rewinds;
    /** The primary is first. Empty while the shard starts. */
    private volatile List<Tablet> tablets = List.of();

    private @Nullable ShardUpkeep upkeep;

    private ReplicaSet(ShardState state, ShardHost host) {
        this.host = host;
        id = state.primary().shard();
        replication = Replication.of(host.binary());
        context = new Tablet.Context(host.accounts().gateway(), new HeartbeatHistory(), this::worst, host.oversight());
        followers = new BinlogFollowers(state.followers(), this::store);
        primarySince = state.primarySince();
        rewinds = state.rewinds();
    }

    /** Starts a shard that stores nothing of its own. {@code specs} has the primary first. */
    public static ReplicaSet start(
            List<TabletSpec> specs,
            ServerBinary binary,
            ServerAccounts accounts,
            Oversight oversight,
            Runnable onServerUp) {
        return start(ShardState.of(specs), new ShardHost(binary, accounts, oversight, _ -> {}), onServerUp);
    }

    /** Starts the servers side by side, and calls {@code onServerUp} for each. */
    public static ReplicaSet start(ShardState state, ShardHost host, Runnable onServerUp) {
        ReplicaSet shard = new ReplicaSet(state, host);
        List<TabletSpec> specs = state.tablets();
        List<ServerKeeper> servers = Parallel.start(specs, spec -> {
            ServerKeeper server = shard.startServer(spec);
            onServerUp.run();
            return server;
        });
        List<Tablet> tablets = new ArrayList<>();
        try {
            servers.getFirst().assume(primary -> primary.update("SET GLOBAL read_only = OFF"));
            for (ServerKeeper server : servers.subList(1, servers.size())) {
                shard.follow(server, servers.getFirst());
            }
            for (int i = 0; i < specs.size(); i++) {
                tablets.add(new Tablet(specs.get(i), servers.get(i), shard.context));
            }
        } catch (RuntimeException e) {
            Parallel.close(tablets);
            Parallel.close(servers);
            throw e;
        }
        shard.arrange(tablets);
        return shard;
    }

    private ServerKeeper startServer(TabletSpec spec) {
        ServerKeeper server = new ServerKeeper(
                host.binary(), TabletSettings.of(spec, host.binary().kind(), host.accounts()));
        server.onRestart(this::announce);
        return server;
    }

    private void follow(ServerKeeper replica, ServerKeeper primary) {
        int port = primary.server().port();
        replica.assume(
                server -> replication.follow(server, port, host.accounts().replication()));
    }

    /** Starts another replica from a copy of the primary's files. */
    public synchronized Tablet add(TabletSpec spec) {
        ServerFolder folder = new ServerFolder(spec.folder());
        try {
            replication.copy(primary().server(), folder);
            folder.adoptDraft(replication.statementsForCopy());
        } catch (IOException e) {
            throw new ClusterException("Cannot copy the primary's files: " + e, e);
        }
        ServerKeeper server = startServer(spec);
        try {
            follow(server, primary().keeper());
            Tablet tablet = new Tablet(spec, server, context);
            arrange(Stream.concat(tablets.stream(), Stream.of(tablet)).toList());
            store();
            return tablet;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Stops a replica for good. Its folder stays. */
    public synchronized void remove(Tablet replica) {
        if (replica.equals(primary())) {
            throw new ClusterException(replica.spec().alias() + " is the primary of " + id + ". Reparent first.");
        }
        arrange(tablets.stream().filter(tablet -> !tablet.equals(replica)).toList());
        store();
        replica.close();
    }

    private synchronized void arrange(List<Tablet> primaryFirst) {
        if (upkeep != null) {
            upkeep.close();
        }
        tablets = List.copyOf(primaryFirst);
        upkeep = new ShardUpkeep(this, replication);
        announce();
    }

    private synchronized void store() {
        host.store().accept(state());
    }

    public ShardState state() {
        return new ShardState(tablets.stream().map(Tablet::spec).toList(), primarySince, followers.names(), rewinds);
    }

    /**
     * Calls the listener after each change of primary, of members, of a tablet's type, or of a server's process. It runs
     * in the middle of that change, so it must be quick and must not change the shard. Closing the result ends the calls.
     */
    public Parallel.Service onChange(Runnable listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    private void announce() {
        listeners.forEach(Runnable::run);
    }

    public ShardId id() {
        return id;
    }

    /** The primary now. Ask again after any failure. */
    public Tablet primary() {
        return tablets.getFirst();
    }

    /** All but the primary, of any type. */
    public List<Tablet> replicas() {
        List<Tablet> all = tablets;
        return all.subList(1, all.size());
    }

    public Instant primarySince() {
        return primarySince;
    }

    public List<Tablet> tablets() {
        return tablets;
    }

    /** The tablets' types at one moment, with the primary first. */
    public Map<Tablet, TabletType> roles() {
        Map<Tablet, TabletType> roles = new LinkedHashMap<>();
        tablets.forEach(tablet -> roles.put(tablet, tablet.spec().type()));
        return roles;
    }

    public BinlogFollowers followers() {
        return followers;
    }

    /**
     * How often the shard may have lost acknowledged commits, by a forced promotion or a restore. It grows before the
     * shard serves again. Whoever has copied its rows must then start afresh.
     */
    public int rewinds() {
        return rewinds;
    }

    /** A tablet that cannot be measured makes the shard's lag unknown: it may be any distance behind. */
    public Reading worstLag() {
        return worst(Metric.LAG);
    }

    private Reading worst(Metric metric) {
        return tablets.stream()
                .map(tablet -> tablet.metric(metric))
                .reduce(Reading::worse)
                .orElse(Reading.NOT_COLLECTED);
    }

    /** Waits until the replicas have all that the primary has now and their lag is known. False if time ran out. */
    public boolean awaitReplicas(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        String position;
        try (ServerConnection server = ServerConnection.open(primary().server().address())) {
            position = replication.position(server);
        }
        for (Tablet replica : replicas()) {
            try (ControlConnection connection =
                    new ControlConnection(replica.server().address())) {
                if (!await(deadline, () -> hasApplied(connection, position))) {
                    return false;
                }
            }
        }
        return await(deadline, () -> worstLag() instanceof Reading.Measured);
    }

    private boolean hasApplied(ControlConnection replica, String position) {
        try {
            return replica.use(server -> replication.hasApplied(server, position));
        } catch (SqlError restarting) {
            return false;
        }
    }

    private static boolean await(long deadline, BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(10);
        }
        return true;
    }

    @Override
    public synchronized void close() {
        listeners.clear();
        if (upkeep != null) {
            upkeep.close();
        }
        // MySQL takes 8 s longer to stop while it still has a replica.
        Parallel.close(replicas());
        primary().close();
    }
}
