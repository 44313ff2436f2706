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
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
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
        list.setId("history");
        list.setFixedCellSize(42);
        list.setCellFactory(_ -> new Line());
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
        HBox.setHgrow(search, Priority.ALWAYS);
        Button clear = Widgets.iconButton("Clear the history", Feather.TRASH_2, model::clear);
        clear.setId("clear-history");
        HBox bar = new HBox(search, clear);
        bar.getStyleClass().add("bar");
        VBox.setVgrow(list, Priority.ALWAYS);
        getChildren().addAll(bar, list);
    }

    public void focus() {
        search.requestFocus();
        search.selectAll();
    }

    private static final class Line extends ListCell<StatementHistory.Entry> {
        private final Label sql = Widgets.label("", "mono");
        private final Label facts = Widgets.muted("");
        private final VBox lines = new VBox(1, sql, facts);
        private final Tooltip whole = new Tooltip();

        Line() {
            lines.setAlignment(Pos.CENTER_LEFT);
            setPrefWidth(0);
            whole.setWrapText(true);
            whole.setMaxWidth(560);
        }

        @Override
        protected void updateItem(StatementHistory.@Nullable Entry entry, boolean empty) {
            super.updateItem(entry, empty);
            setGraphic(entry == null ? null : lines);
            setTooltip(entry == null ? null : whole);
            if (entry != null) {
                sql.setText(SqlStatement.summary(entry.sql(), 120));
                facts.setText(TIME.format(entry.time()) + "  ·  " + entry.outcome());
                facts.pseudoClassStateChanged(FAILED, entry.failed());
                whole.setText(SqlStatement.summary(entry.sql(), 800)
                        + (entry.target().isEmpty() ? "" : "\n\nOn " + entry.target()));
            }
        }
    }
}
