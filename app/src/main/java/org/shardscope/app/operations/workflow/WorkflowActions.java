package org.shardscope.app.operations.workflow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.workflow.Leftovers;
import org.shardscope.client.admin.workflow.SwitchOrder;
import org.shardscope.client.admin.workflow.VDiff;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflow.Kind;
import org.shardscope.client.admin.workflow.WorkflowStep;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.topology.TabletType;

/** The steps of a workflow's life. Each that can do harm reads the workflow again before it says what it would do. */
final class WorkflowActions {
    private static final List<List<TabletType>> READS = List.of(
            List.of(TabletType.REPLICA, TabletType.RDONLY), List.of(TabletType.REPLICA), List.of(TabletType.RDONLY));
    private static final int LONGEST_LAG_SECONDS = 3600;

    private final AdminWorkspace workspace;
    private final Workflows workflows;
    private final Runnable onChange;

    WorkflowActions(AdminWorkspace workspace, Runnable onChange) {
        this.workspace = workspace;
        this.onChange = onChange;
        workflows = workspace.admin().workflows();
    }

    void stop(Workflow workflow) {
        perform(new Action(
                "Stop workflow " + workflow.id(),
                "Its streams stop, and the side that they write to falls behind. It can go on later, as long as the"
                        + " other side keeps its binary logs.",
                "Stop workflow",
                Action.doing(
                        () -> workflows.setRunning(workflow.active(), false),
                        "Its streams apply nothing until you start them.")));
    }

    void start(Workflow workflow) {
        performHarmless(new Action(
                "Start workflow " + workflow.id(),
                "Its streams go on from where they stopped.",
                "Start workflow",
                Action.doing(
                        () -> workflows.setRunning(workflow.active(), true),
                        "Its streams went on from where they had stopped.")));
    }

    void vdiff(Workflow workflow) {
        performHarmless(new Action(
                        "Compare the rows of " + workflow.id(),
                        "Every row is read on both sides. The workflow pauses briefly as each table begins.",
                        "Compare rows",
                        Action.doing(
                                () -> workspace.admin().vdiffs().start(workflow.active()),
                                "Its result appears under VDiff."))
                .thatOnlyStarts());
    }

    void switchTraffic(Workflow workflow, boolean back) {
        String verb = back ? "Reverse" : "Switch";
        FormModel form = new FormModel(verb + " the traffic of " + workflow.id(), verb + " traffic");
        FormField.Choice<List<TabletType>> what =
                form.choice("switch-what", verb, trafficChoices(workflow, back), WorkflowWords::traffic);
        FormField.Text cells = form.text("switch-cells", "In cells", "", "All cells");
        FormField.Text lag =
                form.text("switch-lag", "Lag limit (s)", String.valueOf(Workflows.SWITCH_LIMIT.toSeconds()));
        cells.shownProperty()
                .bind(what.is(RoutedName.TRAFFIC)
                        .map(all -> !all && workspace.capabilities().takesCopyOptions()));
        propose(form, () -> {
            SwitchOrder order = new SwitchOrder(
                    back,
                    what.chosen(),
                    cells.shownProperty().get() ? CopyFields.cells(cells) : List.of(),
                    Duration.ofSeconds(lag.number(1, LONGEST_LAG_SECONDS)));
            return () -> rehearsed(workflow, order, form.verb());
        });
    }

    /** The first is the usual step: reads before writes on the way there, and everything at once on the way back. */
    private List<List<TabletType>> trafficChoices(Workflow workflow, boolean back) {
        List<List<TabletType>> choices = new ArrayList<>();
        if (workflow.extent() != Workflow.Extent.SOME_SHARDS
                && (workflow.kind() != Kind.RESHARD || workspace.capabilities().switchesReshardReadsAlone())) {
            READS.stream()
                    .filter(types -> new SwitchOrder(back, types, List.of(), Workflows.SWITCH_LIMIT)
                            .moving(workflow.traffic())
                            .equals(types))
                    .forEach(choices::add);
        }
        choices.add(back ? 0 : choices.size(), RoutedName.TRAFFIC);
        return choices;
    }

