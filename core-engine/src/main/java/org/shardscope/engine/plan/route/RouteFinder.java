package org.shardscope.engine.plan.route;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.plan.route.Routing.Variant;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;

/** Finds the narrowest routing that some conditions allow. */
final class RouteFinder {
    private final List<Expression> conditions;
    private final Function<Column, Set<Column>> equalTo;

    RouteFinder(List<Expression> conditions, Function<Column, Set<Column>> equalTo) {
        this.conditions = conditions;
        this.equalTo = equalTo;
    }

    Routing narrow(Routing current, List<ShardKey> keys) {
        Routing best = current;
        for (ShardKey key : keys) {
            Routing found = byValues(key);
            found = found == null && key.lookup() == null ? byRange(key) : found;
            best = found == null ? best : best.orNarrower(found);
        }
        return best;
    }

    private @Nullable Routing byValues(ShardKey key) {
        List<List<Expression>> values = new ArrayList<>();
        while (values.size() < key.columns().size()
                && new Domain(key, values.size()).ofAll(conditions) instanceof List<Expression> found) {
            values.add(found);
        }
        if (values.isEmpty()) {
            return null;
        }
        if (values.size() < key.columns().size()) {
            return key.vindex().vindex() instanceof ComputedVindex computed && computed.routesLeadingColumns()
                    ? Routing.by(key, Variant.SUB_SHARD, values)
                    : null;
        }
        boolean one = values.stream().allMatch(alternatives -> alternatives.size() == 1) && !hasListArgument(values);
        return Routing.by(key, !one ? Variant.IN : key.isUnique() ? Variant.EQUAL_UNIQUE : Variant.EQUAL, values);
    }

    private boolean hasListArgument(List<List<Expression>> values) {
        return conditions.stream()
                .anyMatch(condition -> condition instanceof InList in
                        && in.values().getFirst() instanceof Argument
                        && values.contains(in.values()));
    }

    private @Nullable Routing byRange(ShardKey key) {
        Column column = key.columns().getFirst();
        for (Expression condition : conditions) {
            if (condition instanceof Between(Column operand, boolean negated, Literal low, Literal high)
                    && !negated
                    && operand.equals(column)
                    && key.router().routesRanges()) {
                return Routing.by(key, Variant.BETWEEN, List.of(List.of(low, high)));
            }
            if (condition instanceof Like like
                    && like.equals(new Like(Like.Kind.LIKE, column, false, like.pattern(), null))
                    && like.pattern() instanceof Literal pattern
                    && key.router().routesPrefixes()) {
                return Routing.by(key, Variant.PREFIX, List.of(List.of(pattern)));
            }
        }
        return null;
    }

    /** The values that one column of a key can have where a condition holds. Null means any. */
    private final class Domain {
        private final ShardKey key;
        private final int position;
        private final Set<Column> names;

        Domain(ShardKey key, int position) {
            this.key = key;
            this.position = position;
            this.names = equalTo.apply(key.columns().get(position));
        }

        @Nullable
        List<Expression> ofAll(List<Expression> terms) {
            List<Expression> best = null;
            for (Expression term : terms) {
                List<Expression> values = of(term);
                if (values != null && (best == null || width(values) < width(best))) {
                    best = values;
                }
            }
            return best;
        }

        private static long width(List<Expression> values) {
            return values.stream()
                    .mapToLong(value -> value instanceof Argument ? Integer.MAX_VALUE : 1)
                    .sum();
        }

        private @Nullable List<Expression> of(Expression condition) {
            if (Conditions.neverHolds(condition)) {
                return List.of();
            }
            return switch (condition) {
                case And and -> ofAll(and.terms());
                case Or or -> union(or.terms(), this::of);
                case Binary(Operator operator, Expression left, Expression right)
                when operator == Operator.EQUAL -> {
                    List<Expression> values = equal(left, right);
                    yield values != null ? values : equal(right, left);
                }
                case InList in when !in.negated() -> union(in.values(), value -> equal(in.operand(), value));
                default -> null;
            };
        }

        private @Nullable List<Expression> equal(Expression operand, Expression value) {
            if (operand instanceof Tuple(List<Expression> operands)
                    && value instanceof Tuple(List<Expression> values)
                    && operands.size() == values.size()) {
                return ofAll(IntStream.range(0, values.size())
                        .<Expression>mapToObj(i -> Expressions.equal(operands.get(i), values.get(i)))
                        .toList());
            }
            if (!(operand instanceof Column column) || !names.contains(column)) {
                return null;
            }
            if (value instanceof Argument) {
                return key.canRouteArguments() ? List.of(value) : null;
            }
            Literal literal = Conditions.constant(value);
            return literal != null && key.canRoute(position, literal) ? List.of(literal) : null;
        }

        private static @Nullable List<Expression> union(
                List<Expression> terms, Function<Expression, @Nullable List<Expression>> valuesOf) {
            Set<Expression> all = new LinkedHashSet<>();
            for (Expression term : terms) {
                List<Expression> values = valuesOf.apply(term);
                if (values == null) {
                    return null;
                }
                all.addAll(values);
            }
            return List.copyOf(all);
        }
    }
}
