package org.shardscope.engine.control.workflow.migration;

import com.google.common.collect.Comparators;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.workflow.copy.CutOver;
import org.shardscope.engine.control.workflow.copy.Faults;
import org.shardscope.engine.control.workflow.copy.FlowStatus;
import org.shardscope.engine.control.workflow.copy.StoredState;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;

/** Takes one migration from RUNNING to its end, on a thread of its own. */
final class MigrationRun {
    private static final System.Logger LOG = System.getLogger(MigrationRun.class.getName());
    static final Duration READY_LAG = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration ATTEMPT = Duration.ofSeconds(2);
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(250);
    private static final Duration MAX_BACK_OFF = Duration.ofSeconds(10);

    private final LocalTopology topology;
    private final StoredState<MigrationRecord> stored;
    private final MigrationStatement change;
    private final Path folder;
    private final @Nullable OnlineAlter alter;
    private @Nullable Worker worker;
    private volatile boolean ended;
    private volatile boolean closing;
    private volatile boolean executing;
    private volatile String message = "";
    private final AtomicInteger cutOverAttempts = new AtomicInteger();

    /** @param folder holds the progress of its flows, and so is there for as long as it has anything to clear away */
    MigrationRun(LocalTopology topology, StoredState<MigrationRecord> stored, Path folder) {
        this.topology = topology;
        this.stored = stored;
        this.folder = folder;
        change = new MigrationStatement(
                stored.get().submission(), topology.catalog().server());
        alter = change.isImmediate() ? null : new OnlineAlter(topology, stored.get(), change, folder);
    }

    synchronized void start() {
        worker = Worker.once(
                "migration " + stored.get().uuid(),
                () -> {
                    run();
                    markEnded();
                },
                failure -> {
                    markEnded();
                    LOG.log(Level.WARNING, "the migration " + stored.get().uuid() + " stopped", failure);
                });
    }

    private void markEnded() {
        ended = true;
        stored.changes().raise();
    }

    boolean isAlive() {
        return !ended;
    }

    Map<String, FlowStatus> statuses() {
        return alter == null ? Map.of() : alter.statuses();
    }

    /** What it is waiting for, if anything. */
    String message() {
        return message;
    }

    int cutOverAttempts() {
        return cutOverAttempts.get();
    }

    /** Whether it is past the point up to which it can be cancelled. */
    boolean isCommitted() {
        return executing || stored.get().has(MigrationRecord.Mark.CUTTING_OVER);
    }

    private void run() {
        try {
            if (alter == null) {
                runAtOnce();
            } else if (isWanted()) {
                runOnline(alter);
            }
        } catch (RuntimeException | Error e) {
            LOG.log(
                    e instanceof Error ? Level.ERROR : Level.DEBUG,
                    "the migration " + stored.get().uuid() + " stopped",
                    e);
            if (!closing) {
                boolean partial = alter != null && alter.hasSwapped();
                end(
                        MigrationRecord.Status.FAILED,
                        Faults.describe(e)
                                + (partial ? ". Some shards have the new table; retry to finish the others" : ""));
            }
        }
        if (alter != null) {
            cleanUp(alter);
        }
    }

    private void runAtOnce() {
        if (stored.get().has(MigrationRecord.Mark.CUTTING_OVER)) {
            stored.update(migration -> migration.marked(MigrationRecord.Mark.CUTTING_OVER, false));
            throw SqlError.general("Shardscope stopped while the statement ran, so some shards may have the change");
        }
        stored.changes().until(ChronoUnit.FOREVER.getDuration(), () -> !isWanted() || !isPostponed());
        commit();
        executing = true;
        try (GatewaySession session =
                topology.gateway().openSession(stored.get().keyspace())) {
            session.execute(change.settings());
            session.execute(stored.get().submission().sql());
        } finally {
            stored.update(migration -> migration.marked(MigrationRecord.Mark.CUTTING_OVER, false));
        }
        end(MigrationRecord.Status.COMPLETE, "");
    }

    private void runOnline(OnlineAlter online) {
        StoredState.createFolder(folder);
        if (!stored.get().has(MigrationRecord.Mark.CUTTING_OVER)) {
            change.check(topology.catalog());
        }
        Duration backOff = FIRST_BACK_OFF;
        while (isWanted()) {
            try {
                online.isReady(READY_LAG);
                online.start(stored.get().has(MigrationRecord.Mark.CUTTING_OVER));
                message = "";
                // A cut-over that has begun waits for no throttler, since the table is unusable until it ends.
                while (isWanted() && !isCommitted() && !(online.isReady(READY_LAG) && !isPostponed())) {
                    Waiting.pause(POLL);
                }
                if (isWanted()) {
                    cutOverAttempts.incrementAndGet();
                    online.cutOver(
                            new CutOver.Patience(ATTEMPT, stored.get().has(MigrationRecord.Mark.FORCE_CUT_OVER)),
                            this::commit);
                    end(MigrationRecord.Status.COMPLETE, "");
                }
            } catch (EngineException | SqlError e) {
                if (e instanceof SqlError && !Faults.passes(e)) {
                    throw e;
                }
                message = "Trying again. " + Faults.describe(e);

                boolean forced = stored.get().has(MigrationRecord.Mark.FORCE_CUT_OVER);
                stored.changes()
                        .until(
                                backOff,
                                () -> !isWanted() || forced != stored.get().has(MigrationRecord.Mark.FORCE_CUT_OVER));
                backOff = Comparators.min(backOff.multipliedBy(2), MAX_BACK_OFF);
            }
        }
    }

    private boolean isPostponed() {
        return stored.get().has(MigrationRecord.Mark.POSTPONE_COMPLETION) && !isCommitted();
    }

    private boolean isWanted() {
        return !closing && stored.get().status() == MigrationRecord.Status.RUNNING;
    }

    /** Stores that the change can only go forward, unless it has just been cancelled or postponed. */
    private void commit() {
        stored.update(migration -> {
            if (!isWanted() || isPostponed()) {
                throw Faults.passing("The migration was cancelled or postponed");
            }
            return migration.marked(MigrationRecord.Mark.CUTTING_OVER, true);
        });
    }

    private void end(MigrationRecord.Status how, String why) {
        Map<String, Long> rows = new TreeMap<>();
        Optional.ofNullable(topology.catalog().findKeyspace(stored.get().keyspace()))
                .ifPresent(keyspace -> keyspace.shards().forEach(shard -> rows.put(shard.name(), 0L)));
        statuses().forEach((shard, status) -> rows.put(shard, status.rowsCopied()));
        boolean partial = how == MigrationRecord.Status.FAILED && alter != null && alter.hasSwapped();
        stored.update(migration -> migration.status() == MigrationRecord.Status.RUNNING
                ? migration.marked(MigrationRecord.Mark.CUTTING_OVER, partial).ended(how, why, rows)
                : migration);
    }

    private void cleanUp(OnlineAlter online) {
        while (!closing) {
            try {
                online.cleanUp(!stored.get().has(MigrationRecord.Mark.CUTTING_OVER));
                StoredState.delete(folder);
                return;
            } catch (RuntimeException e) {
                if (!Faults.passes(e) || !Waiting.pause(FIRST_BACK_OFF)) {
                    LOG.log(
                            Level.WARNING,
                            "cannot clear away the migration " + stored.get().uuid(),
                            e);
                    return;
                }
            }
        }
    }

    /** Stops all work, and leaves the migration as a crash would. */
    synchronized void close() {
        closing = true;
        stored.changes().raise();
        if (alter != null) {
            alter.close();
            Optional.ofNullable(worker).ifPresent(Worker::join);
        }
    }
}
