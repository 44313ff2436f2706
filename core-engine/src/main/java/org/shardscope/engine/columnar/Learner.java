package org.shardscope.engine.columnar;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.binlog.HistoryLostException;
import org.shardscope.engine.binlog.Horizon;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.SqlError;

/** Follows one shard. Only the applier's thread changes it; {@link #feed} and {@link #delay} serve any thread. */
final class Learner {
    private static final System.Logger LOG = System.getLogger(Learner.class.getName());
    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(250);

    /** A primary sends something ten times a second. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    final ShardTables tables;
    private final LearnerContext place;
    private final Ledger ledger;

    private volatile LearnerSource source;
    private volatile @Nullable Feed feed;
    private Deadline nextConnect = Deadline.after(Duration.ZERO);
    private String history = "";
    private @Nullable Checkpoint checkpoint;
    private @Nullable Checkpoint saved;

    private long reached;
    private boolean changedSinceSave;

    Learner(ShardId shard, LearnerSource source, LearnerContext place) throws SQLException {
        this.source = source;
        this.place = place;
        ledger = new Ledger(place.store(), shard);
        tables = new ShardTables(place, ledger);
        List<String> position = ledger.position();
        if (!position.isEmpty()) {
            history = position.getFirst();
            checkpoint = Checkpoint.parse(position.getLast());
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
        return feed() == null && nextConnect.hasPassed();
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

        nextConnect = Deadline.after(RECONNECT_PAUSE);
        feed = new Feed(primary, checkpoint, place.wake());
    }

    /** Passes over commits that change none of the keyspace's tables, and returns whether a cut is needed to go on. */
    boolean skipIdleCommits() {
        if (!(feed() instanceof Feed current && current.backlog() instanceof CommitBuffer backlog)) {
            return false;
        }
        boolean due = backlog.skipIdle();
        checkpoint = backlog.passed().checkpoint();
        return due || tables.awaitsCut();
    }

    /** Applies all that lies before the cut, unless the primary fails first. */
    void advance(Cut cut) throws SQLException, InterruptedException {
        if (!(feed instanceof Feed current
                && cut.horizons().get(current) instanceof Horizon horizon
                && current.backlog() instanceof CommitBuffer backlog)) {
            return;
        }
        try {
            while (backlog.next(backlog.passed(), horizon, SILENCE) instanceof FeedPosition next) {
                changedSinceSave |= !next.isIdle();
                tables.apply(Objects.requireNonNull(next.commit()));
                backlog.pass(next);
            }
        } catch (CommitBuffer.Gap _) {
            current.fail(SqlError.general("The primary does not send what it has committed"));
            return;
        } finally {
            checkpoint = backlog.passed().checkpoint();
        }
        reached = cut.number();
        tables.reached(reached, source, current.primary.address());
    }

    /** Writes out what is applied. A position that only idle commits have moved is saved if {@code always}. */
    void save(boolean always) throws SQLException {
        tables.flush();
        if (checkpoint != null && !checkpoint.equals(saved) && (saved == null || changedSinceSave || always)) {
            ledger.savePosition(history, checkpoint);
            saved = checkpoint;
        }
        changedSinceSave = false;
    }

    /** What was saved is now durable and visible. */
    ShardView committed() {
        if (saved != null) {
            source.keepLogsFrom(saved.resume().toString());
        }
        ShardView.Place at = feed instanceof Feed current && current.backlog() instanceof CommitBuffer backlog
                ? new ShardView.Place(current, backlog.passed())
                : null;
        return new ShardView(reached, tables.view(), at, tables.isSettled());
    }

    /** The age of the oldest heartbeat that a reader would have to wait for; empty while none can be told. */
    Optional<Duration> delay(ShardView published) {
        if (!(feed() instanceof Feed current && current.backlog() instanceof CommitBuffer backlog)) {
            return Optional.empty();
        }
        long seen = backlog.heartbeatInReach(
                published.place() instanceof ShardView.Place at && at.feed().equals(current) ? at.arrival() : null);
        return seen == 0 ? Optional.empty() : source.delayAt(seen);
    }

    /** Drops all that it has stored. */
    void forget() throws SQLException {
        tables.dropIf(_ -> true);
        ledger.removePosition();
        checkpoint = null;
        saved = null;
    }

    void stop() {
        Optional.ofNullable(feed).ifPresent(Feed::close);
        tables.abandon();
    }
}
