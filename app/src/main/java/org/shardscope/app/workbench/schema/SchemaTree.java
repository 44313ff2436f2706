package org.shardscope.app.workbench.schema;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.control.TreeItem;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.schema.SchemaNode.Role;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;

/** The items of the schema tree. Each level is read when it is first opened, and a filter keeps only the matching tables. */
final class SchemaTree {
    private final SchemaCatalog catalog;
    private final ClusterConnection connection;
    private final Tasks tasks;
    private final BackgroundTask building;
    private final TreeItem<SchemaNode> root = new TreeItem<>();
    private final Set<List<String>> expanded = new HashSet<>();
    private volatile String filter = "";

    SchemaTree(SchemaCatalog catalog, ScreenContext context) {
        this.catalog = catalog;
        connection = context.connection();
        tasks = context.tasks();
        building = tasks.newTask();
        connection.topology().current().mainKeyspace().ifPresent(main -> expanded.add(List.of(main.name(), "")));
        root.getChildren().add(new TreeItem<>(SchemaNode.note(Feather.LOADER, "Reading…", "")));
    }

    TreeItem<SchemaNode> root() {
        return root;
    }

    void setFilter(String text) {
        filter = text.strip().toLowerCase(Locale.ROOT);
        rebuild();
    }

    /** What was open stays open. */
    void rebuild() {
        String wanted = filter;
        building.run(
                () -> wanted.isEmpty() ? keyspaces() : matches(wanted),
                found -> show(root, found, wanted.isEmpty() ? "No databases" : "No table matches"),
                failure -> show(root, failure));
    }

    /** {@code children} are given for a branch that needs no reading. */
    private record Branch(SchemaNode node, Optional<List<Branch>> children) {
        Branch(SchemaNode node) {
            this(node, Optional.empty());
        }
    }

    private List<Branch> keyspaces() throws SqlFailure {
        return catalog.keyspaces().stream()
                .map(name -> new Branch(keyspace(name)))
                .toList();
    }

    private SchemaNode keyspace(String name) {
        String shards = connection
                .topology()
                .current()
                .keyspace(name)
                .map(known -> Words.count(known.servingShards().size(), "shard"))
                .orElse("");
        return new SchemaNode(Feather.DATABASE, name, shards, name, "", Role.KEYSPACE);
    }

    private List<Branch> matches(String wanted) throws SqlFailure {
        List<Branch> found = new ArrayList<>();
        for (String keyspace : catalog.keyspaces()) {
            boolean named = wanted.startsWith(keyspace.toLowerCase(Locale.ROOT) + ".");
            if (!wanted.equals(filter) || (SchemaCatalog.isSystem(keyspace) && !named)) {
                continue;
            }
            List<Branch> tables;
            try {
                tables = tables(keyspace, named ? wanted.substring(keyspace.length() + 1) : wanted);
            } catch (SqlFailure e) {
                tables = List.of(new Branch(unread(e)));
            }
            if (!tables.isEmpty()) {
                found.add(new Branch(keyspace(keyspace), Optional.of(tables)));
            }
        }
        return found;
    }

    private List<Branch> tables(String keyspace, String wanted) throws SqlFailure {
        return catalog.tables(keyspace).stream()
                .filter(table -> table.name().toLowerCase(Locale.ROOT).contains(wanted))
                .map(table -> new Branch(new SchemaNode(
                        table.view() ? Feather.EYE : Feather.GRID,
                        table.name(),
                        table.view() ? "view" : "",
                        keyspace,
                        table.name(),
                        Role.TABLE)))
                .toList();
    }

    private List<Branch> contents(String keyspace) throws SqlFailure {
        List<Branch> contents = new ArrayList<>(tables(keyspace, ""));
        for (StoredProgram kind :
                connection.capabilities().sharded() ? List.<StoredProgram>of() : List.of(StoredProgram.values())) {
            try {
                group(contents, Feather.FOLDER, kind.title(), kind.in(catalog, keyspace));
            } catch (SqlFailure e) {
                group(contents, Feather.FOLDER, kind.title(), Stream.of(unread(e)));
            }
        }
        return contents;
    }

    /** The sizes follow the names, as they can take a server much longer. */
    private void measure(TreeItem<SchemaNode> keyspace) {
        String name = keyspace.getValue().keyspace();
        if (SchemaCatalog.isSystem(name)) {
            return;
        }
        tasks.run(
                () -> catalog.sizes(name),
                sizes -> {
                    for (TreeItem<SchemaNode> item : keyspace.getChildren()) {
                        TableSizes.Size size = sizes.get(item.getValue().name());
                        if (size != null && item.getValue().role() == Role.TABLE) {
                            item.setValue(item.getValue().described(size.brief(), size.whole()));
                        }
                    }
                },
                failure -> keyspace.setValue(keyspace.getValue()
                        .described(keyspace.getValue().detail(), "The sizes are not known. " + Words.reason(failure))));
    }

