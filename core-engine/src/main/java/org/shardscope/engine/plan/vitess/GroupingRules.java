package org.shardscope.engine.plan.vitess;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.KeyColumn;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query.Select;

/** The groups, aggregates and windows of one SELECT. */
final class GroupingRules {
    private static final Set<String> MERGED = Forecast.words("count sum avg min max group_concat");

    private final QueryRules query;
    private final Forecast forecast;
    private final Select select;
    private final Sites.Layout layout;
    private final List<Expression> keys;

    GroupingRules(QueryRules query, Select select) {
        this.query = query;
        this.forecast = query.forecast;
        this.select = select;
        this.layout = query.sites.of(select);
        this.keys = Selects.groupKeys(select);
    }

    /** Whether vtgate has more to do for it than to merge one aggregate. */
    static boolean isComputedFromAggregates(Expression item) {
        return item instanceof Aggregate call ? call.name().equals("avg") : References.hasAggregate(item);
    }

    void check() {
        windows();
        if (!Selects.isAggregated(select)) {
            return;
        }
        having();
        if (query.sites.groupsInGateway(select)) {
            inGateway();
        } else if (layout.route() instanceof Route route && !route.isOneShard()) {
            forecast.addIf(select.rollup(), VitessRule.ROLLUP_ON_EACH_SHARD);
            forecast.addIf(
                    route.keys().stream()
                            .filter(key -> keys.contains(key.column()))
                            .allMatch(KeyColumn::loose),
                    VitessRule.NULL_GROUP);
        }
    }

    private void windows() {
        for (Expression item : Selects.afterWhere(select)) {
            for (Windowed call : Expressions.find(item, Windowed.class)) {
                if (forecast.version.isBefore(VitessVersion.V24) && !layout.isOneShard()) {
                    forecast.add(VitessRule.WINDOW_BEFORE_24);
                } else if (!layout.keepsTogether(call.window().partitionBy())
                        || query.sites.groupsInGateway(select)
                        || (!layout.isOneShard() && References.hasAggregate(call))) {
                    forecast.add(VitessRule.WINDOW);
                } else {
                    forecast.addIf(
                            !layout.isOneShard() && !select.orderBy().isEmpty() && select.limit() != null,
                            VitessRule.LIMIT_BEFORE_ORDER);
                }
            }
        }
    }

    /** Vitess puts an item's expression in the place of its name, where the server sees only the groups. */
    private void having() {
        for (Expression term : Expressions.conjuncts(select.having())) {
            Expression resolved = Selects.resolveAliases(select, term);
            for (Column name : Expressions.find(term, Column.class)) {
                Expression item = Selects.resolveAliases(select, name);
                if (name.table() == null && !(item instanceof Column) && !References.hasAggregate(item)) {
                    boolean visible = Expressions.find(item, Column.class).stream()
                            .allMatch(column -> keys.contains(column)
                                    || Selects.expressions(select).contains(column));
                    forecast.addIf(
                            !visible
                                    && !Expressions.contains(
                                            resolved,
                                            part -> part instanceof Aggregate call
                                                    && Expressions.contains(call, item::equals)),
                            VitessRule.HAVING_ALIAS,
                            name.name());
                }
            }
        }
    }

