package org.shardscope.engine.plan.read.rule;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.value.ValueType;

/**
 * Repeats a simple filter on a derived table's column inside that table, below its GROUP BY, DISTINCT or UNION, where
 * it can route and use an index. The outer filter stays.
 */
public final class FilterPusher {
    private final Planning planning;
    private final Column column;
    private final int position;
    private final Expression filter;

    private FilterPusher(Planning planning, Column column, Expression filter) {
        this.planning = planning;
        this.column = column;
        this.position =
                ((Source.Nested) planning.bound().source(Objects.requireNonNull(column.table()))).indexOf(column);
        this.filter = filter;
    }

    public static Select pushDown(Select select, Planning planning) {
        JoinGraph graph = JoinGraph.of(select);
        Map<String, Query> filtered = new HashMap<>();
        for (TableExpression table : graph.tables()) {
            for (Expression term : graph.conditions()) {
                if (table instanceof Derived derived
                        && filteredColumn(term) instanceof Column column
                        && derived.alias().equals(column.table())) {
                    Query query = filtered.getOrDefault(derived.alias(), derived.query());
                    filtered.put(derived.alias(), new FilterPusher(planning, column, term).into(query));
                }
            }
        }
        Rewriter replacing = new Rewriter() {
            @Override
            public TableExpression table(TableExpression table) {
                return table instanceof Derived derived && filtered.get(derived.alias()) instanceof Query query
                        ? new Derived(query, derived.alias(), derived.columns(), derived.lateral())
                        : super.table(table);
            }
        };
        return filtered.isEmpty()
                ? select
                : select.withFrom(select.from().stream().map(replacing::table).toList());
    }

    /** The table with a join's keys inside it; the same table if it cannot take them. */
    static Derived pushKeys(Derived table, Expression keys, Planning planning) {
        if (!(filteredColumn(keys) instanceof Column column)) {
            return table;
        }
        Query filtered = new FilterPusher(planning, column, keys).into(table.query());
        return new Derived(filtered, table.alias(), table.columns(), table.lateral());
    }

    /** Only a comparison with plain constants is sure to treat alike all the values that one group stands for. */
    private static @Nullable Column filteredColumn(Expression term) {
        boolean compares = (term instanceof Binary binary && binary.operator().isComparison())
                || term instanceof InList
                || term instanceof Between;
        List<Expression> operands = term.children();
        return compares
                        && operands.getFirst() instanceof Column column
                        && operands.stream().skip(1).allMatch(FilterPusher::isPlain)
                ? column
                : null;
    }

    private static boolean isPlain(Expression value) {
        return value instanceof Argument
                || (value instanceof Literal literal
                        && (literal.isNumber()
                                || (literal.kind() == Literal.Kind.STRING && literal.introducer() == null)));
    }

    private Query into(Query query) {
        return switch (query) {
            case SetOperation union
            when union.kind() == SetOperation.Kind.UNION && union.limit() == null ->
                new SetOperation(
                        union.kind(), union.all(), into(union.left()), into(union.right()), union.orderBy(), null);
            case Select select
            when position >= 0
                    && Selects.expressions(select).get(position) instanceof Column inner
                    && takes(select, inner) ->
                select.withWhere(Expressions.and(
                        select.where(), filter.mapChildren(operand -> operand.equals(column) ? inner : operand)));
            default -> query;
        };
    }

    private boolean takes(Select select, Column inner) {
        ValueType type = planning.types().of(inner);
        boolean textAsNumber = type.isString()
                && filter.children().stream()
                        .anyMatch(operand -> operand instanceof Literal literal && literal.isNumber());
        return select.limit() == null
                && !select.rollup()
                && !Selects.uses(select, Windowed.class)
                && (!Selects.isAggregated(select) || Selects.groupKeys(select).contains(inner))
                && !textAsNumber
                && Expressions.find(filter, Argument.class).stream()
                        .allMatch(keys -> planning.types().of(keys).comparesLike(type))
                && TypedSql.hasLiteral(type)
                && type.comparesLike(planning.types().of(column));
    }
}
