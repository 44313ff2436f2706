package org.shardscope.app.balance.scheduler;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.shardscope.app.balance.scheduler.Distribution.Split;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.workflow.CopyOptions;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Leftovers;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.admin.workflow.SwitchOrder;
import org.shardscope.client.admin.workflow.VDiff;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflows;

/** Carries out a proposal as a Reshard, from its creation to its end. After a failure the workflow stays as it is. */
public record SplitRun(Admin admin, SplitProposal proposal) {
    private static final Duration POLL = Duration.ofMillis(250);

    public String run(Consumer<String> progress) throws ClusterException, InterruptedException {
        Split split = proposal.split().orElseThrow();
        String source = proposal.shard().name();
        progress.accept("Starting the shards " + split.first() + " and " + split.second());
        admin.workflows()
                .create(new NewWorkflow.Reshard(
                        proposal.shard().keyspace(),
                        proposal.workflowName(),
                        List.of(source),
                        List.of(split.first(), split.second()),
                        CopyOptions.USUAL));
        try {
            awaitCopy(progress);
            progress.accept("Comparing every row");
            VDiff comparison = compare();
            progress.accept("Switching traffic");
            admin.workflows().switchTraffic(workflow(), SwitchOrder.EVERYTHING);
            progress.accept("Removing " + source);
            admin.workflows().complete(workflow(), Leftovers.NOTHING);
            return "%s and %s serve in the place of %s. %s matched."
                    .formatted(split.first(), split.second(), source, Words.count(comparison.rowsCompared(), "row"));
        } catch (ClusterException e) {
            throw new ClusterException(
                    Words.reason(e) + " Finish or cancel the workflow " + proposal.workflowName()
                            + " among the workflows.",
                    e);
        }
    }

    private void awaitCopy(Consumer<String> progress) throws ClusterException, InterruptedException {
        String reported = "";
        while (true) {
            Flow flow = workflow().forward();
            if (flow.state() == Flow.State.FOLLOWING
                    && flow.lag()
                            .filter(lag -> lag.compareTo(Workflows.SWITCH_LIMIT) < 0)
                            .isPresent()) {
                return;
            }
            if (flow.state() == Flow.State.ERROR
                    || flow.state() == Flow.State.STOPPED
                    || flow.state() == Flow.State.FROZEN) {
                throw new ClusterException("The copy has stopped. "
                        + flow.feeds().stream()
                                .map(Flow.Feed::message)
                                .distinct()
                                .collect(Collectors.joining(" ")));
            }
            String step = "Copied " + Words.count(flow.rowsCopied(), "row") + (flow.throttled() ? ", throttled" : "");
            if (!step.equals(reported)) {
                progress.accept(step);
                reported = step;
            }
            Thread.sleep(POLL);
        }
    }

    private VDiff compare() throws ClusterException, InterruptedException {
        Flow flow = workflow().forward();
        admin.vdiffs().start(flow);
        while (true) {
            VDiff report =
                    admin.vdiffs().latest(flow).orElseThrow(() -> new ClusterException("The comparison was removed."));
            if (report.clean()) {
                return report;
            }
            if (report.state() != VDiff.State.RUNNING) {
                throw new ClusterException(
                        (report.differs() ? "The copy differs from the source" : "The comparison did not end")
                                + ", so traffic was not switched. " + String.join(" ", report.errors()));
            }
            Thread.sleep(POLL);
        }
    }

    private Workflow workflow() throws ClusterException {
        Workflows.Listing listing =
                admin.workflows().list(List.of(proposal.shard().keyspace()));
        return listing.workflows().stream()
                .filter(workflow -> workflow.name().equals(proposal.workflowName()))
                .findFirst()
                .orElseThrow(() ->
                        new ClusterException("The workflow is not listed. " + String.join(" ", listing.problems())));
    }
}
