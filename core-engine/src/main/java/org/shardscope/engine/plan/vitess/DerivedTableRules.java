package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.vitess.Site.Computed;
import org.shardscope.engine.plan.vitess.Site.Joined;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;

/** How one SELECT uses its derived tables. Vitess moves the outer query's conditions and columns into them. */
final class DerivedTableRules {
    private final QueryRules query;
    private final Forecast forecast;
    private final Select select;
    private final Site rows;

    DerivedTableRules(QueryRules query, Select select) {
        this.query = query;
        this.forecast = query.forecast;
        this.select = select;
        this.rows = query.sites.of(select).rows();
    }

    void check() {
        for (TableExpression entry : Sites.entries(select)) {
            if (entry instanceof Derived derived
                    && query.bound.source(derived.alias()) instanceof Source.Nested nested) {
                for (Query branch : QueryRules.branches(derived.query())) {
                    if (branch instanceof Select inner) {
                        check(derived, nested, inner);
                    }
                }
            }
        }
    }

    private void check(Derived derived, Source.Nested nested, Select inner) {
        String alias = derived.alias();
        Sites.Layout layout = query.sites.of(inner);
        List<Expression> filters = Sites.filters(select).stream()
                .filter(term -> References.freeAliases(term).equals(Set.of(alias)))
                .toList();
        List<Expression> filtered = itemsUsedBy(filters, nested, inner);
        List<Expression> used = itemsUsedBy(Selects.afterWhere(select), nested, inner);
        Joined narrowing = rows.joins().stream()
                .filter(join -> !join.hashed() && join.right().aliases().contains(alias))
                .findFirst()
                .orElse(null);
        List<Expression> joined = narrowing == null ? List.of() : itemsUsedBy(narrowing.on(), nested, inner);
        List<Expression> pushed =
                Stream.concat(filtered.stream(), joined.stream()).toList();

        forecast.addIf(
                pushed.stream().anyMatch(item -> Expressions.contains(item, Windowed.class::isInstance)),
                VitessRule.FILTER_ON_WINDOW);
        forecast.addIf(!pushed.isEmpty() && inner.limit() != null, VitessRule.FILTER_MOVED_INSIDE, "LIMIT");
        forecast.addIf(
                Selects.afterWhere(inner).stream()
                        .flatMap(item -> Expressions.find(item, Windowed.class).stream())
                        .anyMatch(windowed -> !windowed.window().partitionBy().containsAll(pushed)),
                VitessRule.FILTER_MOVED_INSIDE,
                "window function");
        if (query.sites.groupsInGateway(inner) && derived.query() instanceof Select) {
            boolean onlyPassesOn = rows.joins().isEmpty() && !Selects.isAggregated(select) && filters.isEmpty();
            boolean computes = Selects.expressions(inner).stream()
                    .anyMatch(item -> GroupingRules.isComputedFromAggregates(item)
                            && (!onlyPassesOn || ValueRules.divides(item)));
            forecast.addIf(
                    itemsUsedBy(Sites.filters(select), nested, inner).stream()
                            .anyMatch(GroupingRules::isComputedFromAggregates),
                    VitessRule.UNRELIABLE_SHAPE,
                    "a condition on a derived table that computes with aggregates across shards");
            forecast.addIf(
                    Selects.isAggregated(select)
                            && rows instanceof Computed
                            && !inner.groupBy().isEmpty()
                            && (itemsUsedBy(Selects.groupKeys(select), nested, inner).stream()
                                            .anyMatch(References::hasAggregate)
                                    || showsHiddenKeys(inner, used)),
                    VitessRule.UNRELIABLE_SHAPE,
                    "groups of a derived table's groups across shards");
            if (computes && !used.isEmpty()) {
                forecast.add(VitessRule.DERIVED_TABLE, "computes with aggregates across shards, as AVG() does");
            } else if (inner.having() != null
                    && (!filters.isEmpty()
                            || !select.groupBy().isEmpty()
                            || !select.orderBy().isEmpty()
                            || rows.joins().stream().anyMatch(Joined::hashed))) {
                forecast.add(
                        VitessRule.DERIVED_TABLE,
                        "has a HAVING across shards, and is then filtered, grouped, sorted or outer-joined");
            }
        }
        forecast.addIf(
                Stream.concat(used.stream(), pushed.stream()).anyMatch(layout::hasApart),
                VitessRule.UNRELIABLE_SHAPE,
                "a subquery across shards in the select list of a derived table");
        forecast.addIf(
                !select.orderBy().isEmpty()
                        && select.limit() != null
                        && rows.joins().isEmpty()
                        && !rows.isOneShard()
                        && ((derived.query() instanceof SetOperation union && !union.all())
                                || Selects.uses(inner, Windowed.class)),
                VitessRule.LIMIT_BEFORE_ORDER);
        forecast.addIf(
                Selects.isAggregated(select)
                        && rows instanceof Computed
                        && inner.distinct()
                        && layout.route() != null
                        && !layout.keepsTogether(Selects.expressions(inner)),
                VitessRule.UNRELIABLE_SHAPE,
                "an aggregate of a derived table with DISTINCT across shards");
        if (rows instanceof Computed) {
            expressionsOver(derived, nested, inner);
        }
        if (narrowing != null) {
            if (derived.query() instanceof Select) {
                forecast.addIf(
                        Stream.concat(used.stream(), joined.stream())
                                .anyMatch(item ->
                                        References.freeAliases(item).isEmpty() && !References.hasAggregate(item)),
                        VitessRule.DERIVED_TABLE,
                        "is joined across shards, and has a column that comes from no table");
                forecast.addIf(
                        joined.stream().anyMatch(References::hasAggregate),
                        VitessRule.DERIVED_TABLE,
                        "is joined across shards on an aggregate");
            } else {
                forecast.addIf(
                        inner.from().isEmpty() && !joined.isEmpty(),
                        VitessRule.DERIVED_TABLE,
                        "is a UNION of constants, and comes second in a join");
            }
        }
    }

