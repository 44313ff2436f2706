package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.SqlError;

/** Says on which shard a row of one table belongs. */
final class RowPlacement {
    private final WrittenTable target;
    private final Table table;
    private final List<Column> columns;
    private final List<ColumnValues> values;
    private final @Nullable LookupTable lookup;

    /** {@code session} is needed only if the primary vindex is a lookup */
    RowPlacement(WrittenTable target, @Nullable ShardSession session) {
        this.target = target;
        this.table = target.table();
        this.columns = target.sharded() ? target.columns(table.primaryVindex().columns()) : List.of();
        this.values = columns.stream().map(ColumnValues::of).toList();
        this.lookup = target.sharded() && table.primaryVindex().vindex() instanceof LookupVindex
                ? new LookupTable(target, table.primaryVindex(), requireNonNull(session))
                : null;
        if (columns.stream().anyMatch(column -> column.dataType().equals("timestamp"))) {
            throw SqlError.unsupported(
                    "a TIMESTAMP as the sharding key of %s, since it reads differently in each time zone"
                            .formatted(table));
        }
    }

    /** The columns of the primary vindex; none unless the table is sharded. */
    List<Column> columns() {
        return columns;
    }

    /** The shard for a new row, or null unless these expressions for {@link #columns} alone tell it. */
    @Nullable
    ShardId shardOfNew(List<Expression> key) {
        if (!target.sharded()) {
            return table.shards().getFirst();
        }
        KeyspaceId id = idOfNew(key);
        return id == null ? null : table.keyspace().shardFor(id);
    }

    /** As {@link #shardOfNew}, for a sharded table's keyspace id. */
    @Nullable
    KeyspaceId idOfNew(List<Expression> key) {
        List<VindexValue> stored = new ArrayList<>(key.size());
        for (int i = 0; i < key.size(); i++) {
            VindexValue value = stored(key.get(i), columns.get(i), values.get(i));
            if (value == null) {
                return null;
            }
            stored.add(value);
        }
        KeyspaceId id = lookup == null
                ? computed().map(stored)
                : lookup.findOne(
                        requireNonNull(storedLiteral(key.getFirst(), columns.getFirst(), values.getFirst())),
                        stored.getFirst());
        requireFindable(stored);
        return id;
    }

    /** What the column would hold, or null if only a server can tell. */
    private static @Nullable VindexValue stored(Expression expression, Column column, ColumnValues values) {
        if (!(expression instanceof Literal literal) || column.generated()) {
            return null;
        }
        if (literal.kind() == Literal.Kind.NULL) {
            return column.nullable() ? VindexValue.NULL : null;
        }
        return values.stored(literal);
    }

    /** A literal that equals what the column would hold, or null if only a server can tell. */
    static @Nullable Literal storedLiteral(Expression expression, Column column, ColumnValues values) {
        VindexValue value = stored(expression, column, values);
        return value == null ? null : literal(value, column);
    }

    static Literal literal(VindexValue value, Column column) {
        return value.isNull()
                ? Literal.NULL
                : switch (TypeFamily.of(column)) {
                    case INTEGER, DECIMAL -> Literal.of(new BigDecimal(value.toString()));
                    case BINARY -> Literal.binary(value.bytes());
                    case TEXT -> Literal.encoded("utf8mb4", value.bytes());
                    case ENUM, DATE, DATETIME, FLOATING, OTHER, UNKNOWN -> Literal.string(value.toString());
                };
    }

    /** Null if the row's sharding key maps to no keyspace id. */
    @Nullable
    KeyspaceId findId(RowImage row) {
        return lookup == null
                ? computed().map(vindexValues(row))
                : lookup.findOne(row.searchLiterals(columns).getFirst(), row.vindexValue(columns.getFirst()));
    }

    /** The keyspace id of a row that is being written. */
    KeyspaceId requireId(RowImage row) {
        KeyspaceId id = findId(row);
        if (id == null) {
            throw SqlError.general("The vindex %s maps %s = '%s' to no shard, so %s cannot hold this row"
                    .formatted(
                            table.primaryVindex().vindex().name(),
                            String.join("-", table.primaryVindex().columns()),
                            row.quote(columns),
                            table));
        }
        requireFindable(vindexValues(row));
        return id;
    }

    ShardId requireShard(RowImage row) {
        return target.sharded()
                ? table.keyspace().shardFor(requireId(row))
                : table.shards().getFirst();
    }

    /** The shards that may hold a row: its own, or all if that is unknown. Any copy of a reference table is the first. */
    List<ShardId> shardsOf(RowImage row) {
        if (!target.sharded()) {
            return table.shards().subList(0, 1);
        }
        KeyspaceId id = findId(row);
        return id == null ? table.shards() : List.of(table.keyspace().shardFor(id));
    }

    /**
     * The rows that have got new values in these columns. One that may have moved counts too, as it could slip past
     * another session's search from shard to shard.
     */
    List<RowImage> bringing(List<RowEdit> edits, List<Column> watched) {
        return RowEdit.afterImages(edits.stream()
                .filter(edit -> edit.alters(watched) || edit.alters(columns))
                .toList());
    }

    Map<ShardId, List<RowImage>> group(List<RowImage> rows) {
        return group(rows, this::shardsOf);
    }

    /** In key order, so that two statements take their locks in the same order. */
    static <T> Map<ShardId, List<T>> group(List<T> items, Function<T, List<ShardId>> shardsOf) {
        Map<ShardId, List<T>> groups = new TreeMap<>(Comparator.comparing(ShardId::name));
        for (T item : items) {
            shardsOf.apply(item)
                    .forEach(shard -> groups.computeIfAbsent(shard, _ -> new ArrayList<>())
                            .add(item));
        }
        return groups;
    }

    private void requireFindable(List<VindexValue> key) {
        for (int i = 0; i < key.size() && lookup == null; i++) {
            values.get(i).requireFindable(key.get(i), computed().function().input(i));
        }
    }

    private List<VindexValue> vindexValues(RowImage row) {
        return columns.stream().map(row::vindexValue).toList();
    }

    private ComputedVindex computed() {
        return (ComputedVindex) table.primaryVindex().vindex();
    }
}
