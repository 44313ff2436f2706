package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.Computed;
import org.shardscope.engine.plan.vitess.Site.Joined;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;

/**
 * Shapes for which Vitess makes a plan that fails, though it means to support them. They were found by shrinking the
 * random queries that failed there. Most statements of each shape fail, but not all.
 */
final class PlannerFaults {
    private static final String SUBQUERY_FIRST = "Run the subquery first, and put its result in its place";
    private static final String NO_DERIVED_TABLE = "Join the derived table's own tables instead";

    private final QueryRules query;
    private final Sites sites;
    private final Forecast forecast;

    PlannerFaults(QueryRules query) {
        this.query = query;
        this.sites = query.sites;
        this.forecast = query.forecast;
    }

    private void fault(boolean holds, String shape, String remedy) {
        forecast.addIf(holds, VitessRule.PLANNER_FAULT, shape, remedy);
    }

    /** For a shape that fails about as often as not, so that the gateway must not refuse it. */
    private void unreliable(boolean holds, String shape) {
        forecast.addIf(holds, VitessRule.UNRELIABLE_SHAPE, shape);
    }

    private boolean filtersByApart(Select select) {
        return Sites.filters(select).stream().anyMatch(sites.of(select)::hasApart);
    }

    void check(Select select) {
        subqueries(select);
        DerivedUse.in(select, query).stream().filter(use -> !use.isUnion()).forEach(this::derivedTable);
        Site rows = sites.of(select).rows();
        List<Expression> order = select.orderBy().stream()
                .map(key -> Selects.resolveKey(select, key.expression()))
                .toList();
        unreliable(
                select.distinct()
                        && rows.joins().stream().anyMatch(join -> order.stream().anyMatch(join::isSpannedBy)),
                "DISTINCT sorted by an expression that uses both sides of a join across shards");
        fault(
                rows instanceof Joined join
                        && !join.hashed()
                        && join.on().isEmpty()
                        && join.left() instanceof Computed total
                        && total.whole()
                        && !(Sites.entries(select).stream()
                                        .filter(entry -> !(entry instanceof Join))
                                        .findFirst()
                                        .orElseThrow()
                                instanceof Derived)
                        && !Selects.isAggregated(select)
                        && Selects.expressions(select).stream()
                                .filter(join::isSpannedBy)
                                .flatMap(item -> Expressions.find(item, Column.class).stream())
                                .anyMatch(column -> join.right().isUsedBy(column) && query.values.isDecimal(column)),
                "an expression of a DECIMAL column and a total that is cross-joined to its table",
                "Write the total first in FROM, or as a subquery in the select list");
        fault(
                order.stream()
                        .flatMap(key -> Sites.subqueriesIn(key).stream())
                        .filter(sites.of(select).apart()::contains)
                        .anyMatch(subquery -> Rewriter.find(subquery, Aggregate.class).stream()
                                        .anyMatch(call -> call.name().equals("avg"))
                                && (Sites.isCorrelated(subquery) || Selects.isAggregated(select))),
                "ORDER BY a subquery with AVG() across shards, which it may plan without end",
                "Sort in the application");
        fault(
                sites.groupsInGateway(select)
                        && order.stream()
                                .anyMatch(key -> key instanceof Aggregate call
                                        && call.name().equals("avg"))
                        && ((!rows.joins().isEmpty() && aggregates(select).anyMatch(Aggregate::distinct))
                                || sites.of(select).apart().stream().anyMatch(Sites::isCorrelated)
                                || Expressions.conjuncts(select.where()).stream()
                                        .anyMatch(rows::mayLack)),
                "ORDER BY AVG() across shards, with an EXISTS, a filter on an outer join, or a join and a DISTINCT aggregate",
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

    /** Whether it tests a column of a join's first side that is neither grouped nor joined by. */
    private static boolean isFetchedOnlyFor(InQuery in, Joined join, Select select) {
        return !join.outer()
                && join.left().isUsedBy(in.operand())
                && !Selects.groupKeys(select).contains(in.operand())
                && join.joins().stream()
                        .flatMap(any -> any.on().stream())
                        .noneMatch(term -> Expressions.contains(term, in.operand()::equals));
    }

    private void subqueries(Select select) {
        Sites.Layout layout = sites.of(select);
        for (Expression term : Sites.filters(select)) {
            if (term instanceof InQuery in
                    && layout.rows() instanceof Joined join
                    && sites.groupsInGateway(select)
                    && isFetchedOnlyFor(in, join, select)) {
                String shape =
                        "aggregates over a join across shards whose first table is filtered by IN with a subquery";
                // Vitess reads the sides in the written order if the second is found by its key.
                fault(
                        Sites.hasKey(
                                        join.right(),
                                        join.on().stream()
                                                .flatMap(on -> on.children().stream())
                                                .toList())
                                && Sites.joins(select).size() == 1,
                        shape,
                        SUBQUERY_FIRST);
                unreliable(true, shape);
            }
            if (layout.hasApart(term) && !(term instanceof Exists)) {
                unreliable(
                        term instanceof InQuery
                                && sites.groupsInGateway(select)
                                && aggregates(select)
                                        .anyMatch(call ->
                                                call.distinct() && !Sites.hasKey(layout.rows(), call.arguments())),
                        "a DISTINCT aggregate of rows that are filtered by IN with a subquery across shards");

                unreliable(
                        layout.rows().joins().stream().anyMatch(join -> join.isSpannedBy(term)),
                        "a condition that has both a subquery and the two sides of a join across shards");
            }
        }
        for (Expression item : Selects.expressions(select)) {
            for (Expression subquery : Sites.subqueriesIn(item)) {
                if (Expressions.subquery(subquery) instanceof Select inner) {
                    fault(
                            Sites.filters(inner).stream().anyMatch(References::hasSubquery),
                            "a subquery within a subquery of the select list",
                            "Join the inner subquery's table instead");
                }
            }
        }
        for (Expression subquery : layout.apart()) {
            if (Expressions.subquery(subquery) instanceof Select inner) {
                fault(
                        !(subquery instanceof Exists) && sites.groupsInGateway(inner) && filtersByApart(inner),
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

    private void derivedTable(DerivedUse use) {
        Select inner = use.inner();
        Sites.Layout own = sites.of(inner);
        fault(
                groupsByUnusedColumns(use),
                "groups or a sorted DISTINCT over a derived table across shards, with no COUNT() or SUM() and not all of its columns",
                "Select from the derived table's own tables, or add COUNT(*)");
        fault(
                Sites.filters(inner).stream()
                        .anyMatch(term -> own.hasApart(term)
                                && !Expressions.contains(term, Exists.class::isInstance)
                                && !Selects.isAggregated(inner)
                                && (!use.rows().joins().isEmpty()
                                        || Sites.entries(inner).stream().anyMatch(Derived.class::isInstance)
                                        || Expressions.find(term, Column.class).stream()
                                                .anyMatch(column -> query.qualified.contains(column.name())
                                                        || !Selects.expressions(inner)
                                                                .contains(column)))),
                "a derived table that is filtered by a subquery across shards",
                SUBQUERY_FIRST);
        fault(
                own.apart().stream().anyMatch(Sites::isCorrelated)
                        && !Selects.isAggregated(inner)
                        && (Selects.isAggregated(use.outer())
                                || !use.rows().joins().isEmpty()),
                "a derived table with an EXISTS across shards that is then joined or grouped",
                "Put the EXISTS in the outer query");
        fault(
                own.rows().joins().stream().anyMatch(Joined::outer)
                        && !Selects.isAggregated(inner)
                        && Selects.expressions(inner).stream().anyMatch(item -> !(item instanceof Column))
                        && use.fetched().stream().anyMatch(DerivedUse::hasNewName),
                "a derived table that computes from an outer join across shards",
                NO_DERIVED_TABLE);
        fault(
                DerivedUse.in(inner, query).stream()
                        .anyMatch(nested -> own.rows().joins().stream()
                                .anyMatch(join -> !join.hashed()
                                        && join.left().aliases().contains(nested.alias())
                                        && !nested.items(join.on()).isEmpty()
                                        && nested.items(join.on()).stream().noneMatch(DerivedUse::hasNewName))),
                "a derived table that joins another derived table across shards",
                NO_DERIVED_TABLE);
    }

    /**
     * With nothing to aggregate there, Vitess has the shards group the derived table, and selects its other columns too,
     * by the names that they have within it.
     */
    private boolean groupsByUnusedColumns(DerivedUse use) {
        Select select = use.outer();
        Select inner = use.inner();
        boolean joined = !use.rows().joins().isEmpty();
        boolean grouped = sites.groupsInGateway(select)
                || (select.distinct()
                        && !select.orderBy().isEmpty()
                        && !use.rows().isOneShard()
                        && !Selects.isAggregated(select));
        List<Aggregate> calls = aggregates(select).toList();
        boolean aggregatedThere = counts(select)
                || (joined
                        ? calls.stream().anyMatch(Aggregate::distinct)
                                || !use.items(calls).isEmpty()
                        : sites.of(inner).rows().joins().isEmpty()
                                && !calls.stream().allMatch(Aggregate::distinct));
        int unused = inner.items().size() - use.fetched().size();
        boolean misnamed = inner.items().stream()
                .map(Item.class::cast)
                .filter(item -> item.expression() instanceof Column)
                .anyMatch(item -> DerivedUse.hasNewName(item)
                        || (item.sourceText() != null && item.sourceText().contains(".")));
        boolean joinsWithin = !sites.of(inner).rows().joins().isEmpty();
        boolean fails = unused > 0 && (joined || misnamed || (unused > 1 && !joinsWithin && !inner.distinct()));
        return grouped
                && fails
                && !aggregatedThere
                && use.site().aliases().size() == 1
                && !sites.groupsInGateway(inner)
                && inner.limit() == null
                && !(inner.distinct() && joinsWithin)
                && (select.equals(query.bound.query()) || Selects.isAggregated(select));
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
        unreliable(
                Selects.expressions(branch).stream().anyMatch(layout::hasApart),
                "a UNION with a subquery across shards in a select list");
        unreliable(
                !layout.rows().joins().isEmpty()
                        && Sites.entries(branch).stream().anyMatch(Derived.class::isInstance),
                "a UNION with a part that joins a derived table across shards");
    }
}
