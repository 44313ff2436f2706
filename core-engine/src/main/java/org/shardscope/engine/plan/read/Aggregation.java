package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.operator.AggregateCall;
import org.shardscope.engine.plan.operator.AggregateCall.Function;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.RowLayout;
import org.shardscope.engine.plan.read.attempt.ShardOrder;
import org.shardscope.engine.plan.read.attempt.SortKeys;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.read.rule.FetchInBatches;
import org.shardscope.engine.plan.read.rule.LimitBelowGroups;
import org.shardscope.engine.plan.read.rule.SpreadFromMoments;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * Plans a GROUP BY whose groups span shards. Where the rows come from one route, each shard aggregates its own and
 * the engine merges the results; otherwise the engine aggregates the rows themselves.
 */
final class Aggregation {
    private final Planning planning;
    private final Types types;
    private final SortKeys sortKeys;
    private final List<Expression> groupBy;
    private final List<OrderItem> groupOrder;
    private final int leadingKeys;
    private final boolean decidesOrder;
    private final Set<Aggregate> aggregates = new LinkedHashSet<>();
    private final Set<Expression> carried = new LinkedHashSet<>();

    /** Groups come in the preferred order as far as its keys, which must be comparable ones, are group keys. */
    Aggregation(Planning planning, List<Expression> groupBy, List<OrderItem> preferredOrder) {
        this.planning = planning;
        this.types = planning.types();
        this.sortKeys = new SortKeys(types);
        this.groupBy = groupBy;
        List<Expression> keys =
                groupBy.stream().map(sortKeys::comparable).distinct().toList();
        Map<Expression, OrderItem> order = new LinkedHashMap<>();
        preferredOrder.stream()
                .takeWhile(item -> keys.contains(item.expression()))
                .forEach(item -> order.putIfAbsent(item.expression(), item));
        boolean decided = preferredOrder.stream().allMatch(item -> keys.contains(item.expression()));
        this.leadingKeys = decided ? keys.size() : order.size();
        this.decidesOrder = decided;
        keys.forEach(key -> order.putIfAbsent(key, new OrderItem(key, false)));
        this.groupOrder = List.copyOf(order.values());
    }

    boolean isOrderedBy(List<OrderItem> order) {
        return groupBy.isEmpty()
                || (order.size() <= groupOrder.size()
                        && groupOrder.subList(0, order.size()).equals(order));
    }

    /** One row for each group, with what it takes to work out the wanted expressions. */
    RowLayout plan(JoinPart rows, List<Expression> wanted, @Nullable FetchInBatches limit) {
        List<Expression> keys = groupOrder.stream().map(OrderItem::expression).toList();
        List<Expression> whole = Stream.concat(groupBy.stream(), keys.stream()).toList();
        for (Expression expression : wanted) {
            for (Expression input : new Projector(planning).inputsOf(expression, this::isCarried, whole)) {
                if (input instanceof Aggregate call) {
                    aggregates.add(checked(call));
                } else {
                    carried.add(input);
                }
            }
        }
        boolean pushable = rows instanceof JoinPart.Pushed pushed
                && Stream.of(whole, carried, aggregates)
                        .flatMap(Collection::stream)
                        .allMatch(part -> planning.canCompute(pushed, part));
        return pushable ? merging((JoinPart.Pushed) rows, whole, limit) : fromRows(rows, keys, limit);
    }

    /** Whether a group's first row can give the value. Without GROUP BY there may be no such row. */
    private boolean isCarried(Expression expression) {
        boolean isKey = groupOrder.stream().anyMatch(key -> key.expression().equals(expression));
        return !References.hasAggregate(expression)
                && (isKey || !buildsOnKey(expression, groupBy))
                && (groupBy.isEmpty() ? Projector.isNullForNullRow(expression) : !(expression instanceof Literal));
    }

    /** ONLY_FULL_GROUP_BY accepts a grouped expression in the select list, but not a larger one around it. */
    static boolean buildsOnKey(Expression expression, List<Expression> groupBy) {
        return !groupBy.contains(expression)
                && Expressions.contains(
                        expression,
                        part -> !(part instanceof Column || part instanceof Literal) && groupBy.contains(part));
    }

