package org.shardscope.app.workbench;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.control.TreeCell;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;

/** Keyspaces, their tables and the tables' columns. Each level is read when it is first opened, on a connection of its own. */
final class SchemaList {
    /** A line of the tree; {@code preview} is the statement that a double click puts in the editor. */
    private record Entry(Ikon icon, String name, String detail, Optional<String> preview) {}

    private interface Children {
        List<TreeItem<Entry>> read() throws SqlFailure;
    }

    private final TreeView<Entry> tree = new TreeView<>(new TreeItem<>());
    private final Panel panel = new Panel(
            "Schema",
            tree,
            new Spacer(),
            Widgets.iconButton("Read the schema again", Feather.REFRESH_CW, this::refresh));
    private final ClusterConnection connection;
    private final Tasks tasks;

    SchemaList(ClusterConnection connection, Tasks tasks, Consumer<String> onPreview) {
        this.connection = connection;
        this.tasks = tasks;
        tree.setId("schema");
        tree.setShowRoot(false);
        tree.setFixedCellSize(24);
        tree.getStyleClass().add(Styles.DENSE);
        tree.setCellFactory(_ -> new EntryCell(onPreview));
        refresh();
    }

    Node view() {
        return panel;
    }

    void refresh() {
        tree.getRoot().getChildren().clear();
        for (Keyspace keyspace : connection.topology().keyspaces()) {
            Entry entry = new Entry(
                    Feather.DATABASE,
                    keyspace.name(),
                    Words.count(keyspace.servingShards().size(), "shard"),
                    Optional.empty());
            TreeItem<Entry> item = lazy(entry, () -> tables(keyspace.name()));
            tree.getRoot().getChildren().add(item);
            item.setExpanded(connection.topology().mainKeyspace().equals(Optional.of(keyspace)));
        }
    }

    private List<TreeItem<Entry>> tables(String keyspace) throws SqlFailure {
        return query(keyspace, "SHOW TABLES").column(0).stream()
                .map(table -> {
                    String preview = "SELECT * FROM " + SqlSession.quoteName(keyspace) + "."
                            + SqlSession.quoteName(table) + " LIMIT 100;";
                    return lazy(
                            new Entry(Feather.GRID, table, "", Optional.of(preview)), () -> columns(keyspace, table));
                })
                .toList();
    }

    private List<TreeItem<Entry>> columns(String keyspace, String table) throws SqlFailure {
        return query(keyspace, "SHOW COLUMNS FROM " + SqlSession.quoteName(table)).rows().stream()
                .map(row -> leaf(
                        "PRI".equals(row.get(3)) ? Feather.KEY : Feather.MINUS,
                        String.valueOf(row.get(0)),
                        String.valueOf(row.get(1))))
                .toList();
    }

    private SqlResult.Rows query(String keyspace, String sql) throws SqlFailure {
        try (SqlSession session = connection.client().openSession(keyspace)) {
            return session.query(sql);
        }
    }

    private TreeItem<Entry> lazy(Entry entry, Children children) {
        TreeItem<Entry> item = new TreeItem<>(entry);
        TreeItem<Entry> placeholder = leaf(Feather.LOADER, "Reading…", "");
        item.getChildren().add(placeholder);
        item.expandedProperty().addListener((_, _, expanded) -> {
            if (expanded && item.getChildren().contains(placeholder)) {
                tasks.run(
                        children::read,
                        read -> item.getChildren().setAll(read),
                        failure -> placeholder.setValue(new Entry(
                                Feather.ALERT_TRIANGLE, "Not read", Words.reason(failure), Optional.empty())));
            }
        });
        return item;
    }

    private static TreeItem<Entry> leaf(Ikon icon, String name, String detail) {
        return new TreeItem<>(new Entry(icon, name, detail, Optional.empty()));
    }

    private static final class EntryCell extends TreeCell<Entry> {
        private final FontIcon icon = new FontIcon(Feather.MINUS);
        private final Label name = Widgets.label("");
        private final Label detail = Widgets.muted("");
        private final HBox line = new HBox(6, icon, name, detail);
        private final Tooltip whole = new Tooltip();

        EntryCell(Consumer<String> onPreview) {
            line.setAlignment(Pos.CENTER_LEFT);
            name.setMinWidth(Region.USE_PREF_SIZE);
            setPrefWidth(0); // Fits the tree's width, where a long type would add a scroll bar.
            setOnMouseClicked(event -> {
                if (event.getClickCount() == 2 && getItem() != null) {
                    getItem().preview().ifPresent(onPreview);
                }
            });
        }

        @Override
        protected void updateItem(@Nullable Entry entry, boolean empty) {
            super.updateItem(entry, empty);
            setGraphic(entry == null ? null : line);
            setTooltip(entry == null ? null : whole);
            if (entry != null) {
                icon.setIconCode(entry.icon());
                name.setText(entry.name());
                detail.setText(entry.detail());
                whole.setText(entry.name() + "  "
                        + (entry.preview().isPresent() ? "(double-click to query)" : entry.detail()));
            }
        }
    }
}
