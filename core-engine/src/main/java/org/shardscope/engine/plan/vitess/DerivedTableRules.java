package org.shardscope.engine.plan.vitess;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.Computed;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Rewriter;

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
        DerivedUse.in(select, query).forEach(this::check);
    }

    private void check(DerivedUse use) {
        Select inner = use.inner();
        Sites.Layout layout = query.sites.of(inner);
        List<Expression> filters = use.filters();
        List<Expression> filtered = use.values(filters);
        List<Expression> used = use.values(Selects.afterWhere(select));
        List<Expression> joined = use.narrowing().isEmpty()
                ? List.of()
                : use.values(use.narrowing().getFirst().on());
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
        if (query.sites.groupsInGateway(inner) && !use.isUnion()) {
            groupedInGateway(use, used);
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
                        && ((use.nested().reference().query() instanceof SetOperation union && !union.all())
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
        if (use.site() instanceof Computed) {
            expressionsOver(use);
        }
        forecast.addIf(
                use.isUnion() && !layout.rows().joins().isEmpty() && !filters.isEmpty(),
                VitessRule.UNRELIABLE_SHAPE,
                "a condition on a UNION that has a join across shards");
        if (!use.narrowing().isEmpty()) {
            if (!use.isUnion()) {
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

    private void groupedInGateway(DerivedUse use, List<Expression> used) {
        Select inner = use.inner();
        boolean onlyPassesOn = rows.joins().isEmpty()
                && !Selects.isAggregated(select)
                && use.filters().isEmpty()
                && select.orderBy().isEmpty();
        boolean computes = Selects.expressions(inner).stream()
                .anyMatch(item ->
                        GroupingRules.isComputedFromAggregates(item) && (!onlyPassesOn || ValueRules.divides(item)));
        boolean renamed = use.fetched().stream().anyMatch(DerivedUse::hasNewName);
        forecast.addIf(
                use.values(Sites.filters(select)).stream().anyMatch(GroupingRules::isComputedFromAggregates)
                        || (computes && renamed),
                VitessRule.UNRELIABLE_SHAPE,
                "a derived table that computes with aggregates across shards");
        forecast.addIf(
                Selects.isAggregated(select)
                        && rows instanceof Computed
                        && !inner.groupBy().isEmpty()
                        && (use.values(Selects.groupKeys(select)).stream().anyMatch(References::hasAggregate)
                                || showsHiddenKeys(inner, used)),
                VitessRule.UNRELIABLE_SHAPE,
                "groups of a derived table's groups across shards");
        forecast.addIf(
                computes && use.site() instanceof Computed own && own.whole() && showsRenamed(use),
                VitessRule.DERIVED_TABLE,
                "computes with aggregates across shards, as AVG() does");
        forecast.addIf(
                inner.having() != null
                        && (use.values(use.filters()).stream().anyMatch(References::hasAggregate)
                                || (renamed
                                        && (!select.groupBy().isEmpty()
                                                || (!select.orderBy().isEmpty()
                                                        && rows.joins().isEmpty()
                                                        && Selects.expressions(select).stream()
                                                                .anyMatch(item -> !(item instanceof Column)))
                                                || rows.joins().stream()
                                                        .anyMatch(join -> join.hashed() && join.outer())))),
                VitessRule.DERIVED_TABLE,
                "has a HAVING across shards, and is then filtered, grouped, sorted or outer-joined");
    }

    /** Whether a renamed column is wanted above vtgate's own work on the derived table. A subquery's plain one is not. */
    private boolean showsRenamed(DerivedUse use) {
        boolean subquery = Rewriter.find(query.bound.query(), Expression.class).stream()
                .anyMatch(part -> select.equals(Expressions.subquery(part)));
        List<Expression> wanted = new ArrayList<>(Selects.afterWhere(select));
        rows.joins().stream()
                .filter(join -> !join.hashed() && (join.outer() || Selects.isAggregated(select)))
                .forEach(join -> wanted.addAll(join.on()));
        return use.items(wanted).stream()
                .anyMatch(item -> subquery
                        ? GroupingRules.isComputedFromAggregates(item.expression())
                        : DerivedUse.hasNewName(item));
    }

    /** What the outer query computes from a derived table that vtgate has worked out. */
    private void expressionsOver(DerivedUse use) {
        Select inner = use.inner();
        boolean grouped = !use.isUnion() && query.sites.groupsInGateway(inner);
        if (Selects.isAggregated(select)) {
            List<Expression> inputs = Stream.concat(
                            Selects.groupKeys(select).stream(),
                            Selects.afterWhere(select).stream()
                                    .flatMap(item -> Expressions.find(item, Aggregate.class).stream())
                                    .flatMap(call -> call.arguments().stream()))
                    .filter(input -> !(input instanceof Column))
                    .toList();
            forecast.addIf(
                    grouped && use.values(inputs).stream().anyMatch(References::hasAggregate),
                    VitessRule.DERIVED_TABLE,
                    "has aggregates across shards, which an expression then groups or aggregates again");
        } else if (!rows.joins().isEmpty()) {
            return;
        } else if (grouped || (use.nested().reference().query() instanceof SetOperation union && !union.all())) {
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
}
