package org.shardscope.engine.plan.vitess;

import com.google.common.collect.Iterables;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;

/** The subqueries of one SELECT. One that cannot run with its rows, vtgate runs first, and binds its result. */
final class SubqueryRules {
    private final QueryRules query;
    private final Forecast forecast;
    private final Select select;
    private final Sites.Layout layout;

    SubqueryRules(QueryRules query, Select select) {
        this.query = query;
        this.forecast = query.forecast;
        this.select = select;
        this.layout = query.sites.of(select);
    }

    void check() {
        forecast.addIf(
                Selects.groupKeys(select).stream().anyMatch(SubqueryRules::readsTable),
                VitessRule.SUBQUERY_IN_GROUP_BY);
        for (Join join : Sites.joins(select)) {
            forecast.addIf(
                    join.kind() == Join.Kind.LEFT && join.on() != null && readsTable(join.on()),
                    VitessRule.SUBQUERY_IN_OUTER_JOIN);
        }
        layout.apart().forEach(this::apart);
        for (Expression clause : Iterables.concat(Sites.filters(select), Selects.afterWhere(select))) {
            for (Quantified test : Expressions.find(clause, Quantified.class)) {
                forecast.addIf(
                        test.operator() != (test.all() ? Operator.NOT_EQUAL : Operator.EQUAL)
                                && (layout.apart().contains(test) || !readsTable(test)),
                        VitessRule.ANY_OR_ALL);
            }
        }
        for (Expression item : Selects.expressions(select)) {
            if (Sites.isCorrelated(item) && readsTable(item)) {
                forecast.addIf(isNamedLater(item), VitessRule.SUBQUERY_BY_ALIAS);
            }
            if (layout.hasApart(item)) {
                forecast.addIf(
                        References.hasAggregate(item) && isOutsideAggregate(item), VitessRule.SUBQUERY_WITH_AGGREGATE);
                forecast.addIf(
                        Expressions.find(item, InQuery.class).stream().anyMatch(layout.apart()::contains),
                        VitessRule.IN_AS_VALUE);
                forecast.addIf(
                        Expressions.contains(item, part -> References.isJsonCall(part) && layout.hasApart(part)),
                        VitessRule.JSON_AS_TEXT);
            }
        }
        for (Expression term : Expressions.conjuncts(select.having())) {
            forecast.addIf(
                    (term instanceof InQuery || (term instanceof Binary binary && binary.operator() == Operator.EQUAL))
                            && References.hasAggregate(Selects.resolveAliases(select, term))
                            && layout.hasApart(term)
                            && query.sites.groupsInGateway(select),
                    VitessRule.SUBQUERY_WITH_AGGREGATE);
        }
        for (Expression term : Sites.filters(select)) {
            List<Expression> apart = Sites.subqueriesIn(term).stream()
                    .filter(layout.apart()::contains)
                    .toList();
            for (InQuery in : Expressions.find(term, InQuery.class)) {
                forecast.addIf(
                        in.negated()
                                && !apart.contains(in)
                                && !layout.isOneShard()
                                && !Sites.isCorrelated(in)
                                && query.sites.routeOf(in.query()) instanceof Route inner
                                && inner.pin() != null,
                        VitessRule.UNRELIABLE_SHAPE,
                        "NOT IN on the sharding key with a subquery that reads one shard");
            }
            forecast.addIf(
                    !apart.isEmpty()
                            && term instanceof Or
                            && Expressions.find(term, InQuery.class).size() > 1,
                    VitessRule.MIXED_SUBQUERIES);
            if (apart.size() > 1) {
                forecast.addIf(
                        apart.stream().anyMatch(InQuery.class::isInstance)
                                || apart.stream()
                                                .map(Object::getClass)
                                                .distinct()
                                                .count()
                                        > 1,
                        VitessRule.MIXED_SUBQUERIES);
                forecast.addIf(
                        apart.getFirst() instanceof Subquery,
                        VitessRule.UNRELIABLE_SHAPE,
                        "two subqueries across shards within one condition");
            }
        }
    }

    private static boolean readsTable(Expression expression) {
        return !Rewriter.find(expression, TableExpression.Table.class).isEmpty();
    }

    private boolean isOutsideAggregate(Expression expression) {
        return layout.apart().contains(expression)
                || (!(expression instanceof Aggregate)
                        && expression.children().stream().anyMatch(this::isOutsideAggregate));
    }

    /** Whether ORDER BY or HAVING means the item by its name or position. */
    private boolean isNamedLater(Expression item) {
        return Stream.concat(select.orderBy().stream().map(OrderItem::expression), Stream.ofNullable(select.having()))
                .anyMatch(later -> !Expressions.contains(later, item::equals)
                        && Expressions.contains(Selects.resolveKey(select, later), item::equals));
    }

    private void apart(Expression subquery) {
        Query inner = Objects.requireNonNull(Expressions.subquery(subquery));
        if (Sites.isCorrelated(subquery)) {
            boolean semiJoin =
                    subquery instanceof Exists && Sites.filters(select).contains(subquery) && isTiedOnlyByWhere(inner);
            forecast.addIf(!semiJoin, VitessRule.CORRELATED_SUBQUERY);
        } else if (!(subquery instanceof Exists) && inner.firstSelect() instanceof Select first) {
            forecast.addIf(first.items().size() > 1, VitessRule.ROW_SUBQUERY);
            query.values.passedOn(Selects.expressions(first).getFirst());
        }
    }

    private boolean isTiedOnlyByWhere(Query inner) {
        if (!(inner instanceof Select own)) {
            return false;
        }
        Set<String> outer = References.freeAliases(own);
        return layout.rows().aliases().containsAll(outer)
                && query.sites.of(own).apart().stream().noneMatch(Sites::isCorrelated)
                && Collections.disjoint(outer, References.freeAliases(own.withWhere(null)))
                && Expressions.conjuncts(own.where()).stream()
                        .flatMap(term -> Sites.subqueriesIn(term).stream())
                        .allMatch(nested -> Collections.disjoint(outer, References.freeAliases(nested)));
    }
}
