package org.shardscope.app.incidents.sampling;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.statement.StatementNamer;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.DeadlockSide;
import org.shardscope.client.admin.activity.DigestReader;
import org.shardscope.client.admin.activity.GatewayLockWaits;
import org.shardscope.client.admin.activity.GaugeReader;
import org.shardscope.client.admin.activity.Limitation;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.admin.activity.ServerSession;
import org.shardscope.client.admin.activity.SessionDraft;
import org.shardscope.client.admin.activity.WaitKind;
import org.shardscope.client.admin.activity.WatchedServer;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Waiting;

/** One server's readings. There is never more than one under way, and a slow or failing server is asked less often. */
final class ServerLane implements AutoCloseable {
    static final long TOTALS_PERIOD = 10_000;

    private static final long LONGEST_PAUSE = 15_000;
    /** So that a server spends at most this share of one connection's time on being watched. */
    private static final int PAUSE_PER_READING = 4;

    private static final long HELD_FOR = 2500;
    private static final long GIVEN_UP_AFTER = 15_000;
    private static final long REPLICAS_PERIOD = 30_000;

    /** @param totalsAtOnce bounds the memory that many servers' digests take together */
    record Shared(
            ExecutorService threads, DigestNames names, Semaphore totalsAtOnce, Consumer<ServerTotals> onTotals) {}

    /** Times are of {@link #now}. */
    record Reading(List<SeenSession> sessions, long heldUntil) {}

    final Subject subject;
    private final WatchedServer server;
    private final Shared shared;
    private final boolean findsReplicas;

    // For the sampler's thread.
    private Future<?> running = CompletableFuture.completedFuture(true);
    private long startedAt;
    private @Nullable Reading handedOut;

    // For the reading under way.
    private long lastTook;
    private int failures;
    private long totalsReadAt;
    private long replicasDue = now();
    private List<SeenSession> previous = List.of();
    private Optional<Limitation> totalsFailure = Optional.empty();

    private volatile boolean busy;
    private volatile long due = now();
    private volatile @Nullable Reading latest;
    private volatile Set<Limitation> limitations = Set.of();
    private volatile List<ServerRoute> replicas = List.of();

