package org.shardscope.app.operations.workflow;

import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflow.Kind;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.admin.workflow.Workflows.Switch;
import org.shardscope.client.support.ClusterException;

/** The steps of a workflow's life, and when each is allowed. */
final class WorkflowActions {
    private final AdminWorkspace workspace;
    private final Workflows workflows;
    private final Node anchor;
    private final Runnable onChange;

    WorkflowActions(AdminWorkspace workspace, Node anchor, Runnable onChange) {
        this.workspace = workspace;
        this.anchor = anchor;
        this.onChange = onChange;
        workflows = workspace.admin().workflows();
    }

    static boolean caughtUp(Workflow workflow) {
        return workflow.active().feeds().stream().allMatch(feed -> feed.state() == Flow.State.FOLLOWING);
    }

    static boolean canSwitch(Workflow workflow) {
        Traffic traffic = workflow.traffic();
        return traffic.known()
                && !traffic.allSwitched()
                && (caughtUp(workflow) || traffic.writes() == Traffic.Share.ALL);
    }

    static boolean canReverse(Workflow workflow) {
        return workflow.traffic().known() && !workflow.traffic().noneSwitched();
    }

    static boolean canComplete(Workflow workflow) {
        return workflow.kind() == Kind.LOOKUP_VINDEX
                ? !workflow.forward().copying() && workflow.forward().state() != Flow.State.ERROR
                : workflow.traffic().allSwitched();
    }

    static boolean canCancel(Workflow workflow) {
        return workflow.kind() == Kind.LOOKUP_VINDEX || workflow.traffic().noneSwitched();
    }

    void create(NewWorkflow workflow) {
        perform(new Action(
                "Start workflow " + workflow.keyspace() + "." + workflow.name(),
                WorkflowForms.consequence(workflow),
                "Start workflow",
                Action.doing(() -> workflows.create(workflow), "It has started.")));
    }

    void stop(Workflow workflow) {
        perform(new Action(
                "Stop workflow " + workflow.id(),
                "Its streams stop, and the side that they write to falls behind. It can go on later, as long as the"
                        + " other side keeps its binary logs.",
                "Stop workflow",
                Action.doing(() -> workflows.setRunning(workflow.active(), false), "Its streams are stopped.")));
    }

    void start(Workflow workflow) {
        performHarmless(new Action(
                "Start workflow " + workflow.id(),
                "Its streams go on from where they stopped.",
                "Start workflow",
                Action.doing(() -> workflows.setRunning(workflow.active(), true), "Its streams were started.")));
    }

    void vdiff(Workflow workflow) {
        performHarmless(new Action(
                "Compare the rows of " + workflow.id(),
                "Every row is read on both sides. The workflow pauses briefly as each table begins.",
                "Compare rows",
                Action.doing(() -> workspace.admin().vdiffs().start(workflow.active()), "The VDiff has started.")));
    }

    void switchTraffic(Workflow workflow) {
        // The local engine moves a reshard's reads together with its writes.
        boolean readsAlone = workflow.traffic().reads() != Traffic.Share.ALL
                && workflow.traffic().writes() == Traffic.Share.NONE
                && (workflow.kind() != Kind.RESHARD || workspace.capabilities().switchesReshardReadsAlone());
        workspace.prepare(() -> aboutVDiff(workflow), checked -> {
            Form form = new Form(anchor, "Switch the traffic of " + workflow.id());
            ComboBox<Switch> what = form.choice(
                    "switch-what",
                    "Switch",
                    readsAlone ? List.of(Switch.READS, Switch.EVERYTHING) : List.of(Switch.EVERYTHING),
                    choice -> choice == Switch.READS ? "Reads from replicas only" : "All reads and writes");
            form.explain(() -> switching(workflow, what.getValue()) + "\n\n" + checked);
            form.ask(() -> Form.chosen(what))
                    .ifPresent(chosen -> perform(new Action(
                            "Switch " + (chosen == Switch.READS ? "the reads" : "all traffic") + " of " + workflow.id(),
                            switching(workflow, chosen) + "\n\n" + checked,
                            "Switch traffic",
                            Action.doing(
                                    () -> workflows.switchTraffic(workflow, chosen),
                                    "It goes to " + side(workflow, workflow.target()) + "."))));
        });
    }

