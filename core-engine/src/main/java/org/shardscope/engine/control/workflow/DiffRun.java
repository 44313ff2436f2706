package org.shardscope.engine.control.workflow;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.workflow.copy.Faults;
import org.shardscope.engine.control.workflow.copy.Primaries;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.StoredState;
import org.shardscope.engine.control.workflow.copy.TableDiff;

/** One VDiff at work. After a crash or a failover it goes on with the tables that it had not finished. */
final class DiffRun {
    private static final Duration CATCH_UP_LIMIT = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final LocalWorkflow workflow;
    private final StoredState<DiffReport> stored;
    private final List<PrimaryConnections> open = new CopyOnWriteArrayList<>();
    private volatile DiffReport live;
    private volatile boolean stopping;
    private volatile @Nullable Worker worker;

    DiffRun(LocalWorkflow workflow, StoredState<DiffReport> stored) {
        this.workflow = workflow;
        this.stored = stored;
        live = stored.get();
    }

    DiffReport report() {
        return live;
    }

    void start() {
        halt();
        stopping = false;
        store(live.in(DiffReport.State.STARTED, ""));
        worker = Worker.once("vdiff " + live.uuid(), this::run, this::fail);
    }

    boolean isAlive() {
        Worker last = worker;
        return last != null && last.isAlive();
    }

    /** Ends the work and leaves the report as it is. */
    void halt() {
        stopping = true;
        open.forEach(PrimaryConnections::close);
        Optional.ofNullable(worker).ifPresent(Worker::join);
    }

    void stop() {
        halt();
        if (live.unfinished()) {
            store(live.in(DiffReport.State.STOPPED, ""));
        }
    }

    void delete() {
        halt();
        stored.delete();
    }

    private void run() {
        while (!stopping && live.unfinished()) {
            try {
                for (LocalWorkflow.Leg leg : workflow.legs(live.reversed())) {
                    compare(leg);
                }
                store(live.in(DiffReport.State.COMPLETED, ""));
            } catch (RuntimeException e) {
                if (!Faults.passes(e) || !Waiting.pause(PAUSE)) {
                    throw e;
                }
            }
        }
    }

    private void fail(Throwable failure) {
        if (!stopping) {
            store(live.in(DiffReport.State.ERROR, Faults.describe(failure)));
        }
    }

    private void compare(LocalWorkflow.Leg leg) {
        try (PrimaryConnections sources = workflow.links();
                PrimaryConnections targets = workflow.links()) {
            open.addAll(List.of(sources, targets));
            awaitTurn(leg);
            List<TableDiff> tables = TableDiff.open(leg.flow(), sources, targets, CATCH_UP_LIMIT).stream()
                    .filter(table -> live.only().isEmpty() || live.only().contains(table.name()))
                    .filter(table -> !live.hasCompared(table.name(), leg.lane().to()))
                    .toList();
            Map<TableDiff, Map<ShardId, Long>> rows = Maps.toMap(tables, TableDiff::targetRows);
            rows.forEach((table, counts) -> note(table, counts, Map.of(), false));
            rows.forEach((table, counts) -> {
                note(
                        table,
                        counts,
                        table.run(tallies -> {
                            note(table, counts, tallies, false);
                            awaitTurn(leg);
                        }),
                        true);
                store(live);
            });
        } finally {
            open.clear();
        }
    }

    private void note(TableDiff table, Map<ShardId, Long> rows, Map<ShardId, TableDiff.Tally> tallies, boolean done) {
        DiffReport next = live;
        for (Map.Entry<ShardId, Long> shard : rows.entrySet()) {
            next = next.with(new DiffReport.Part(
                    table.name(),
                    shard.getKey().name(),
                    done,
                    shard.getValue(),
                    tallies.getOrDefault(shard.getKey(), TableDiff.Tally.NONE)));
        }
        live = next;
    }

    private void awaitTurn(LocalWorkflow.Leg leg) {
        Primaries primaries = new Primaries(workflow.topology);
        String app = "vreplication:" + workflow.blueprint.name() + ":vdiff";
        while (!stopping
                && Stream.concat(leg.lane().from().stream(), leg.lane().to().stream())
                        .anyMatch(shard -> primaries.throttled(shard, app).isPresent())) {
            Waiting.pause(PAUSE);
        }
        if (stopping) {
            throw Faults.passing("The VDiff was stopped");
        }
    }

    private void store(DiffReport report) {
        stored.set(report);
        live = report;
    }
}
