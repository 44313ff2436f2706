package org.shardscope.app.schema;

import atlantafx.base.controls.Spacer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.DiffLine;
import org.shardscope.app.admin.DiffView;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.schema.Drift;

/** Compares the tables of a keyspace's shards. It reads them when it is opened and when asked, as that loads every primary. */
final class DriftPane implements AdminPane {
    private final AdminWorkspace workspace;
    private final Polled<Drift> drift;
    private final Rows<Drift.Table> tables = new Rows<Drift.Table>("drift-tables", Drift.Table::name)
            .wide("Table", 180, Drift.Table::name)
            .status("On the shards", 180, DriftPane::status);
    private final DiffView diff = new DiffView("drift-diff");
    private final VBox root;

    DriftPane(AdminWorkspace workspace) {
        this.workspace = workspace;
        drift = new Polled<>(workspace.tasks());
        Label summary = Widgets.muted("");
        summary.setId("drift-summary");
        Label unread = Widgets.notice("drift-unread", Tone.WARNING);
        drift.stateProperty().subscribe(state -> {
            summary.setText(state.value().map(DriftPane::summary).orElse(""));
            unread.setText(state.value().map(DriftPane::unread).orElse(""));
        });
        tables.follow(
                drift,
                result -> result.tables().stream()
                        .sorted(Comparator.comparing(table -> !table.differs()))
                        .toList(),
                StateView.empty(Feather.GRID, "No tables were found", ""));
        tables.selectedProperty()
                .subscribe(table ->
                        diff.getItems().setAll(table.map(DriftPane::lines).orElse(List.of())));
        Panel left = new Panel(
                "Tables",
                tables.view(),
                summary,
                new Spacer(),
                Widgets.smallButton("compare-again", "Compare again", this::shown));
        left.setMinWidth(440);
        left.setPrefWidth(440);
        root = Layouts.column(unread, Layouts.even(new HBox(10, left, Layouts.even(new Panel("Definition", diff)))));
        workspace.keyspaceProperty().subscribe((_, _) -> {
            if (root.getScene() != null) {
                shown();
            }
        });
    }

    private static String summary(Drift drift) {
        int differing = drift.differing().size();
        if (drift.compared().size() < 2) {
            return drift.compared().isEmpty() ? "No shard was read" : "One shard, so nothing to compare";
        }
        return differing == 0
                ? "The same on " + Words.count(drift.compared().size(), "shard")
                : differing + " of " + drift.tables().size() + (differing == 1 ? " differs" : " differ");
    }

    private static String unread(Drift drift) {
        return drift.unread().values().stream()
                .findFirst()
                .map(reason -> "Not compared: " + Words.list(drift.unread().keySet()) + ". " + reason)
                .orElse("");
    }

    private static Status status(Drift.Table table) {
        if (!table.differs()) {
            return table.variants().getFirst().shards().size() == 1
                    ? new Status("Not compared", Tone.NEUTRAL)
                    : new Status("The same", Tone.SUCCESS);
        }
        return table.variants().stream()
                .filter(variant -> variant.definition().isEmpty())
                .findFirst()
                .map(missing ->
                        new Status("Missing on " + Words.count(missing.shards().size(), "shard"), Tone.DANGER))
                .orElse(new Status(table.variants().size() + " definitions", Tone.DANGER));
    }

    /** Each other definition against the most common one. */
    private static List<DiffLine> lines(Drift.Table table) {
        Drift.Variant common = table.variants().getFirst();
        String reference = common.definition().orElse("");
        List<DiffLine> lines = new ArrayList<>();
        for (Drift.Variant other : table.variants().stream().skip(1).toList()) {
            lines.add(DiffLine.heading("Red: only on " + Words.list(common.shards()) + ".   Green: only on "
                    + Words.list(other.shards()) + "."));
            lines.addAll(DiffLine.between(reference, other.definition().orElse("")));
        }
        return table.differs() ? lines : DiffLine.between(reference, reference);
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        String name = workspace.keyspaceProperty().get();
        drift.readFrom(() -> workspace.admin().schemas().drift(workspace.currentKeyspace(name)));
    }
}
