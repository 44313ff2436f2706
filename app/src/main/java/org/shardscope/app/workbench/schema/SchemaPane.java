package org.shardscope.app.workbench.schema;

import atlantafx.base.theme.Styles;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.control.TreeCell;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.schema.SchemaNode.Role;
import org.shardscope.engine.sql.Printer;

/** The schema tree, with its filter. */
public final class SchemaPane extends VBox {
    /** What the tree asks of the Workbench. */
    public interface Actions {
        /** Opens SQL in a new tab on a keyspace, and runs nothing. */
        void open(String sql, String keyspace);

        void browse(String keyspace, String table);

        void insert(String text);

        void importInto(String keyspace, String table);
    }

    private final SchemaCatalog catalog;
    private final ScreenContext context;
    private final Actions actions;
    private final SchemaTree model;
    private final TreeView<SchemaNode> tree;
    private final TextField filter = Widgets.searchField("Filter tables");

    public SchemaPane(SchemaCatalog catalog, ScreenContext context, Actions actions) {
        this.catalog = catalog;
        this.context = context;
        this.actions = actions;
        model = new SchemaTree(catalog, context);
        tree = new TreeView<>(model.root());
        Widgets.named("schema", tree);
        tree.setShowRoot(false);
        tree.setFixedCellSize(23);
        tree.getStyleClass().add(Styles.DENSE);
        tree.setCellFactory(_ -> new Line());
        tree.setContextMenu(new ContextMenu(
                item("Show its rows", this::preview, Set.of(Role.TABLE)),
                item("Open its definition", this::define, Set.of(Role.TABLE, Role.PROGRAM)),
                item("Import rows…", node -> actions.importInto(node.keyspace(), node.table()), Set.of(Role.TABLE)),
                item(
                        "Insert the name",
                        node -> actions.insert(Printer.identifier(node.name())),
                        Set.of(Role.KEYSPACE, Role.TABLE, Role.COLUMN, Role.PROGRAM))));
        // The tree would also fold a table that is double-clicked.
        tree.addEventFilter(MouseEvent.MOUSE_PRESSED, event -> {
            if (event.getClickCount() > 1
                    && selected().filter(node -> node.role() == Role.TABLE).isPresent()) {
                event.consume();
            }
        });
        Activation.on(tree, () -> selected().ifPresent(this::activate));
        filter.setId("schema-filter");
        filter.textProperty().subscribe(model::setFilter);
        filter.setOnAction(_ -> {
            tree.requestFocus();
            tree.getSelectionModel().clearAndSelect(1);
        });
        HBox bar = new HBox(
                Layouts.growing(filter),
                Widgets.iconButton("Read the schema again", Feather.REFRESH_CW, this::refresh));
        bar.getStyleClass().add("bar");
        getChildren().addAll(bar, Layouts.growing(tree));
    }

    public void refresh() {
        catalog.forget();
        model.rebuild();
    }

    public void focus() {
        filter.requestFocus();
        filter.selectAll();
    }

    private Optional<SchemaNode> selected() {
        return Optional.ofNullable(tree.getSelectionModel().getSelectedItem()).map(TreeItem::getValue);
    }

    private void activate(SchemaNode node) {
        if (node.role() == Role.TABLE) {
            preview(node);
        } else if (node.role() == Role.PROGRAM) {
            define(node);
        } else if (node.role() == Role.COLUMN) {
            actions.insert(Printer.identifier(node.name()));
        }
    }

    private void preview(SchemaNode table) {
        actions.browse(table.keyspace(), table.table());
    }

    private void define(SchemaNode node) {
        context.tasks()
                .run(
                        () -> node.role() == Role.PROGRAM
                                ? StoredProgram.valueOf(node.table()).definition(catalog, node.keyspace(), node.name())
                                : catalog.definition(node.keyspace(), node.table()) + ";",
                        sql -> actions.open(sql, node.keyspace()),
                        failure -> context.dialogs().error("The definition could not be read", failure));
    }

    private MenuItem item(String text, Consumer<SchemaNode> action, Set<Role> roles) {
        MenuItem item = new MenuItem(text);
        item.setOnAction(_ -> selected().ifPresent(action));
        item.disableProperty()
                .bind(tree.getSelectionModel()
                        .selectedItemProperty()
                        .map(line -> !roles.contains(line.getValue().role()))
                        .orElse(true));
        return item;
    }

    private static final class Line extends TreeCell<SchemaNode> {
        private final FontIcon icon = new FontIcon(Feather.MINUS);
        private final Label name = Widgets.label("");
        private final Label detail = Widgets.muted("");
        private final HBox line = new HBox(6, icon, name, detail);
        private final Tooltip whole = Widgets.longTooltip("");

        Line() {
            line.setAlignment(Pos.CENTER_LEFT);
            detail.setMinWidth(0);
            detail.setPrefWidth(0);
            detail.setMaxWidth(Double.MAX_VALUE);
            HBox.setHgrow(detail, Priority.ALWAYS);
            detail.widthProperty().subscribe(this::fitDetail);
            line.setPrefWidth(1000);
            setPrefWidth(0); // Fits the tree's width, where a long type would add a scroll bar.
        }

        /** Half a number would mislead, so a table's size goes before its rows do. */
        private void fitDetail() {
            SchemaNode node = getItem();
            if (node != null) {
                boolean table = node.role() == Role.TABLE;
                detail.setAlignment(table ? Pos.CENTER_RIGHT : Pos.CENTER_LEFT);
                detail.setText(Stream.of(node.detail(), node.detail().replaceFirst(" ·.*", ""))
                        .filter(text -> !table || Widgets.widthOf(text, detail.getFont()) <= detail.getWidth())
                        .findFirst()
                        .orElse(""));
            }
        }

        @Override
        protected void updateItem(@Nullable SchemaNode node, boolean empty) {
            super.updateItem(node, empty);
            setGraphic(node == null ? null : line);
            setTooltip(node == null ? null : whole);
            if (node != null) {
                icon.setIconCode(node.icon());
                name.setText(node.name());
                fitDetail();
                whole.setText(node.name() + "  " + node.description());
            }
        }
    }
}
