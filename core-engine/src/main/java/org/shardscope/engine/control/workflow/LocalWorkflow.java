package org.shardscope.engine.control.workflow;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.workflow.copy.CopyFlow;
import org.shardscope.engine.control.workflow.copy.CopyRoute;
import org.shardscope.engine.control.workflow.copy.Definitions;
import org.shardscope.engine.control.workflow.copy.Faults;
import org.shardscope.engine.control.workflow.copy.Primaries;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.StoredState;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Printer;

/** One workflow: its flows, and the steps of its life. One step runs at a time, and its state can be read meanwhile. */
final class LocalWorkflow {
    private static final Duration FAILOVER_PATIENCE = Duration.ofSeconds(30);

    /** One lane's flow, in one direction. */
    record Leg(WorkflowProcedure.Lane lane, CopyFlow flow) {}

    final LocalTopology topology;
    final Blueprint blueprint;
    final WorkflowProcedure procedure;
    final Diffs diffs;

    private final Primaries primaries;
    private final Path folder;
    private final List<Leg> forward;
    private final List<Leg> reverse;
    private final ReentrantLock stepping = new ReentrantLock();
    private volatile WorkflowNote note;
    private volatile String failure = "";
    private boolean gone;

    LocalWorkflow(LocalTopology topology, WorkflowNote note) {
        this.topology = topology;
        this.note = note;
        blueprint = note.blueprint();
        procedure = WorkflowProcedure.of(topology, blueprint);
        primaries = new Primaries(topology);
        folder = folderOf(topology, blueprint);
        forward = legs(procedure.lanes(), false);
        reverse = legs(
                procedure.lanes().stream().map(WorkflowProcedure.Lane::reversed).toList(), true);
        diffs = new Diffs(this, folder);
    }

    static Path folderOf(LocalTopology topology, Blueprint blueprint) {
        return topology.folder("workflows").resolve(blueprint.id());
    }

    private List<Leg> legs(List<WorkflowProcedure.Lane> lanes, boolean reversed) {
        List<Leg> legs = new ArrayList<>();
        for (WorkflowProcedure.Lane lane : lanes) {
            String name = (reversed ? "reverse-" : "forward-") + legs.size();
            boolean follows = blueprint.kind() != Blueprint.Kind.LOOKUP;
            CopyRoute route = new CopyRoute(
                    blueprint.id() + " " + name,
                    "vreplication:" + blueprint.name(),
                    follows ? lane.from() : List.of(),
                    links -> procedure.copies(links, lane),
                    follows ? links -> empty(links, lane, reversed) : _ -> {});
            legs.add(new Leg(lane, new CopyFlow(primaries, route, folder.resolve(name + ".json"))));
        }
        return List.copyOf(legs);
    }

    private void empty(PrimaryConnections links, WorkflowProcedure.Lane lane, boolean reversed) {
        procedure.requireWritesOn(blueprint.from(reversed));
        // No reads may go to tables that are about to be empty.
        if (!standing().equals(standing().withReadsAtWrites())) {
            change(WorkflowState::withReadsAtWrites);
        }
        for (TableCopy table : procedure.copies(links, lane)) {
            for (Definitions.Located place : table.targets()) {
                if (!TableShape.read(links.to(place.shard()), place.table()).isEmpty(links.to(place.shard()))) {
                    links.to(place.shard()).update("TRUNCATE TABLE " + Printer.print(place.table()));
                }
            }
        }
    }

    WorkflowState standing() {
        return note.standing();
    }

    /** Why the workflow could not be prepared or ended; empty if nothing is wrong. */
    String failure() {
        return failure;
    }

    List<Leg> legs(boolean reversed) {
        return reversed ? reverse : forward;
    }

    List<CopyFlow> flows(boolean reversed) {
        return legs(reversed).stream().map(Leg::flow).toList();
    }

    /** The flows that lead away from the side that takes the writes. */
    List<CopyFlow> activeFlows() {
        return flows(standing().writesSwitched());
    }

    boolean isCopied() {
        return activeFlows().stream().allMatch(CopyFlow::isCopied);
    }

    PrimaryConnections links() {
        return new PrimaryConnections(primaries);
    }

    /** Stores a new standing, and in the same step routes traffic as it says. */
    void change(UnaryOperator<WorkflowState> edit) {
        store(stored -> stored.with(edit.apply(stored.standing())));
    }

