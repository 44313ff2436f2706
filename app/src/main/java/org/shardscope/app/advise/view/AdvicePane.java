package org.shardscope.app.advise.view;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.app.advise.ShardingAdvice.Option;
import org.shardscope.app.advise.routing.Reach;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

/** The VSchemas side by side at the left, and the chosen one in detail. */
final class AdvicePane extends BorderPane {
    private final ShardingAdvice advice;
    private final AdviseViewModel model;
    private final VBox shares = new VBox();
    private final OptionTabs tabs;

    AdvicePane(ShardingAdvice advice, AdviseViewModel model) {
        this.advice = advice;
        this.model = model;
        getStyleClass().add("advice");
        tabs = new OptionTabs(advice);
        List<String> lines = new ArrayList<>(List.of(advice.summary()));
        advice.notes().stream().limit(1).forEach(lines::add);
        setTop(Widgets.wrapped(String.join(" ", lines), Styles.TEXT_MUTED, "advice-summary"));
        if (advice.proposals().isEmpty()) {
            setCenter(new Panel("Statements that were not routed", tabs.leftOut()));
            return;
        }
        ListView<Option> options = new ListView<>();
        options.getItems().setAll(advice.options());
        options.setCellFactory(_ -> Choices.cell((cell, option) -> cell.setGraphic(card(option, cell.getIndex()))));
        options.getStyleClass().addAll("options", Styles.DENSE);
        shares.getStyleClass().add("shares");
        Panel left = new Panel("VSchemas", new VBox(Layouts.growing(options), shares));
        left.getStyleClass().add("options-panel");
        setLeft(left);
        options.getSelectionModel().selectedItemProperty().subscribe(chosen -> {
            if (chosen != null) {
                show(chosen);
            }
        });
        options.getSelectionModel()
                .select(advice.options().size() - advice.proposals().size());
    }

    private void show(Option option) {
        shares.getChildren().setAll(Widgets.label("Share of executions", Styles.TEXT_MUTED, "field-title"));
        for (Reach reach : Reach.values()) {
            double share = option.report().share(reach);
            HBox line = new HBox(
                    ShareBar.swatch(reach),
                    new Label(reach.title()),
                    new Spacer(),
                    new Label(ShardingAdvice.percent(share)));
            line.getStyleClass().add("share-line");
            line.setOpacity(share > 0 ? 1 : 0.55);
            shares.getChildren().add(line);
        }
        tabs.show(option);
        Label notice = Widgets.muted("");
        notice.textProperty().bind(model.noticeProperty());
        Button saveVSchema = Widgets.button("Save VSchema…", Feather.SAVE, () -> model.saveVSchema(option));
        Button saveTables = Widgets.button("Save tables…", Feather.SAVE, () -> model.saveTables(advice, option));
        Button trial = Widgets.button("Try locally…", Feather.PLAY, () -> model.tryLocally(advice, option));
        setCenter(new Panel(option.title(), tabs, notice, new Spacer(), saveVSchema, saveTables, trial));
    }

    private Node card(Option option, int index) {
        HBox heading = new HBox(Widgets.label(option.title(), "strong"), new Spacer());
        if (index == advice.options().size() - advice.proposals().size()) {
            heading.getChildren().add(Widgets.badge("Best", Tone.SUCCESS));
        }
        String oneShard = ShardingAdvice.percent(option.report().share(Reach.ONE_SHARD)) + " on one shard";
        VBox card = new VBox(
                heading,
                new ShareBar(option.report()::share),
                Widgets.label(oneShard, Styles.TEXT_MUTED, "field-title"));
        card.getStyleClass().add("option-card");
        return card;
    }
}
