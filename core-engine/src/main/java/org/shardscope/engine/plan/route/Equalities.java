package org.shardscope.engine.plan.route;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;

/** The columns that a set of conditions makes equal, directly or through others. */
final class Equalities {
    private final Map<Column, Set<Column>> classes = new HashMap<>();

    Equalities(List<Expression> conditions, BoundQuery bound) {
        for (Expression condition : conditions) {
            if (condition instanceof Binary(Operator operator, Column left, Column right)
                    && operator == Operator.EQUAL
                    && comparesAlike(bound.definitionOf(left), bound.definitionOf(right))) {
                Set<Column> merged = new HashSet<>(equalTo(left));
                merged.addAll(equalTo(right));
                merged.forEach(column -> classes.put(column, merged));
            }
        }
    }

    /** Across types equality does not carry over: 1 equals both '1' and '01'. */
    static boolean comparesAlike(
            org.shardscope.engine.catalog.schema.@Nullable Column a,
            org.shardscope.engine.catalog.schema.@Nullable Column b) {
        if (a == null || b == null) {
            return false;
        }
        TypeFamily family = TypeFamily.of(a);
        TypeFamily other = TypeFamily.of(b);
        return family == TypeFamily.UNKNOWN
                || other == TypeFamily.UNKNOWN
                || switch (family) {
                    case INTEGER, BINARY -> family == other;
                    case TEXT -> family == other && Objects.equals(a.collation(), b.collation());
                    default -> a.columnType().equals(b.columnType()) && Objects.equals(a.collation(), b.collation());
                };
    }

    Set<Column> equalTo(Column column) {
        return classes.getOrDefault(column, Set.of(column));
    }

    /** The conditions that put a row with one of these keys on the shard of a row with one of those; null if none do. */
    @Nullable
    List<Expression> tie(List<ShardKey> these, List<ShardKey> those) {
        for (ShardKey key : these) {
            for (ShardKey other : those) {
                if (equates(key.columns(), other.columns()) && key.colocatedWith(other)) {
                    return IntStream.range(0, key.columns().size())
                            .<Expression>mapToObj(i -> Expressions.equal(
                                    key.columns().get(i), other.columns().get(i)))
                            .toList();
                }
            }
        }
        return null;
    }

    private boolean equates(List<Column> these, List<Column> those) {
        return these.size() == those.size()
                && IntStream.range(0, these.size())
                        .allMatch(i -> equalTo(these.get(i)).contains(those.get(i)));
    }
}
