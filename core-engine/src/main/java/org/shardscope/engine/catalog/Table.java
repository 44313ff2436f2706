package org.shardscope.engine.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;

/**
 * A table as a planner sees it: its VSchema rule joined with its schema.
 *
 * @param schema null if no server or schema file has told it
 */
public record Table(
        Keyspace keyspace,
        String name,
        TableRule rule,
        @Nullable TableSchema schema) {
    public enum Kind {
        /** Spread over the shards by its primary vindex. */
        ORDINARY,
        /** Whole on every shard of its keyspace. */
        REFERENCE,
        SEQUENCE,
        /** Whole on one shard of a sharded keyspace. */
        PINNED,
        UNSHARDED
    }

    public Kind kind() {
        return rule.kind();
    }

    /** The primary vindex first. Empty unless the table is ordinary. */
    public List<ColumnVindex> vindexes() {
        return rule.vindexes();
    }

    /** Of an ordinary table. */
    public ColumnVindex primaryVindex() {
        return rule.vindexes().getFirst();
    }

    public List<ColumnVindex> ownedVindexes() {
        return rule.vindexes().stream().filter(ColumnVindex::owned).toList();
    }

    public TableRule.@Nullable AutoIncrement autoIncrement() {
        return rule.autoIncrement();
    }

    /** The shards that hold rows of the table. */
    public List<ShardId> shards() {
        KeyspaceId pinned = rule.pinned();
        return pinned == null ? keyspace.shards() : List.of(keyspace.shardFor(pinned));
    }

    /** Those that an INSERT with no column list fills. */
    public List<String> visibleColumnNames() {
        return columns().stream()
                .filter(column -> !column.invisible())
                .map(Column::name)
                .toList();
    }

    /** The known columns in table order, invisible ones too. */
    public List<Column> columns() {
        return schema == null ? rule.columns() : schema.columns();
    }

    /** Whether {@link #columns} are all that the table has. */
    public boolean columnsComplete() {
        return schema != null || rule.columnsComplete();
    }

    public @Nullable Column findColumn(String column) {
        for (Column candidate : columns()) {
            if (candidate.isNamed(column)) {
                return candidate;
            }
        }
        return null;
    }

    /** The column, with no type if it is not a known one. */
    public Column column(String column) {
        Column known = findColumn(column);
        return known == null ? Column.untyped(column) : known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Table table
                && name.equals(table.name)
                && keyspace.name().equals(table.keyspace.name());
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return keyspace.name() + "." + name;
    }
}
