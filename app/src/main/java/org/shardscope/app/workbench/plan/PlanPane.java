package org.shardscope.app.workbench.plan;

import atlantafx.base.controls.Spacer;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.plan.PlanViewModel.NeedsConsent;
import org.shardscope.app.workbench.plan.PlanViewModel.Phase;
import org.shardscope.app.workbench.plan.PlanViewModel.Shown;
import org.shardscope.app.workbench.plan.advice.Advice;
import org.shardscope.app.workbench.plan.compare.ComparePane;
import org.shardscope.app.workbench.plan.locate.LocatePane;
import org.shardscope.app.workbench.plan.subject.PlannedStatement;

/** The Plan tab of an editor's results. */
public final class PlanPane {
    private enum Mode {
        GRAPH("Graph"),
        TREE("Tree"),
        JSON("JSON"),
        ADVICE("Advice"),
        PLANNERS("Planners"),
        LOCATE("Find a row");

        private final String title;

        Mode(String title) {
            this.title = title;
        }
    }

    private final EditorContext editor;
    private final ClusterConnection connection;
    private final PlanViewModel model;
    private final BorderPane root = new BorderPane();
    private final ToggleGroup modes = new ToggleGroup();
    private final Map<Mode, ToggleButton> buttons = new EnumMap<>(Mode.class);
    private final HBox tools = new HBox();
    private final AdviceList advice;
    private final ComparePane compare;
    private final LocatePane locate;
    private Optional<PlanViews> views = Optional.empty();
    private Mode mode = Mode.GRAPH;

    public PlanPane(EditorContext editor, ClusterConnection connection, Tasks tasks) {
        this.editor = editor;
        this.connection = connection;
        model = new PlanViewModel(editor, connection, tasks);
        advice = new AdviceList(model.adviceProperty());
        compare = new ComparePane(editor, connection.capabilities().planners());
        locate = new LocatePane(connection.client(), editor.opener(), tasks);

        HBox bar = new HBox();
        bar.getStyleClass().add("plan-bar");
        for (Mode each :
                model.sharded() ? List.of(Mode.values()) : List.of(Mode.GRAPH, Mode.TREE, Mode.JSON, Mode.ADVICE)) {
            bar.getChildren().add(modeButton(each));
        }
        bar.getChildren().addAll(new Spacer(), tools, analyzeButton());
        root.setId("plan");
        root.setTop(bar);
        root.setMinSize(0, 0);
        root.getStylesheets().add(Look.resource(PlanPane.class, "plan.css"));
        model.stateProperty().subscribe(_ -> show());
    }

    public Node view() {
        return root;
    }

    /** Plans the editor's statement, and runs nothing. */
    public void explain() {
        model.explain();
        if (mode == Mode.PLANNERS) {
            model.subject().ifPresent(compare::compare);
        }
        choose(mode == Mode.LOCATE ? Mode.GRAPH : mode);
    }

    /** Runs the editor's statement to measure it. One that does more than read waits for the user's word. */
    public void analyze() {
        model.analyze();
        choose(mode == Mode.LOCATE || mode == Mode.PLANNERS ? Mode.GRAPH : mode);
    }

    public void close() {
        model.forget();
        locate.close();
    }

    private Node modeButton(Mode own) {
        ToggleButton button = new ToggleButton(own.title);
        button.setId("plan-" + own.name().toLowerCase(Locale.ROOT) + "-mode");
        button.getStyleClass().setAll("plan-mode");
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.setToggleGroup(modes);
        buttons.put(own, button);
        button.setSelected(own == mode);
        button.selectedProperty().subscribe((_, selected) -> {
            if (selected && mode != own) {
                enter(own);
            }
        });
        button.setOnAction(_ -> button.setSelected(true));
        if (own == Mode.ADVICE) {
            button.textProperty().bind(model.adviceProperty().map(all -> {
                long warnings = all.stream().filter(Advice::warns).count();
                return warnings == 0 ? own.title : own.title + " (" + warnings + ")";
            }));
        }
        return button;
    }

    private Node analyzeButton() {
        Button button = Widgets.button("Analyze", Feather.ACTIVITY, this::analyze);
        button.setId("analyze");
        button.setTooltip(new Tooltip("Run the statement, and show what each operator did"));
        button.disableProperty().bind(editor.busy());
        return button;
    }

    private void enter(Mode chosen) {
        if (chosen == Mode.PLANNERS) {
            model.subject().ifPresent(compare::compare);
        } else if (chosen == Mode.LOCATE) {
            locate.shown(model.subject().map(PlannedStatement::tableNames).orElse(Set.of()));
        }
        choose(chosen);
    }

    private void choose(Mode chosen) {
        mode = chosen;
        modes.selectToggle(buttons.get(chosen));
        show();
    }

    private void show() {
        tools.getChildren().clear();
        root.setCenter(
                switch (mode) {
                    case GRAPH ->
                        ofPlan(plan -> {
                            tools.getChildren().add(plan.zoomControls());
                            return plan.graph();
                        });
                    case TREE -> ofPlan(PlanViews::tree);
                    case JSON -> ofPlan(PlanViews::text);
                    case ADVICE -> ofPlan(_ -> advice);
                    case PLANNERS -> model.subject().isPresent() ? compare : ofPlan(PlanViews::graph);
                    case LOCATE -> locate;
                });
    }

    private Node ofPlan(Function<PlanViews, Node> view) {
        return switch (model.stateProperty().get()) {
            case Phase.IDLE ->
                StateView.empty(
                        Feather.GIT_MERGE,
                        "No plan yet",
                        "Explain plans the statement under the caret without running it.");
            case Phase.PLANNING -> StateView.loading("Planning", "");
            case Phase.RUNNING, Phase.WRITING -> StateView.loading("Running the statement", "");
            case PlanViewModel.NoPlan(String reason) -> StateView.empty(Feather.GIT_MERGE, "No plan", reason);
            case PlanViewModel.Failed(String title, String reason) -> StateView.error(title, reason);
            case NeedsConsent asked -> consent(asked);
            case Shown shown -> {
                PlanViews current = views.filter(old -> old.shows(shown)).orElseGet(() -> new PlanViews(shown, editor));
                views = Optional.of(current);
                yield view.apply(current);
            }
        };
    }

    private Node consent(NeedsConsent asked) {
        String title = "This statement " + asked.changes();
        return connection.readOnly()
                ? StateView.empty(Feather.LOCK, title, "Analyze would really run it, and this connection is read-only.")
                : StateView.empty(
                                Feather.EDIT_3,
                                title,
                                "Analyze really runs it, and what it changes stays changed. Nothing has run yet.")
                        .withAction("Run it and analyze", Feather.PLAY, model::analyzeWithConsent);
    }
}
