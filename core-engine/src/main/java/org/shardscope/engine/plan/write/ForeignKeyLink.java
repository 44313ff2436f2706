package org.shardscope.engine.plan.write;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VindexRouter;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** A foreign key with the tables at its ends. {@code parent} is null if the keyspace has no such table. */
public record ForeignKeyLink(
        Table child, ForeignKey key, @Nullable Table parent) {
    /** Whether a child's shard has its parent. Any shard can tell that a missing table has none. */
    boolean parentIsNear() {
        return parent == null || parentIsOnEveryShard() || childrenAreNear();
    }

    public boolean parentIsOnEveryShard() {
        return parent != null
                && parent.kind() == Table.Kind.REFERENCE
                && parent.keyspace().name().equals(child.keyspace().name());
    }

    /** Whether each shard that has a parent has all of its children too. */
    public boolean childrenAreNear() {
        if (parent == null) {
            return false;
        }
        if ((child.shards().size() == 1 && child.shards().equals(parent.shards()))
                || (child.kind() == Table.Kind.REFERENCE && parentIsOnEveryShard())) {
            return true;
        }
        List<Integer> parts = shardingParts(child, key.columns());
        return !parts.contains(-1)
                && parts.equals(shardingParts(parent, key.parentColumns()))
                && new VindexRouter(child, child.primaryVindex())
                        .colocatedWith(new VindexRouter(parent, parent.primaryVindex()));
    }

    /** Where the columns of a table's computed sharding key are among these, with -1 for any that is not. */
    public static List<Integer> shardingParts(Table table, List<String> columns) {
        if (table.kind() != Table.Kind.ORDINARY || !(table.primaryVindex().vindex() instanceof ComputedVindex)) {
            return List.of(-1);
        }
        return table.primaryVindex().columns().stream()
                .map(name -> Iterables.indexOf(columns, name::equalsIgnoreCase))
                .toList();
    }

    public boolean isSelfReference() {
        return child.equals(parent);
    }

    /** What the children's columns would be set to, for a key whose action changes them. */
    public List<Assignment> assignments(IntFunction<Expression> values) {
        List<Assignment> assignments = new ArrayList<>();
        for (String column : key.columns()) {
            assignments.add(new Assignment(Expression.Column.of(column), values.apply(assignments.size())));
        }
        // An action leaves ON UPDATE CURRENT_TIMESTAMP columns alone.
        child.columns().stream()
                .filter(column -> column.traits().contains(Column.Trait.ON_UPDATE_NOW))
                .filter(column -> key.columns().stream().noneMatch(column::isNamed))
                .map(column -> Expression.Column.of(column.name()))
                .forEach(column -> assignments.add(new Assignment(column, column)));
        return assignments;
    }

    public SqlError noParent() {
        return new SqlError(ErrorCode.NO_REFERENCED_ROW, "Cannot add or update a child row: " + failure());
    }

    public SqlError hasChildren() {
        return new SqlError(ErrorCode.ROW_IS_REFERENCED, "Cannot delete or update a parent row: " + failure());
    }

    private String failure() {
        return "a foreign key constraint fails (%s.%s, CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s)%s%s)"
                .formatted(
                        quoted(child.keyspace().name()),
                        quoted(child.name()),
                        quoted(key.name()),
                        key.columns().stream().map(ForeignKeyLink::quoted).collect(joining(", ")),
                        quoted(key.parentTable()),
                        key.parentColumns().stream().map(ForeignKeyLink::quoted).collect(joining(", ")),
                        clause("DELETE", key.onDelete()),
                        clause("UPDATE", key.onUpdate()));
    }

    private static String clause(String event, ForeignKey.Action action) {
        return action.changesChildren() ? " ON " + event + " " + action.name().replace('_', ' ') : "";
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