    private List<Branch> parts(SchemaNode table) throws SqlFailure {
        TableDetails details = catalog.details(table.keyspace(), table.table());
        List<Branch> parts = new ArrayList<>();
        for (TableStructure.Column column : details.structure().columns()) {
            Ikon icon = column.generation().isPresent()
                    ? Feather.ZAP
                    : details.structure().inPrimaryKey(column) ? Feather.KEY : Feather.MINUS;
            String detail = column.generation()
                    .map(how -> "generated " + column.definition() + ", " + how)
                    .orElse(column.definition() + (column.nullable() ? "" : " not null"));
            parts.add(new Branch(
                    new SchemaNode(icon, column.name(), detail, table.keyspace(), table.table(), Role.COLUMN)));
        }
        group(
                parts,
                Feather.LIST,
                "Indexes",
                details.structure().keys().stream()
                        .map(index -> SchemaNode.note(
                                Feather.MINUS,
                                index.name(),
                                (index.unique() ? "unique " : "") + "on "
                                        + index.parts().stream()
                                                .map(part ->
                                                        part.column().isEmpty() ? "an expression" : part.toString())
                                                .collect(Collectors.joining(", ")))));
        group(
                parts,
                Feather.GIT_BRANCH,
                "Vindexes",
                details.vindexes().stream()
                        .map(vindex -> SchemaNode.note(
                                Feather.MINUS,
                                vindex.name(),
                                "on " + vindex.columns() + ", " + vindex.type()
                                        + (vindex.equals(details.vindexes().getFirst()) ? ", primary" : ""))));
        return parts;
    }

    private static void group(List<Branch> parts, Ikon icon, String title, Stream<SchemaNode> members) {
        List<Branch> children = members.map(Branch::new).toList();
        if (!children.isEmpty()) {
            parts.add(new Branch(SchemaNode.note(icon, title, ""), Optional.of(children)));
        }
    }

    private void show(TreeItem<SchemaNode> parent, List<Branch> branches, String whenEmpty) {
        parent.getChildren()
                .setAll(
                        branches.isEmpty()
                                ? List.of(new TreeItem<>(SchemaNode.note(Feather.MINUS, whenEmpty, "")))
                                : branches.stream().map(this::item).toList());
        if (parent.getValue() != null
                && parent.getValue().role() == Role.KEYSPACE
                && branches.stream().anyMatch(branch -> branch.node().role() == Role.TABLE)) {
            measure(parent);
        }
    }

    private void show(TreeItem<SchemaNode> parent, Exception failure) {
        show(parent, List.of(new Branch(unread(failure))), "");
    }

    private static SchemaNode unread(Exception failure) {
        return SchemaNode.note(Feather.ALERT_TRIANGLE, "Not read", Words.reason(failure));
    }

    private TreeItem<SchemaNode> item(Branch branch) {
        SchemaNode node = branch.node();
        if (branch.children().isEmpty() && (node.role() == Role.KEYSPACE || node.role() == Role.TABLE)) {
            return new LazyItem(node);
        }
        TreeItem<SchemaNode> item = new TreeItem<>(node);
        branch.children().ifPresent(children -> {
            show(item, children, "");
            item.setExpanded(true);
        });
        return item;
    }

    private final class LazyItem extends TreeItem<SchemaNode> {
        private boolean read;

        LazyItem(SchemaNode node) {
            super(node);
            List<String> path = List.of(node.keyspace(), node.table());
            expandedProperty().subscribe((_, open) -> {
                if (open) {
                    expanded.add(path);
                    load(node);
                } else {
                    expanded.remove(path);
                }
            });
            setExpanded(expanded.contains(path));
        }

        @Override
        public boolean isLeaf() {
            return false;
        }

        private void load(SchemaNode node) {
            if (read) {
                return;
            }
            read = true;
            show(this, List.of(new Branch(SchemaNode.note(Feather.LOADER, "Reading…", ""))), "");
            tasks.run(
                    () -> node.role() == Role.KEYSPACE ? contents(node.keyspace()) : parts(node),
                    found -> show(this, found, "No tables"),
                    failure -> {
                        read = false;
                        show(this, failure);
                    });
        }
    }
}