    private Aggregate checked(Aggregate call) {
        ValueType type = types.of(call);
        boolean exactArguments = call.arguments().stream().noneMatch(types::hasHiddenDigits);
        boolean supported =
                switch (call.name()) {
                    case "count" -> !call.distinct() || exactArguments;
                    case "sum" -> exactArguments && (type.isNumber() || type.is(Kind.UNKNOWN));
                    case "min", "max" -> !type.column().has(ColumnType.ZEROFILL_FLAG) || type.is(Kind.YEAR);
                    case "bit_and", "bit_or", "bit_xor" ->
                        Stream.of(type, types.of(call.arguments().getFirst()))
                                .allMatch(side -> side.is(Kind.INTEGER) || side.is(Kind.UNKNOWN));
                    default -> exactArguments && SpreadFromMoments.applies(call, types);
                };
        if (!supported) {
            throw new NotStreamable("the aggregate", call);
        }
        return call;
    }

    private static boolean isExtreme(Aggregate call) {
        return call.name().equals("min") || call.name().equals("max");
    }

    /** Different strings, on different shards, may be one number. */
    private boolean sumsText(Aggregate call) {
        return call.name().equals("sum")
                && types.of(call.arguments().getFirst()).isString();
    }

    private RowLayout merging(JoinPart.Pushed rows, List<Expression> keys, @Nullable FetchInBatches limit) {
        Set<Expression> grouped = new LinkedHashSet<>(keys);
        Set<Expression> partials = new LinkedHashSet<>();
        Predicate<Aggregate> repeatsMatter = call -> call.distinct() && !isExtreme(call);
        // Distinct sharding keys add up across shards, unless another DISTINCT splits each shard's groups further.
        boolean distinctAddsUp = aggregates.stream()
                .filter(repeatsMatter)
                .allMatch(call -> rows.placement().keepsTogether(call.arguments()) && !sumsText(call));
        Predicate<Aggregate> merges = call -> distinctAddsUp || !repeatsMatter.test(call);
        for (Aggregate call : aggregates) {
            if (functionOf(call).isSpread()) {
                partials.addAll(SpreadFromMoments.moments(call, types));
            } else if (merges.test(call)) {
                partials.add(call);
                partials.add(isExtreme(call) ? comparedAs(call) : call);
            } else {
                grouped.addAll(argumentsOf(call));
            }
        }
        Expression rowCount = grouped.isEmpty() && !carried.isEmpty() ? Aggregate.of("count") : null;
        if (rowCount != null || (partials.isEmpty() && grouped.isEmpty())) {
            partials.add(Aggregate.of("count"));
        }
        List<Expression> columns = Stream.of(grouped, carried, partials)
                .flatMap(Set::stream)
                .distinct()
                .toList();
        Select select = rows.select(columns)
                .withGroupBy(grouped.stream()
                        .map(key -> ShardOrder.keyIn(columns, key))
                        .toList());
        RowLayout unsorted = new RowLayout(planning.route(rows.placement(), select, List.of()), columns);
        List<ComparisonKey> order = sortKeys.keys(unsorted, groupOrder);
        var groups = new LimitBelowGroups.PartialGroups(
                rows,
                select.withOrderBy(ShardOrder.keysIn(columns, groupOrder)),
                groupOrder,
                order,
                leadingKeys,
                decidesOrder && keys.containsAll(grouped));
        RowLayout sorted = order.stream().allMatch(key -> SortKeys.keepsTiesTogether(key.type()))
                ? unsorted.under(LimitBelowGroups.route(planning, groups, limit))
                : sort(unsorted);
        List<AggregateCall> calls = aggregates.stream()
                .map(call -> merges.test(call) ? ofPartials(call, sorted) : ofRows(call, sorted))
                .toList();
        return aggregate(sorted, calls, rowCount == null ? -1 : sorted.indexOf(rowCount));
    }