    private void store(UnaryOperator<WorkflowNote> edit) {
        try {
            topology.change(change -> {
                WorkflowNote before = WorkflowNote.read(topology, blueprint);
                WorkflowNote after = edit.apply(before);
                after.store(change);
                if (!after.standing().switched().equals(before.standing().switched())) {
                    procedure.route(change, after.standing().switched());
                }
            });
        } finally {
            reread();
        }
    }

    /** A change that failed may yet have been stored, and the flows must follow what is stored. */
    private synchronized void reread() {
        note = WorkflowNote.read(topology, blueprint);
    }

    /** Runs a step while no other does. */
    <T> T step(Supplier<T> work) {
        stepping.lock();
        try {
            if (gone) {
                throw WorkflowManager.missing(blueprint.target().keyspace(), blueprint.name());
            }
            return work.get();
        } finally {
            stepping.unlock();
        }
    }

    void step(Runnable work) {
        step(() -> {
            work.run();
            return this;
        });
    }

    /** Carries on from whatever the stored standing says. Returns false if the workflow has ended. */
    boolean resume() {
        return step(() -> {
            try (PrimaryConnections links = links()) {
                failure = "";
                if (standing().phase() == WorkflowState.Phase.ENDING) {
                    finish(links);
                    return false;
                }
                if (standing().phase() == WorkflowState.Phase.PREPARING) {
                    prepare();
                    change(standing -> standing.in(WorkflowState.Phase.ACTIVE));
                }
            } catch (RuntimeException e) {
                failure = Faults.describe(e);
                throw e;
            }
            settleFlows();
            diffs.resume();
            return true;
        });
    }

    private void prepare() {
        Faults.retrying(FAILOVER_PATIENCE, () -> {
            try (PrimaryConnections links = links()) {
                procedure.prepare(links);
                return this;
            }
        });
    }

    /** Runs the flows that the standing calls for, and no others. */
    void settleFlows() {
        flows(!standing().writesSwitched()).forEach(CopyFlow::forget);
        activeFlows().forEach(standing().run() == WorkflowState.Run.STOPPED ? CopyFlow::stop : CopyFlow::start);
    }

    void setRunning(boolean on) {
        step(() -> {
            if (standing().phase() == WorkflowState.Phase.ENDING) {
                throw new EngineException(
                        "The workflow %s is being removed. Cancel or complete it again.".formatted(blueprint.id()));
            }
            boolean untilCopied =
                    blueprint.kind() == Blueprint.Kind.LOOKUP || standing().run() == WorkflowState.Run.UNTIL_COPIED;
            change(standing -> standing.with(
                    !on
                            ? WorkflowState.Run.STOPPED
                            : untilCopied ? WorkflowState.Run.UNTIL_COPIED : WorkflowState.Run.ON));
            if (on || standing().phase() == WorkflowState.Phase.ACTIVE) {
                resume();
            }
        });
    }

    /** Stops a workflow that was to run only until its copy is done, unless a step is under way. */
    void stopIfCopied() {
        if (stepping.tryLock()) {
            try {
                if (!gone
                        && standing().phase() == WorkflowState.Phase.ACTIVE
                        && standing().run() == WorkflowState.Run.UNTIL_COPIED
                        && isCopied()) {
                    setRunning(false);
                }
            } finally {
                stepping.unlock();
            }
        }
    }

    /** Removes the workflow, and the side that has no traffic. */
    void end(EndOptions how) {
        step(() -> {
            if (standing().phase() == WorkflowState.Phase.ACTIVE) {
                procedure.requireWritesOn(blueprint.from(standing().writesSwitched()));
            }
            store(stored -> stored.endingBy(how));
            resume();
        });
    }

    private void finish(PrimaryConnections links) {
        diffs.close();
        Stream.concat(forward.stream(), reverse.stream())
                .forEach(leg -> leg.flow().forget());
        procedure.end(links, standing().writesSwitched(), note.ending());
        StoredState.delete(folder);
        topology.change(note::remove);
        gone = true;
    }

    /** Stops all work, and leaves the workflow as a crash would. */
    void close() {
        Runnable stop = () -> Stream.concat(forward.stream(), reverse.stream())
                .forEach(leg -> leg.flow().stop());
        // A switch that is under way gives up when its flows stop.
        stop.run();
        stepping.lock();
        try {
            gone = true;
            stop.run();
            diffs.close();
        } finally {
            stepping.unlock();
        }
    }
}
