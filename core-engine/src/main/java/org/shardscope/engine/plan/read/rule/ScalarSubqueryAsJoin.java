package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.TableList;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * Turns a correlated subquery that the shards cannot run in place into an outer join, if it never has two rows: it
 * aggregates, or finds its row by a unique key. The join then asks only for the outer rows' keys. An EXISTS
 * that {@link SemiJoins} cannot take becomes a test of whether such a join found its key.
 *
 * <pre>
 * SELECT (SELECT MAX(s.qty) FROM s WHERE s.k = t.id) FROM t
 *   ->  SELECT d.c1 FROM t LEFT JOIN (SELECT s.k AS c0, MAX(s.qty) AS c1 FROM s GROUP BY s.k) d ON d.c0 = t.id
 * </pre>
 */
public final class ScalarSubqueryAsJoin extends Rewriter {
    private static final Set<String> AGGREGATES = Set.of("count", "sum", "min", "max");

    private final Planning planning;
    private final JoinGraph graph;
    private final JoinPart outer;
    private final Map<Expression, Expression> replaced = new HashMap<>();
    private final List<TableExpression> joined = new ArrayList<>();
    private final List<Expression> conditions = new ArrayList<>();

    private ScalarSubqueryAsJoin(Planning planning, Select select) {
        this.planning = planning;
        this.graph = JoinGraph.of(select);
        this.outer = planning.colocation().merge(graph);
    }

    public static Select apply(Select select, Planning planning) {
        if (select.from().isEmpty()
                || Rewriter.find(select, Query.class).size() == 1
                || References.isVolatile(select)
                || planning.colocation().ofRows(select) != null) {
            return select;
        }
        ScalarSubqueryAsJoin rule = new ScalarSubqueryAsJoin(planning, select);
        Select rewritten = !Selects.isAggregated(select)
                ? (Select) rule.query(select)
                : select.withFrom(select.from().stream().map(rule::table).toList())
                        .withWhere(select.where() instanceof Expression where ? rule.expression(where) : null);
        List<TableExpression> from = rewritten.from();
        return rule.joined.isEmpty()
                ? rewritten
                : rewritten.withFrom(List.of(rule.withJoins(from.size() == 1 ? from.getFirst() : new TableList(from))));
    }

    private TableExpression withJoins(TableExpression tables) {
        TableExpression from = tables;
        for (int i = 0; i < joined.size(); i++) {
            from = Join.of(Join.Kind.LEFT, from, joined.get(i), conditions.get(i));
        }
        return from;
    }

    /** A subquery in ON that names only the join's left side is joined to that. */
    @Override
    public TableExpression table(TableExpression table) {
        if (!(table instanceof Join join)) {
            return table;
        }
        TableExpression left = table(join.left());
        if (!(join.on() instanceof Expression on && References.hasSubquery(on))) {
            return left.equals(join.left()) ? join : Join.of(join.kind(), left, join.right(), join.on());
        }
        ScalarSubqueryAsJoin inOn = new ScalarSubqueryAsJoin(planning, Selects.of(List.of(), List.of(left)));
        Expression rewritten = inOn.expression(on);
        return Join.of(join.kind(), inOn.withJoins(left), join.right(), rewritten);
    }

    @Override
    public Expression expression(Expression expression) {
        if (expression instanceof Subquery(Select inner)) {
            return replaced.computeIfAbsent(expression, _ -> Objects.requireNonNullElse(asJoin(inner), expression));
        }
        if (expression instanceof Exists(Select inner) && !isSemiJoin(expression, inner)) {
            return replaced.computeIfAbsent(expression, _ -> Objects.requireNonNullElse(asMark(inner), expression));
        }
        return References.isJsonCall(expression) ? expression : expression.mapChildren(this::expression);
    }

    /** With a subquery of its own, only as a derived table does it get the outer keys before that runs. */
    private boolean isSemiJoin(Expression exists, Select inner) {
        return (graph.conditions().contains(exists) || graph.conditions().contains(new Not(exists)))
                && Rewriter.find(inner, Query.class).size() == 1;
    }

    private @Nullable Correlation keysOf(Expression subquery, Select inner) {
        Set<String> uses = References.freeAliases(inner);
        return !uses.isEmpty()
                        && graph.aliases().containsAll(uses)
                        && inner.lock() == null
                        && !runsInPlace(outer, subquery, uses)
                        && Correlation.of(inner, planning) instanceof Correlation keys
                        && !keys.inner().isEmpty()
                        && keys.inner().stream().allMatch(this::groupsExactly)
                ? keys
                : null;
    }

    /** MySQL puts all dates that have a zero part into one group. */
    private boolean groupsExactly(Expression key) {
        ValueType type = planning.types().of(key);
        return planning.types().isMariaDb() || !(type.is(Kind.DATE) || type.is(Kind.DATETIME));
    }