    private RowLayout fromRows(JoinPart rows, List<Expression> keys, @Nullable FetchInBatches limit) {
        Set<Expression> columns = new LinkedHashSet<>(keys);
        columns.addAll(carried);
        aggregates.forEach(call -> columns.addAll(argumentsOf(call)));
        List<Expression> wanted = List.copyOf(columns);
        RowLayout produced =
                new Projector(planning).select(JoinPlanner.inputsFor(planning, rows, wanted, limit), wanted, List.of());
        RowLayout sorted = sort(produced);
        return aggregate(
                sorted, aggregates.stream().map(call -> ofRows(call, sorted)).toList(), -1);
    }

    private RowLayout sort(RowLayout rows) {
        return groupOrder.isEmpty()
                ? rows
                : rows.under(new PlanOperator.Sort(rows.operator(), sortKeys.keys(rows, groupOrder), Long.MAX_VALUE));
    }

    private RowLayout aggregate(RowLayout sorted, List<AggregateCall> calls, int rowCount) {
        List<Expression> columns = new ArrayList<>(sorted.columns());
        // A partial result, or a value from a row that may not exist, is of no use above.
        columns.replaceAll(column ->
                carried.contains(column) || (!groupBy.isEmpty() && isCarried(column)) ? column : RowLayout.UNUSABLE);
        columns.addAll(aggregates);
        var operator = new PlanOperator.Aggregate(
                sorted.operator(), sorted.columns().size(), sortKeys.keys(sorted, groupOrder), calls, rowCount);
        return new RowLayout(operator, columns);
    }

    /** The columns from which the engine can work out the aggregate. */
    private List<Expression> argumentsOf(Aggregate call) {
        return Stream.concat(call.arguments().stream(), comparedArguments(call).stream())
                .distinct()
                .toList();
    }

    /** MIN, MAX and DISTINCT compare an ENUM as text. */
    private Expression comparedAs(Expression value) {
        return types.of(value).isString() ? value : sortKeys.comparable(value);
    }

    private List<Expression> comparedArguments(Aggregate call) {
        return call.distinct() || isExtreme(call)
                ? call.arguments().stream().map(this::comparedAs).toList()
                : List.of();
    }

    private AggregateCall ofPartials(Aggregate call, RowLayout partials) {
        if (functionOf(call).isSpread()) {
            List<Integer> moments = SpreadFromMoments.moments(call, types).stream()
                    .map(partials::indexOf)
                    .toList();
            return new AggregateCall(
                    functionOf(call), moments.getLast(), List.of(), moments, types.of(call), Printer.display(call));
        }
        List<ComparisonKey> keys = isExtreme(call) ? List.of(keyOf(comparedAs(call), partials)) : List.of();
        return call(
                call.name().equals("count") ? Function.SUM_COUNT : functionOf(call),
                call,
                partials.indexOf(call),
                keys);
    }

    private AggregateCall ofRows(Aggregate call, RowLayout rows) {
        if (call.arguments().isEmpty()) {
            return call(Function.COUNT_STAR, call, -1, List.of());
        }
        Expression argument = call.arguments().getFirst();
        ValueType type = types.of(argument);
        if (call.name().equals("sum")
                && !type.is(Kind.UNKNOWN)
                && !(type.isNumber() && type.isExactNumber() == types.of(call).isExactNumber())) {
            throw new NotStreamable("the aggregate", call);
        }
        List<ComparisonKey> keys =
                comparedArguments(call).stream().map(key -> keyOf(key, rows)).toList();
        return call(functionOf(call), call, rows.indexOf(argument), keys);
    }

    private ComparisonKey keyOf(Expression compared, RowLayout rows) {
        return ComparisonKey.ascending(rows.indexOf(compared), types.of(compared));
    }

    private static Function functionOf(Aggregate call) {
        return SpreadFromMoments.functionOf(call) instanceof Function spread
                ? spread
                : Function.valueOf(call.name().toUpperCase(Locale.ROOT));
    }

    private AggregateCall call(Function function, Aggregate call, int column, List<ComparisonKey> keys) {
        return new AggregateCall(function, column, keys, List.of(), types.of(call), Printer.display(call));
    }
}
