package org.shardscope.app.operations.workflow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.topology.Topology;

/** Reads a cluster's workflows, and keeps what it takes to tell their progress. Calls block. */
final class WorkflowReader {
    private final AdminWorkspace workspace;
    private final Map<String, Copy> copies = new HashMap<>();

    private record Copy(OptionalLong total, CopyMeter meter) {}

    record Reading(List<WorkflowRow> rows, List<String> problems) {}

    WorkflowReader(AdminWorkspace workspace) {
        this.workspace = workspace;
    }

    synchronized Reading read() throws ClusterException {
        Topology topology = workspace.topology().current();
        Workflows.Listing listing = workspace.admin().workflows().list(topology);
        long now = System.nanoTime();
        Map<String, Copy> earlier = new HashMap<>(copies);
        copies.clear();
        List<WorkflowRow> rows = new ArrayList<>();
        for (Workflow workflow : listing.workflows()) {
            if (workflow.forward().copying()) {
                Copy copy = earlier.getOrDefault(workflow.id(), new Copy(OptionalLong.empty(), new CopyMeter()));
                if (copy.total().isEmpty()) {
                    copy = new Copy(workspace.admin().workflows().estimatedRows(workflow, topology), copy.meter());
                }
                copies.put(workflow.id(), copy);
                rows.add(new WorkflowRow(
                        workflow,
                        copy.total(),
                        copy.meter().record(now, workflow.forward().rowsCopied())));
            } else {
                rows.add(new WorkflowRow(workflow, OptionalLong.empty(), OptionalDouble.empty()));
            }
        }
        return new Reading(rows, listing.problems());
    }
}
