package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.read.attempt.Estimates;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * Groups a join's largest table by its join key first, where it gives all that is aggregated and nothing else. The
 * shards then send a row for each key in the place of all the key's rows.
 *
 * <pre>
 * SELECT t.a, SUM(s.x) FROM s JOIN t ON t.id = s.k GROUP BY t.a
 *   ->  SELECT t.a, SUM(d.c1) FROM (SELECT s.k AS c0, SUM(s.x) AS c1 FROM s GROUP BY s.k) d JOIN t ON t.id = d.c0 GROUP BY t.a
 * </pre>
 */
public final class AggregateBeforeJoin extends Rewriter {
    private static final Set<String> AGGREGATES = Set.of("count", "sum", "min", "max");

    /** Fewer rows are sent faster than they are grouped. */
    private static final double FEW_ROWS = 20;

    private final TableExpression table;
    private final Derived groups;
    private final List<Expression> values;

    private AggregateBeforeJoin(TableExpression table, Derived groups, List<Expression> values) {
        this.table = table;
        this.groups = groups;
        this.values = values;
    }

    public static Select apply(Select written, Planning planning) {
        if (!Selects.isAggregated(written)
                || Rewriter.find(written, Query.class).size() > 1
                || Selects.uses(written, Windowed.class)
                || References.isVolatile(written)
                || Locking.of(planning.bound().query()) != Locking.NONE
                || !(planning.colocation().merge(JoinGraph.of(written)) instanceof JoinPart.Group join)
                || !(largest(join, planning) instanceof Pushed part)
                || isWrittenAsOptional(part, written)
                || stopsEarly(written, join, planning)) {
            return written;
        }
        String alias = JoinGraph.aliasOf(part.from().getFirst());
        List<Expression> where = new ArrayList<>(Expressions.conjuncts(written.where()));
        List<Expression> filters = where.stream()
                .filter(term -> References.freeAliases(term).equals(part.aliases()))
                .toList();
        where.removeAll(filters);
        Select select = (Select)
                Rewriter.ofExpressions(AverageAsQuotient::apply).query(written.withWhere(Expressions.and(where)));
        List<Aggregate> calls =
                Rewriter.find(select, Aggregate.class).stream().distinct().toList();
        Query withoutCalls = Rewriter.ofExpressions(other -> other instanceof Aggregate ? Literal.NULL : other)
                .query(select);
        List<Expression> keys = Rewriter.find(withoutCalls, Column.class).stream()
                .filter(column -> alias.equals(column.table()))
                .<Expression>map(column -> column)
                .distinct()
                .toList();
        if (keys.size() != 1
                || !isExact(planning.types().of(keys.getFirst()))
                || planning.identifiesRow(alias, keys)
                || !calls.stream().allMatch(call -> merges(call, part, planning.types()))) {
            return written;
        }
        List<Expression> values = Stream.concat(keys.stream(), calls.stream()).toList();
        Derived groups = planning.newDerivedTable(
                values,
                Selects.of(List.of(), part.from())
                        .withWhere(Expressions.and(filters))
                        .withGroupBy(keys));
        return (Select) new AggregateBeforeJoin(part.from().getFirst(), groups, values).query(select);
    }

    /** The largest of the inner parts; null unless it is a table by itself. */
    private static @Nullable Pushed largest(JoinPart.Group join, Planning planning) {
        Estimates estimates = planning.estimates();
        JoinPart largest = Collections.max(join.parts(), Comparator.comparingDouble(estimates::rows));
        return largest instanceof Pushed part && part.aliases().size() == 1 && estimates.rows(part) > FEW_ROWS
                ? part
                : null;
    }

    /** A filter may be what makes such a join an inner one, so it cannot move into the table. */
    private static boolean isWrittenAsOptional(Pushed part, Select select) {
        return Rewriter.find(select, Join.class).stream()
                .filter(join -> join.kind() == Join.Kind.LEFT)
                .anyMatch(join ->
                        Rewriter.find(join.right(), TableExpression.class).containsAll(part.from()));
    }

    private static boolean stopsEarly(Select select, JoinPart.Group join, Planning planning) {
        return FetchInBatches.of(planning, select) instanceof FetchInBatches limit
                && join.parts().stream()
                        .anyMatch(part -> part instanceof Pushed pushed && limit.leadOf(pushed) != null);
    }

    private static boolean merges(Aggregate call, Pushed part, Types types) {
        return AGGREGATES.contains(call.name())
                && !call.distinct()
                && part.aliases().containsAll(References.freeAliases(call))
                && !Expressions.contains(call, other -> other instanceof Column column && column.table() == null)
                && isExact(types.of(call))
                && !types.hasHiddenDigits(call);
    }

    private static boolean isExact(ValueType type) {
        return TypedSql.hasLiteral(type) && (type.isExactNumber() || type.is(Kind.UNKNOWN));
    }

    @Override
    public TableExpression table(TableExpression other) {
        return other.equals(table) ? groups : super.table(other);
    }

    @Override
    public Expression expression(Expression expression) {
        if (!values.contains(expression)) {
            return super.expression(expression);
        }
        Column partial = Planning.columnOf(groups, values.indexOf(expression));
        return switch (expression) {
            case Aggregate call
            when call.name().equals("count") -> Call.of("coalesce", Aggregate.of("sum", partial), Literal.of(0));
            case Aggregate call -> Aggregate.of(call.name(), partial);
            default -> partial;
        };
    }
}
