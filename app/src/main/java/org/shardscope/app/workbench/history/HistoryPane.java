package org.shardscope.app.workbench.history;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import javafx.css.PseudoClass;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.store.StatementHistory;
import org.shardscope.app.workbench.text.SqlStatement;

/** The history, newest first. Opening an entry puts it in a new tab, and runs nothing. */
public final class HistoryPane extends VBox {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM HH:mm", Locale.US).withZone(ZoneId.systemDefault());
    private static final PseudoClass FAILED = PseudoClass.getPseudoClass("failed");

    private final TextField search = new TextField();

    public HistoryPane(HistoryViewModel model, SqlOpener opener) {
        ListView<StatementHistory.Entry> list = new ListView<>(model.entries());
        Widgets.named("history", list);
        list.setFixedCellSize(42);
        list.setCellFactory(_ -> Choices.cell(HistoryPane::paint));
        Label whyEmpty = Widgets.wrapped("", "state-detail");
        whyEmpty.textProperty().bind(model.whyEmptyProperty());
        list.setPlaceholder(whyEmpty);
        Activation.on(
                list,
                () -> Optional.ofNullable(list.getSelectionModel().getSelectedItem())
                        .ifPresent(entry -> opener.open(entry.sql() + "\n", entry.target())));
        search.setId("history-search");
        search.setPromptText("Search");
        search.setAccessibleText("Search the history");
        search.textProperty().bindBidirectional(model.queryProperty());
        search.setOnAction(_ -> {
            list.requestFocus();
            list.getSelectionModel().selectFirst();
        });
        Button clear = Widgets.iconButton("Clear the history", Feather.TRASH_2, model::clear);
        clear.setId("clear-history");
        HBox bar = new HBox(Layouts.growing(search), clear);
        bar.getStyleClass().add("bar");
        getChildren().addAll(bar, Layouts.growing(list));
    }

    public void focus() {
        search.requestFocus();
        search.selectAll();
    }

    private static void paint(ListCell<StatementHistory.Entry> line, StatementHistory.Entry entry) {
        Label facts = Widgets.muted(TIME.format(entry.time()) + "  ·  " + entry.outcome());
        facts.pseudoClassStateChanged(FAILED, entry.failed());
        VBox lines = new VBox(1, Widgets.label(SqlStatement.summary(entry.sql(), 120), "mono"), facts);
        lines.setAlignment(Pos.CENTER_LEFT);
        line.setGraphic(lines);
        line.setTooltip(Widgets.longTooltip(
                SqlStatement.summary(entry.sql(), 800) + (entry.target().isEmpty() ? "" : "\n\nOn " + entry.target())));
    }
}
