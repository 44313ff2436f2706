package org.shardscope.engine.plan.read;

import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.RowLayout;
import org.shardscope.engine.plan.read.attempt.ShardOrder;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.read.attempt.SortKeys;
import org.shardscope.engine.plan.read.rule.AggregateBeforeJoin;
import org.shardscope.engine.plan.read.rule.AverageAsQuotient;
import org.shardscope.engine.plan.read.rule.ExistsNeedsNoLimit;
import org.shardscope.engine.plan.read.rule.FetchInBatches;
import org.shardscope.engine.plan.read.rule.FilterPusher;
import org.shardscope.engine.plan.read.rule.Flattener;
import org.shardscope.engine.plan.read.rule.LimitIntoDerivedTable;
import org.shardscope.engine.plan.read.rule.ScalarSubqueryAsJoin;
import org.shardscope.engine.plan.read.rule.SemiJoins;
import org.shardscope.engine.plan.read.rule.SmallerSideDrives;
import org.shardscope.engine.plan.read.rule.UnusedOuterJoin;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.JsonTable;

/** Plans one SELECT, clause by clause. */
final class SelectPlanner {
    private static final List<BiFunction<Select, Planning, Select>> RULES = List.of(
            Flattener::flatten,
            UnusedOuterJoin::apply,
            ExistsNeedsNoLimit::apply,
            SmallerSideDrives::apply,
            ScalarSubqueryAsJoin::apply,
            AggregateBeforeJoin::apply,
            FilterPusher::pushDown,
            LimitIntoDerivedTable::apply,
            SubqueryPuller::pullFrom);

    private final Planning planning;
    private final SortKeys sortKeys;
    private final Projector projector;
    private final Select select;
    private final Slice slice;

    SelectPlanner(Planning planning, Select bound) {
        this.planning = planning;
        this.sortKeys = new SortKeys(planning.types());
        this.projector = new Projector(planning);
        Select rewritten = Selects.withHavingInWhere(bound);
        for (BiFunction<Select, Planning, Select> rule : RULES) {
            rewritten = rule.apply(rewritten, planning);
        }
        this.select = rewritten;
        this.slice = Slice.of(select.limit());
    }

    /** The operator's columns are exactly the select list. */
    PlanOperator plan() {
        Placement rows = planning.colocation().ofRows(select);
        if (rows != null && rows.isSingleShard()) {
            return planning.route(rows, select, List.of());
        }
        boolean shardsCanOrder = select.orderBy().stream()
                .map(key -> Selects.resolveKey(select, key.expression()))
                .allMatch(key -> Selects.expressions(select).contains(key)
                        || !Aggregation.buildsOnKey(key, Selects.groupKeys(select)));
        if (rows != null && Colocation.groupsLocally(select, rows) && shardsCanOrder) {
            return onEachShard(rows);
        }
        FetchInBatches limit = FetchInBatches.of(planning, select);
        return limit == null ? inEngine(null) : limit.repeating(inEngine(limit), () -> inEngine(null));
    }

    /** The shards run the whole SELECT; the engine merges, and repeats DISTINCT and LIMIT. */
    private PlanOperator onEachShard(Placement rows) {
        List<Expression> items = Selects.expressions(select);
        List<OrderItem> written = Selects.order(select, planning.context().dialect());
        List<OrderItem> order = sortKeys.comparable(written);
        List<Expression> distinct = select.distinct() && !rows.keepsTogether(items) ? distinctKeys(items) : List.of();
        requireOrderInSelectList(items, written);

        List<Expression> extra = keysBeyond(items, order, distinct);
        List<Expression> columns = Stream.concat(items.stream(), extra.stream()).toList();
        Select query = select.withItems(Stream.concat(select.items().stream(), Selects.items(extra).stream())
                        .toList())
                .withOrderBy(ShardOrder.keysIn(columns, sortKeys.forShards(written)))
                .withLimit(slice.forEachShard());
        RowLayout unordered = new RowLayout(planning.route(rows, query, List.of()), columns);
        List<ComparisonKey> keys = sortKeys.keys(unordered, order);
        if (!distinct.isEmpty() && !bringsEqualRowsTogether(order, keys, distinct)) {
            return projector.pick(limited(unordered, distinct, order), items).operator();
        }
        PlanOperator merged = planning.route(rows, query, keys);
        PlanOperator unique =
                distinct.isEmpty() ? merged : new PlanOperator.Aggregate(merged, columns.size(), keys, List.of(), -1);
        return projector.pick(unordered.under(slice.apply(unique)), items).operator();
    }

