package org.shardscope.app.incidents.sampling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.GatewayLockWaits;
import org.shardscope.client.admin.activity.Limitation;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Worker;

/** Reads all of a connection's servers until it is closed. */
public final class ActivitySampler implements AutoCloseable {
    private static final long PERIOD = 1000;
    /** A tick goes out without the servers that have not answered by then. */
    private static final long PATIENCE = 700;

    private static final int TOTALS_AT_ONCE = 16;
    private static final Duration LAST_READING = Duration.ofSeconds(3);

    private final ClusterConnection connection;
    private final Consumer<ActivityTick> onTick;
    private final ServerLane.Shared shared;
    private final Map<ServerRoute, ServerLane> lanes = new ConcurrentHashMap<>();
    private final CountDownLatch started = new CountDownLatch(1);
    private final Worker clock;
    private long last;

    /** The listeners are called on background threads, {@code onTick} on one and in order. */
    public ActivitySampler(
            ClusterConnection connection, Consumer<ActivityTick> onTick, Consumer<ServerTotals> onTotals) {
        this.connection = connection;
        this.onTick = onTick;
        shared = new ServerLane.Shared(
                Executors.newVirtualThreadPerTaskExecutor(),
                new DigestNames(),
                new Semaphore(TOTALS_AT_ONCE),
                onTotals);
        clock = Worker.looping("activity-sampler", Duration.ofMillis(PERIOD), this::tick);
    }

    /** The routes to a cluster's tablets, or to a plain server itself. */
    private static List<ServerRoute> ownRoutes(ClusterConnection connection) {
        return connection.capabilities().sharded()
                ? ServerRoute.toTablets(
                        connection.topology().current(),
                        connection.capabilities(),
                        connection.has(ClusterPart.VTCTLD)
                                && connection.client().hasVtctld())
                : List.of(ServerRoute.toPlainServer(connection.client()));
    }

    /** Empty if the server is no longer watched. */
    public Optional<ServerRoute> routeTo(Subject server) {
        return lanes.entrySet().stream()
                .filter(lane -> lane.getValue().subject.equals(server))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Waits until every server has been read once or has failed, after which nothing that happens is missed. */
    public boolean awaitStart(Duration limit) throws InterruptedException {
        return started.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Duration tick() throws InterruptedException {
        long time = System.currentTimeMillis();
        followTopology();
        if (started.getCount() > 0 && lanes.values().stream().allMatch(ServerLane::hasBeenTried)) {
            started.countDown();
        }
        GatewayLockWaits inGateway = gatewayWaits();
        CountDownLatch sessionsRead = new CountDownLatch(lanes.size());
        lanes.values().forEach(lane -> lane.start(inGateway, sessionsRead));
        var _ = sessionsRead.await(PATIENCE, TimeUnit.MILLISECONDS);
        // A tick stands for the time since the last, unless the machine slept or its clock was set.
        onTick.accept(collect(new Interval(time > last && time - last <= 3 * PERIOD ? last : time - PERIOD, time)));
        last = time;
        return Duration.ofMillis(PERIOD + 1 - System.currentTimeMillis() % PERIOD);
    }

    private GatewayLockWaits gatewayWaits() throws InterruptedException {
        try {
            return GatewayLockWaits.read(connection.client());
        } catch (ClusterException _) {
            return GatewayLockWaits.NONE; // The gateway is in the same process as vtctld, whose failure is told.
        }
    }

    private void followTopology() {
        Set<ServerRoute> routes = new HashSet<>(ownRoutes(connection));
        lanes.values().forEach(lane -> routes.addAll(lane.replicas()));
        lanes.entrySet().removeIf(lane -> {
            boolean gone = !routes.contains(lane.getKey());
            if (gone) {
                lane.getValue().close();
            }
            return gone;
        });
        routes.forEach(route -> lanes.computeIfAbsent(route, _ -> new ServerLane(connection.client(), route, shared)));
    }

    private ActivityTick collect(Interval time) {
        List<SeenSession> sessions = new ArrayList<>();
        List<Subject> unread = new ArrayList<>();
        Set<Subject> read = new HashSet<>();
        Set<Subject> fresh = new HashSet<>();
        Map<Limitation, List<Subject>> limitations = new LinkedHashMap<>();
        for (ServerLane lane : lanes.values().stream()
                .sorted(Comparator.comparing(each -> each.subject))
                .toList()) {
            lane.reading()
                    .ifPresentOrElse(
                            reading -> {
                                sessions.addAll(reading.sessions());
                                read.add(lane.subject);
                                if (lane.isNews(reading)) {
                                    fresh.add(lane.subject);
                                }
                            },
                            () -> unread.add(lane.subject));
            lane.limitations()
                    .forEach(limitation -> limitations
                            .computeIfAbsent(limitation, _ -> new ArrayList<>())
                            .add(lane.subject));
        }
        return new ActivityTick(time, new SessionMoment(time.end(), sessions, unread, 0), read, fresh, limitations);
    }

    /** Blocks for a last reading of the totals, which would otherwise miss up to ten seconds. */
    @Override
    public void close() {
        clock.close();
        clock.join();
        Deadline deadline = Deadline.after(LAST_READING);
        if (!connection.client().isClosed()) {
            FanOut.each(lanes.values(), lane -> lane.finish(deadline));
        }
        lanes.values().forEach(ServerLane::close);
        shared.threads().shutdownNow();
    }
}
