package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.LiteralRows;
import org.shardscope.engine.sql.TableName;

/**
 * Deals the first rows of an empty table out to its shards as text, where no shard need ask another. A dump gives rows in
 * the order of their ids, which shows a key that spans shards to be unique. Owned lookups are left to be filled afterwards.
 */
public final class BulkSplitter {
    private final WrittenTable target;
    private final RowPlacement placement;

    /** The highest value so far, of each column that must ascend. */
    private final Map<Column, Long> highest = new HashMap<>();

    private BulkSplitter(WrittenTable target) {
        this.target = target;
        placement = new RowPlacement(target, null);
        // An id that is missing or 0 is the gateway's to give, and to report in LAST_INSERT_ID().
        Stream.concat(
                        Stream.ofNullable(target.autoColumn()),
                        target.table().columns().stream().filter(Column::autoIncrement))
                .forEach(id -> highest.put(id, 0L));
        target.spreadKeys(true)
                .forEach(key ->
                        highest.putIfAbsent(target.table().column(key.columns().getFirst()), Long.MIN_VALUE));
    }

    /** Null if each row of the table needs the gateway. */
    public static @Nullable BulkSplitter of(Catalog catalog, Table table) {
        if (table.schema() == null
                || table.kind() == Table.Kind.SEQUENCE
                || !catalog.lookupsIn(table).isEmpty()) {
            return null;
        }
        WrittenTable target = new WrittenTable(catalog, table);
        boolean sharesSequence = table.autoIncrement() instanceof TableRule.AutoIncrement auto
                && catalog.findResolved(auto.sequence(), table.keyspace()) instanceof Table sequence
                && catalog.tablesNumberedBy(sequence).size() > 1;
        boolean selfContained = !target.copied()
                && !sharesSequence
                && (!target.sharded() || table.primaryVindex().vindex() instanceof ComputedVindex)
                && table.vindexes().stream()
                        .skip(1)
                        .allMatch(other ->
                                other.owned() && other.vindex() instanceof LookupVindex lookup && !lookup.writeOnly())
                && target.spreadKeys(true).stream()
                        .allMatch(
                                key -> TypeFamily.of(table.column(key.columns().getFirst())) == TypeFamily.INTEGER);
        return selfContained ? new BulkSplitter(target) : null;
    }

    /**
     * The statement for each shard. Null if the rows need the gateway, as do all later ones.
     *
     * @param exact spells out a literal's character set
     */
    public @Nullable Map<ShardId, StringBuilder> split(LiteralRows rows, UnaryOperator<Literal> exact) {
        List<String> listed = rows.columns().isEmpty() ? target.table().visibleColumnNames() : rows.columns();
        ToIntFunction<Column> position = column -> Iterables.indexOf(listed, column::isNamed);
        int[] key = placement.columns().stream().mapToInt(position).toArray();
        if (listed.size() != rows.width()
                || IntStream.of(key).anyMatch(column -> column < 0)
                || !highest.keySet().stream().allMatch(column -> ascends(rows, column, position.applyAsInt(column)))) {
            return null;
        }
        // With no list of columns, MySQL would not give a hidden key its default.
        String head = rows.head(TableName.of(target.table().name()), listed);
        Map<ShardId, StringBuilder> statements = new HashMap<>();
        List<Expression> values = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            values.clear();
            for (int column : key) {
                Expression value = rows.value(row, column);
                values.add(value instanceof Literal literal ? exact.apply(literal) : value);
            }
            ShardId shard = placement.shardOfNew(values);
            if (shard == null) {
                return null;
            }
            StringBuilder sql = statements.get(shard);
            if (sql == null) {
                statements.put(shard, rows.appendRows(new StringBuilder(head), row, row + 1));
            } else {
                rows.appendRows(sql.append(','), row, row + 1);
            }
        }
        return statements;
    }

    private boolean ascends(LiteralRows rows, Column column, int position) {
        long last = requireNonNull(highest.get(column));
        for (int row = 0; row < rows.size(); row++) {
            Long id = position >= 0
                            && rows.value(row, position) instanceof Literal literal
                            && literal.kind() == Literal.Kind.INTEGER
                    ? Longs.tryParse(literal.value())
                    : null;
            if (id == null || id <= last) {
                return false;
            }
            last = id;
        }
        highest.put(column, last);
        return true;
    }
}
