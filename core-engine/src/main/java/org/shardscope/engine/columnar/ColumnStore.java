package org.shardscope.engine.columnar;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.support.Worker;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.operator.TableAccess;
import org.shardscope.engine.tablet.query.Timings;

/** The learners of a cluster and their store. It costs nothing until it is given a shard to follow. */
public final class ColumnStore implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ColumnStore.class.getName());

    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** How long a reader may wait, and what throws if its statement has been killed. */
    public record Patience(Duration limit, Runnable checkCancelled) {}

    /**
     * How one learner stands.
     *
     * @param delay empty while it is copying, or gets no heartbeats from its primary
     * @param absent why each table that it should follow is not there
     */
    public record Status(Optional<Duration> delay, Map<String, Long> rows, Map<String, String> absent) {}

    private final ServerKind server;
    private final Semaphore signal = new Semaphore(0);
    private final Map<ShardId, Learner> learners = new ConcurrentHashMap<>();
    private final Map<ShardId, Timings> queries = new ConcurrentHashMap<>();
    private final PublishedState published = new PublishedState();
    private final Cuts cuts;
    private final Snapshots snapshots;
    private volatile Map<ShardId, LearnerSource> wanted = Map.of();
    private volatile @Nullable ColumnDatabase database;
    private volatile @Nullable String trouble;
    private @Nullable Worker applier;

    /** Before the store is made afresh. Only the applier's thread uses it. */
    private Duration pause = Duration.ZERO;

    public ColumnStore(ServerKind server, CommitFence fence) {
        this.server = server;
        cuts = new Cuts(fence, learners, signal::release);
        snapshots = new Snapshots(cuts, published, this::beginSnapshot);
    }

    /** DuckDB takes what follows {@code ;} or {@code ?} in a path for options. */
    public static boolean canLiveIn(Path folder) {
        return CharMatcher.anyOf(";?").matchesNoneOf(folder.toAbsolutePath().toString());
    }

    /** Follows just these shards from now on, and drops what it has of any other. With none, it closes its file. */
    public synchronized void follow(Path folder, Map<ShardId, LearnerSource> sources) {
        wanted = Map.copyOf(sources);
        signal.release();
        if (sources.isEmpty()) {
            close();
        } else if (applier == null) {
            applier = Worker.looping("learner-apply", FIRST_PAUSE, () -> apply(folder));
        }
    }

    /** Runs until nothing is wanted any more, or the store has failed. Returns the pause before the next attempt. */
    private Duration apply(Path folder) {
        Deadline lasting = Deadline.after(LONGEST_PAUSE.multipliedBy(10));
        try (ColumnDatabase opened = new ColumnDatabase(folder, Collations.of(server));
                DuckDBConnection store = opened.connect()) {
            database = opened;
            trouble = null;
            new Applier(new LearnerContext(opened, store, signal::release), cuts, published, signal, learners)
                    .run(() -> wanted.isEmpty() ? null : wanted);
        } catch (SQLException | IOException | InterruptedException | RuntimeException | Error e) {
            trouble = "it has failed: " + e.getMessage();
            published.clear();
            LOG.log(Level.WARNING, "the column store failed, and will be copied afresh", e);
            discard(folder);
        } finally {
            database = null;
            published.clear();
        }
        // A disk that stays too small is not filled again and again.
        pause = lasting.hasPassed()
                ? FIRST_PAUSE
                : Comparators.min(pause.multipliedBy(2).plus(FIRST_PAUSE), LONGEST_PAUSE);
        return pause;
    }

    /** The store is only a copy. Deleting it mends any damage, and gives a full disk back to the servers. */
    private void discard(Path folder) {
        ColumnDatabase failed = database;
        Waiting.until(LONGEST_PAUSE, () -> failed == null || !failed.isInUse() || wanted.isEmpty());
        if (!wanted.isEmpty()) {
            try {
                MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
                wanted.values().forEach(LearnerSource::releaseLogs);
            } catch (IOException | RuntimeException e) {
                LOG.log(Level.WARNING, "cannot discard the column store", e);
            }
        }
    }

    public ColumnCatalog catalog() {
        return published.catalog();
    }

    /** The catalog once it has all DDL so far and no copy is under way in these keyspaces, or when patience ends. */
    public ColumnCatalog settledCatalog(Set<String> keyspaces, Patience patience) {
        List<ShardId> shards = wanted.keySet().stream()
                .filter(shard -> keyspaces.contains(shard.keyspace()))
                .toList();
        if (!shards.isEmpty()) {
            var _ = snapshots.awaitCut(
                    patience,
                    (view, cut) -> view.hasReached(shards, cut)
                            && shards.stream()
                                    .allMatch(shard -> Objects.requireNonNull(
                                                    view.shards().get(shard))
                                            .settled()));
        }
        return catalog();
    }

    /**
     * Opens a snapshot with every commit that was acknowledged before this call, and no part of any other.
     *
     * @param readRows reads those of the tables that come from the row store. The snapshot is refused unless they are
     *     unchanged in it
     * @throws SqlError {@link Store#UNAVAILABLE}
     */
    public ColumnSnapshot open(List<TableAccess> accesses, Runnable readRows, Patience patience) {
        Set<ShardId> shards =
                accesses.stream().flatMap(access -> access.shards().stream()).collect(Collectors.toSet());
        if (!wanted.keySet().containsAll(shards)) {
            throw Store.unavailable("a shard has no learner");
        }
        ColumnSnapshot snapshot = snapshots.open(shards, accesses, readRows, patience);
        if (snapshot == null) {
            throw Store.unavailable(Objects.requireNonNullElse(
                    trouble, "its learners did not catch up within " + patience.limit.toSeconds() + " s"));
        }
        return snapshot;
    }

    private ColumnSnapshot beginSnapshot() {
        ColumnDatabase open = database;
        if (open == null) {
            throw Store.unavailable(Objects.requireNonNullElse(trouble, "it is closed"));
        }
        return new ColumnSnapshot(open, published, this::queries);
    }

    /** The queries that have read the shard's learner. */
    public Timings queries(ShardId shard) {
        return queries.computeIfAbsent(shard, _ -> new Timings());
    }

    public Status status(ShardId shard) {
        ShardView view = published.view().shards().get(shard);
        Learner learner = learners.get(shard);
        Map<String, Long> rows = new TreeMap<>();
        Map<String, String> absent = new TreeMap<>();
        if (view == null || learner == null) {
            return new Status(Optional.empty(), rows, absent);
        }
        view.tables().forEach((name, table) -> {
            switch (table) {
                case ShardView.Ready ready -> rows.put(name, ready.rows());
                case ShardView.Absent reason -> absent.put(name, reason.reason());
            }
        });
        return new Status(learner.delay(view).filter(_ -> view.settled()), rows, absent);
    }

    /** Stops, and keeps what is stored. */
    @Override
    public synchronized void close() {
        wanted = Map.of();
        signal.release();
        if (applier != null) {
            applier.stop();
            applier.join();
            applier = null;
        }
    }
}
