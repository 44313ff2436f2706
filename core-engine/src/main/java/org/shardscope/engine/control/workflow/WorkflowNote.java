package org.shardscope.engine.control.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.shardscope.client.support.JsonStore;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.TopologyChange;
import org.shardscope.engine.service.EngineException;

/** A workflow as the topology stores it, so that its standing changes in one step with the routing of traffic. */
record WorkflowNote(Blueprint blueprint, WorkflowState standing, EndOptions ending) {
    private static final JsonStore<WorkflowNote> STORE = JsonStore.of("format", 1, WorkflowNote.class);
    private static final String PREFIX = "workflow ";

    static WorkflowNote of(Blueprint blueprint, WorkflowState.Run run) {
        return new WorkflowNote(
                blueprint, new WorkflowState(WorkflowState.Phase.PREPARING, run, Set.of()), EndOptions.USUAL);
    }

    static List<WorkflowNote> allIn(LocalTopology topology) {
        return topology.notes().entrySet().stream()
                .filter(note -> note.getKey().startsWith(PREFIX))
                .map(note -> parse(note.getKey(), note.getValue()))
                .toList();
    }

    static WorkflowNote read(LocalTopology topology, Blueprint blueprint) {
        String key = PREFIX + blueprint.id();
        return parse(key, requireNonNull(topology.notes().get(key)));
    }

    private static WorkflowNote parse(String key, String text) {
        try {
            return STORE.parse("The " + key + " in cluster.json", text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new EngineException(String.valueOf(e.getMessage()), e);
        }
    }

    WorkflowNote with(WorkflowState next) {
        return new WorkflowNote(blueprint, next, ending);
    }

    WorkflowNote endingBy(EndOptions how) {
        return new WorkflowNote(blueprint, standing.in(WorkflowState.Phase.ENDING), how);
    }

    void store(TopologyChange change) {
        change.note(PREFIX + blueprint.id(), STORE.toJson(this).toString());
    }

    void remove(TopologyChange change) {
        change.note(PREFIX + blueprint.id(), null);
    }
}
