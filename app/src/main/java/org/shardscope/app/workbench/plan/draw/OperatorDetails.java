package org.shardscope.app.workbench.plan.draw;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.plan.PlanNode;

/** All that a plan says of one operator, above the actions that it has. */
public final class OperatorDetails extends BorderPane {
    public OperatorDetails(Drawing drawing, int number, List<Node> actions) {
        PlanNode node = drawing.operator(number);
        setId("operator-details");
        HBox heading = OperatorLook.heading(node);
        heading.getChildren()
                .addAll(
                        new Spacer(),
                        Widgets.iconButton(
                                "Close",
                                Feather.X,
                                () -> drawing.selectedProperty().set(Drawing.NONE)));
        setTop(heading);

        VBox lines = new VBox(4);
        if (!OperatorLook.meaning(node).isEmpty()) {
            lines.getChildren().add(Widgets.wrapped(OperatorLook.meaning(node), Styles.TEXT_MUTED));
        }
        if (!drawing.shards(number).isEmpty()) {
            lines.getChildren().add(property("Shards", String.join("  ", drawing.shards(number))));
        }
        node.actuals().ifPresent(actuals -> lines.getChildren().add(property("Ran", OperatorLook.work(actuals))));
        OperatorLook.propertyNames(node).stream()
                .filter(name -> !name.equals("Query"))
                .forEach(name -> lines.getChildren().add(property(name, node.property(name))));
        if (!node.sql().isEmpty()) {
            TextFlow sql = new TextFlow(new Text(limited(node.sql())));
            sql.getStyleClass().addAll("plan-full-sql", "mono");
            lines.getChildren().add(sql);
        }
        ScrollPane scroller = new ScrollPane(lines);
        scroller.setFitToWidth(true);
        setCenter(scroller);
        if (!actions.isEmpty()) {
            HBox buttons = new HBox(actions.toArray(Node[]::new));
            buttons.getStyleClass().add("plan-actions");
            setBottom(buttons);
        }
    }

    private static Node property(String name, String value) {
        Text key = new Text(name + "  ");
        key.getStyleClass().add("plan-key");
        return new TextFlow(key, new Text(limited(value)));
    }

    /** An INSERT can be megabytes long, and text that long takes seconds to lay out. */
    private static String limited(String text) {
        return text.length() > 10_000 ? text.substring(0, 10_000) + "…" : text;
    }
}
