package org.shardscope.app.actions;

import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.JobButtons;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** A line for each action that is running and for the last that ended. It takes no room while there is none. */
public final class ActivityBar extends VBox {
    private static final Duration LOOK = Duration.ofSeconds(5);

    public ActivityBar(Actions actions) {
        getStyleClass().add("activity-bar");
        getStylesheets().add(Look.resource(ActivityBar.class, "activity.css"));
        setMinHeight(USE_PREF_SIZE);
        ObservableList<Activity> activities = actions.activities();
        actions.lifetime()
                .whileShown(
                        this,
                        LOOK,
                        () -> activities.removeIf(activity -> activity.staleAfter(LOOK) && !isFocusWithin()));
        Widgets.showWhile(this, Bindings.isNotEmpty(activities));
        activities.subscribe(() -> getChildren()
                .setAll(activities.stream()
                        .map(activity -> row(activity, () -> activities.remove(activity)))
                        .toList()));
    }

    private static Node row(Activity activity, Runnable dismiss) {
        Label state = Widgets.badge("", Tone.ACCENT);
        state.getStyleClass().add("activity-state");
        Label message = Widgets.elided("", "activity-message");
        Label time = Widgets.unclipped("", "activity-time");
        TextArea details = new TextArea();
        details.setEditable(false);
        details.setAccessibleText("Details of " + activity.title());
        details.setWrapText(true);
        details.setPrefRowCount(5);
        ToggleButton more = new ToggleButton("Details");
        more.getStyleClass().addAll(Styles.FLAT, Styles.SMALL);
        more.setMinWidth(USE_PREF_SIZE);
        Widgets.showWhile(details, more.selectedProperty());
        Button close = Widgets.iconButton("Dismiss", Feather.X, dismiss);
        Button again = new Button("Open its form");
        again.setId("reopen-form");
        again.getStyleClass().addAll(Styles.FLAT, Styles.SMALL);
        again.setMinWidth(USE_PREF_SIZE);
        again.setOnAction(_ -> activity.reopening().ifPresent(reopen -> {
            dismiss.run();
            reopen.run();
        }));
        Widgets.showWhile(
                again, activity.outcomeProperty().map(_ -> activity.reopening().isPresent()));
        Optional<JobButtons> buttons = activity.job().map(JobButtons::new);
        Runnable update = () -> {
            Optional<Outcome> outcome = activity.outcomeProperty().get();
            List<String> lines = new ArrayList<>(activity.steps());
            outcome.ifPresent(ended -> lines.add(ended.message()));
            state.setText(activity.status().text());
            activity.status().tone().applyTo(state);
            time.setText(activity.ended().map(Words::recent).orElse(""));
            message.setText(lines.isEmpty() ? "" : lines.getLast().replace('\n', ' '));
            close.setVisible(outcome.isPresent());
            if (more.isSelected()) {
                details.setText(String.join("\n", lines));
                details.end();
            }
        };
        activity.steps().subscribe(update);
        activity.outcomeProperty().subscribe(_ -> update.run());
        more.selectedProperty().subscribe(_ -> update.run());
        HBox line = new HBox(state, Widgets.unclipped(activity.title(), "strong"), message, time, again, more, close);
        buttons.ifPresent(shown -> {
            Widgets.showWhile(shown, activity.outcomeProperty().map(Optional::isEmpty));
            shown.pausedProperty().subscribe(_ -> update.run());
            line.getChildren().add(3, shown);
        });
        line.getStyleClass().add("activity-line");
        VBox row = new VBox(line, details);
        row.getStyleClass().addAll("panel", "activity");
        return row;
    }
}
