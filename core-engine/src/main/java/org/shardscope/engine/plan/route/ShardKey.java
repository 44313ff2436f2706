package org.shardscope.engine.plan.route;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VindexRouter;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.literal.ValueMatch;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;

/**
 * Columns whose values tell the shard of a row.
 *
 * @param nullable whether an outer join can make them NULL, which tells nothing
 * @param computed null for a lookup
 */
public record ShardKey(
        Table table,
        ColumnVindex vindex,
        List<Column> columns,
        boolean nullable,
        @Nullable VindexRouter computed) {
    static List<ShardKey> allOf(Table table, String alias) {
        List<ShardKey> keys = new ArrayList<>();
        for (ColumnVindex vindex : table.vindexes()) {
            List<Column> columns = vindex.columns().stream()
                    .map(table::column)
                    .map(column -> Column.of(
                            alias,
                            table.findColumn(column.name()) == null
                                    ? column.name().toLowerCase(Locale.ROOT)
                                    : column.name()))
                    .toList();
            if (!(vindex.vindex() instanceof LookupVindex lookup)) {
                keys.add(new ShardKey(table, vindex, columns, false, new VindexRouter(table, vindex)));
            } else if (!lookup.writeOnly() && (columns.size() == 1 || !lookup.ignoreNulls())) {
                keys.add(new ShardKey(table, vindex, columns.subList(0, 1), false, null));
            }
        }
        return keys;
    }

    public @Nullable LookupVindex lookup() {
        return vindex.vindex() instanceof LookupVindex lookup ? lookup : null;
    }

    ShardKey asNullable() {
        return new ShardKey(table, vindex, columns, true, computed);
    }

    ShardKey renamed(List<Column> names) {
        return new ShardKey(table, vindex, names, nullable, computed);
    }

    VindexRouter router() {
        return Objects.requireNonNull(computed);
    }

    /** Whether one value leads to at most one shard. A lookup of several columns is read by its first alone. */
    boolean isUnique() {
        return vindex.vindex().unique() && columns.size() == vindex.columns().size();
    }

    /** Whether rows that are equal in these columns and in the other's lie on one shard. */
    boolean colocatedWith(ShardKey other) {
        LookupVindex lookup = lookup();
        if (lookup == null && other.lookup() == null) {
            return columns.size() == other.columns.size() && router().colocatedWith(other.router());
        }
        return isUnique()
                && table.keyspace().name().equals(other.table.keyspace().name())
                && vindex.vindex().equals(other.vindex.vindex())
                && Equalities.comparesAlike(definition(0), other.definition(0));
    }

    /** Whether all rows with one value of the key, NULL included, lie on one shard. */
    public boolean keepsGroupsTogether() {
        LookupVindex lookup = lookup();
        return !nullable && colocatedWith(this) && (lookup == null || !lookup.ignoreNulls() || neverNull());
    }

    boolean neverNull() {
        return !nullable && !definition(0).nullable();
    }

    /** Whether the vindex can find every row where the key's column equals the literal. */
    boolean canRoute(int column, Literal literal) {
        LookupVindex lookup = lookup();
        if (lookup == null) {
            return router().canRoute(column, literal);
        }
        KeyFunction.Input input = lookup.digestsValues() ? KeyFunction.Input.LOOSE_TEXT : KeyFunction.Input.BYTES;
        // A lookup table compares text as the owner's column does, whatever the collation.
        boolean lookedUpAsText = input == KeyFunction.Input.BYTES
                && TypeFamily.of(definition(column)) == TypeFamily.TEXT
                && (literal.kind() == Literal.Kind.STRING || literal.introducer() != null)
                && !"binary".equals(literal.introducer());
        return lookedUpAsText
                || ColumnValues.of(definition(column)).compared(literal, input) != ValueMatch.Unmatched.CANNOT_TELL;
    }

    boolean canRouteArguments() {
        return lookup() != null || router().routesEquality();
    }

    org.shardscope.engine.catalog.schema.Column definition(int column) {
        return table.column(vindex.columns().get(column));
    }
}
