package org.shardscope.engine.plan.read;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.RowLayout;
import org.shardscope.engine.plan.read.attempt.ShardOrder;
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.read.attempt.SortKeys;
import org.shardscope.engine.plan.read.rule.FilterPusher;
import org.shardscope.engine.plan.read.rule.Flattener;
import org.shardscope.engine.plan.read.rule.SemiJoins;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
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
    private final Planning planning;
    private final SortKeys sortKeys;
    private final Projector projector;
    private final Select select;
    private final Slice slice;

    SelectPlanner(Planning planning, Select bound) {
        this.planning = planning;
        this.sortKeys = new SortKeys(planning.types());
        this.projector = new Projector(planning);
        Select flat = Flattener.flatten(Selects.withHavingInWhere(bound), planning);
        this.select = SubqueryPuller.pullFrom(FilterPusher.pushDown(flat, planning), planning);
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
        return rows != null && Colocation.groupsLocally(select, rows) && shardsCanOrder
                ? onEachShard(rows)
                : inEngine();
    }

    private List<OrderItem> comparable(List<OrderItem> order) {
        return order.stream()
                .map(key -> key.withExpression(sortKeys.comparable(key.expression())))
                .toList();
    }

    /** The shards run the whole SELECT; the engine merges, and repeats DISTINCT and LIMIT. */
    private PlanOperator onEachShard(Placement rows) {
        List<Expression> items = Selects.expressions(select);
        List<OrderItem> written = Selects.order(select, planning.context().dialect());
        List<OrderItem> order = comparable(written);
        List<Expression> distinct = select.distinct() && !rows.keepsTogether(items) ? distinctKeys(items) : List.of();
        requireOrderInSelectList(items, written);

        List<Expression> extra = keysBeyond(items, order, distinct);
        List<Expression> columns = Stream.concat(items.stream(), extra.stream()).toList();
        List<OrderItem> shardOrder = IntStream.range(0, order.size())
                .mapToObj(i -> written.get(i).expression() instanceof Column ? written.get(i) : order.get(i))
                .toList();
        Select query = select.withItems(Stream.concat(select.items().stream(), Selects.items(extra).stream())
                        .toList())
                .withOrderBy(ShardOrder.keysIn(columns, shardOrder))
                .withLimit(slice.forEachShard());
        RowLayout unordered = new RowLayout(planning.route(rows, query, List.of()), columns);
        if (!distinct.isEmpty()) {
            return finish(unordered, items, distinct, order);
        }
        RowLayout merged = unordered.under(planning.route(rows, query, sortKeys.keys(unordered, order)));
        return finish(merged, items, List.of(), List.of());
    }

    private PlanOperator inEngine() {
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
        List<Expression> items = Selects.expressions(select).stream()
                .map(Aggregation::withoutAverages)
                .toList();
        List<OrderItem> written = Selects.order(select, planning.context().dialect()).stream()
                .map(key -> key.withExpression(Aggregation.withoutAverages(key.expression())))
                .toList();
        requireOrderInSelectList(items, written);
        List<OrderItem> order = comparable(written);
        List<Expression> distinct = select.distinct() ? distinctKeys(items) : List.of();
        List<Expression> extra = keysBeyond(items, order, distinct);
        List<Expression> wanted = Stream.concat(items.stream(), extra.stream()).toList();

        JoinPart rows = SemiJoins.merge(select, planning.colocation());
        if (!Selects.isAggregated(select)) {
            return finish(JoinPlanner.produce(planning, rows, wanted), items, distinct, order);
        }
        List<Expression> having = Expressions.conjuncts(select.having()).stream()
                .map(term -> Aggregation.withoutAverages(Selects.resolveAliases(select, term)))
                .toList();
        Aggregation aggregation = new Aggregation(planning, Selects.groupKeys(select), order);
        RowLayout groups = aggregation.plan(
                rows, Stream.concat(wanted.stream(), having.stream()).toList());
        boolean sorted = distinct.isEmpty() && aggregation.isOrderedBy(order);
        return finish(projector.select(groups, wanted, having), items, distinct, sorted ? List.of() : order);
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

    private PlanOperator finish(
            RowLayout rows, List<Expression> items, List<Expression> distinct, List<OrderItem> order) {
        PlanOperator operator = rows.operator();
        if (!distinct.isEmpty()) {
            operator = new PlanOperator.Distinct(
                    operator,
                    distinct.stream().map(key -> sortKeys.key(rows, key, false)).toList());
        }
        if (!order.isEmpty()) {
            operator = new PlanOperator.Sort(operator, sortKeys.keys(rows, order), slice.end());
        }
        return projector.pick(rows.under(slice.apply(operator)), items).operator();
    }
}
