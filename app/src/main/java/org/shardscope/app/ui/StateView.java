package org.shardscope.app.ui;

import atlantafx.base.theme.Styles;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** What an area shows in place of its content: nothing yet, work under way, or a failure. */
public final class StateView extends VBox {
    private final HBox actions = new HBox();

    private StateView(Node graphic, String title, String detail) {
        getStyleClass().add("state-view");
        getChildren().addAll(graphic, Widgets.label(title, "state-title"));
        if (!detail.isEmpty()) {
            Label explanation = Widgets.label(detail, "state-detail");
            explanation.setWrapText(true);
            getChildren().add(explanation);
        }
        setMinSize(0, 0);
    }

    public static StateView empty(Ikon icon, String title, String detail) {
        return new StateView(new StackPane(new FontIcon(icon)), title, detail).styled("empty");
    }

    /** Has no spinner, whose animation would take processor time from the work that it waits for. */
    public static StateView loading(String title, String detail) {
        return new StateView(new StackPane(new FontIcon(Feather.LOADER)), title, detail).styled("loading");
    }

    /** For work that tells of its steps, and can be cancelled. */
    public static StateView working(String title, ObservableValue<String> steps, Runnable cancel) {
        StateView view = loading(title, "");
        Label step = Widgets.muted("");
        step.textProperty().bind(steps);
        view.getChildren().add(step);
        return view.withOtherAction("Cancel", Feather.X, cancel);
    }

    /** For a reading that has no value yet. */
    public static StateView awaiting(Polled.State<?> state) {
        return state.failure()
                .map(reason -> error("This could not be read", reason))
                .orElseGet(() -> loading("Reading", ""));
    }

    public static StateView error(String title, String detail) {
        return new StateView(new StackPane(new FontIcon(Feather.ALERT_TRIANGLE)), title, detail).styled("error");
    }

    /** Adds the main button below the text. */
    public StateView withAction(String label, Ikon icon, Runnable action) {
        addButton(label, icon, action).getStyleClass().add(Styles.ACCENT);
        return this;
    }

    /** Adds a plain button, in the same row. */
    public StateView withOtherAction(String label, Ikon icon, Runnable action) {
        addButton(label, icon, action);
        return this;
    }

    private Button addButton(String label, Ikon icon, Runnable action) {
        if (actions.getChildren().isEmpty()) {
            actions.getStyleClass().add("state-actions");
            getChildren().add(actions);
        }
        Button button = Widgets.button(label, icon, action);
        actions.getChildren().add(button);
        return button;
    }

    private StateView styled(String styleClass) {
        getStyleClass().add(styleClass);
        return this;
    }
}
