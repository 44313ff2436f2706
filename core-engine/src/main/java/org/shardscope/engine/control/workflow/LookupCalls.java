package org.shardscope.engine.control.workflow;

import org.shardscope.engine.control.Topology;
import org.shardscope.engine.control.VtctldCalls;
import org.shardscope.engine.control.workflow.copy.Calls;
import org.shardscope.engine.control.workflow.copy.Links;
import org.shardscope.engine.tablet.EngineException;
import vtctldata.Vtctldata.LookupVindexCompleteResponse;
import vtctldata.Vtctldata.LookupVindexCreateResponse;
import vtctldata.Vtctldata.LookupVindexExternalizeRequest;
import vtctldata.Vtctldata.LookupVindexExternalizeResponse;
import vtctldata.Vtctldata.LookupVindexInternalizeResponse;
import vtctlservice.VtctldGrpc;

/** The vtctld calls for a new lookup vindex. Its workflow is in the keyspace of the lookup table. */
record LookupCalls(Topology topology, Workflows workflows) {
    void register(VtctldCalls vtctld) {
        Calls calls = new Calls(vtctld);
        calls.add(VtctldGrpc.getLookupVindexCreateMethod(), request -> {
            workflows.create(links -> LookupBackfill.plan(topology, request, links), Standing.Run.UNTIL_COPIED);
            return LookupVindexCreateResponse.getDefaultInstance();
        });
        calls.add(VtctldGrpc.getLookupVindexExternalizeMethod(), this::externalize);
        calls.add(VtctldGrpc.getLookupVindexInternalizeMethod(), request -> {
            setReads(find(request.getKeyspace(), request.getTableKeyspace(), request.getName()), false);
            return LookupVindexInternalizeResponse.getDefaultInstance();
        });
        calls.add(VtctldGrpc.getLookupVindexCompleteMethod(), request -> {
            Workflow workflow = find(request.getKeyspace(), request.getTableKeyspace(), request.getName());
            workflow.step(() -> {
                if (!((LookupBackfill) workflow.procedure).isExternalized()) {
                    throw new EngineException("Externalize the vindex %s first.".formatted(request.getName()));
                }
                workflows.end(workflow, Ending.USUAL);
            });
            return LookupVindexCompleteResponse.getDefaultInstance();
        });
    }

    private LookupVindexExternalizeResponse externalize(LookupVindexExternalizeRequest request) {
        Workflow workflow = find(request.getKeyspace(), request.getTableKeyspace(), request.getName());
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
                workflows.end(workflow, Ending.USUAL);
            }
            return LookupVindexExternalizeResponse.newBuilder()
                    .setWorkflowDeleted(request.getDeleteWorkflow())
                    .setWorkflowStopped(!request.getDeleteWorkflow())
                    .build();
        });
    }

    private void setReads(Workflow workflow, boolean on) {
        workflow.step(() -> {
            try (Links links = workflow.links()) {
                ((LookupBackfill) workflow.procedure).setReads(links, on);
            }
            workflows.claim(workflow);
        });
    }

    /** By the name of the workflow, or of its vindex. */
    private Workflow find(String keyspace, String tableKeyspace, String name) {
        String home = tableKeyspace.isEmpty() ? keyspace : tableKeyspace;
        return workflows.in(home).stream()
                .map(Workflows.Named::workflow)
                .filter(workflow -> workflow.procedure instanceof LookupBackfill lookup
                        && (workflow.blueprint.name().equals(name)
                                || lookup.spec().name().equals(name)))
                .findFirst()
                .orElseThrow(() -> Workflows.missing(home, name));
    }
}
