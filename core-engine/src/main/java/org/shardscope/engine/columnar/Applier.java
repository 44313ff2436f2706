package org.shardscope.engine.columnar;

import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.catalog.ShardId;

/** Moves all learners from cut to cut, each round in one transaction of the store. It lasts until the store fails. */
final class Applier {
    /** Between two rounds, when no reader is waiting. */
    private static final Duration PACE = Duration.ofMillis(20);

    private static final Duration IDLE = Duration.ofMillis(250);
    private static final Duration IDLE_SAVE = Duration.ofSeconds(10);

    private final LearnerContext place;
    private final Cuts cuts;
    private final PublishedState published;
    private final Semaphore signal;
    private final Map<ShardId, Learner> learners;
    private Map<ShardId, LearnerSource> followed = Map.of();
    private Deadline nextSave = Deadline.after(IDLE_SAVE);
    private long appliedCut;

    /** {@code learners} starts empty, and other threads read it. */
    Applier(
            LearnerContext place,
            Cuts cuts,
            PublishedState published,
            Semaphore signal,
            Map<ShardId, Learner> learners) {
        this.place = place;
        this.cuts = cuts;
        this.published = published;
        this.signal = signal;
        this.learners = learners;
    }

    /** Runs until {@code wanted} gives null. */
    void run(Supplier<@Nullable Map<ShardId, LearnerSource>> wanted) throws SQLException, InterruptedException {
        Ledger.prepare(place.store());
        if (wanted.get() instanceof Map<ShardId, LearnerSource> first) {
            Ledger.keepOnly(place.store(), first.keySet());
        }
        try {
            for (Map<ShardId, LearnerSource> sources = wanted.get(); sources != null; sources = wanted.get()) {
                signal.drainPermits();
                if (round(sources)) {
                    cuts.awaitRequest(PACE);
                } else {
                    var _ = signal.tryAcquire(IDLE.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        } finally {
            learners.values().forEach(Learner::stop);
            learners.clear();
        }
    }

    /** Returns whether there was anything to do. */
    private boolean round(Map<ShardId, LearnerSource> sources) throws SQLException, InterruptedException {
        Map<Learner, List<FollowedTable>> copied = new HashMap<>();
        boolean needsCut = false;
        for (Learner learner : learners.values()) {
            needsCut |= learner.skipIdleCommits();
            Optional.of(learner.tables.copied())
                    .filter(tables -> !tables.isEmpty())
                    .ifPresent(tables -> copied.put(learner, tables));
        }
        boolean save = nextSave.hasPassed();
        if (!needsCut
                && !save
                && copied.isEmpty()
                && !cuts.hasWaiting()
                && sources.equals(followed)
                && learners.values().stream().noneMatch(Learner::needsConnecting)) {
            return false;
        }
        DuckDBConnection store = place.store();
        ColumnDatabase.run(store, "BEGIN");
        for (var entry : copied.entrySet()) {
            entry.getKey().tables.merge(entry.getValue(), cuts.next());
        }
        follow(sources);
        if (!copied.isEmpty() || (needsCut && !cuts.hasWaiting())) {
            var _ = cuts.take();
        }

        for (Cut cut : cuts.drain()) {
            for (Learner learner : learners.values()) {
                learner.advance(cut);
            }
            appliedCut = cut.number();
        }
        for (Learner learner : learners.values()) {
            learner.save(save);
        }
        nextSave = save ? Deadline.after(IDLE_SAVE) : nextSave;
        place.database().requireSound();
        published.commit(store, appliedCut, learners);
        return true;
    }

    private void follow(Map<ShardId, LearnerSource> sources) throws SQLException {
        if (!sources.equals(followed)) {
            for (var entry : sources.entrySet()) {
                if (learners.get(entry.getKey()) instanceof Learner learner) {
                    learner.change(entry.getValue());
                } else {
                    learners.put(entry.getKey(), new Learner(entry.getKey(), entry.getValue(), place));
                }
            }
            for (ShardId shard : List.copyOf(learners.keySet())) {
                if (!sources.containsKey(shard)) {
                    Learner gone = Objects.requireNonNull(learners.remove(shard));
                    gone.stop();
                    gone.forget();
                }
            }

            followed = sources;
        }
        for (Learner learner : learners.values()) {
            if (learner.needsConnecting()) {
                learner.connect();
            }
        }
    }
}