    /** If so, DISTINCT need remember only the last row. */
    private static boolean bringsEqualRowsTogether(
            List<OrderItem> order, List<ComparisonKey> keys, List<Expression> distinct) {
        return Set.copyOf(distinct)
                        .equals(order.stream().map(OrderItem::expression).collect(Collectors.toSet()))
                && keys.stream().allMatch(key -> SortKeys.keepsTiesTogether(key.type()));
    }

    private PlanOperator inEngine(@Nullable FetchInBatches limit) {
        if (select.rollup() || Selects.uses(select, Windowed.class)) {
            throw new NotStreamable(select.rollup() ? "the ROLLUP" : "the window functions");
        }
        List<OrderItem> unshuffled = select.orderBy().stream()
                .filter(key -> !key.expression().equals(ScalarCompiler.RANDOM))
                .toList();
        if (References.isVolatile(select.withOrderBy(unshuffled))) {
            throw new NotStreamable("a query whose functions give another value each time");
        }
        if (Rewriter.find(select, TableExpression.class).stream()
                .anyMatch(table ->
                        table instanceof JsonTable || (table instanceof Derived derived && derived.lateral()))) {
            throw new NotStreamable("a join with JSON_TABLE or LATERAL");
        }
        AverageAsQuotient.requireSameDigits(select, planning);
        List<Expression> items = Selects.expressions(select).stream()
                .map(AverageAsQuotient::apply)
                .toList();
        List<OrderItem> written = Selects.order(select, planning.context().dialect()).stream()
                .map(key -> key.withExpression(AverageAsQuotient.apply(key.expression())))
                .toList();
        requireOrderInSelectList(items, written);
        List<OrderItem> order = sortKeys.comparable(written);
        List<Expression> distinct = select.distinct() ? distinctKeys(items) : List.of();
        List<Expression> extra = keysBeyond(items, order, distinct);
        List<Expression> wanted = Stream.concat(items.stream(), extra.stream()).toList();

        JoinPart rows = SemiJoins.merge(select, planning.colocation());
        if (!Selects.isAggregated(select)) {
            return compute(JoinPlanner.inputsFor(planning, rows, wanted, limit), List.of(), items, distinct, order);
        }
        List<Expression> having = Expressions.conjuncts(select.having()).stream()
                .map(term -> AverageAsQuotient.apply(Selects.resolveAliases(select, term)))
                .toList();
        Aggregation aggregation = new Aggregation(planning, Selects.groupKeys(select), order);
        RowLayout groups = aggregation.plan(
                rows, Stream.concat(wanted.stream(), having.stream()).toList(), limit);
        boolean sorted = distinct.isEmpty() && aggregation.isOrderedBy(order);
        return compute(groups, having, items, distinct, sorted ? List.of() : order);
    }

    /** Items that only a server can work out wait until after the limit, if nothing before it needs a server. */
    private PlanOperator compute(
            RowLayout rows,
            List<Expression> having,
            List<Expression> items,
            List<Expression> distinct,
            List<OrderItem> order) {
        List<Expression> keys = keysBeyond(List.of(), order, distinct);
        boolean waits = select.limit() != null
                && distinct.isEmpty()
                && projector.needsServer(rows, items, List.of())
                && !projector.needsServer(rows, keys, having);
        List<Expression> early = waits ? rows.usable() : items;
        List<Expression> columns = Stream.concat(early.stream(), keysBeyond(early, order, distinct).stream())
                .toList();
        RowLayout limited = limited(projector.select(rows, columns, having), distinct, order);
        return projector
                .pick(projector.select(limited, items, List.of()), items)
                .operator();
    }

    /** The keys that need columns of their own, after the select list. */
    private static List<Expression> keysBeyond(
            List<Expression> items, List<OrderItem> order, List<Expression> distinct) {
        return Stream.concat(order.stream().map(OrderItem::expression), distinct.stream())
                .filter(key -> !items.contains(key))
                .distinct()
                .toList();
    }

    private List<Expression> distinctKeys(List<Expression> items) {
        return items.stream().map(sortKeys::comparable).distinct().toList();
    }

    /** Which of a set of equal rows gives such a key is the server's own affair. */
    private void requireOrderInSelectList(List<Expression> items, List<OrderItem> order) {
        for (OrderItem key : order) {
            if (select.distinct() && !items.contains(key.expression())) {
                throw new NotStreamable("the DISTINCT ordered by", key.expression());
            }
        }
    }

    private RowLayout limited(RowLayout rows, List<Expression> distinct, List<OrderItem> order) {
        PlanOperator operator = rows.operator();
        if (!distinct.isEmpty()) {
            operator = new PlanOperator.Distinct(
                    operator,
                    distinct.stream().map(key -> sortKeys.key(rows, key, false)).toList());
        }
        if (!order.isEmpty()) {
            operator = new PlanOperator.Sort(operator, sortKeys.keys(rows, order), slice.end());
        }
        return rows.under(slice.apply(operator));
    }
}
