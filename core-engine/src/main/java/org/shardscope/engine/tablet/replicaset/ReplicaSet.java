package org.shardscope.engine.tablet.replicaset;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.support.Worker;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.tablet.Heartbeat;
import org.shardscope.engine.tablet.HeartbeatHistory;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.MetricReading;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replication.BinlogFollowers;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.ServerKeeper;
import org.shardscope.engine.tablet.server.ServerSettings;
import org.shardscope.engine.value.SqlError;

/** The tablets of one shard: a primary, and the replicas that follow it. Roles and members change while it runs. */
public final class ReplicaSet implements Service {
    /** How long statements wait for a shard that is changing its primary. */
    private static final Duration CHANGE_LIMIT = Duration.ofSeconds(10);

    /** {@code tablets} and {@code specs} are in one order, with the primary first. */
    private record Arrangement(List<LocalTablet> tablets, List<TabletSpec> specs, Instant primarySince, int rewinds) {}

    private final ShardId id;
    private final ShardHost host;
    private final Replication replication;
    private final LocalTablet.Context context;
    private final BinlogFollowers followers;
    private final Roles roles;
    private final Reparenting reparenting;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    /** Held for every change of roles, members or files. */
    private final ReentrantLock lock = new ReentrantLock(true);
    /** Held only while storing, which followers may need during a long change. */
    private final Object storing = new Object();

    private volatile Arrangement arrangement;
    private volatile long changeBeganAt = System.nanoTime() - CHANGE_LIMIT.toNanos();
    private volatile boolean closed;
    private volatile @Nullable Worker watcher;
    private @Nullable ShardUpkeep upkeep;

    private ReplicaSet(ShardState state, ShardHost host) {
        this.host = host;
        id = state.primary().shard();
        replication = Replication.of(host.binary());
        context = new LocalTablet.Context(
                host.accounts().gateway(), new HeartbeatHistory(), this::worst, host.oversight());
        followers = new BinlogFollowers(state.followers(), () -> store(UnaryOperator.identity()));
        arrangement = new Arrangement(List.of(), state.tablets(), state.primarySince(), state.rewinds());
        roles = new Roles(this, replication, host.accounts().replication());
        reparenting = new Reparenting(this, roles);
    }

    /** Starts the servers side by side, and calls {@code onServerUp} for each. */
    public static ReplicaSet start(ShardState state, ShardHost host, Runnable onServerUp) {
        ReplicaSet shard = new ReplicaSet(state, host);
        List<TabletSpec> emptied = state.tablets().stream()
                .filter(spec -> state.primary().hasData() && !spec.hasData())
                .toList();
        List<LocalTablet> tablets = Service.startAll(state.tablets(), spec -> {
            LocalTablet tablet = shard.startTablet(spec);
            onServerUp.run();
            return tablet;
        });
        shard.arrangement =
                new Arrangement(List.copyOf(tablets), state.tablets(), state.primarySince(), state.rewinds());
        try {
            shard.exclusively(() -> {
                tablets.stream()
                        .filter(tablet -> emptied.contains(tablet.spec()))
                        .forEach(tablet -> shard.roles.condemn(tablet, "its files were gone"));
                shard.roles.lead();
                shard.renewUpkeep();
            });
        } catch (RuntimeException e) {
            shard.close();
            throw e;
        }
        shard.supervise();
        return shard;
    }

    private void supervise() {
        Supervisor supervisor = new Supervisor(this, roles);
        watcher = Worker.repeating("supervisor of " + id, Supervisor.INTERVAL, () -> exclusively(supervisor::watch));
    }