    private void inGateway() {
        forecast.addIf(select.rollup(), VitessRule.ROLLUP);
        query.values.grouped(keys);
        Set<Aggregate> calls = new LinkedHashSet<>();
        for (Expression written : Selects.afterWhere(select)) {
            Expression item = Selects.resolveAliases(select, written);
            calls.addAll(Expressions.find(item, Aggregate.class));
            if (References.hasAggregate(item)
                    || (select.orderBy().stream()
                                    .anyMatch(key -> key.expression().equals(written))
                            && References.isVolatile(item))) {
                query.values.computed(withoutGroupValues(item), "from aggregates across shards");
            }
        }
        for (Expression item : Selects.expressions(select)) {
            forecast.addIf(
                    Expressions.contains(
                            item, part -> part instanceof InList in && References.hasAggregate(in.operand())),
                    VitessRule.GATEWAY_FUNCTION,
                    "IN",
                    "from aggregates across shards");
        }
        for (OrderItem key : select.orderBy()) {
            for (Column name : Expressions.find(key.expression(), Column.class)) {
                Expression item = Selects.resolveAliases(select, name);
                forecast.addIf(
                        !(item instanceof Column)
                                && keys.contains(item)
                                && !References.hasAggregate(Selects.resolveAliases(select, key.expression())),
                        VitessRule.ORDER_BY_ALIAS,
                        name.name());
            }
        }
        calls.forEach(this::aggregate);
        List<Aggregate> distinct = calls.stream()
                .filter(call -> call.distinct() && Set.of("count", "sum").contains(call.name()))
                .toList();
        forecast.addIf(
                keys.isEmpty() && !distinct.isEmpty() && !select.orderBy().isEmpty() && select.limit() != null,
                VitessRule.LIMIT_BEFORE_ORDER);
        forecast.addIf(
                !distinct.isEmpty() && layout.apart().stream().anyMatch(Sites::isCorrelated),
                VitessRule.UNRELIABLE_SHAPE,
                "a DISTINCT aggregate of rows that are filtered by an EXISTS across shards");
        if (distinct.stream().allMatch(call -> Sites.hasKey(layout.rows(), call.arguments()))) {
            forecast.addIf(!distinct.isEmpty() && layout.route() == null, VitessRule.DISTINCT_OVER_JOIN);
        } else if (distinct.stream().map(Aggregate::arguments).distinct().count() > 1) {
            forecast.add(VitessRule.DISTINCT_AGGREGATES);
        } else if (distinct.getFirst().arguments().size() > 1) {
            forecast.add(VitessRule.DISTINCT_OF_SEVERAL);
        } else {
            query.values.grouped(Stream.concat(keys.stream(), distinct.getFirst().arguments().stream())
                    .toList());
        }
    }

    /** The shards work out each part that has columns but no aggregate. */
    private static Expression withoutGroupValues(Expression expression) {
        if (expression instanceof Aggregate) {
            return expression;
        }
        return !References.hasAggregate(expression)
                        && !References.freeAliases(expression).isEmpty()
                ? Column.of("")
                : expression.mapChildren(GroupingRules::withoutGroupValues);
    }

    private void aggregate(Aggregate call) {

        switch (call.name()) {
            case "avg" ->
                forecast.addIf(
                        call.distinct(),
                        VitessRule.AGGREGATE,
                        "AVG(DISTINCT)",
                        "Divide SUM(DISTINCT) by COUNT(DISTINCT)");
            case "min", "max" -> {
                forecast.addIf(
                        GatewayFunctions.givesUntypedText(call.arguments().getFirst()),
                        VitessRule.AGGREGATE,
                        GatewayFunctions.shown(call.name()) + " of text of unknown collation",
                        "Put CAST(... AS CHAR) around the argument");
                query.values.byLabel(call.arguments().getFirst());
            }
            case "group_concat" -> {
                boolean arranged = call.distinct() || !call.orderBy().isEmpty();
                if (!(layout.rows() instanceof Route)
                        && (arranged || call.arguments().size() > 1)) {
                    forecast.add(
                            VitessRule.AGGREGATE,
                            "GROUP_CONCAT() with DISTINCT, ORDER BY or several arguments",
                            "Select the rows, and join their text in the application");
                }
                forecast.addIf(
                        arranged
                                || call.separator() != null
                                || Selects.expressions(select).contains(call),
                        VitessRule.GROUP_CONCAT);
            }
            default ->
                forecast.addIf(
                        !MERGED.contains(call.name()),
                        VitessRule.AGGREGATE,
                        GatewayFunctions.shown(call.name()),
                        "Group by the sharding key too, and combine the groups in the application");
        }
        for (Expression argument : call.arguments()) {

            if (call.name().equals("avg")) {
                forecast.addIf(
                        References.hasSubquery(argument),
                        VitessRule.AGGREGATE,
                        "AVG() of a subquery",
                        "Select the subquery in a derived table, and average its column");
                forecast.addIf(
                        ValueRules.divides(argument)
                                || layout.rows().joins().stream().anyMatch(join -> join.isSpannedBy(argument)),
                        VitessRule.DECIMAL_DIGITS);
            }
        }
    }
}