    /** What the outer query computes from a derived table that vtgate has worked out. */
    private void expressionsOver(Derived derived, Source.Nested nested, Select inner) {
        boolean grouped = derived.query() instanceof Select && query.sites.groupsInGateway(inner);
        if (Selects.isAggregated(select)) {
            List<Expression> inputs = Stream.concat(
                            Selects.groupKeys(select).stream(),
                            Selects.afterWhere(select).stream()
                                    .flatMap(item -> Expressions.find(item, Aggregate.class).stream())
                                    .flatMap(call -> call.arguments().stream()))
                    .filter(input -> !(input instanceof Column))
                    .toList();
            forecast.addIf(
                    grouped && itemsUsedBy(inputs, nested, inner).stream().anyMatch(References::hasAggregate),
                    VitessRule.DERIVED_TABLE,
                    "has aggregates across shards, which an expression then groups or aggregates again");
        } else if (grouped || (derived.query() instanceof SetOperation union && !union.all())) {
            Selects.expressions(select).stream()
                    .filter(item -> !References.hasSubquery(item))
                    .forEach(item -> query.values.computed(item, "from a derived table across shards"));
        } else if (inner.distinct()) {
            forecast.addIf(
                    Selects.expressions(select).stream().anyMatch(item -> !(item instanceof Column)),
                    VitessRule.UNRELIABLE_SHAPE,
                    "an expression over a derived table with DISTINCT across shards");
        }
    }

    /** Whether the inner groups' keys, which are not selected, come out as more columns of the result. */
    private boolean showsHiddenKeys(Select inner, List<Expression> used) {
        return select.equals(query.bound.query())
                && (!used.isEmpty() || inner.having() != null)
                && !Selects.expressions(inner).containsAll(Selects.groupKeys(inner))
                && Selects.expressions(select).stream().noneMatch(GroupingRules::isComputedFromAggregates);
    }

    /** The derived table's own expressions for those of its columns that the given ones name. */
    private static List<Expression> itemsUsedBy(List<Expression> expressions, Source.Nested nested, Select inner) {
        return expressions.stream()
                .flatMap(expression -> Rewriter.find(expression, Column.class).stream())
                .filter(column -> nested.reference().alias().equals(column.table()))
                .map(nested::indexOf)
                .filter(position -> position >= 0 && position < inner.items().size())
                .map(Selects.expressions(inner)::get)
                .toList();
    }
}
