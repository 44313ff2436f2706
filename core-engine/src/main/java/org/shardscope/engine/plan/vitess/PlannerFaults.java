package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.Joined;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;

/**
 * Shapes for which Vitess makes a plan that fails, though it means to support them. They were found by shrinking the
 * random queries that failed there. Most statements of each shape fail, but not all.
 */
final class PlannerFaults {
    private static final String SUBQUERY_FIRST = "Run the subquery first, and put its result in its place";
    private static final String NO_DERIVED_TABLE = "Join the derived table's own tables instead";

    private final Sites sites;
    private final Forecast forecast;

    PlannerFaults(QueryRules query) {
        this.sites = query.sites;
        this.forecast = query.forecast;
    }

    private void fault(boolean holds, String shape, String remedy) {
        forecast.addIf(holds, VitessRule.PLANNER_FAULT, shape, remedy);
    }

    private boolean filtersByApart(Select select) {
        return Sites.filters(select).stream().anyMatch(sites.of(select)::hasApart);
    }

    void check(Select select) {
        subqueries(select);
        derivedTables(select);
        Site rows = sites.of(select).rows();
        List<Expression> order = select.orderBy().stream()
                .map(key -> Selects.resolveKey(select, key.expression()))
                .toList();
        fault(
                select.distinct()
                        && rows.joins().stream().anyMatch(join -> order.stream().anyMatch(join::isSpannedBy)),
                "DISTINCT sorted by an expression that uses both sides of a join across shards",
                "Sort in the application");
        fault(
                sites.groupsInGateway(select)
                        && !rows.joins().isEmpty()
                        && order.stream()
                                .anyMatch(key -> key instanceof Aggregate call
                                        && call.name().equals("avg"))
                        && (aggregates(select).anyMatch(Aggregate::distinct)
                                || Expressions.conjuncts(select.where()).stream()
                                        .anyMatch(rows::mayLack)),
                "ORDER BY AVG() over a join across shards, with a DISTINCT aggregate or a filter on an outer join",
                "Sort in the application");
    }

    private static Stream<Aggregate> aggregates(Select select) {
        return Selects.afterWhere(select).stream().flatMap(item -> Expressions.find(item, Aggregate.class).stream());
    }

    private static boolean counts(Select select) {
        return aggregates(select)
                .anyMatch(call -> !call.distinct()
                        && !call.name().equals("min")
                        && !call.name().equals("max"));
    }

    private void subqueries(Select select) {
        Sites.Layout layout = sites.of(select);
        for (Expression term : Sites.filters(select)) {
            fault(
                    term instanceof InQuery
                            && counts(select)
                            && !layout.rows().joins().isEmpty(),
                    "COUNT() or SUM() over a join across shards that is filtered by IN with a subquery",
                    SUBQUERY_FIRST);
            if (layout.hasApart(term) && !(term instanceof Exists)) {
                fault(
                        term instanceof InQuery
                                && sites.groupsInGateway(select)
                                && aggregates(select)
                                        .anyMatch(call ->
                                                call.distinct() && !Sites.hasKey(layout.rows(), call.arguments())),
                        "a DISTINCT aggregate of rows that are filtered by IN with a subquery across shards",
                        SUBQUERY_FIRST);

                fault(
                        layout.rows().joins().stream().anyMatch(join -> join.isSpannedBy(term)),
                        "a condition that has both a subquery and the two sides of a join across shards",
                        SUBQUERY_FIRST);
            }
        }
        for (Expression item : Selects.expressions(select)) {
            for (Expression subquery : Sites.subqueriesIn(item)) {
                if (Expressions.subquery(subquery) instanceof Select inner) {
                    fault(
                            Sites.filters(inner).stream().anyMatch(References::hasSubquery),
                            "a subquery within a subquery of the select list",
                            "Join the inner subquery's table instead");

                    fault(
                            layout.apart().contains(subquery)
                                    && !layout.rows().joins().isEmpty()
                                    && sites.groupsInGateway(inner)
                                    && Selects.expressions(inner).stream()
                                            .anyMatch(GroupingRules::isComputedFromAggregates),
                            "a subquery that computes with aggregates, in the select list of a join across shards",
                            SUBQUERY_FIRST);
                }
            }
        }
        for (Expression subquery : layout.apart()) {
            if (Expressions.subquery(subquery) instanceof Select inner) {
                fault(
                        Selects.isAggregated(inner) && filtersByApart(inner),
                        "a subquery that aggregates rows filtered by another subquery across shards",
                        SUBQUERY_FIRST);
                fault(
                        Sites.entries(inner).stream()
                                        .anyMatch(entry -> entry instanceof Derived derived
                                                && derived.query() instanceof Select nested
                                                && !sites.of(nested)
                                                        .rows()
                                                        .joins()
                                                        .isEmpty())
                                && Selects.isAggregated(inner),
                        "a subquery that aggregates a derived table with a join across shards",
                        NO_DERIVED_TABLE);
            }
        }
    }

