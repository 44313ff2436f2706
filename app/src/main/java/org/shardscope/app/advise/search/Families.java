package org.shardscope.app.advise.search;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultimap;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ColumnName;
import org.shardscope.app.advise.routing.KeyCandidates.Join;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.sql.ForeignKey;

/**
 * Columns that hold the same thing, such as a customer's id in every table. Joins and foreign keys say so, and where
 * there are none, names do: {@code customer_id} with {@code customer.id}, and {@code o_w_id} with {@code w_id}.
 */
final class Families {
    private final AdvisedSchema database;
    private final Map<ColumnName, ColumnName> parents = new HashMap<>();
    private final Set<ColumnName> members = new LinkedHashSet<>();
    private final SetMultimap<String, String> parentTables = TreeMultimap.create();
    private final SetMultimap<String, String> childTables = TreeMultimap.create();

    Families(AdvisedSchema database, Statements statements) {
        this.database = database;
        for (TableSchema table : database.tables()) {
            table.foreignKeys().forEach(key -> linkForeignKey(table, key));
        }
        statements.routable().forEach(statement -> statement.usage().joins().forEach(this::link));
        linkByName();
    }

    /** The column that stands for the family: the one that is its table's whole primary key, if one is. */
    ColumnName of(ColumnName column) {
        ColumnName root = column;
        for (ColumnName parent = parents.get(root); parent != null; parent = parents.get(root)) {
            root = parent;
        }
        return root;
    }

    boolean hasRelatives(ColumnName column) {
        return members.contains(column);
    }

    /** The tables that its foreign keys name. */
    Set<String> parentsOf(String table) {
        return parentTables.get(table);
    }

    Set<String> childrenOf(String table) {
        return childTables.get(table);
    }

    /** The table, its parents, theirs, and so on. */
    Set<String> withAncestors(String table) {
        return closure(table, this::parentsOf);
    }

    /** All the tables that foreign keys tie to it, which must be in its keyspace. */
    Set<String> groupOf(String table) {
        return closure(table, member -> Sets.union(parentsOf(member), childrenOf(member)));
    }

    private static Set<String> closure(String table, SuccessorsFunction<String> next) {
        return Sets.newTreeSet(Traverser.forGraph(next).breadthFirst(table));
    }

    private void linkForeignKey(TableSchema table, ForeignKey key) {
        for (int i = 0; i < Math.min(key.columns().size(), key.parentColumns().size()); i++) {
            var child = database.column(table.name(), key.columns().get(i));
            var parent = database.column(key.parentTable(), key.parentColumns().get(i));
            if (child.isPresent() && parent.isPresent()) {
                link(new Join(
                        new ColumnName(table.name(), child.get().name()),
                        new ColumnName(key.parentTable(), parent.get().name())));
                parentTables.put(table.name(), key.parentTable());
                childTables.put(key.parentTable(), table.name());
            }
        }
    }

    private void linkByName() {
        Map<String, ColumnName> owners = new HashMap<>();
        for (TableSchema table : database.tables()) {
            if (table.primaryKey().size() == 1) {
                database.column(table.name(), table.primaryKey().getFirst())
                        .ifPresent(key -> foreignNames(table.name(), key.name())
                                .forEach(name -> owners.putIfAbsent(name, new ColumnName(table.name(), key.name()))));
            }
        }
        Map<String, ColumnName> firstNamed = new HashMap<>();
        for (TableSchema table : database.tables()) {
            for (Column column : table.columns()) {
                ColumnName own = new ColumnName(table.name(), column.name());
                String name = lower(column.name());
                ColumnName relative = null;
                for (String rest = name; relative == null && rest.contains("_"); rest = rest.split("_", 2)[1]) {
                    relative = owners.get(rest);
                }
                if (relative == null && name.endsWith("id") && name.length() > "uuid".length()) {
                    relative = owners.containsKey(name) ? owners.get(name) : firstNamed.putIfAbsent(name, own);
                }
                if (relative != null) {
                    link(new Join(own, relative));
                }
            }
        }
    }

    /** What other tables would call a table's primary key. */
    private static List<String> foreignNames(String table, String key) {
        if (!key.equalsIgnoreCase("id")) {
            return List.of(lower(key));
        }
        String name = lower(table);
        return List.of(name, name.replaceFirst("s$", ""), name.replaceFirst("es$", ""), name.replaceFirst("ies$", "y"))
                .stream()
                .flatMap(stem -> List.of(stem + "_id", stem + "id").stream())
                .toList();
    }

    /** A link within a table, such as an employee's manager, says nothing of where rows should lie. */
    private void link(Join join) {
        if (join.left().table().equals(join.right().table()) || typeOf(join.left()) != typeOf(join.right())) {
            return;
        }
        members.addAll(List.of(join.left(), join.right()));
        List<ColumnName> roots = new ArrayList<>(List.of(of(join.left()), of(join.right())));
        roots.sort(Comparator.comparing((ColumnName root) -> !isWholePrimaryKey(root))
                .thenComparingInt(root -> root.column().length())
                .thenComparing(ColumnName::toString));
        if (!roots.getFirst().equals(roots.getLast())) {
            parents.put(roots.getLast(), roots.getFirst());
        }
    }

    private boolean isWholePrimaryKey(ColumnName column) {
        List<String> key = database.table(column.table()).primaryKey();
        return key.size() == 1 && key.getFirst().equalsIgnoreCase(column.column());
    }

    private TypeFamily typeOf(ColumnName column) {
        return TypeFamily.of(database.column(column.table(), column.column()).orElseThrow());
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
