package org.shardscope.app.collation.compare;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.collation.compare.StringCompareViewModel.Compared;
import org.shardscope.app.collation.compare.StringCompareViewModel.Invalid;
import org.shardscope.app.collation.compare.StringCompareViewModel.Loading;
import org.shardscope.app.collation.compare.StringCompareViewModel.State;
import org.shardscope.app.collation.controls.CollationPicker;
import org.shardscope.app.collation.controls.ExplorerParts;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.collation.text.Reasons;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

/** The Compare tab. */
public final class StringComparePane extends VBox {
    private final Label sign = Widgets.badge("", Tone.NEUTRAL);
    private final Label verdict = Widgets.unclipped("", "verdict");
    private final Label reason = Widgets.wrapped("");
    private final Label warning = Widgets.message(Styles.WARNING);
    private final HBox traits = Layouts.row();
    private final StackPane weights = new StackPane();
    private final ScrollPane scroll = new ScrollPane();

    public StringComparePane(StringCompareViewModel model, ServerCheckViewModel serverCheck) {
        getStyleClass().add("explorer-tab");
        verdict.setId("verdict");
        reason.setId("reason");
        warning.setId("charset-warning");
        warning.setGraphic(new FontIcon(Feather.ALERT_TRIANGLE));
        scroll.setFocusTraversable(false);
        weights.setMinHeight(0);

        HBox inputs = strings("", model);
        inputs.getChildren().add(new CollationPicker("collation", model.collationProperty()));
        Button ask = Widgets.button("Check with server", Feather.DATABASE, serverCheck::ask);
        ask.setId("check-with-server");
        ask.disableProperty().bind(model.stateProperty().map(state -> !(state instanceof Compared)));
        getChildren()
                .addAll(
                        ExplorerParts.card(inputs, examples(model)),
                        ExplorerParts.card(
                                ExplorerParts.answer(sign, List.of(verdict, reason, warning), ask),
                                new ServerAnswerView(serverCheck, model::switchServer)),
                        Layouts.growing(new Panel("Weights", weights, new Spacer(), traits)));
        model.stateProperty().subscribe(this::show);
    }

    static HBox strings(String idPrefix, StringCompareViewModel model) {
        return Layouts.row(
                ExplorerParts.escapedField(idPrefix + "left-text", "A", model.leftProperty()),
                Widgets.iconButton("Swap A and B", Feather.REPEAT, model::swap),
                ExplorerParts.escapedField(idPrefix + "right-text", "B", model.rightProperty()));
    }

    private static HBox examples(StringCompareViewModel model) {
        HBox row = Layouts.row(Widgets.unclipped("Examples", "row-name"));
        row.getStyleClass().add("examples");
        for (ExamplePair example : ExamplePair.ALL) {
            Button button = new Button(example.title());
            button.getStyleClass().add("chip");
            button.setMinWidth(USE_PREF_SIZE);
            button.setOnAction(_ -> model.show(example));
            row.getChildren().add(button);
        }
        row.getChildren().addAll(Widgets.elided("Escapes: " + Escapes.HINT, "row-name", "trailing"));
        return row;
    }

    private void show(State state) {
        warning.setText("");
        traits.getChildren().clear();
        switch (state) {
            case Loading _ -> showAnswer("…", Tone.NEUTRAL, "Loading", "The collation's table is being read.");
            case Invalid(String problem) -> {
                showAnswer("!", Tone.DANGER, "Not compared", problem);
                weights.getChildren()
                        .setAll(StateView.empty(Feather.TYPE, "No weights", "The escapes are " + Escapes.HINT));
            }
            case Compared compared -> {
                int order = compared.comparison().order();
                showAnswer(
                        order == 0 ? "=" : order < 0 ? "<" : ">",
                        order == 0 ? Tone.SUCCESS : Tone.ACCENT,
                        Reasons.verdict(order),
                        compared.reason());
                warning.setText(compared.warning().orElse(""));
                CollationNames.traits(compared.collation())
                        .forEach(trait -> traits.getChildren().add(Widgets.badge(trait, Tone.NEUTRAL)));
                showWeights(new WeightGrid(compared));
            }
        }
    }

    private void showAnswer(String symbol, Tone tone, String title, String sentence) {
        sign.setText(symbol);

        tone.applyTo(sign);
        verdict.setText(title);
        reason.setText(sentence);
    }

    private void showWeights(WeightGrid grid) {
        scroll.setContent(grid);
        weights.getChildren().setAll(scroll);
        scroll.applyCss();
        scroll.layout();
        Node deciding = grid.lookup("#deciding-unit");
        double visible = scroll.getViewportBounds().getWidth();
        double hidden = grid.getWidth() - visible;
        boolean outOfSight =
                deciding != null && hidden > 0 && deciding.getBoundsInParent().getMaxX() > visible;
        scroll.setHvalue(outOfSight ? Math.min(1, (deciding.getLayoutX() - visible / 2) / hidden) : 0);
    }
}
