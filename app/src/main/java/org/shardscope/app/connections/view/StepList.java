package org.shardscope.app.connections.view;

import java.util.List;
import java.util.Locale;
import javafx.geometry.VPos;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ConnectStep;
import org.shardscope.app.ui.Widgets;

/** Steps of connecting, each with a mark and a sentence. */
final class StepList extends GridPane {
    StepList() {
        setId("steps");
        getStyleClass().add("steps");
    }

    void show(List<ConnectStep> steps) {
        getChildren().clear();
        for (int row = 0; row < steps.size(); row++) {
            ConnectStep step = steps.get(row);
            Label title = Widgets.unclipped(
                    step.title(), "step-" + step.result().name().toLowerCase(Locale.ROOT));
            title.setGraphic(new FontIcon(
                    switch (step.result()) {
                        case PASSED -> Feather.CHECK_CIRCLE;
                        case LEFT_OUT -> Feather.INFO;
                        case FAILED -> Feather.X_CIRCLE;
                    }));
            Label detail = Widgets.wrapped(step.detail(), "step-detail");
            setValignment(title, VPos.TOP);
            setHgrow(detail, Priority.ALWAYS);
            addRow(row, title, detail);
        }
    }
}
