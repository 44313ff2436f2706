package org.shardscope.app.workbench;

import atlantafx.base.controls.Spacer;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.SqlResult;

/** The last statement's rows, count of changed rows, or error. */
final class ResultPanel {
    private final StackPane body = new StackPane();
    private final Label summary = Widgets.muted("");
    private final HBox extras = new HBox(6);
    private final Panel panel = new Panel("Result", body, summary, new Spacer(), extras);

    ResultPanel(ObservableValue<ResultState> state) {
        panel.setId("result");
        summary.setId("result-summary");
        extras.setAlignment(Pos.CENTER_RIGHT);
        body.setMinSize(0, 0);
        state.subscribe(this::show);
    }

    Node view() {
        return panel;
    }

    private void show(ResultState state) {
        summary.setText("");
        extras.getChildren().clear();
        body.getChildren()
                .setAll(
                        switch (state) {
                            case ResultState.Phase.IDLE ->
                                StateView.empty(
                                        Feather.GRID,
                                        "No result yet",
                                        Shortcuts.RUN_TEXT + " runs the statement under the caret.");
                            case ResultState.Phase.RUNNING -> StateView.loading("Running", "Esc cancels.");
                            case ResultState.Cancelled(String detail) ->
                                StateView.empty(Feather.SLASH, "Cancelled", detail);
                            case ResultState.Failed(String title, String detail) -> {
                                extras.getChildren()
                                        .add(Widgets.iconButton(
                                                "Copy the error",
                                                Feather.COPY,
                                                () -> Widgets.copyToClipboard(title + ": " + detail)));
                                yield StateView.error(title, detail);
                            }
                            case ResultState.Done done -> showDone(done);
                        });
    }

    private Node showDone(ResultState.Done done) {
        double millis = done.time().toNanos() / 1e6;
        String time = millis < 1000 ? Words.number(millis, 1) + " ms" : Words.number(millis / 1000, 2) + " s";
        String timing = done.statements() == 1 ? time : time + "  ·  last of " + done.statements() + " statements";
        switch (done.result()) {
            case SqlResult.Affected(long count) -> {
                summary.setText(timing);
                return StateView.empty(Feather.CHECK_CIRCLE, "Done", Words.count(count, "row") + " affected.");
            }
            case SqlResult.Rows rows -> {
                ResultGrid grid = new ResultGrid(rows);
                summary.setText(Words.count(rows.total(), "row") + "  ·  " + timing);
                if (rows.truncated()) {
                    extras.getChildren()
                            .add(Widgets.badge(
                                    "Only the first " + Words.count(rows.rows().size(), "row"), Tone.WARNING));
                }
                if (rows.furtherResults() > 0) {
                    extras.getChildren()
                            .add(Widgets.badge("First of " + (rows.furtherResults() + 1) + " results", Tone.WARNING));
                }
                extras.getChildren().add(Widgets.iconButton("Copy all with header", Feather.COPY, grid::copyAll));
                return grid;
            }
        }
    }
}
