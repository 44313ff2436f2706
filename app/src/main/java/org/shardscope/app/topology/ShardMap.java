package org.shardscope.app.topology;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.connections.LiveTopology;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.keyrange.KeyRangeBar;

/** A keyspace's shards: on the key-range bar, and as lines with their tablets by cell. */
final class ShardMap {
    /** What a line's name, state, padding and scroll bar take of the list's width. */
    private static final double BESIDE_TABLETS = 296;

    private final TopologyViewModel model;
    private final Consumer<String> onTabletChosen;
    private final KeyRangeBar bar = new KeyRangeBar();
    private final ListView<ShardLine> list = new ListView<>();
    private final TextField search = Widgets.searchField("Shard or tablet");
    private final CheckBox onlyTroubled = new CheckBox("Only those needing attention");
    private final Label summary = Widgets.muted("");
    private final Panel panel;
    private List<KeyRangeBar.Segment> segments = List.of();
    private boolean updating;

    ShardMap(AdminWorkspace workspace, TopologyViewModel model, Consumer<String> onTabletChosen) {
        this.model = model;
        this.onTabletChosen = onTabletChosen;
        bar.setOnChosen(this::reveal);
        Widgets.named("shards", list);
        list.setMinSize(0, 0);
        list.setCellFactory(_ -> new LineCell());
        list.getSelectionModel().selectedItemProperty().subscribe(line -> {
            if (!updating && line != null) {
                model.chosenShardProperty().set(line.name());
            }
        });
        search.setId("shard-search");
        onlyTroubled.setId("only-troubled");
        summary.setId("shard-summary");
        StackPane barArea = new StackPane(bar);
        barArea.getStyleClass().add("inset");
        barArea.setMinHeight(Region.USE_PREF_SIZE);
        Widgets.showWhile(barArea, model.shardsProperty().map(shards -> !shards.isEmpty()));
        Label unread = Widgets.notice("unread-cells", Tone.WARNING);
        unread.textProperty()
                .bind(workspace
                        .snapshotProperty()
                        .map(state -> state.topology().unreadCells())
                        .map(cells -> cells.isEmpty()
                                ? ""
                                : "The tablets in " + Words.list(cells)
                                        + " cannot be listed, so some may be missing here."));
        panel = new Panel(
                "Shards", new VBox(unread, barArea, Layouts.even(list)), summary, new Spacer(), onlyTroubled, search);
        workspace.snapshotProperty().subscribe(state -> list.setPlaceholder(placeholder(state)));
        model.shardsProperty().subscribe(_ -> update());
        model.chosenShardProperty().subscribe(_ -> update());
        search.textProperty().subscribe(_ -> update());
        onlyTroubled.selectedProperty().subscribe(_ -> update());
    }

    Region view() {
        return panel;
    }

    void focus() {
        list.requestFocus();
    }

    private static Node placeholder(LiveTopology.Snapshot state) {
        return state.failure()
                .map(reason -> StateView.error("The topology could not be read", reason))
                .orElseGet(() -> StateView.empty(Feather.SEARCH, "No shard to show", ""));
    }

    private void reveal(String shard) {
        search.clear();
        onlyTroubled.setSelected(false);
        model.chosenShardProperty().set(shard);
        list.scrollTo(list.getSelectionModel().getSelectedIndex());
    }

    private void update() {
        List<ShardLine> all =
                model.shardsProperty().get().stream().map(ShardLine::of).toList();
        summary.setText(all.isEmpty() ? "" : summary(all));
        List<KeyRangeBar.Segment> wanted = all.stream().map(this::segment).toList();
        if (!wanted.equals(segments)) {
            segments = wanted;
            bar.show(wanted, List.of());
        }
        show(all.stream()
                .filter(line -> line.matches(search.getText().strip()))
                .filter(line -> !onlyTroubled.isSelected() || line.status().needsAttention())
                .toList());
    }

    private KeyRangeBar.Segment segment(ShardLine line) {
        Tone tone = line.status().tone();
        String trouble = line.status().needsAttention() ? line.status().text().toLowerCase(Locale.ROOT) : "";
        return new KeyRangeBar.Segment(line.name(), line.serving() ? trouble : "not serving", tone);
    }

    private static String summary(List<ShardLine> lines) {
        long idle = lines.stream().filter(line -> !line.serving()).count();
        long troubled =
                lines.stream().filter(line -> line.status().needsAttention()).count();
        long tablets = lines.stream().mapToLong(line -> line.tablets().size()).sum();
        return (lines.size() - idle) + " serving" + (idle == 0 ? "" : ", " + idle + " not") + "  ·  "
                + Words.count(tablets, "tablet")
                + (troubled == 0 ? "" : "  ·  " + Words.count(troubled, "shard") + " needing attention");
    }

    private void show(List<ShardLine> lines) {
        updating = true;
        if (lines.size() == list.getItems().size()) {
            for (int i = 0; i < lines.size(); i++) {
                if (!lines.get(i).equals(list.getItems().get(i))) {
                    list.getItems().set(i, lines.get(i));
                }
            }
        } else {
            list.getItems().setAll(lines);
        }
        list.getSelectionModel()
                .select(lines.stream()
                        .map(ShardLine::name)
                        .toList()
                        .indexOf(model.chosenShardProperty().get()));
        updating = false;
    }

    private final class LineCell extends ListCell<ShardLine> {
        private final Label name = Widgets.label("", "shard-name", "mono");
        private final Label state = Widgets.label("", "shard-state");
        private final FlowPane tablets = new FlowPane(6, 4);
        private final HBox line = Layouts.row(name, state, tablets);

        LineCell() {
            tablets.prefWrapLengthProperty().bind(list.widthProperty().subtract(BESIDE_TABLETS));
            tablets.setMinWidth(USE_PREF_SIZE);
            tablets.setMinHeight(USE_PREF_SIZE);
            setPrefWidth(0);
        }

        @Override
        protected void updateItem(@Nullable ShardLine shard, boolean empty) {
            super.updateItem(shard, empty);
            setGraphic(shard == null ? null : line);
            if (shard == null) {
                return;
            }
            name.setText(shard.name());
            state.setText(shard.status().text());
            state.setGraphic(Widgets.dot(shard.status().tone()));
            setAccessibleText(shard.name() + ", " + shard.status().text());
            tablets.getChildren().clear();
            String cell = "";
            for (ShardLine.Chip chip : shard.tablets()) {
                if (!chip.cell().equals(cell)) {
                    cell = chip.cell();
                    tablets.getChildren().add(Widgets.label(cell, "cell-name"));
                }
                tablets.getChildren().add(chip(shard, chip));
            }
        }

        private Label chip(ShardLine shard, ShardLine.Chip chip) {
            Label label = Widgets.label(chip.text(), "tablet-chip", chip.primary() ? "primary" : "follower");
            label.setGraphic(Widgets.dot(chip.health().tone()));
            chip.health().tone().applyTo(label);
            label.setOnMousePressed(_ -> {
                model.chosenShardProperty().set(shard.name());
                onTabletChosen.accept(chip.alias());
            });
            return label;
        }
    }
}
