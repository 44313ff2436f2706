package org.shardscope.app.workbench.browse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.workbench.rows.ResultSql;
import org.shardscope.app.workbench.schema.ResultTable;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.store.BrowsedTable;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlFailure;

/**
 * A foreign key, seen from one of its ends.
 *
 * @param own the result's columns that hold this end
 * @param theirs the other table's, in the same order
 */
public record Relation(BrowsedTable other, List<Integer> own, List<String> theirs, boolean toParent) {
    /** Blocks. It gives those whose columns the result shows, parents first. */
    public static List<Relation> of(ResultTable table, SchemaCatalog catalog) throws SqlFailure {
        Stream<Relation> parents = table.definition().stream()
                .flatMap(created -> created.foreignKeys().stream())
                .map(key -> new Relation(
                        BrowsedTable.of(requireNonNullElse(key.parent().schema(), table.keyspace()), key.parentTable()),
                        key.columns().stream().map(table::indexOf).toList(),
                        key.parentColumns(),
                        true));
        Stream<Relation> children = catalog.references(table.keyspace()).stream()
                .filter(reference -> reference.parentTable().equals(table.name()))
                .collect(Collectors.groupingBy(
                        reference -> List.of(reference.table(), reference.constraint()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(parts -> new Relation(
                        BrowsedTable.of(table.keyspace(), parts.getFirst().table()),
                        parts.stream()
                                .map(part -> table.indexOf(part.parentColumn()))
                                .toList(),
                        parts.stream().map(SchemaInspector.Reference::column).toList(),
                        false));
        return Stream.concat(parents, children)
                .filter(relation -> !relation.own.contains(-1))
                .toList();
    }

    public String title(List<ResultColumn> columns) {
        return toParent
                ? "Go to its row of " + other.table() + ", by "
                        + own.stream().map(index -> columns.get(index).name()).collect(joining(", "))
                : "Show its rows of " + other.table() + ", by " + String.join(", ", theirs);
    }

    /** The other table's rows that belong to this one. A NULL belongs to none. */
    public BrowsedTable from(List<ResultColumn> columns, byte[] @Nullable [] row) throws InvalidEntry {
        List<String> conditions = new ArrayList<>();
        for (int index : own) {
            InvalidEntry.unless(row[index] != null, columns.get(index).name() + " is NULL, so it leads to no row.");
            conditions.add(ResultSql.equal(theirs.get(conditions.size()), columns.get(index), row[index]));
        }
        return other.filtered(String.join(" AND ", conditions));
    }
}
