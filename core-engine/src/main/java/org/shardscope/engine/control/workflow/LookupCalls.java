package org.shardscope.engine.control.workflow;

import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.WorkflowCallRegistry;
import org.shardscope.engine.service.EngineException;
import vtctldata.Vtctldata.LookupVindexCompleteResponse;
import vtctldata.Vtctldata.LookupVindexCreateResponse;
import vtctldata.Vtctldata.LookupVindexExternalizeRequest;
import vtctldata.Vtctldata.LookupVindexExternalizeResponse;
import vtctldata.Vtctldata.LookupVindexInternalizeResponse;
import vtctlservice.VtctldGrpc;

/** The vtctld calls for a new lookup vindex. Its workflow is in the keyspace of the lookup table. */
record LookupCalls(LocalTopology topology, WorkflowManager workflows) {
    void register(VtctldCalls vtctld) {
        WorkflowCallRegistry calls = new WorkflowCallRegistry(vtctld);
        calls.add(VtctldGrpc.getLookupVindexCreateMethod(), request -> {
            workflows.create(links -> LookupBackfill.plan(topology, request, links), WorkflowState.Run.UNTIL_COPIED);
            return LookupVindexCreateResponse.getDefaultInstance();
        });
        calls.add(VtctldGrpc.getLookupVindexExternalizeMethod(), this::externalize);
        calls.add(VtctldGrpc.getLookupVindexInternalizeMethod(), request -> {
            setReads(find(request.getKeyspace(), request.getTableKeyspace(), request.getName()), false);
            return LookupVindexInternalizeResponse.getDefaultInstance();
        });
        calls.add(VtctldGrpc.getLookupVindexCompleteMethod(), request -> {
            LocalWorkflow workflow = find(request.getKeyspace(), request.getTableKeyspace(), request.getName());
            workflow.step(() -> {
                if (!((LookupBackfill) workflow.procedure).isExternalized()) {
                    throw new EngineException("Externalize the vindex %s first.".formatted(request.getName()));
                }
                workflows.end(workflow, EndOptions.USUAL);
            });
            return LookupVindexCompleteResponse.getDefaultInstance();
        });
    }

    private LookupVindexExternalizeResponse externalize(LookupVindexExternalizeRequest request) {
        LocalWorkflow workflow = find(request.getKeyspace(), request.getTableKeyspace(), request.getName());
        return workflow.step(() -> {
            if (!workflow.isCopied()) {
                throw new EngineException("The vindex %s is not full yet. %s"
                        .formatted(
                                request.getName(),
                                workflow.activeFlows().getFirst().status().message())
                        .strip());
            }
            workflow.setRunning(false);
            setReads(workflow, true);
            if (request.getDeleteWorkflow()) {
                workflows.end(workflow, EndOptions.USUAL);
            }
            return LookupVindexExternalizeResponse.newBuilder()
                    .setWorkflowDeleted(request.getDeleteWorkflow())
                    .setWorkflowStopped(!request.getDeleteWorkflow())
                    .build();
        });
    }

    private void setReads(LocalWorkflow workflow, boolean on) {
        workflow.step(() -> {
            try (PrimaryConnections links = workflow.links()) {
                ((LookupBackfill) workflow.procedure).setReads(links, on);
            }
            workflows.claim(workflow);
        });
    }

    /** By the name of the workflow, or of its vindex. */
    private LocalWorkflow find(String keyspace, String tableKeyspace, String name) {
        String home = tableKeyspace.isEmpty() ? keyspace : tableKeyspace;
        return workflows.in(home).stream()
                .map(WorkflowManager.Named::workflow)
                .filter(workflow -> workflow.procedure instanceof LookupBackfill lookup
                        && (workflow.blueprint.name().equals(name)
                                || lookup.spec().name().equals(name)))
                .findFirst()
                .orElseThrow(() -> WorkflowManager.missing(home, name));
    }
}
