package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Signal;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.binlog.HistoryLostException;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;

/** Copies tables along a route and keeps them up to date, on a thread of its own, through crashes and failovers. */
public final class CopyFlow {
    private static final System.Logger LOG = System.getLogger(CopyFlow.class.getName());
    private static final Duration IDLE_PAUSE = Duration.ofMillis(50);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

    private final Primaries primaries;
    private final CopyRoute route;
    private final StoredState<Progress> stored;
    private final ReentrantLock turn = new ReentrantLock(true);

    private final Signal stopping = new Signal();
    private @Nullable Worker worker;
    private volatile boolean running;
    private volatile boolean failed;
    private volatile @Nullable FlowAttempt pump;
    private volatile @Nullable Progress live;
    private volatile String message = "";

    private volatile @Nullable Instant throttledAt;

    /** Takes up the progress that the file holds, if any, and stays stopped. */
    public CopyFlow(Primaries primaries, CopyRoute route, Path file) {
        this.primaries = primaries;
        this.route = route;
        stored = new StoredState<>(file, Progress.class);
    }

    /** Starts the flow, or has one that failed try again. */
    public synchronized void start() {
        if (!running) {
            stop();
            failed = false;
            message = "";
            running = true;
            worker = Worker.once("flow " + route.owner(), this::run, this::fail);
        }
    }

    /** Returns once the flow writes nothing more. */
    public synchronized void stop() {
        running = false;
        abort();
        stopping.raise();
        Optional.ofNullable(worker).ifPresent(Worker::join);
        turn.lock();
        try {
            discardPump();
        } finally {
            turn.unlock();
        }
    }

    /** Stops the flow for good, and frees the logs that were kept for it. */
    public void forget() {
        stop();
        stored.delete();
        live = null;
        failed = false;
        message = "";
        route.followed().forEach(shard -> primaries.releaseLogs(shard, route.owner()));
    }

    /** Has a stopped flow skip the copy and follow from now, as its targets will equal its sources when it starts. */
    public void followFromNow() {
        try (PrimaryConnections links = new PrimaryConnections(primaries)) {
            stored.set(
                    new StartingPoints(primaries, route, links, route.tables().apply(links)).withTargetsEqual());
            live = null;
        }
    }

    public boolean isCopied() {
        return stored.find().filter(Progress::copied).isPresent();
    }

    public FlowStatus status() {
        Progress current = live;
        Progress progress = current != null ? current : stored.find().orElse(null);

        FlowStatus.State state = failed
                ? FlowStatus.State.ERROR
                : !running
                        ? FlowStatus.State.STOPPED
                        : isCopied() ? FlowStatus.State.RUNNING : FlowStatus.State.COPYING;
        return new FlowStatus(state, message, progress, throttledAt);
    }

    /** Brings the targets up to every commit that was acknowledged before this call, whatever the throttler says. */
    public void catchUp(Duration limit) {
        drive(limit, FlowAttempt::catchUp);
    }

    /** Catches up, having checked that no table's definition has changed, and returns the tables. */
    public List<TableCopy> verifyAndCatchUp(Duration limit) {
        List<TableCopy> tables = new ArrayList<>();
        drive(limit, current -> {
            current.verify();
            current.catchUp();
            tables.addAll(current.tables());
        });
        return tables;
    }

    /** Opens snapshots in which sources and targets should be equal, and returns the tables. */
    List<TableCopy> openSnapshots(PrimaryConnections sources, PrimaryConnections targets, Duration limit) {
        List<TableCopy> tables = new ArrayList<>();
        drive(limit, current -> {
            current.openSnapshots(sources, targets);
            tables.addAll(current.tables());
        });
        return tables;
    }

    /** Does work on the caller's thread, between two of the flow's own steps. */
    private void drive(Duration limit, Consumer<FlowAttempt> work) {
        CompletableFuture<Void> done = new CompletableFuture<Void>().orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
        var _ = done.whenComplete((_, timeout) -> {
            if (timeout != null) {
                abort();
            }
        });
        turn.lock();
        try {
            if (!done.isDone()) {
                withPump(work);
                return;
            }
        } catch (SqlError e) {
            if (!done.isDone()) {
                throw e;
            }
        } finally {
            done.complete(null);
            turn.unlock();
        }
        throw Faults.passing("The copy did not catch up within " + limit.toMillis() + " ms");
    }

    private void run() {
        while (running) {
            AtomicReference<Duration> pause = new AtomicReference<>(RETRY_PAUSE);
            turn.lock();
            try {
                withPump(current -> pause.set(step(current)));
            } catch (SqlError e) {
                LOG.log(Level.DEBUG, route.owner() + " met a failure", e);
            } finally {
                turn.unlock();
            }
            stopping.until(requireNonNull(pause.get()), () -> !running);
        }
    }

    private Duration step(FlowAttempt current) {
        Optional<String> throttled = current.throttled();
        if (throttled.isPresent()) {
            throttledAt = Instant.now();
            message = "Throttled: " + throttled.get();
            return RETRY_PAUSE;
        }
        boolean busy = current.step();
        message = current.misfit()
                .map(reason -> "Checking a duplicate: " + reason)
                .orElse("");
        return busy ? Duration.ZERO : IDLE_PAUSE;
    }

    private void withPump(Consumer<FlowAttempt> work) {
        try {
            FlowAttempt current = pump;
            boolean isNew = current == null;
            if (current == null) {
                current = new FlowAttempt(primaries, route, stored);
                pump = current;
            }
            if (!running) {
                throw SqlError.general(failed ? message : "The workflow is stopped");
            }
            if (isNew) {
                current.open();
            }
            work.accept(current);
            live = current.progress();

        } catch (RuntimeException | Error e) {
            discardPump();
            throw judge(e);
        }
    }

    /** Decides how the flow goes on after a failure. */
    private SqlError judge(Throwable failure) {
        String reason = Faults.describe(failure);
        if (!running) {
            return SqlError.general(reason);
        }
        if (failure instanceof StartingPoints.Stale || failure instanceof HistoryLostException) {
            LOG.log(Level.DEBUG, route.owner() + " copies afresh: " + reason);
            stored.delete();
            live = null;

            message = "Copying afresh. " + reason;
            return Faults.passing(message);
        }
        if (Faults.passes(failure)) {
            message = "Trying again. " + reason;
            return Faults.passing(reason);
        }
        LOG.log(
                failure instanceof SqlError || failure instanceof EngineException ? Level.DEBUG : Level.ERROR,
                route.owner() + " stopped",
                failure);
        fail(failure);
        return failure instanceof SqlError error ? error : SqlError.general(reason);
    }

    private void fail(Throwable failure) {
        message = Faults.describe(failure);
        failed = true;
        running = false;
    }

    private void abort() {
        FlowAttempt current = pump;
        if (current != null) {
            current.close();
        }
    }

    private void discardPump() {
        abort();
        pump = null;
    }
}
