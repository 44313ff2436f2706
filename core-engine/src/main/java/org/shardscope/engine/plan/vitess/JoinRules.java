package org.shardscope.engine.plan.vitess;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.Joined;
import org.shardscope.engine.plan.vitess.Site.Reach;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.SelectItem.Item;

/** The joins of one SELECT that vtgate does itself. */
final class JoinRules {
    private static final String WHERE = "from the rows of an outer join across shards";

    private static final Set<String> BUILDS_JSON = Forecast.words("json_array json_object");

    private final QueryRules query;
    private final Forecast forecast;
    private final Select select;
    private final Site rows;

    JoinRules(QueryRules query, Select select) {
        this.query = query;
        this.forecast = query.forecast;
        this.select = select;
        this.rows = query.sites.of(select).rows();
    }

    void check() {
        for (Joined join : rows.joins()) {
            forecast.addIf(
                    join.left() instanceof Route left
                            && join.right() instanceof Route right
                            && left.reach() == Reach.ANY_SHARD
                            && right.reach() == Reach.ANY_SHARD
                            && (isSharded(left) || isSharded(right)),
                    VitessRule.REFERENCE_ACROSS_KEYSPACES);
            if (join.hashed()) {
                hashed(join);
            }
            for (Expression term : join.on()) {
                Expressions.find(term, Column.class).stream()
                        .filter(column -> join.isSpannedBy(term) && join.left().isUsedBy(column))
                        .forEach(query.values::passedOn);
            }
            forecast.addIf(
                    Selects.groupKeys(select).stream().anyMatch(join::isSpannedBy), VitessRule.GROUP_KEY_ACROSS_JOIN);
            for (Expression item : Selects.expressions(select)) {
                forecast.addIf(
                        Expressions.contains(item, part -> References.isJsonCall(part) && join.isSpannedBy(part)),
                        VitessRule.JSON_AS_TEXT);
            }
        }
        if (rows.joins().stream().anyMatch(Joined::outer)) {
            outerJoins();
        }
    }

    /** After an outer join vtgate works out the whole select list. The shards do the other clauses. */
    private void outerJoins() {
        List<Expression> items = Selects.expressions(select);
        List<Expression> computed = new ArrayList<>(Expressions.conjuncts(select.where()).stream()
                .filter(rows::mayLack)
                .toList());
        if (!Selects.isAggregated(select)) {
            computed.addAll(items);
            forecast.addIf(
                    items.stream()
                            .flatMap(item -> Sites.subqueriesIn(item).stream())
                            .anyMatch(Sites::isCorrelated),
                    VitessRule.GATEWAY_FUNCTION,
                    "a correlated subquery",
                    WHERE);
        }
        for (Expression expression : computed) {
            if (!References.hasSubquery(expression)) {
                query.values.computed(expression, WHERE);
                forecast.addIf(
                        Expressions.contains(
                                expression,
                                part -> part.children().stream().anyMatch(Expression.Interval.class::isInstance)
                                        && (rows.mayLack(part)
                                                || query.values.mayBeNull(
                                                        part.children().getFirst()))),
                        VitessRule.DATE_OF_MISSING_ROW);
            }
        }
        items.stream().filter(rows::mayLack).forEach(query.values::defaulted);
        for (Expression item : Selects.isAggregated(select) ? List.<Expression>of() : items) {
            for (Call call : Expressions.find(item, Call.class)) {
                forecast.addIf(
                        BUILDS_JSON.contains(call.name())
                                && call.arguments().stream()
                                        .anyMatch(value -> value instanceof Column
                                                && (rows.mayLack(value) || query.values.mayBeNull(value))),
                        VitessRule.GATEWAY_FUNCTION,
                        GatewayFunctions.shown(call.name()) + " of NULL",
                        WHERE);
            }
        }
        missingRows(Selects.groupKeys(select).stream(), "GROUP BY");
        missingRows(
                Selects.afterWhere(select).stream()
                        .flatMap(item -> Expressions.find(item, Aggregate.class).stream())
                        .flatMap(call -> call.arguments().stream()),
                "an aggregate");
        missingRows(
                select.orderBy().stream()
                        .map(key -> Selects.resolveKey(select, key.expression()))
                        .filter(key -> !References.hasAggregate(key)),
                "ORDER BY");
    }

    private void missingRows(Stream<Expression> expressions, String clause) {
        forecast.addIf(
                expressions.anyMatch(expression -> rows.mayLack(expression) && ValueRules.survivesNull(expression)),
                VitessRule.MISSING_ROWS,
                clause);
    }

    private boolean isSharded(Route route) {
        return route.keyspaces().stream().allMatch(forecast::isSharded);
    }

    private void hashed(Joined join) {
        forecast.addIf(
                !Selects.isAggregated(select)
                        && select.items().stream()
                                .anyMatch(entry -> entry instanceof Item item
                                        && item.alias() != null
                                        && !(item.expression() instanceof Column)
                                        && join.isUsedBy(item.expression())),
                VitessRule.EXPRESSION_DROPPED);
        List<Expression> between = join.on().stream()
                .filter(term -> join.outer() || join.isSpannedBy(term))
                .toList();
        if (between.size() == 1
                && between.getFirst() instanceof Binary(Operator operator, Expression left, Expression right)
                && (operator == Operator.EQUAL || operator == Operator.NULL_SAFE_EQUAL)
                && join.isSpannedBy(between.getFirst())
                && !join.isSpannedBy(left)
                && !join.isSpannedBy(right)) {
            query.values.grouped(List.of(left));
            query.values.grouped(List.of(right));
            forecast.addIf(
                    !(left instanceof Column && right instanceof Column)
                            || (operator == Operator.EQUAL
                                    && query.values.mayBeNull(left)
                                    && query.values.mayBeNull(right)),
                    VitessRule.UNRELIABLE_SHAPE,
                    "a join in vtgate of a derived table, by an expression or by two columns that can be NULL");
        } else if (!join.on().isEmpty()) {
            forecast.add(VitessRule.HASH_JOIN);
        }
    }
}
