package org.shardscope.app.monitor.backfill;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.LiveTopology;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.throttler.ThrottlerReader;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** One run of the backfill: it writes to its own table until a limit or {@link #stop} ends it, then empties the table. */
public final class Backfill {
    public static final int WRITERS = 20;
    public static final int BATCH_ROWS = ScratchTable.BATCH_ROWS;

    private static final Duration SUPERVISION_PERIOD = Duration.ofMillis(250);

    public enum Phase {
        WAITING_FOR_REPLICAS,
        WRITING,
        EMPTYING
    }

    public enum Ending {
        TIME_UP,
        STOPPED,
        BACKLOG_FULL,
        /** The connection is read-only, or has become so. Emptying the table would be a write too, so it is left. */
        READ_ONLY
    }

    /** Where a run stands; {@code sleeping} counts the writers that the throttler has just refused. */
    public record Progress(Phase phase, long rows, int sleeping, Duration left) {}

    public record Outcome(Ending ending, long rows) {}

    private final ClusterClient client;
    private final LiveTopology topology;
    private final String keyspace;
    private final ThrottlerReader throttlers;
    private final BackfillLimits limits;
    private final ScratchTable table = new ScratchTable();
    private final CountDownLatch stopRequested = new CountDownLatch(1);
    private volatile boolean ignoreThrottler;

    public Backfill(ClusterConnection connection, String keyspace, BackfillLimits limits) {
        client = connection.client();
        topology = connection.topology();
        throttlers = new ThrottlerReader(client);
        this.keyspace = keyspace;
        this.limits = limits;
    }

    /** Whether the keyspace has the backfill's own table, as the sample does. */
    public static boolean canRunIn(ClusterClient client, Keyspace keyspace) throws SqlFailure {
        try (SqlSession session = client.openSession(keyspace.name())) {
            return ScratchTable.existsIn(session);
        }
    }

    /** Takes effect at once, also during the run. */
    public void setIgnoreThrottler(boolean ignore) {
        ignoreThrottler = ignore;
    }

    public void stop() {
        stopRequested.countDown();
    }

    /** Blocks until the run has ended and the table is empty again. */
    public Outcome run(Consumer<Progress> progress) throws ClusterException, InterruptedException {
        var _ = topology.read();
        try (SqlSession session = client.openSession(keyspace)) {
            // What an earlier run left unapplied would add to this one's disk use.
            while (statuses().stream().anyMatch(Backfill::isBehind)) {
                progress.accept(new Progress(Phase.WAITING_FOR_REPLICAS, 0, 0, limits.duration()));
                if (pauseUnlessStopped()) {
                    return new Outcome(Ending.STOPPED, 0);
                }
            }
            if (client.readOnly()) {
                return new Outcome(Ending.READ_ONLY, 0);
            }
            table.empty(session);
            Writers writers = new Writers(client, keyspace, table, () -> ignoreThrottler);
            Ending ending;
            try {
                writers.start(WRITERS);
                ending = supervise(writers, session, progress);
            } finally {
                writers.stop();
                progress.accept(new Progress(Phase.EMPTYING, writers.written(), 0, Duration.ZERO));
                if (!client.readOnly()) {
                    table.empty(session);
                }
            }
            return new Outcome(client.readOnly() ? Ending.READ_ONLY : ending, writers.written());
        }
    }

    private Ending supervise(Writers writers, SqlSession session, Consumer<Progress> progress)
            throws ClusterException, InterruptedException {
        long deadline = System.nanoTime() + limits.duration().toNanos();
        Backlog backlog = new Backlog();
        do {
            writers.throwIfFailed();
            if (client.readOnly()) {
                return Ending.READ_ONLY;
            }
            long now = System.nanoTime();
            long written = writers.written();
            if (now - deadline >= 0) {
                return Ending.TIME_UP;
            }
            progress.accept(new Progress(Phase.WRITING, written, writers.sleeping(), Duration.ofNanos(deadline - now)));
            if (backlog.update(now / 1e9, written, worstLag()) >= limits.backlogRows()) {
                return Ending.BACKLOG_FULL;
            }
            if (table.rows() >= limits.tableRows()) {
                table.empty(session);
            }
        } while (!pauseUnlessStopped());
        return Ending.STOPPED;
    }

    private boolean pauseUnlessStopped() throws InterruptedException {
        return stopRequested.await(SUPERVISION_PERIOD.toMillis(), TimeUnit.MILLISECONDS);
    }

    private OptionalDouble worstLag() throws InterruptedException {
        try {
            List<Double> lags = statuses().stream()
                    .map(status -> status.own().getOrDefault(ThrottlerStatus.LAG, Double.NaN))
                    .toList();
            return lags.contains(Double.NaN)
                    ? OptionalDouble.empty()
                    : lags.stream().mapToDouble(Double::doubleValue).max();
        } catch (ClusterException _) {
            return OptionalDouble.empty();
        }
    }

    private static boolean isBehind(ThrottlerStatus status) {
        return status.own().getOrDefault(ThrottlerStatus.LAG, 0.0)
                > status.config().thresholds().getOrDefault(ThrottlerStatus.LAG, Double.POSITIVE_INFINITY);
    }

    /** Those that take the writes now, which a reshard changes. */
    private List<Shard> shards() {
        return topology.current()
                .keyspace(keyspace)
                .map(Keyspace::servingShards)
                .orElse(List.of());
    }

    /** Each replica's own, since a primary's answer leaves out one that is down. A learner has no throttler. */
    private List<ThrottlerStatus> statuses() throws ClusterException, InterruptedException {
        List<ThrottlerStatus> statuses = new ArrayList<>();
        for (Shard shard : shards()) {
            for (Tablet tablet : shard.tablets()) {
                if (!TabletState.roleOf(tablet).equals(TabletState.LEARNER)) {
                    statuses.add(throttlers.ownValues(tablet));
                }
            }
        }
        return statuses;
    }
}
