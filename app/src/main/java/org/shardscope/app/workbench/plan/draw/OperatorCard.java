package org.shardscope.app.workbench.plan.draw;

import javafx.css.PseudoClass;
import javafx.scene.AccessibleRole;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.plan.PlanNode;

/** One operator of the graph, in brief. A click, Space or Enter selects it. */
final class OperatorCard extends VBox {
    private static final double WIDTH_WITH_SQL = 290;
    private static final double NARROWEST = 96;
    private static final double WIDEST_TEXT = 170;

    private final boolean hasSql;

    OperatorCard(Drawing drawing, int number) {
        PlanNode node = drawing.operator(number);
        hasSql = !node.sql().isEmpty();
        getStyleClass().add("plan-card");
        setState("route", node.target().isPresent());
        setState("costliest", drawing.isCostliest(number));
        getChildren().add(OperatorLook.heading(node));
        add(node.inputName().isEmpty() ? "" : "as " + node.inputName(), "plan-gist");
        add(drawing.reach(number), "plan-reach");
        add(OperatorLook.gist(node), "plan-gist");
        add(OperatorLook.oneLine(node.sql()), "plan-sql", "mono");
        node.actuals()
                .ifPresent(actuals -> getChildren().add(Widgets.unclipped(OperatorLook.work(actuals), "plan-work")));
        if (drawing.isCostliest(number)) {
            getChildren().add(Widgets.badge("Costliest", Tone.DANGER));
        }
        setFocusTraversable(true);
        setAccessibleRole(AccessibleRole.BUTTON);
        setAccessibleText(String.join(" ", node.operator(), node.variant(), drawing.reach(number)));
        setOnMouseClicked(event -> {
            if (event.isStillSincePress()) {
                requestFocus();
                drawing.selectedProperty().set(number);
            }
        });
        setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.SPACE || event.getCode() == KeyCode.ENTER) {
                drawing.selectedProperty().set(number);
                event.consume();
            }
        });
        drawing.selectedProperty().subscribe(selected -> setState("selected", selected.intValue() == number));
    }

    private void setState(String name, boolean on) {
        pseudoClassStateChanged(PseudoClass.getPseudoClass(name), on);
    }

    private void add(String text, String... styleClasses) {
        if (!text.isEmpty()) {
            Label label = Widgets.wholeOnHover(Widgets.label(text, styleClasses));
            label.setWrapText(true);
            label.setMaxWidth(Double.MAX_VALUE);
            getChildren().add(label);
        }
    }

    /** Wide enough for its heading and figures. Other text wraps. */
    double wantedWidth() {
        double unbroken = getChildren().stream()
                .mapToDouble(child -> child instanceof Label label && label.isWrapText()
                        ? Math.min(child.prefWidth(-1), WIDEST_TEXT)
                        : Math.min(child.prefWidth(-1), WIDTH_WITH_SQL))
                .max()
                .orElse(0);
        return Math.ceil(
                Math.max(hasSql ? WIDTH_WITH_SQL : NARROWEST, unbroken + snappedLeftInset() + snappedRightInset() + 2));
    }
}
