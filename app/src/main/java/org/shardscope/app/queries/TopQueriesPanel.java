package org.shardscope.app.queries;

import static org.shardscope.app.ui.table.TableColumns.figure;
import static org.shardscope.app.ui.table.TableColumns.fixed;
import static org.shardscope.app.ui.table.TableColumns.sortable;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import javafx.collections.transformation.SortedList;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.client.plan.QueryStatistic;

/** The statements that cost most, by time, count or shards reached. */
final class TopQueriesPanel {
    private final TableView<QueryStatistic> table = new TableView<>();
    private final SqlOpener opener;
    private final Panel panel;

    TopQueriesPanel(TopQueriesViewModel model, SqlOpener opener) {
        this.opener = opener;
        TableColumn<QueryStatistic, Duration> time =
                sortable(fixed(figure("Time", 80, QueryStatistic::time, Words::elapsed)));
        TableColumn<QueryStatistic, Long> count =
                sortable(fixed(figure("Count", 92, QueryStatistic::executions, Words::whole)));
        TableColumn<QueryStatistic, Double> shards = sortable(fixed(figure(
                "Shard queries/run", 146, QueryStatistic::shardQueriesPerExecution, each -> Words.number(each, 1))));
        table.getColumns()
                .addAll(List.of(
                        StatementColumn.of(QueryStatistic::sql),
                        time,
                        sortable(fixed(
                                figure("Share", 64, model::shareOfTime, share -> Words.number(share * 100, 1) + "%"))),
                        count,
                        sortable(fixed(figure("Mean", 76, QueryStatistic::meanTime, Words::elapsed))),
                        shards,
                        sortable(fixed(figure("Rows", 88, QueryStatistic::rows, Words::whole))),
                        sortable(fixed(figure("Errors", 66, QueryStatistic::errors, Words::whole)))));
        SortedList<QueryStatistic> sorted = new SortedList<>(model.queries());
        sorted.comparatorProperty().bind(table.comparatorProperty());
        table.setItems(sorted);
        table.setId("top-queries");
        table.getStyleClass().add(Styles.DENSE);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setRowFactory(_ -> row());
        table.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER) {
                openSelected();
            }
        });
        model.stateProperty().subscribe(state -> table.setPlaceholder(placeholder(state)));

        HBox orders = new HBox(
                order("Time", time, Styles.LEFT_PILL),
                order("Count", count, Styles.CENTER_PILL),
                order("Shards", shards, Styles.RIGHT_PILL));
        orders.getStyleClass().add("orders");
        table.getSortOrder().add(time);
        TextField filter = new TextField();
        filter.setId("query-filter");
        filter.setPromptText("Filter");
        filter.textProperty().bindBidirectional(model.filterProperty());
        Button open = Widgets.button("Open in editor", Feather.EXTERNAL_LINK, this::openSelected);
        open.setId("open-query");
        open.disableProperty()
                .bind(table.getSelectionModel().selectedItemProperty().isNull());
        Button refresh = Widgets.iconButton("Read the statistics again", Feather.REFRESH_CW, model::refresh);
        refresh.setId("refresh-queries");
        panel = new Panel(
                "Top queries",
                table,
                orders,
                Widgets.muted("on this gateway, since each plan was cached"),
                new Spacer(),
                filter,
                open,
                refresh);
    }

    Node view() {
        return panel;
    }

    private TableRow<QueryStatistic> row() {
        TableRow<QueryStatistic> row = new TableRow<>();
        row.setOnMouseClicked(event -> {
            if (event.getClickCount() == 2 && !row.isEmpty()) {
                openSelected();
            }
        });
        return row;
    }

    private Node order(String title, TableColumn<QueryStatistic, ?> column, String position) {
        ToggleButton button = new ToggleButton(title);
        button.setId("by-" + title.toLowerCase(Locale.ROOT));
        button.getStyleClass().add(position);
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.setOnAction(_ -> {
            column.setSortType(TableColumn.SortType.DESCENDING);
            table.getSortOrder().setAll(List.of(column));
            table.scrollTo(0);
        });
        table.getSortOrder()
                .subscribe(() -> button.setSelected(table.getSortOrder().indexOf(column) == 0));
        return button;
    }

    private void openSelected() {
        QueryStatistic query = table.getSelectionModel().getSelectedItem();
        if (query != null) {
            opener.open(TopQueriesViewModel.forEditor(query), query.keyspace());
        }
    }

    private static Node placeholder(TopQueriesViewModel.State state) {
        return switch (state) {
            case TopQueriesViewModel.Phase.LOADING -> StateView.loading("Reading the gateway's statistics", "");
            case TopQueriesViewModel.Phase.LOADED ->
                StateView.empty(
                        Feather.LIST, "No statements", "The gateway has counted none, or none matches the filter.");
            case TopQueriesViewModel.Failed(String reason) -> StateView.error("No statistics", reason);
        };
    }
}