    private Action rehearsed(Workflow seen, SwitchOrder order, String verb) throws ClusterException {
        workflows.requireCells(order.cells());
        Workflow workflow = workflows.readyFor(order.step(), seen);
        List<String> dryRun = workflows.rehearse(workflow, order);
        WorkflowWords words = words(workflow);
        String consequence = words.switching(order);
        List<String> warnings = new ArrayList<>(words.switchWarnings(order));
        if (!order.back()) {
            try {
                Optional<VDiff> latest = workspace.admin().vdiffs().latest(workflow.forward());
                WorkflowWords.vdiffWarning(latest).ifPresent(warnings::add);
                consequence += latest.filter(VDiff::clean)
                        .map(vdiff -> " The last VDiff compared " + Words.count(vdiff.rowsCompared(), "row")
                                + ", and all matched.")
                        .orElse("");
            } catch (ClusterException e) {
                warnings.add("The last VDiff could not be read. " + Words.reason(e));
            }
        }
        return new Action(
                        "%s %s of %s"
                                .formatted(
                                        order.back() ? "Reverse" : "Switch",
                                        order.types().contains(TabletType.PRIMARY) ? "all traffic" : "the reads",
                                        workflow.id()),
                        consequence,
                        verb,
                        Action.doing(
                                () -> workflows.switchTraffic(workflow, order),
                                "That traffic now goes to " + words.destination(order) + "."))
                .withWarnings(warnings)
                .withDetails("The cluster's dry run:\n" + String.join("\n", dryRun));
    }

    void complete(Workflow seen) {
        if (seen.kind() == Kind.LOOKUP_VINDEX) {
            perform(new Action(
                    "Complete the backfill " + seen.id(),
                    "Queries begin to use the vindex, and the workflow is removed.",
                    "Complete",
                    Action.doing(
                            () -> workflows.externalize(seen),
                            "Queries use the vindex, and the workflow was removed.")));
            return;
        }
        FormModel form = new FormModel("Complete workflow " + seen.id(), "Complete");
        FormField.Check data =
                form.check("keep-data", "Keep the data in " + words(seen).side(seen.source()), false);
        FormField.Check routing =
                routingCheck(form, "Keep the routing rules", true, data, seen.kind() == Kind.MOVE_TABLES);
        propose(form, () -> {
            Leftovers kept = new Leftovers(data.get(), routing.get());
            return () -> {
                WorkflowWords words = words(workflows.readyFor(WorkflowStep.COMPLETE, seen));
                return new Action(
                                form.title(),
                                words.completing(kept),
                                form.verb(),
                                Action.doing(
                                        () -> workflows.complete(seen, kept), removed(kept, words.side(seen.source()))))
                        .withWarnings(words.completeWarnings(kept));
            };
        });
    }

    void cancel(Workflow seen) {
        FormModel form = new FormModel("Cancel workflow " + seen.id(), "Cancel workflow");
        if (seen.kind() == Kind.LOOKUP_VINDEX) {
            perform(new Action(
                    form.title(),
                    "The backfill ends, and queries never use the vindex. Its table and its entry in the VSchema stay until you remove them.",
                    form.verb(),
                    Action.doing(
                            () -> workflows.cancel(seen, new Leftovers(true, true)),
                            "The workflow was removed. Its table and its vindex were kept.")));
            return;
        }
        FormField.Check data =
                form.check("keep-data", "Keep the data in " + words(seen).side(seen.target()), false);
        FormField.Check routing = routingCheck(
                form,
                "Keep the routing rules, and a sharded target's VSchema entries",
                false,
                data,
                seen.movesWholeTables());
        propose(form, () -> {
            Leftovers kept = new Leftovers(data.get(), routing.get());
            return () -> {
                Workflow workflow = workflows.readyFor(WorkflowStep.CANCEL, seen);
                return new Action(
                                form.title(),
                                words(workflow).cancelling(kept),
                                form.verb(),
                                Action.doing(
                                        () -> workflows.cancel(workflow, kept),
                                        removed(kept, words(workflow).side(workflow.target()))))
                        .withWarnings(words(workflow).cancelWarnings(kept))
                        .withDetails(
                                workflow.movesWholeTables() && !kept.routing()
                                        ? WorkflowWords.retreat(
                                                workspace.admin().tableMoves().retreat(workflow))
                                        : "");
            };
        });
    }

    private static String removed(Leftovers kept, String side) {
        return "The workflow was removed. The data in " + side + (kept.data() ? " was kept." : " was not kept.");
    }

    /** Data that is kept keeps its rules, so there is then nothing to choose. */
    private static FormField.Check routingCheck(
            FormModel form, String label, boolean initial, FormField.Check data, boolean applies) {
        FormField.Check routing = form.check("keep-routing", label, initial);
        routing.shownProperty().bind(data.valueProperty().map(kept -> applies && !kept));
        return routing;
    }

    private WorkflowWords words(Workflow workflow) {
        return new WorkflowWords(workflow, workspace.capabilities());
    }

    private void propose(FormModel form, Actions.Entries<Callable<Action>> entries) {
        workspace.actions().proposeChecked(form, entries, _ -> onChange.run());
    }

    private void perform(Action action) {
        workspace.actions().perform(action, _ -> onChange.run());
    }

    private void performHarmless(Action action) {
        workspace.actions().performHarmless(action, _ -> onChange.run());
    }
}
