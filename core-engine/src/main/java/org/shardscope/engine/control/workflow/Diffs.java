package org.shardscope.engine.control.workflow;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.shardscope.engine.control.workflow.copy.FlowStatus;
import org.shardscope.engine.control.workflow.copy.StoredState;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;

/** A workflow's VDiffs, oldest first. */
final class Diffs {
    private final LocalWorkflow workflow;
    private final Path folder;
    private final List<DiffRun> runs = new CopyOnWriteArrayList<>();

    Diffs(LocalWorkflow workflow, Path folder) {
        this.workflow = workflow;
        this.folder = folder;
        StoredState.list(folder, "vdiff-*.json").stream()
                .map(file -> new DiffRun(workflow, new StoredState<>(file, DiffReport.class)))
                .sorted(Comparator.comparingLong(run -> run.report().startedAt()))
                .forEach(runs::add);
    }

    void create(UUID uuid, boolean reversed, List<String> only) {
        if (workflow.blueprint.kind() == Blueprint.Kind.LOOKUP) {
            throw SqlError.unsupported("a VDiff of a lookup vindex");
        }
        requireComparable(reversed);
        for (String table : only) {
            if (!workflow.blueprint.tables().contains(table)) {
                throw new EngineException(
                        "The workflow %s has no table '%s'.".formatted(workflow.blueprint.id(), table));
            }
        }
        if (runs.stream().anyMatch(run -> run.report().uuid().equals(uuid.toString()))) {
            throw new EngineException("The VDiff " + uuid + " already exists.");
        }
        StoredState<DiffReport> stored = new StoredState<>(folder.resolve("vdiff-" + uuid + ".json"), DiffReport.class);
        stored.set(new DiffReport(
                uuid.toString(),
                reversed,
                only,
                DiffReport.State.PENDING,
                "",
                System.currentTimeMillis(),
                0,
                List.of()));
        DiffRun run = new DiffRun(workflow, stored);
        runs.add(run);
        run.start();
    }

    void requireComparable(boolean reversed) {
        if (reversed != workflow.standing().writesSwitched()) {
            throw new EngineException(
                    "Writes have been switched, so compare %s_reverse.".formatted(workflow.blueprint.name()));
        }
        if (!workflow.activeFlows().stream().allMatch(flow -> flow.status().state() == FlowStatus.State.RUNNING)) {
            throw new EngineException("A VDiff needs the workflow to be running, with its copy finished.");
        }
    }

    /** @param which a UUID, {@code last} or {@code all} */
    List<DiffRun> find(String which, boolean reversed) {
        List<DiffRun> own =
                runs.stream().filter(run -> run.report().reversed() == reversed).toList();
        return switch (which) {
            case "all" -> own;
            case "last" -> own.isEmpty() ? own : List.of(own.getLast());
            default ->
                List.of(own.stream()
                        .filter(run -> run.report().uuid().equalsIgnoreCase(which))
                        .findFirst()
                        .orElseThrow(() -> new EngineException(
                                "The workflow %s has no VDiff '%s'.".formatted(workflow.blueprint.id(), which))));
        };
    }

    void delete(DiffRun run) {
        run.delete();
        runs.remove(run);
    }

    boolean isRunning() {
        return runs.stream().anyMatch(run -> run.report().unfinished());
    }

    void resume() {
        runs.stream().filter(run -> run.report().unfinished() && !run.isAlive()).forEach(DiffRun::start);
    }

    void close() {
        runs.forEach(DiffRun::halt);
    }
}
