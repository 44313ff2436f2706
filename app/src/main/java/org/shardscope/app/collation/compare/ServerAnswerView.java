package org.shardscope.app.collation.compare;

import atlantafx.base.theme.Styles;
import java.util.function.Consumer;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.shardscope.app.collation.compare.ServerCheckViewModel.Answered;
import org.shardscope.app.collation.compare.ServerCheckViewModel.Failed;
import org.shardscope.app.collation.compare.ServerCheckViewModel.Phase;
import org.shardscope.app.collation.compare.ServerCheckViewModel.State;
import org.shardscope.app.collation.server.ServerAnswer;
import org.shardscope.app.collation.server.ServerCheck;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.collations.ServerKind;

/** The server's answer beneath ours. */
final class ServerAnswerView extends VBox {
    private final Consumer<ServerKind> switchServer;

    ServerAnswerView(ServerCheckViewModel model, Consumer<ServerKind> switchServer) {
        this.switchServer = switchServer;
        getStyleClass().add("server-answer");
        Widgets.showWhile(this, model.stateProperty().isNotEqualTo(Phase.NOT_ASKED));
        model.stateProperty().subscribe(this::show);
    }

    private void show(State state) {
        getChildren().clear();
        switch (state) {
            case Phase phase -> addSummary(Tone.NEUTRAL, phase == Phase.ASKING ? "Asking the server…" : "");
            case Failed(String reason) -> addSummary(Tone.DANGER, reason);
            case Answered(ServerCheck check) -> {
                HBox summary = addSummary(check.agrees() ? Tone.SUCCESS : Tone.WARNING, check.summary());
                ServerKind kind = check.server().kind();
                if (!check.agrees() && kind != check.collation().serverKind()) {
                    Hyperlink link = new Hyperlink("Switch to " + CollationNames.label(kind) + "'s collations");
                    link.setOnAction(_ -> switchServer.accept(kind));
                    summary.getChildren().add(link);
                }
                check.theirs().ifPresent(theirs -> getChildren().add(sideBySide(check, theirs)));
            }
        }
    }

    private HBox addSummary(Tone tone, String sentence) {
        Label text = Widgets.wrapped(sentence);
        text.setId("server-summary");
        HBox row = Layouts.row(Widgets.dot(tone), text);
        getChildren().add(row);
        return row;
    }

    private static GridPane sideBySide(ServerCheck check, ServerAnswer theirs) {
        GridPane grid = new GridPane();
        grid.getStyleClass().add("server-grid");
        grid.addColumn(
                0,
                new Label(),
                Widgets.unclipped("Shardscope", "row-name"),
                Widgets.unclipped(check.server().toString(), "row-name"));
        addColumn(grid, "STRCMP", Integer.toString(check.ours().order()), Integer.toString(theirs.order()));
        addColumn(grid, "WEIGHT_STRING(A)", check.ours().leftWeights(), theirs.leftWeights());
        addColumn(grid, "WEIGHT_STRING(B)", check.ours().rightWeights(), theirs.rightWeights());
        return grid;
    }

    private static void addColumn(GridPane grid, String title, String ours, String theirs) {
        Label server = Widgets.label(theirs, "mono");
        if (!ours.equals(theirs)) {
            server.getStyleClass().add(Styles.WARNING);
        }
        grid.addColumn(
                grid.getColumnCount(), Widgets.unclipped(title, "row-name"), Widgets.label(ours, "mono"), server);
    }
}