    private void derivedTables(Select select) {
        Site rows = sites.of(select).rows();
        boolean joined = !rows.joins().isEmpty();

        for (TableExpression entry : Sites.entries(select)) {
            if (entry instanceof Derived derived && derived.query() instanceof Select inner) {
                Site own = sites.of(inner).rows();

                boolean groups = Selects.isAggregated(select)
                        || (select.distinct() && !select.orderBy().isEmpty());
                boolean renames = inner.items().stream()
                        .map(Item.class::cast)
                        .filter(item -> item.expression() instanceof Column)
                        .anyMatch(item -> item.alias() != null
                                || (item.sourceText() != null
                                        && item.sourceText().contains(".")));
                boolean inGateway = sites.groupsInGateway(select)
                        || (select.distinct() && !select.orderBy().isEmpty() && !rows.isOneShard());
                fault(
                        !joined
                                && inGateway
                                && renames
                                && Selects.onlyFiltersAndProjects(inner)
                                && (own.joins().isEmpty()
                                        ? aggregates(select).allMatch(Aggregate::distinct)
                                        : !counts(select) && !isUsedWhole(select, inner)),
                        "groups, COUNT(DISTINCT) or a sorted DISTINCT over a derived table across shards, whose columns are renamed or qualified",
                        "Select from the derived table's own tables, or add COUNT(*)");
                fault(
                        joined && groups && !counts(select) && Selects.onlyFiltersAndProjects(inner),
                        "groups with no COUNT() or SUM() over a join across shards to a derived table",
                        NO_DERIVED_TABLE);

                fault(
                        Sites.filters(inner).stream()
                                .anyMatch(term -> sites.of(inner).hasApart(term)
                                        && !Expressions.contains(term, Exists.class::isInstance)
                                        && (joined
                                                || Sites.entries(inner).stream().anyMatch(Derived.class::isInstance)
                                                || !Selects.expressions(inner)
                                                        .containsAll(Expressions.find(term, Column.class)))),
                        "a derived table that is filtered by a subquery across shards",
                        SUBQUERY_FIRST);

                fault(
                        own.joins().stream().anyMatch(Joined::outer)
                                && !Selects.isAggregated(inner)
                                && Selects.expressions(inner).stream().anyMatch(item -> !(item instanceof Column)),
                        "a derived table that computes from an outer join across shards",
                        NO_DERIVED_TABLE);
            }
        }
    }

    private static boolean isUsedWhole(Select outer, Select inner) {
        return Selects.afterWhere(outer).stream()
                        .flatMap(item -> Expressions.find(item, Column.class).stream())
                        .distinct()
                        .count()
                >= inner.items().size();
    }

    void checkBranch(Select branch, SetOperation union) {
        Sites.Layout layout = sites.of(branch);
        String remedy = "Run the parts by themselves";
        fault(
                layout.apart().stream().anyMatch(Sites::isCorrelated) && !union.all(),
                "a UNION with a part that has an EXISTS across shards",
                remedy);
        fault(
                sites.groupsInGateway(branch)
                        && branch.having() != null
                        && !layout.rows().joins().isEmpty(),
                "a UNION with a part that has HAVING over a join across shards",
                remedy);
        fault(
                sites.groupsInGateway(branch)
                        && !union.all()
                        && !Selects.expressions(branch).containsAll(Selects.groupKeys(branch)),
                "a UNION with a part that groups across shards by what it does not select",
                remedy);
        fault(
                Selects.expressions(branch).stream().anyMatch(layout::hasApart),
                "a UNION with a subquery across shards in a select list",
                remedy);
        fault(
                !layout.rows().joins().isEmpty()
                        && Sites.entries(branch).stream().anyMatch(Derived.class::isInstance),
                "a UNION with a part that joins a derived table across shards",
                remedy);
    }
}
