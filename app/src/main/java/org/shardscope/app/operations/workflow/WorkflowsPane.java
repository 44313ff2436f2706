package org.shardscope.app.operations.workflow;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Separator;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.WorkflowStep;

/** The workflows of all keyspaces, and the chosen one's streams and VDiff. */
public final class WorkflowsPane implements AdminPane {
    private final Polled<WorkflowReader.Reading> workflows;
    private final Rows<WorkflowRow> list = new Rows<WorkflowRow>(
                    "workflows", row -> row.workflow().id())
            .wide("Workflow", 180, row -> row.workflow().id())
            .wide("Does", 260, WorkflowRow::description)
            .status("State", 130, WorkflowRow::state)
            .progress("Copied", 160, WorkflowRow::progress)
            .number("Rows/s", 80, WorkflowRow::rowsPerSecond)
            .number("Time left", 95, WorkflowRow::timeLeft)
            .number("Lag", 85, WorkflowRow::lag)
            .text("Traffic", 125, WorkflowRow::traffic);
    private final Rows<Flow.Feed> streams = new Rows<Flow.Feed>("streams", feed -> feed.source() + ">" + feed.target())
            .text("From", 70, Flow.Feed::source)
            .text("To", 70, Flow.Feed::target)
            .status("State", 105, feed -> WorkflowRow.status(feed.state(), feed.throttled()))
            .number("Copied", 110, feed -> feed.copying() ? Words.count(feed.rowsCopied(), "row") : "All")
            .wide("Message", 170, Flow.Feed::message);
    private final VDiffPanel vdiff;
    private final VBox root = Layouts.column();

    public WorkflowsPane(AdminWorkspace workspace) {
        workflows = new Polled<>(workspace.tasks());
        vdiff = new VDiffPanel(workspace);
        Runnable onChange = () -> {
            workflows.refresh();
            vdiff.refresh();
        };
        WorkflowActions actions = new WorkflowActions(workspace, onChange);
        NewWorkflowForms forms = new NewWorkflowForms(workspace, list::select, onChange);
        Label problems = Widgets.notice("workflow-problems", Tone.WARNING);
        workflows
                .stateProperty()
                .subscribe(state -> problems.setText(state.value()
                        .map(reading -> reading.problems().stream().limit(2).collect(Collectors.joining("\n")))
                        .orElse("")));
        list.follow(
                workflows,
                WorkflowReader.Reading::rows,
                StateView.empty(
                        Feather.GIT_BRANCH,
                        "No workflows were found",
                        "A workflow splits or merges shards, moves tables or fills a lookup vindex while writes go on."));
        Label error = Widgets.notice("stream-error", Tone.DANGER);
        list.selectedProperty().subscribe(row -> {
            Optional<Flow> flow = row.map(chosen -> chosen.workflow().active());
            streams.show(flow.map(Flow::feeds).orElse(List.of()));
            error.setText(row.map(WorkflowRow::trouble).orElse(""));
            vdiff.follow(row.map(WorkflowRow::workflow));
        });
        Node create = Widgets.menu(
                "new-workflow",
                "New workflow",
                Widgets.item("new-reshard", "Reshard…", forms::reshard),
                Widgets.item("new-move", "Move tables…", forms::moveTables),
                Widgets.item("new-lookup", "Backfill a lookup vindex…", forms::lookupVindex));
        create.disableProperty().bind(workspace.keyspaceProperty().isEmpty());
        HBox details = new HBox(
                10,
                Layouts.even(new Panel(
                        "Streams",
                        streams.view(),
                        new Spacer(),
                        button("stop-workflow", "Stop…", w -> w.active().canStop(), actions::stop),
                        button("start-workflow", "Start", w -> w.active().canStart(), actions::start))),
                Layouts.even(vdiff.panel(
                        button("run-vdiff", "Compare rows", w -> w.active().caughtUp(), actions::vdiff))));
        Widgets.showWhile(details, list.selectedProperty().map(Optional::isPresent));
        Panel top = new Panel("Workflows", list.view(), new Spacer(), steps(actions), create);
        root.getChildren().addAll(problems, Layouts.even(top), error, Layouts.even(details));
        workflows.readFrom(new WorkflowReader(workspace)::read);
    }

    private Node steps(WorkflowActions actions) {
        HBox steps = Layouts.row(
                button(
                        "switch-traffic",
                        "Switch traffic…",
                        WorkflowStep.SWITCH::allowed,
                        w -> actions.switchTraffic(w, false)),
                button(
                        "reverse-traffic",
                        "Reverse…",
                        WorkflowStep.REVERSE::allowed,
                        w -> actions.switchTraffic(w, true)),
                button("complete-workflow", "Complete…", WorkflowStep.COMPLETE::allowed, actions::complete),
                button("cancel-workflow", "Cancel…", WorkflowStep.CANCEL::allowed, actions::cancel),
                new Separator(Orientation.VERTICAL));
        steps.setMaxHeight(28);
        Widgets.showWhile(steps, list.selectedProperty().map(Optional::isPresent));
        return steps;
    }

    private Button button(String id, String text, Predicate<Workflow> allowed, Consumer<Workflow> action) {
        return list.button(id, text, row -> allowed.test(row.workflow()), row -> action.accept(row.workflow()));
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void tick() {
        workflows.tick();
        vdiff.tick();
    }

    @Override
    public boolean showsOneKeyspace() {
        return false;
    }
}