    private @Nullable Expression asMark(Select inner) {
        if (!Selects.onlyFiltersAndProjects(inner.withDistinct(false))
                || !(keysOf(new Exists(inner), inner) instanceof Correlation keys)
                || planning.types().of(keys.inner().getFirst()).mayHideZeroDate()) {
            return null;
        }
        return new Is(joinGroups(inner, keys, List.of()).apply(keys.inner().getFirst()), true, Is.Truth.NULL);
    }

    private @Nullable Expression asJoin(Select inner) {
        if (inner.items().size() != 1
                || !inner.groupBy().isEmpty()
                || inner.having() != null
                || Selects.uses(inner, Windowed.class)
                || !Slice.keepsFirstRow(inner.limit())
                || !(keysOf(new Subquery(inner), inner) instanceof Correlation keys)
                || AverageAsQuotient.losesDigits(Selects.expressions(inner).getFirst(), planning)) {
            return null;
        }
        Expression item = AverageAsQuotient.apply(Selects.expressions(inner).getFirst());
        return Selects.isAggregated(inner) ? grouped(inner, item, keys) : byUniqueKey(inner, item, keys);
    }

    private boolean runsInPlace(JoinPart part, Expression subquery, Set<String> uses) {
        return switch (part) {
            case Pushed pushed -> pushed.aliases().containsAll(uses) && planning.canCompute(pushed, subquery);
            case JoinPart.Group group -> group.parts().stream().anyMatch(member -> runsInPlace(member, subquery, uses));
            case JoinPart.Computed _ -> false;
        };
    }

    private @Nullable Expression byUniqueKey(Select inner, Expression item, Correlation keys) {
        if (inner.from().size() != 1
                || !(inner.from().getFirst() instanceof TableExpression.Table table)
                || !(item instanceof Column column && table.visibleName().equals(column.table()))
                || !keepsItsMeaning(column)
                || !planning.identifiesRow(table.visibleName(), keys.inner())) {
            return null;
        }
        joined.add(table);
        conditions.add(Objects.requireNonNull(inner.where()));
        return column;
    }

    private @Nullable Expression grouped(Select inner, Expression item, Correlation keys) {
        List<Aggregate> calls =
                Expressions.find(item, Aggregate.class).stream().distinct().toList();
        Expression shell = Expressions.transform(item, part -> part instanceof Aggregate ? Literal.NULL : part);
        Set<String> own = JoinGraph.of(inner).aliases();
        if (calls.isEmpty()
                || References.hasSubquery(item)
                || Expressions.contains(shell, Column.class::isInstance)
                || !own.containsAll(References.freeAliases(item))
                || !calls.stream().allMatch(call -> AGGREGATES.contains(call.name()) && keepsItsMeaning(call))
                || (!(item instanceof Aggregate) && planning.types().of(item).isString())) {
            return null;
        }
        Function<Expression, Expression> columnOf = joinGroups(inner, keys, calls);
        return Expressions.transform(item, part -> switch (part) {
            case Aggregate call
            when call.name().equals("count") -> Call.of("coalesce", columnOf.apply(call), Literal.of(0));
            case Aggregate call -> columnOf.apply(call);
            default -> part;
        });
    }

    /** Joins a row for each key, and returns what stands for a key or an aggregate outside. */
    private Function<Expression, Expression> joinGroups(Select inner, Correlation keys, List<Aggregate> calls) {
        List<Expression> groupBy = keys.inner().stream().distinct().toList();
        List<Expression> values =
                Stream.concat(groupBy.stream(), calls.stream()).toList();
        Derived groups = planning.newDerivedTable(
                values,
                inner.withWhere(Expressions.and(keys.local()))
                        .withGroupBy(groupBy)
                        .withOrderBy(List.of())
                        .withLimit(null)
                        .withDistinct(false));
        Function<Expression, Expression> columnOf = value -> Planning.columnOf(groups, values.indexOf(value));
        joined.add(groups);
        conditions.add(Objects.requireNonNull(Expressions.and(
                keys.equalities(keys.inner().stream().map(columnOf).toList()))));
        return columnOf;
    }

    /** Whether the value compares, sorts and prints as a joined table's column as it does as a subquery's result. */
    private boolean keepsItsMeaning(Expression value) {
        ValueType type = planning.types().of(value);
        boolean ofColumn = value instanceof Column
                || (value.children().size() == 1 && value.children().getFirst() instanceof Column);
        return (TypedSql.hasLiteral(type) || type.is(Kind.TIMESTAMP))
                && (ofColumn || !type.isString())
                && !(value instanceof Column && type.mayHideZeroDate())
                && !planning.types().hasHiddenDigits(value)
                && !planning.holdsJson(value);
    }
}
