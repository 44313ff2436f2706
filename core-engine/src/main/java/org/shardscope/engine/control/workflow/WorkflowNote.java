package org.shardscope.engine.control.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.control.Topology;
import org.shardscope.engine.control.TopologyChange;
import org.shardscope.engine.tablet.EngineException;

/** A workflow as the topology stores it, so that its standing changes in one step with the routing of traffic. */
record WorkflowNote(int format, Blueprint blueprint, Standing standing, Ending ending) {
    private static final int FORMAT = 1;
    private static final String PREFIX = "workflow ";
    private static final ObjectMapper JSON = new ObjectMapper();

    static WorkflowNote of(Blueprint blueprint, Standing.Run run) {
        return new WorkflowNote(FORMAT, blueprint, new Standing(Standing.Phase.PREPARING, run, Set.of()), Ending.USUAL);
    }

    static List<WorkflowNote> allIn(Topology topology) {
        return topology.notes().entrySet().stream()
                .filter(note -> note.getKey().startsWith(PREFIX))
                .map(note -> parse(note.getKey(), note.getValue()))
                .toList();
    }

    static WorkflowNote read(Topology topology, Blueprint blueprint) {
        String key = PREFIX + blueprint.id();
        return parse(key, requireNonNull(topology.notes().get(key)));
    }

    private static WorkflowNote parse(String key, String text) {
        try {
            JsonNode json = JSON.readTree(text);
            if (json.path("format").asInt() > FORMAT) {
                throw new EngineException("The " + key + " needs a newer Shardscope.");
            }
            return JSON.treeToValue(json, WorkflowNote.class);
        } catch (JsonProcessingException e) {
            throw new EngineException("The " + key + " is damaged in cluster.json.", e);
        }
    }

    WorkflowNote with(Standing next) {
        return new WorkflowNote(format, blueprint, next, ending);
    }

    WorkflowNote endingBy(Ending how) {
        return new WorkflowNote(format, blueprint, standing.in(Standing.Phase.ENDING), how);
    }

    void store(TopologyChange change) {
        change.note(PREFIX + blueprint.id(), JSON.valueToTree(this).toString());
    }

    void remove(TopologyChange change) {
        change.note(PREFIX + blueprint.id(), null);
    }
}
