package org.shardscope.app.workbench.plan.compare;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.collections.FXCollections;
import javafx.css.PseudoClass;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.plan.draw.OperatorLook;
import org.shardscope.app.workbench.plan.subject.PlannedStatement;
import org.shardscope.client.plan.PlanDiff;

/** Two planners' plans as outlines, with the operators and properties that differ marked. */
public final class ComparePane extends BorderPane {
    private static final PseudoClass DIFFERS = PseudoClass.getPseudoClass("differs");
    private static final double INDENT = 14;

    private final CompareViewModel model;
    private final Label summary = Widgets.muted("");

    public ComparePane(EditorContext editor, List<String> planners) {
        model = new CompareViewModel(editor, planners);
        Button run = Widgets.button("Run both and compare rows", Feather.PLAY, model::runBoth);
        run.setId("run-both");
        run.disableProperty()
                .bind(editor.busy()
                        .flatMap(busy -> model.stateProperty()
                                .map(state -> busy || !(state instanceof CompareViewModel.Compared))));
        summary.setId("plan-differences");
        HBox bar = new HBox(
                choice("left-planner", planners, model.leftProperty()),
                Widgets.muted("against"),
                choice("right-planner", planners, model.rightProperty()),
                summary,
                new Spacer(),
                run);
        bar.getStyleClass().add("plan-form");
        setTop(new VBox(bar, verdict()));
        model.stateProperty().subscribe(this::show);
        setMinSize(0, 0);
    }

    public void compare(PlannedStatement subject) {
        model.compare(subject);
    }

    private static Node choice(String id, List<String> planners, ObjectProperty<String> chosen) {
        ComboBox<String> box = new ComboBox<>(FXCollections.observableArrayList(planners));
        box.setId(id);
        box.setAccessibleText("Planner");
        box.valueProperty().bindBidirectional(chosen);
        return box;
    }

    private Node verdict() {
        Label label = Widgets.wrapped("", "plan-note");
        label.setId("row-verdict");
        label.setMaxWidth(Double.MAX_VALUE);
        Widgets.showWhile(label, model.verdictProperty().map(Optional::isPresent));
        model.verdictProperty()
                .subscribe(verdict -> verdict.ifPresent(shown -> {
                    label.setText(shown.text());
                    shown.tone().applyTo(label);
                }));
        return label;
    }

    private void show(CompareViewModel.State state) {
        summary.setText("");
        setCenter(
                switch (state) {
                    case CompareViewModel.Phase.PLANNING -> StateView.loading("Planning", "");
                    case CompareViewModel.Failed(String title, String reason) ->
                        StateView.empty(Feather.GIT_PULL_REQUEST, title, reason);
                    case CompareViewModel.Compared(PlanDiff diff) -> {
                        summary.setText(
                                diff.differences() == 0
                                        ? "The plans are the same"
                                        : Words.count(diff.differences(), "difference") + ", marked in amber");
                        yield outlines(diff);
                    }
                });
    }

    private static Node outlines(PlanDiff diff) {
        GridPane grid = new GridPane(8, 4);
        grid.getStyleClass().add("plan-diff");
        ColumnConstraints half = new ColumnConstraints();
        half.setPercentWidth(50);
        grid.getColumnConstraints().addAll(half, half);
        for (int i = 0; i < diff.rows().size(); i++) {
            PlanDiff.Row row = diff.rows().get(i);
            grid.addRow(i, side(row, row.left()), side(row, row.right()));
        }
        ScrollPane scroller = new ScrollPane(grid);
        scroller.setFitToWidth(true);
        return scroller;
    }

    private static Node side(PlanDiff.Row row, Optional<PlanDiff.Line> side) {
        VBox box = new VBox();
        side.ifPresent(line -> {
            box.getStyleClass().add("plan-diff-line");
            box.pseudoClassStateChanged(DIFFERS, row.differs());
            GridPane.setMargin(box, new Insets(0, 0, 0, Math.min(line.depth(), 10) * INDENT));
            HBox heading = OperatorLook.heading(line.node());
            if (row.left().isEmpty() || row.right().isEmpty()) {
                heading.getChildren().add(Widgets.badge("only here", Tone.WARNING));
            }
            box.getChildren().add(heading);
            for (String name : OperatorLook.propertyNames(line.node())) {
                boolean changed = row.changedProperties().contains(name);
                if (changed || name.equals("Query") || name.equals("Vindex")) {
                    String value = OperatorLook.shortened(PlanDiff.text(line.node(), name));
                    Label label = name.equals("Query")
                            ? Widgets.wrapped(value, "mono", "plan-diff-text")
                            : Widgets.wrapped(name + ": " + value, Styles.TEXT_MUTED, "plan-diff-text");
                    label.pseudoClassStateChanged(DIFFERS, changed);
                    box.getChildren().add(label);
                }
            }
        });
        return box;
    }
}