    ServerLane(ClusterClient client, ServerRoute route, Shared shared) {
        subject = new Subject(
                route.place().keyspace(), route.place().shard(), route.place().name());
        server = new WatchedServer(client, route);
        findsReplicas = route.way() == ServerRoute.Way.DIRECT;
        this.shared = shared;
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** Counts the latch down once the sessions are read, or at once if this server is not asked now. */
    void start(GatewayLockWaits inGateway, CountDownLatch sessionsRead) {
        if (busy && now() - startedAt > GIVEN_UP_AFTER) {
            running.cancel(true);
        }
        if (busy || now() < due) {
            sessionsRead.countDown();
            return;
        }
        begin(() -> {
            boolean answered;
            try {
                answered = readSessions(inGateway);
            } finally {
                sessionsRead.countDown();
            }
            if (answered && System.currentTimeMillis() / TOTALS_PERIOD != totalsReadAt / TOTALS_PERIOD) {
                readTotals();
            }
        });
    }

    private void begin(Runnable reading) {
        busy = true;
        startedAt = now();
        running = shared.threads().submit(() -> {
            try {
                reading.run();
            } finally {
                busy = false;
            }
        });
    }

    /** Reads the totals of the last seconds, and returns when it has. */
    void finish(Deadline deadline) {
        if (Waiting.until(deadline.left(), () -> !busy) && failures == 0 && totalsReadAt > 0) {
            begin(this::readTotals);
            var _ = Waiting.until(deadline.left(), () -> !busy);
        }
    }

    private boolean readSessions(GatewayLockWaits inGateway) {
        long began = now();
        try {
            Optional<List<SeenSession>> sessions = server.sessions(inGateway).map(this::named);
            long took = now() - began;
            // One slow answer may be a hiccup, or the connecting.
            long pause = Math.min(LONGEST_PAUSE, PAUSE_PER_READING * Math.min(took, lastTook));
            lastTook = took;
            failures = 0;
            due = began + pause;
            previous = sessions.orElse(List.of());
            latest = sessions.map(seen -> new Reading(seen, now() + pause + HELD_FOR))
                    .orElse(null);
            noteLimitations();
            return true;
        } catch (ClusterException | RuntimeException e) {
            due = began + Math.min(LONGEST_PAUSE, 500L << Math.min(failures++, 5));
            latest = null;
            limitations = Set.of(failure("A server cannot be read: ", e));
            return false;
        }
    }

    private static Limitation failure(String words, Exception cause) {
        return new Limitation(words + (Thread.interrupted() ? "It did not answer in time." : Words.reason(cause)), "");
    }

    private void noteLimitations() {
        limitations = Stream.concat(server.limitations().stream(), totalsFailure.stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    private List<SeenSession> named(List<SessionDraft> drafts) {
        List<ServerSession> sessions =
                drafts.stream().map(SessionDraft::session).toList();
        Set<Long> blockers = sessions.stream()
                .flatMap(session -> session.waits().stream())
                .map(ServerSession.LockWait::blocker)
                .collect(Collectors.toSet());
        Map<Long, SeenSession> before = previous.stream()
                .collect(Collectors.toMap(seen -> seen.session().connection(), seen -> seen));
        List<SeenSession> all = new ArrayList<>();
        for (int i = 0; i < drafts.size(); i++) {
            ServerSession session = sessions.get(i);
            StatementNamer.Named named = StatementNamer.name(
                    DigestNames.database(subject, session.database()),
                    drafts.get(i).text(),
                    drafts.get(i).digestText(),
                    !subject.keyspace().isEmpty());
            boolean idle = session.state() == WaitKind.IDLE;
            boolean own = drafts.get(i).text().contains(WatchQuery.MARK);
            if (named.housekeeping()
                    && (own || !idle)
                    && session.waits().isEmpty()
                    && !blockers.contains(session.connection())) {
                continue;
            }
            Optional<WatchedStatement> statement =
                    Optional.of(named.statement()).filter(known -> !known.equals(WatchedStatement.UNKNOWN));
            Optional<WatchedStatement> earlier = Optional.ofNullable(before.get(session.connection()))
                    .filter(seen -> idle && session.continues(seen.session()))
                    .flatMap(SeenSession::statement);
            all.add(new SeenSession(
                    subject,
                    session,
                    session.isReplication()
                            ? statement.or(() -> Optional.of(WatchedStatement.REPLICATION))
                            : statement.or(() -> earlier)));
        }
        return all;
    }

    private void readTotals() {
        try {
            if (!shared.totalsAtOnce().tryAcquire(500, TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException _) {
            return;
        }
        long time = System.currentTimeMillis();
        Interval since = new Interval(totalsReadAt == 0 || totalsReadAt >= time ? time - 1 : totalsReadAt, time);
        totalsReadAt = time;
        try {
            GaugeReader.Gauges gauges = server.gauges();
            Optional<List<DigestReader.DigestDelta>> deltas = server.digests();
            var executed = deltas.isEmpty()
                    ? Optional.<List<ServerTotals.Executed>>empty()
                    : Optional.of(shared.names().name(server, subject, deltas.get()));
            shared.onTotals()
                    .accept(new ServerTotals(
                            subject, since, executed, gauges.values(), deadlock(gauges.deadlock(), time)));
            if (findsReplicas && now() >= replicasDue) {
                replicasDue = now() + REPLICAS_PERIOD;
                replicas = server.replicas();
            }
            totalsFailure = Optional.empty();
        } catch (ClusterException | RuntimeException e) {
            totalsFailure = Optional.of(failure("A server's statement totals cannot be read: ", e));
        } finally {
            shared.totalsAtOnce().release();
        }
        noteLimitations();
    }

    private Optional<SeenDeadlock> deadlock(List<DeadlockSide> sides, long now) {
        return sides.stream()
                .findFirst()
                .map(first -> new SeenDeadlock(
                        now - first.secondsAgo() * 1000,
                        subject,
                        sides.stream()
                                .map(side -> new SeenDeadlock.Side(
                                        side.connection(),
                                        StatementNamer.name(
                                                        "",
                                                        side.statement(),
                                                        "",
                                                        !subject.keyspace().isEmpty())
                                                .statement()
                                                .text(),
                                        side.wanted(),
                                        side.rolledBack()))
                                .toList()));
    }

    /** The latest reading, while it may still stand for the present. */
    Optional<Reading> reading() {
        return Optional.ofNullable(latest).filter(reading -> now() <= reading.heldUntil());
    }

    /** Whether this is the first tick to have that reading. */
    boolean isNews(Reading reading) {
        boolean news = handedOut == null || handedOut.heldUntil() != reading.heldUntil();
        handedOut = reading;
        return news;
    }

    /** Whether it has been read in full once, or has failed. */
    boolean hasBeenTried() {
        return !busy && (totalsReadAt > 0 || !limitations.isEmpty());
    }

    Set<Limitation> limitations() {
        return limitations;
    }

    List<ServerRoute> replicas() {
        return replicas;
    }

    @Override
    public void close() {
        running.cancel(true);
        server.close();
    }
}
