package org.shardscope.app.workbench.plan.shard;

import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.TableColumns;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.plan.shard.ShardPlansViewModel.Explained;

/** The servers' plans for one route in one table, so that a shard which plans otherwise stands out. */
public final class ShardPlansPane extends BorderPane {
    private final ShardPlansViewModel model;

    public ShardPlansPane(EditorContext editor, RouteQueries queries, Runnable back) {
        model = new ShardPlansViewModel(editor, queries);
        Label sql = Widgets.elided("", "mono", Styles.TEXT_MUTED);
        sql.setId("explained-sql");
        sql.textProperty()
                .bind(model.stateProperty()
                        .map(state ->
                                Words.oneLine(state instanceof Explained explained ? explained.sql() : queries.sql())));
        HBox bar = new HBox(Widgets.button("Back to the plan", Feather.ARROW_LEFT, back), sql);
        bar.getStyleClass().add("plan-form");
        setTop(bar);
        setMinSize(0, 0);
        model.stateProperty().subscribe(this::show);
        model.start();
    }

    private void show(ShardPlansViewModel.State state) {
        setCenter(
                switch (state) {
                    case ShardPlansViewModel.Phase.ASKING -> StateView.loading("Asking the shards", "");
                    case ShardPlansViewModel.Phase.NEEDS_A_RUN ->
                        StateView.empty(
                                        Feather.HELP_CIRCLE,
                                        "This route has variables",
                                        "A server plans by their values, which are known only once the query runs.")
                                .withAction("Run the query", Feather.PLAY, model::runForValues);
                    case ShardPlansViewModel.Unavailable(String reason) ->
                        StateView.empty(Feather.DATABASE, "No plan from the shards", reason);
                    case Explained explained -> table(explained);
                });
        setBottom(
                state instanceof Explained explained && explained.shardsLeftOut() > 0
                        ? Widgets.label(
                                "Not asked: " + Words.count(explained.shardsLeftOut(), "more shard"), "plan-note")
                        : null);
    }

    private static Node table(Explained explained) {
        TableView<List<String>> table = new TableView<>(FXCollections.observableArrayList(explained.rows()));
        Widgets.named("shard-plans", table);
        table.getStyleClass().add(Styles.DENSE);
        for (int i = 0; i < explained.columns().size(); i++) {
            int index = i;
            if (explained.rows().stream().anyMatch(row -> !row.get(index).isEmpty())) {
                table.getColumns().add(TableColumns.text(explained.columns().get(i), 80, row -> row.get(index)));
            }
        }
        return table;
    }
}
