package org.shardscope.engine.tablet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** The tablets of one shard: a primary, and the replicas that follow it. */
public final class ReplicaSet implements Parallel.Service {
    private static final Duration UPKEEP_INTERVAL = Duration.ofMillis(250);

    private final Replication replication;
    private final Instant primarySince = Instant.now();
    private final List<Periodic> upkeep = new ArrayList<>();
    private final List<ControlConnection> upkeepConnections = new ArrayList<>();
    /** The primary is first. Empty while the shard starts. */
    private volatile List<Tablet> tablets = List.of();

    private ReplicaSet(Replication replication) {
        this.replication = replication;
    }

    /** Starts the servers side by side. {@code specs} has the primary first; {@code onServerUp} is called for each. */
    public static ReplicaSet start(
            List<TabletSpec> specs, ServerBinary binary, ServerAccounts accounts, Runnable onServerUp) {
        List<ServerKeeper> servers = Parallel.start(specs, spec -> {
            ServerKeeper server = new ServerKeeper(binary, TabletSettings.of(spec, binary.kind(), accounts));
            onServerUp.run();
            return server;
        });
        Replication replication = Replication.of(binary);
        ReplicaSet shard = new ReplicaSet(replication);
        Tablet.Context context = new Tablet.Context(accounts.gateway(), new HeartbeatHistory(), shard::worstLag);
        int primaryPort = servers.getFirst().server().port();
        List<Tablet> tablets = new ArrayList<>();
        try {
            servers.getFirst().assume(primary -> primary.update("SET GLOBAL read_only = OFF"));
            for (ServerKeeper server : servers.subList(1, servers.size())) {
                server.assume(replica -> replication.follow(replica, primaryPort, accounts.replication()));
            }
            for (int i = 0; i < specs.size(); i++) {
                tablets.add(new Tablet(specs.get(i), servers.get(i), context));
            }
        } catch (RuntimeException e) {
            Parallel.close(tablets);
            Parallel.close(servers);
            throw e;
        }
        shard.tablets = List.copyOf(tablets);
        shard.startUpkeep();
        return shard;
    }

    private void startUpkeep() {
        BinlogPurger purger = new BinlogPurger(
                replication, tablets.stream().map(this::connectionTo).toList());
        upkeep.add(new Periodic("binlog purge of " + id(), UPKEEP_INTERVAL, purger::purge));
        upkeep.add(new Periodic(
                "throttlers of " + id(),
                UPKEEP_INTERVAL,
                () -> tablets.forEach(tablet -> tablet.throttler().observe())));
        for (Tablet replica : replicas()) {
            ReplicaMender mender = new ReplicaMender(replication, member(primary()), member(replica));
            upkeep.add(
                    new Periodic("check of " + replica.spec().alias(), UPKEEP_INTERVAL.multipliedBy(2), mender::check));
        }
    }

    private ReplicaMender.Member member(Tablet tablet) {
        return new ReplicaMender.Member(tablet, connectionTo(tablet));
    }

    private ControlConnection connectionTo(Tablet tablet) {
        ControlConnection connection = new ControlConnection(tablet.server().address());
        upkeepConnections.add(connection);
        return connection;
    }

    public ShardId id() {
        return primary().spec().shard();
    }

    public Tablet primary() {
        return tablets.getFirst();
    }

    public List<Tablet> replicas() {
        return tablets.subList(1, tablets.size());
    }

    public Instant primarySince() {
        return primarySince;
    }

    public List<Tablet> tablets() {
        return tablets;
    }

    /** A tablet that cannot be measured makes the shard's lag unknown: it may be any distance behind. */
    public Reading worstLag() {
        return tablets.stream().map(Tablet::lag).reduce(Reading::worse).orElse(Reading.NOT_COLLECTED);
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
    public void close() {
        upkeep.forEach(Periodic::close);
        upkeepConnections.forEach(ControlConnection::close);
        // MySQL takes 8 s longer to stop while it still has a replica.
        Parallel.close(replicas());
        primary().close();
    }
}