    private String aboutVDiff(Workflow workflow) {
        try {
            return workspace
                    .admin()
                    .vdiffs()
                    .latest(workflow.forward())
                    .map(vdiff -> vdiff.clean()
                            ? "The last VDiff compared " + Words.count(vdiff.rowsCompared(), "row")
                                    + ", and all matched."
                            : vdiff.differs()
                                    ? "Warning: the last VDiff found rows that differ."
                                    : "Warning: the last VDiff has not finished.")
                    .orElse("Warning: no VDiff has compared the rows.");
        } catch (ClusterException e) {
            return "Warning: the last VDiff could not be read. " + Words.reason(e);
        }
    }

    private static String side(Workflow workflow, Workflow.Side side) {
        return workflow.kind() == Kind.RESHARD ? Words.list(side.shards()) : side.keyspace();
    }

    private static String switching(Workflow workflow, Switch what) {
        String target = side(workflow, workflow.target());
        return what == Switch.READS
                ? "Reads from replica and rdonly tablets go to " + target + ". Writes stay where they are."
                : "Reads and writes go to %s. Writes are held while it catches up, for %s at most. The changes then flow back to %s, so this can be reversed."
                        .formatted(target, Words.span(Workflows.SWITCH_LIMIT), side(workflow, workflow.source()));
    }

    void reverse(Workflow workflow) {
        String source = side(workflow, workflow.source());
        perform(new Action(
                "Reverse the traffic of " + workflow.id(),
                "All traffic goes back to " + source + "."
                        + (workflow.traffic().writes() == Traffic.Share.NONE
                                ? ""
                                : " Writes are held while it catches up."),
                "Reverse traffic",
                Action.doing(() -> workflows.switchTraffic(workflow, Switch.BACK), "It goes to " + source + ".")));
    }

    void complete(Workflow workflow) {
        if (workflow.kind() == Kind.LOOKUP_VINDEX) {
            perform(new Action(
                    "Complete the backfill " + workflow.id(),
                    "Queries begin to use the vindex, and the workflow is removed.",
                    "Complete",
                    Action.doing(() -> workflows.externalize(workflow), "The vindex is in use.")));
            return;
        }
        String ending = " The traffic can then no longer be reversed."
                + (workflow.kind() == Kind.MOVE_TABLES
                        ? " The routing rules are removed, so clients that still use %s no longer reach the tables in %s."
                                .formatted(
                                        workflow.source().keyspace(),
                                        workflow.target().keyspace())
                        : "");
        askAboutData("Complete", workflow, workflow.source(), ending)
                .ifPresent(keep -> perform(new Action(
                        "Complete workflow " + workflow.id(),
                        fate(workflow, workflow.source(), keep) + ending,
                        "Complete",
                        Action.doing(() -> workflows.complete(workflow, keep), "It is complete."))));
    }

    void cancel(Workflow workflow) {
        Optional<Boolean> keepCopy = workflow.kind() == Kind.LOOKUP_VINDEX
                ? Optional.of(true)
                : askAboutData("Cancel", workflow, workflow.target(), "");
        keepCopy.ifPresent(keep -> perform(new Action(
                "Cancel workflow " + workflow.id(),
                workflow.kind() == Kind.LOOKUP_VINDEX
                        ? "The backfill ends, and queries never use the vindex. Its table and its entry in the VSchema stay until you remove them."
                        : fate(workflow, workflow.target(), keep),
                "Cancel workflow",
                Action.doing(() -> workflows.cancel(workflow, keep), "It is cancelled."))));
    }

    /** Whether to keep the data of the side that is given up; empty if the user backs out. */
    private Optional<Boolean> askAboutData(String verb, Workflow workflow, Workflow.Side givenUp, String ending) {
        Form form = new Form(anchor, verb + " workflow " + workflow.id());
        CheckBox keep = form.check("keep-data", "Keep the data in " + side(workflow, givenUp), false);
        form.explain(() -> fate(workflow, givenUp, keep.isSelected()) + ending);
        return form.ask(keep::isSelected);
    }

    private String fate(Workflow workflow, Workflow.Side givenUp, boolean keep) {
        if (keep) {
            return "The workflow is removed. The data in " + side(workflow, givenUp) + " stays, and grows stale.";
        }
        if (workflow.kind() == Kind.MOVE_TABLES) {
            return "The workflow is removed, and these tables are dropped from %s: %s."
                    .formatted(givenUp.keyspace(), Words.list(workflow.tables()));
        }
        return "The workflow is removed, and these shards are deleted with their %s: %s."
                .formatted(
                        workspace.capabilities().managesServers() ? "servers and rows" : "tablet records",
                        side(workflow, givenUp));
    }

    private void perform(Action action) {
        workspace.actions().perform(action, _ -> onChange.run());
    }

    private void performHarmless(Action action) {
        workspace.actions().performHarmless(action, _ -> onChange.run());
    }
}
