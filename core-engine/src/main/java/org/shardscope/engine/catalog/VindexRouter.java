package org.shardscope.engine.catalog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.literal.LooseAgreement;
import org.shardscope.engine.catalog.literal.StringValues;
import org.shardscope.engine.catalog.literal.UntypedValues;
import org.shardscope.engine.catalog.literal.ValueMatch;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.SimpleFunction;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Expression.Literal;

/**
 * Finds the shards that may hold the rows which a condition on a computed vindex's columns selects. Where it cannot
 * tell, it gives every shard, so it never misses a row.
 */
public final class VindexRouter {
    private final Keyspace keyspace;
    private final ComputedVindex vindex;
    private final List<Column> columns;
    private final List<ColumnValues> values;

    /** The column vindex must be a computed one of the table. */
    public VindexRouter(Table table, ColumnVindex columnVindex) {
        this.keyspace = table.keyspace();
        this.vindex = (ComputedVindex) columnVindex.vindex();
        this.columns = columnVindex.columns().stream().map(table::column).toList();
        this.values = columns.stream().map(ColumnValues::of).toList();
    }

    /** False if {@link #equalTo} gives every shard for any value, as for case-insensitive text under xxhash. */
    public boolean routesEquality() {
        return IntStream.range(0, columns.size()).allMatch(i -> {
            KeyFunction.Input input = vindex.function().input(i);
            String collation = columns.get(i).collation();
            return values.get(i).equalValuesAgree(input)
                    || (input == KeyFunction.Input.LOOSE_TEXT
                            && collation != null
                            && LooseAgreement.of(collation) != null);
        });
    }

    /** Whether rows that are equal in these columns and in the other's always lie on one shard, so a join may run there. */
    public boolean colocatedWith(VindexRouter other) {
        return keyspace.name().equals(other.keyspace.name())
                && vindex.sameFunctionAs(other.vindex)
                && IntStream.range(0, columns.size()).allMatch(i -> {
                    KeyFunction.Input input = vindex.function().input(i);
                    return values.get(i).equalValuesAgree(input)
                            && other.values.get(i).equalValuesAgree(input)
                            && printAlike(columns.get(i), other.columns.get(i));
                });
    }

    /** For {@code column = literal} on each of the vindex's columns, or on its first ones. */
    public List<ShardId> equalTo(List<Literal> literals) {
        List<VindexValue> known = new ArrayList<>(literals.size());
        for (int i = 0; i < literals.size(); i++) {
            ValueMatch match =
                    values.get(i).compared(literals.get(i), vindex.function().input(i));
            if (match == ValueMatch.Unmatched.NO_ROW) {
                return List.of();
            }
            if (!(match instanceof ValueMatch.Value(VindexValue value))) {
                break;
            }
            known.add(value);
        }
        if (known.size() == columns.size()) {
            KeyspaceId id = vindex.map(known);
            return id == null ? List.of() : List.of(keyspace.shardFor(id));
        }
        KeyRange range = known.isEmpty() ? KeyRange.ALL : vindex.mapLeading(known);
        return range == null ? List.of() : keyspace.shardsFor(range);
    }

    /** Whether the rows where the vindex's column with this index equals the literal all get one value from it. */
    public boolean canRoute(int column, Literal literal) {
        return values.get(column).compared(literal, vindex.function().input(column))
                != ValueMatch.Unmatched.CANNOT_TELL;
    }

    /** Whether {@link #between} can narrow anything. */
    public boolean routesRanges() {
        TypeFamily family = TypeFamily.of(columns.getFirst());
        TypeFamily ordered = vindex.function() == SimpleFunction.NUMERIC ? TypeFamily.INTEGER : TypeFamily.BINARY;
        return vindex.ordered() && (family == TypeFamily.UNKNOWN || family == ordered);
    }

    /** For {@code column BETWEEN low AND high}. */
    public List<ShardId> between(Literal low, Literal high) {
        KeyspaceId from = routesRanges() ? bound(low) : null;
        KeyspaceId to = routesRanges() ? bound(high) : null;
        return from == null || to == null ? keyspace.shards() : keyspace.shardsFor(KeyRange.spanning(from, to));
    }

    /** Whether {@link #like} can narrow anything. */
    public boolean routesPrefixes() {
        return vindex.routesBytePrefixes()
                && (values.getFirst() instanceof StringValues strings
                        ? strings.comparesCodePoints()
                        : values.getFirst() instanceof UntypedValues);
    }

    /** For {@code column LIKE pattern} with no ESCAPE clause. */
    public List<ShardId> like(Literal pattern) {
        if (!routesPrefixes() || pattern.kind() != Literal.Kind.STRING || !StringValues.isUtf8(pattern)) {
            return keyspace.shards();
        }
        String prefix = pattern.value().split("[%_\\\\]|[^!-~]", 2)[0];
        return keyspace.shardsFor(vindex.mapBytePrefix(prefix.getBytes(US_ASCII)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VindexRouter router
                && keyspace.name().equals(router.keyspace.name())
                && vindex.equals(router.vindex)
                && columns.equals(router.columns);
    }

    @Override
    public int hashCode() {
        return columns.hashCode();
    }

    private @Nullable KeyspaceId bound(Literal literal) {
        return values.getFirst().compared(literal, vindex.function().input(0))
                        instanceof ValueMatch.Value(VindexValue value)
                ? vindex.map(List.of(value))
                : null;
    }

    private static boolean printAlike(Column a, Column b) {
        TypeFamily family = TypeFamily.of(a);
        TypeFamily otherFamily = TypeFamily.of(b);
        if (family == TypeFamily.UNKNOWN || otherFamily == TypeFamily.UNKNOWN) {
            return true;
        }
        return switch (family) {
            case INTEGER, BINARY -> family == otherFamily;
            case TEXT -> family == otherFamily && Objects.equals(a.collation(), b.collation());
            default -> a.columnType().equals(b.columnType());
        };
    }
}