    LocalTablet startTablet(TabletSpec spec) {
        List<TabletSpec> all = Stream.concat(arrangement.specs().stream(), Stream.of(spec))
                .distinct()
                .toList();
        ServerSettings settings = TabletSettings.of(spec, host.binary(), host.accounts())
                .withNiceness(TabletSettings.niceness(spec, all));
        ServerKeeper server = new ServerKeeper(host.binary(), settings, this::announce);
        try {
            return new LocalTablet(spec, server, context);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    public Reparenting reparenting() {
        return reparenting;
    }

    /** Adds, removes, retypes, stops and starts replicas. */
    public Membership membership() {
        return new Membership(this, roles);
    }

    /** Copies the shard's files, and puts copies back. */
    public ShardImages images() {
        return new ShardImages(this, roles, host);
    }

    <T> T locked(Supplier<T> work) {
        lock.lock();
        try {
            if (closed) {
                throw new EngineException("The shard " + id + " has stopped.");
            }
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    void exclusively(Runnable work) {
        locked(() -> {
            work.run();
            return true;
        });
    }

    /** Runs a change during which the shard has no primary for a moment. */
    void changing(Runnable work) {
        exclusively(() -> {
            changeBeganAt = System.nanoTime();
            work.run();
        });
    }

    /** Whether a statement that finds no tablet should wait for one. */
    public boolean isWorthWaitingFor() {
        boolean failureUnnoticed = quorum().isSemiSync()
                && primary().keeper().isClaimed()
                && !primary().server().isAlive();
        boolean unfinished = lock.isLocked() || !primary().keeper().isClaimed();
        return !closed
                && (failureUnnoticed || (unfinished && System.nanoTime() - changeBeganAt < CHANGE_LIMIT.toNanos()));
    }

    /** Stores that a tablet is the primary from now on. The old one takes its place among the replicas. */
    void install(LocalTablet primary, boolean rewound) {
        List<LocalTablet> order = new ArrayList<>(tablets());
        Collections.swap(order, 0, order.indexOf(primary));
        List<TabletSpec> specs = new ArrayList<>();
        for (LocalTablet tablet : order) {
            TabletSpec spec = tablet.spec();
            specs.add(
                    specs.isEmpty()
                            ? spec.withType(TabletType.PRIMARY)
                            : spec.isPrimary() ? spec.withType(TabletType.REPLICA) : spec);
        }
        // Until it leads, it must not answer as a primary.
        primary.queryService().refuseLoans();
        rearrange(old -> new Arrangement(List.copyOf(order), specs, Instant.now(), old.rewinds() + (rewound ? 1 : 0)));
    }

    /** Stores other replicas, or other types for them. */
    void arrange(Map<LocalTablet, TabletType> primaryFirst) {
        List<TabletSpec> specs = new ArrayList<>();
        primaryFirst.forEach((tablet, type) -> specs.add(tablet.spec().withType(type)));
        rearrange(old -> new Arrangement(List.copyOf(primaryFirst.keySet()), specs, old.primarySince(), old.rewinds()));
    }

    private void rearrange(UnaryOperator<Arrangement> change) {
        store(change);
        roles().forEach(LocalTablet::setType);
        tablets()
                .forEach(tablet ->
                        tablet.keeper().setNiceness(TabletSettings.niceness(tablet.spec(), arrangement.specs())));
        renewUpkeep();
        announce();
    }

    private void store(UnaryOperator<Arrangement> change) {
        synchronized (storing) {
            Arrangement next = change.apply(arrangement);
            host.store().accept(new ShardState(next.specs(), next.primarySince(), followers.names(), next.rewinds()));
            arrangement = next;
        }
    }

    private void renewUpkeep() {
        if (upkeep != null) {
            upkeep.close();
        }
        upkeep = new ShardUpkeep(this, replication);
    }

    /**
     * Calls the listener after each change of primary, of members, of a tablet's type, or of a server's process. It runs
     * in the middle of that change, so it must be quick and must not change the shard. Closing the result ends the calls.
     */
    public Service onChange(Runnable listener) {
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
    public LocalTablet primary() {
        return tablets().getFirst();
    }

    /** All but the primary, of any type. */
    public List<LocalTablet> replicas() {
        List<LocalTablet> all = tablets();
        return all.subList(1, all.size());
    }

    public Instant primarySince() {
        return arrangement.primarySince();
    }

    /** The primary is first. Empty while the shard starts. */
    public List<LocalTablet> tablets() {
        return arrangement.tablets();
    }

    /** The tablets' types at one moment, with the primary first. */
    public Map<LocalTablet, TabletType> roles() {
        Arrangement now = arrangement;
        Map<LocalTablet, TabletType> types = new LinkedHashMap<>();
        for (int i = 0; i < now.tablets().size(); i++) {
            types.put(now.tablets().get(i), now.specs().get(i).type());
        }
        return types;
    }

    public Quorum quorum() {
        return Quorum.of(roles(), replication.mostVoters());
    }

    public BinlogFollowers followers() {
        return followers;
    }

    /**
     * How often the shard may have lost acknowledged commits, by a forced promotion or a restore. It grows before the
     * shard serves again. Whoever has copied its rows must then start afresh.
     */
    public int rewinds() {
        return arrangement.rewinds();
    }

    /**
     * Returns once no failover can undo what {@code primary} has logged so far, which a reader of its binary log may see
     * before any replica has it.
     *
     * @throws SqlError if it stops being the primary first
     */
    public void awaitAcknowledged(LocalTablet primary) {
        if (quorum().isSemiSync()) {
            primary.heartbeat().beat();
        }
    }

    Replication replication() {
        return replication;
    }

    /** How far behind a follower is whose newest heartbeat is this; empty while the primary writes none. */
    public Optional<Duration> delayAt(long heartbeat) {
        return heartbeats().delay(heartbeat, Heartbeat.now());
    }

    HeartbeatHistory heartbeats() {
        return context.heartbeats();
    }

    /** A tablet that cannot be measured makes the shard's lag unknown: it may be any distance behind. */
    public MetricReading worstLag() {
        return worst(Metric.LAG);
    }

    private MetricReading worst(Metric metric) {
        return tablets().stream()
                .map(tablet -> tablet.metric(metric))
                .reduce(MetricReading::worse)
                .orElse(MetricReading.NOT_COLLECTED);
    }

    /** Waits until the replicas have all that the primary has now and their lag is known. False if time ran out. */
    public boolean awaitReplicas(Duration limit) throws InterruptedException {
        String position = primary().control().ask(replication::position);
        boolean caughtUp = Waiting.until(
                limit,
                () -> replicas().stream().allMatch(replica -> hasApplied(replica, position))
                        && worstLag() instanceof MetricReading.Measured);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return caughtUp;
    }

    private boolean hasApplied(LocalTablet replica, String position) {
        try {
            return replica.isServing() && replica.control().ask(server -> replication.hasApplied(server, position));
        } catch (SqlError restarting) {
            return false;
        }
    }

    @Override
    public void close() {
        closed = true;
        listeners.clear();
        // No interrupt may cut a change short while it writes files.
        lock.lock();
        try {
            Optional.ofNullable(watcher).ifPresent(Worker::close);
            Optional.ofNullable(upkeep).ifPresent(ShardUpkeep::close);
        } finally {
            lock.unlock();
        }
        boolean waitsForReplicas =
                quorum().isSemiSync() && !primary().heartbeat().stop(Duration.ofSeconds(1));
        if (waitsForReplicas) {
            // A clean stop would tell the waiting commits that they succeeded.
            primary().server().kill();
        }
        // MySQL takes 8 s longer to stop while it still has a replica.
        Service.closeAll(replicas());
        primary().close();
    }
}
