package org.shardscope.engine.catalog.schema;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;

/**
 * A table's definition, which is the same on each shard.
 *
 * @param collation what a new text column gets unless it names another; null if unknown
 */
public record TableSchema(
        String name,
        List<Column> columns,
        List<TableKey> keys,
        List<ForeignKey> foreignKeys,
        boolean hasTriggers,
        @Nullable String collation) {

    public TableSchema {
        columns = List.copyOf(columns);
        keys = List.copyOf(keys);
        foreignKeys = List.copyOf(foreignKeys);
    }

    /** Empty if the table has none. */
    public List<String> primaryKey() {
        return keys.stream()
                .filter(TableKey::primary)
                .findFirst()
                .map(TableKey::columns)
                .orElse(List.of());
    }

    /** Whether a change to a parent's row can change this table's rows. */
    public boolean receivesCascades() {
        return foreignKeys.stream().anyMatch(ForeignKey::changesChildren);
    }

    /** Whether some unique key has only such columns. */
    public boolean hasUniqueKeyAmong(Predicate<String> column) {
        return keys.stream()
                .anyMatch(key -> key.unique()
                        && !key.columns().isEmpty()
                        && key.columns().stream().allMatch(column));
    }
}
