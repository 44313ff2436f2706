package org.shardscope.app.schema;

import atlantafx.base.controls.Spacer;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.DiffView;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.schema.Drift;

/** The tables of a keyspace, and how the chosen one differs between its shards. */
final class DriftPane implements AdminPane {
    private final DriftViewModel model;
    private final VBox root;

    DriftPane(AdminWorkspace workspace) {
        model = new DriftViewModel(workspace);
        Label summary = Widgets.muted("");
        summary.setId("drift-summary");
        summary.textProperty().bind(model.drift().text(DriftViewModel::summary));
        Label unread = Widgets.notice("drift-unread", Tone.WARNING);
        unread.textProperty().bind(model.drift().text(DriftViewModel::unread));
        Rows<Drift.Table> tables = new Rows<Drift.Table>("drift-tables", Drift.Table::name)
                .wide("Table", 180, Drift.Table::name)
                .status("On the shards", 180, DriftViewModel::status);
        tables.follow(
                model.drift(),
                DriftViewModel::differingFirst,
                StateView.empty(Feather.GRID, "No tables were found", ""));
        DiffView diff = new DiffView("drift-diff");
        tables.selectedProperty()
                .subscribe(table ->
                        diff.getItems().setAll(table.map(DriftViewModel::lines).orElse(List.of())));
        MenuButton repair = Widgets.menu("drift-repair", "Repair");
        tables.selectedProperty().subscribe(table -> {
            repair.getItems()
                    .setAll(table.map(DriftViewModel::repairs).orElse(List.of()).stream()
                            .map(each -> Widgets.item("repair-" + each.shard(), each.title(), () -> model.repair(each)))
                            .toList());
            repair.setDisable(repair.getItems().isEmpty());
        });
        Panel left = new Panel(
                "Tables",
                tables.view(),
                summary,
                new Spacer(),
                Widgets.smallButton("compare-again", "Compare again", model::compare));
        left.setMinWidth(440);
        left.setPrefWidth(440);
        root = Layouts.column(
                unread,
                Layouts.even(new HBox(10, left, Layouts.even(new Panel("Definition", diff, new Spacer(), repair)))));
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        model.compare();
    }

    @Override
    public void keyspaceChosen() {
        model.compare();
    }
}
