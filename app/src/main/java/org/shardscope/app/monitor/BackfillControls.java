package org.shardscope.app.monitor;

import atlantafx.base.controls.ToggleSwitch;
import atlantafx.base.theme.Styles;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.monitor.backfill.Backfill;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** The backfill's tile and buttons. They show only where the backfill has its table. */
final class BackfillControls {
    private final BackfillViewModel backfill;
    private final ObservableValue<Boolean> available;

    BackfillControls(BackfillViewModel backfill) {
        this.backfill = backfill;
        available = backfill.stateProperty().map(state -> state != BackfillViewModel.Idle.UNAVAILABLE);
    }

    Node tile() {
        Tile tile = new Tile("backfill-state", "Backfill");
        tile.visibleProperty().bind(available);
        backfill.stateProperty().subscribe(state -> tile.show(headline(state)));
        return tile;
    }

    /** The whole reason, for which the tile has no room. */
    Node failure() {
        Label failure = Widgets.notice("backfill-failure", Tone.DANGER);
        failure.textProperty()
                .bind(backfill.stateProperty()
                        .map(state -> state instanceof BackfillViewModel.Failed(String reason) ? reason : ""));

        return failure;
    }

    Node buttons() {
        ToggleSwitch ignore = new ToggleSwitch("Ignore throttler");
        ignore.setId("ignore-throttler");
        ignore.setMinWidth(Region.USE_PREF_SIZE);
        ignore.setTooltip(new Tooltip("The backfill's writers stop asking the throttler, and lag runs away."));
        ignore.selectedProperty().bindBidirectional(backfill.ignoreThrottlerProperty());
        // The theme's switch answers only to the mouse.
        ignore.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.SPACE) {
                ignore.fire();
            }
        });
        Button button = Widgets.button("", Feather.ZAP, backfill::startOrStop);
        button.setId("backfill");
        button.getStyleClass().add(Styles.ACCENT);
        button.disableProperty().bind(backfill.readOnlyProperty());
        ObservableValue<Boolean> running =
                backfill.stateProperty().map(state -> state instanceof BackfillViewModel.Running);
        button.textProperty().bind(running.map(isRunning -> isRunning ? "Stop backfill" : "Start backfill"));
        button.graphicProperty().bind(running.map(isRunning -> new FontIcon(isRunning ? Feather.SQUARE : Feather.ZAP)));
        HBox buttons = new HBox(8, ignore, button);
        buttons.setAlignment(Pos.CENTER);
        Widgets.showWhile(buttons, available);
        return buttons;
    }

    private static Headline headline(BackfillViewModel.State state) {
        return switch (state) {
            case BackfillViewModel.Idle.UNAVAILABLE -> new Headline("", Tone.NEUTRAL, "");
            case BackfillViewModel.Idle.READ_ONLY ->
                new Headline("Unavailable", Tone.NEUTRAL, "it writes, and this connection is read-only");
            case BackfillViewModel.Idle.READY ->
                new Headline(
                        "Ready",
                        Tone.NEUTRAL,
                        "%s insert %s at a time for %d s"
                                .formatted(
                                        Words.count(Backfill.WRITERS, "writer"),
                                        Words.count(Backfill.BATCH_ROWS, "row"),
                                        BackfillViewModel.DURATION.toSeconds()));
            case BackfillViewModel.Running(Backfill.Progress progress) ->
                new Headline(
                        Words.count(progress.rows(), "row"),
                        Tone.ACCENT,
                        switch (progress.phase()) {
                            case WAITING_FOR_REPLICAS -> "waiting for the replicas to catch up";
                            case WRITING ->
                                "%d s left  ·  %d of %d writers backing off"
                                        .formatted(progress.left().toSeconds(), progress.sleeping(), Backfill.WRITERS);
                            case EMPTYING -> "emptying its table";
                        });
            case BackfillViewModel.Finished(Backfill.Outcome outcome) ->
                new Headline(
                        Words.count(outcome.rows(), "row"),
                        Tone.NEUTRAL,
                        switch (outcome.ending()) {
                            case TIME_UP -> "finished, and its table is empty again";
                            case STOPPED -> "stopped, and its table is empty again";
                            case BACKLOG_FULL -> "stopped early: the replicas' backlog is at its limit";
                            case READ_ONLY -> "stopped: the connection became read-only";
                        });
            case BackfillViewModel.Failed(String reason) -> new Headline("Failed", Tone.DANGER, reason);
        };
    }
}
