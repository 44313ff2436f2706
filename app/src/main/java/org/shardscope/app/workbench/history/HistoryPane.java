package org.shardscope.app.workbench.history;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import javafx.css.PseudoClass;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.store.StatementHistory;
import org.shardscope.app.workbench.text.SqlStatement;

/** The history, newest first. Opening an entry puts it in a new tab, and runs nothing. */
public final class HistoryPane extends SearchedList<StatementHistory.Entry> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM HH:mm", Locale.US).withZone(ZoneId.systemDefault());
    private static final PseudoClass FAILED = PseudoClass.getPseudoClass("failed");

    public HistoryPane(HistoryViewModel model, SqlOpener opener) {
        super(
                model.queryProperty(),
                model.whyEmptyProperty(),
                Widgets.iconButton("Clear the history", Feather.TRASH_2, model::clear),
                "clear-history");
        Widgets.named("history", list).setItems(model.entries());
        list.setCellFactory(_ -> Choices.cell(HistoryPane::paint));
        Activation.on(list, onSelected(entry -> opener.open(entry.sql() + "\n", entry.target())));
        search.setId("history-search");
        search.setAccessibleText("Search the history");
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
