package org.shardscope.engine.columnar;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.binlog.HistoryLostException;
import org.shardscope.engine.binlog.Horizon;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.SqlError;

/** Follows one shard. Only the applier's thread changes it; {@link #feed} and {@link #delay} serve any thread. */
final class Learner {
    private static final System.Logger LOG = System.getLogger(Learner.class.getName());
    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(250);
    private static final Duration POLL = Duration.ofMillis(50);

    /** A primary sends something ten times a second. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    final ShardTables tables;
    private final Workplace place;
    private final Ledger ledger;
    private final Map<String, Long> changedAt = new HashMap<>();
    private volatile LearnerSource source;
    private volatile @Nullable Feed feed;
    private Instant connectedAt = Instant.MIN;
    private String history = "";
    private @Nullable Checkpoint checkpoint;
    private @Nullable Checkpoint saved;
    private @Nullable Commit last;
    private long reached;

    /** Whether {@link #changedAt} may lack changes that lie before the next cut it reaches. */
    private boolean missedChanges = true;
    /** When the oldest commit that is applied, but not yet visible, was made. */
    private volatile @Nullable Instant applyingSince;

    Learner(ShardId shard, LearnerSource source, Workplace place) throws SQLException {
        this.source = source;
        this.place = place;
        ledger = new Ledger(place.store(), shard);
        tables = new ShardTables(place, ledger);
        List<String> position = ledger.position();
        if (!position.isEmpty()) {
            history = position.getFirst();
            checkpoint = Checkpoint.parse(place.database().collations.serverKind(), position.getLast());
            saved = checkpoint;
        }
    }

    void change(LearnerSource other) throws SQLException {
        if (!other.equals(source)) {
            source = other;
            tables.dropIf(table -> !other.follows(table));
        }
    }

    /** The feed, if it comes from the shard's present primary. */
    @Nullable
    Feed feed() {
        Feed current = feed;
        return current != null && current.failure() == null && current.primary.equals(source.primary())
                ? current
                : null;
    }

    boolean needsConnecting() {
        return feed() == null && Instant.now().minus(RECONNECT_PAUSE).isAfter(connectedAt);
    }

    void connect() throws SQLException {
        LearnerSource.Primary primary = source.primary();
        Feed old = feed;
        if (old != null) {
            old.close();
            LOG.log(System.Logger.Level.DEBUG, "the learner of " + ledger.shard() + " connects again", old.failure());
            if (!old.primary.equals(primary)) {
                // The old primary may hang, or be rebuilt from a backup before a waiting copy has its turn.
                tables.dropCopies();
            }
        }
        if (!primary.history().equals(history) || (old != null && old.failure() instanceof HistoryLostException)) {
            forget();
            history = primary.history();
            source.keepLogsFrom("");
        }
        last = null;
        connectedAt = Instant.now();
        feed = new Feed(primary, checkpoint, place.wake());
    }

    /** Passes over commits that change none of the keyspace's tables, and returns whether a cut is needed to go on. */
    boolean skipIdleCommits() {
        Feed current = feed();
        if (current == null || !hasStarted(current)) {
            return false;
        }
        for (Feed.Arrival next = current.peek(); next != null; next = current.peek()) {
            if (!next.commit().tables().isEmpty() || !next.commit().statements().isEmpty()) {
                return true;
            }
            pass(current, next.commit());
        }
        return tables.awaitsCut();
    }

    private boolean hasStarted(Feed current) {
        if (checkpoint == null) {
            checkpoint = current.start();
        }
        return current.start() != null && checkpoint != null;
    }

    /** Applies all that lies before the cut, unless the primary fails first. */
    void advance(Cut cut) throws SQLException, InterruptedException {
        Feed current = feed;
        Horizon horizon = current == null ? null : cut.horizons().get(current);
        if (current == null || horizon == null || !hasStarted(current)) {
            return;
        }
        Instant progress = Instant.now();
        while (!horizon.isReachedAt(Objects.requireNonNull(checkpoint), last)) {
            Feed.Arrival next = current.await(POLL);
            if (next == null) {
                if (Instant.now().minus(SILENCE).isAfter(progress)) {
                    current.fail(SqlError.general("The primary does not send what it has committed"));
                }
                if (current.failure() != null) {
                    return;
                }
            } else if (horizon.covers(next.commit())) {
                apply(next, cut);
                pass(current, next.commit());
                progress = Instant.now();
            } else {
                break;
            }
        }
        reached = cut.number();
        if (missedChanges) {
            changedAt.put(ShardView.ALL_TABLES, reached);
            missedChanges = false;
        }
        tables.reached(reached, source, current.primary.address());
    }

    private void apply(Feed.Arrival arrival, Cut cut) throws SQLException {
        Commit commit = arrival.commit();
        if (applyingSince == null) {
            applyingSince = arrival.at();
        }
        commit.tables().forEach(table -> changedAt.put(table, cut.number()));
        if (!commit.statements().isEmpty()) {
            changedAt.put(ShardView.ALL_TABLES, cut.number());
        }
        tables.apply(commit);
    }

    private void pass(Feed current, Commit commit) {
        current.removeFirst();
        last = commit;
        checkpoint = commit.checkpoint();
    }

    /** Writes out what is applied. A position that only idle commits have moved is saved if {@code always}. */
    void save(long sinceCut, boolean always) throws SQLException {
        tables.flush();
        boolean changed = saved == null || changedAt.values().stream().anyMatch(cut -> cut > sinceCut);
        if (checkpoint != null && !checkpoint.equals(saved) && (changed || always)) {
            ledger.savePosition(history, checkpoint);
            saved = checkpoint;
        }
    }

    /** What was saved is now durable and visible. */
    ShardView committed() {
        applyingSince = null;
        if (saved != null) {
            source.keepLogsFrom(saved.resume().toString());
        }
        return new ShardView(reached, tables.view(), Map.copyOf(changedAt), tables.isSettled());
    }

    /** The age of the oldest commit that readers of the store cannot see yet; empty while the primary is out of reach. */
    Optional<Duration> delay() {
        Feed current = feed();
        if (current == null || current.start() == null) {
            return Optional.empty();
        }
        Feed.Arrival waiting = current.peek();
        Instant since = applyingSince;
        Instant oldest = since != null ? since : waiting != null ? waiting.at() : null;
        Instant now = Instant.now();
        if (oldest != null) {
            return Optional.of(Duration.between(oldest, now));
        }
        return now.minus(SILENCE).isAfter(current.lastHeard()) ? Optional.empty() : Optional.of(Duration.ZERO);
    }

    /** Drops all that it has stored. */
    void forget() throws SQLException {
        tables.dropIf(_ -> true);
        ledger.removePosition();
        checkpoint = null;
        saved = null;
        missedChanges = true;
    }

    void stop() {
        Optional.ofNullable(feed).ifPresent(Feed::close);
        tables.abandon();
    }
}
