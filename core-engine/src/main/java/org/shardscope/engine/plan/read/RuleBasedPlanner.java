package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
import org.shardscope.engine.plan.read.attempt.Slice;
import org.shardscope.engine.plan.read.attempt.SortKeys;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinGraph.JoinKind;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.value.SqlError;

/**
 * The v3 planner. It joins tables from left to right as written, and shares a route only between neighbours. It
 * rewrites nothing and computes no expression, which makes it a useful second opinion on gen4.
 */
final class RuleBasedPlanner {
    /** Neighbouring tables that one route reads, and the conditions that join them to the tables before. */
    private record Leg(JoinKind kind, List<TableExpression> tables, List<Expression> conditions) {}

    private final Planning planning;
    private final Types types;
    private final SortKeys sortKeys;
    private final Select select;
    private final List<Expression> items;
    private final List<OrderItem> order;

    private RuleBasedPlanner(Planning planning, Select select) {
        this.planning = planning;
        this.types = planning.types();
        this.sortKeys = new SortKeys(types);
        this.select = select;
        this.items = Selects.expressions(select);
        this.order = Selects.order(select, planning.context().dialect()).stream()
                .map(key -> key.withExpression(sortKeys.comparable(key.expression())))
                .toList();
    }

    static PlanOperator plan(Planning planning) {
        Query query = planning.bound().query();
        try {
            if (!(query instanceof Select select)
                    || Rewriter.find(query, Query.class).size() > 1) {
                throw new NotStreamable("unions, subqueries, views and derived tables");
            }
            if (select.distinct()
                    || select.having() != null
                    || select.rollup()
                    || Selects.uses(select, Windowed.class)
                    || References.isVolatile(select)) {
                throw new NotStreamable("DISTINCT, HAVING, ROLLUP, windows and volatile functions");
            }
            return new RuleBasedPlanner(planning, select).plan();
        } catch (NotStreamable limit) {
            throw SqlError.unsupported("this query across shards with the v3 planner, which cannot do " + limit.work());
        }
    }

    private PlanOperator plan() {
        List<Leg> legs = new ArrayList<>();
        select.from().forEach(table -> addLegs(table, legs));
        List<Expression> wanted = Stream.concat(items.stream(), order.stream().map(OrderItem::expression))
                .distinct()
                .toList();
        RowLayout rows = Selects.isAggregated(select) ? aggregate(legs, wanted) : join(legs, wanted);
        if (!rows.columns().containsAll(wanted)) {
            throw new NotStreamable("an expression over aggregates, or over tables on different shards");
        }
        Slice slice = Slice.of(select.limit());
        PlanOperator sorted = order.isEmpty()
                ? rows.operator()
                : new PlanOperator.Sort(rows.operator(), sortKeys.keys(rows, order), slice.end());
        return new Projector(planning)
                .pick(rows.under(slice.apply(sorted)), items)
                .operator();
    }

    private void addLegs(TableExpression table, List<Leg> legs) {
        switch (table) {
            case TableExpression.Table _ -> add(new Leg(JoinKind.INNER, List.of(table), List.of()), legs);
            case Join join
            when join.right() instanceof TableExpression.Table -> {
                addLegs(join.left(), legs);
                JoinKind kind = join.kind() == Join.Kind.LEFT ? JoinKind.LEFT : JoinKind.INNER;
                add(new Leg(kind, List.of(join.right()), Expressions.conjuncts(join.on())), legs);
            }
            default -> throw new NotStreamable("nested joins");
        }
    }

    /** Each term of WHERE goes to the leg of the last table that it names. */
    private void add(Leg leg, List<Leg> legs) {
        Set<String> before = aliasesOf(legs);
        Set<String> after =
                aliasesOf(Stream.concat(legs.stream(), Stream.of(leg)).toList());
        List<Expression> where = Expressions.conjuncts(select.where()).stream()
                .filter(term -> covers(after, term) && (legs.isEmpty() || !covers(before, term)))
                .toList();
        if (leg.kind() == JoinKind.LEFT && !where.isEmpty()) {
            throw new NotStreamable("a filter on the optional side of an outer join");
        }
        Leg next = new Leg(
                leg.kind(),
                leg.tables(),
                Stream.concat(leg.conditions().stream(), where.stream()).toList());
        if (!legs.isEmpty() && legs.getLast().kind() == JoinKind.INNER && next.kind() == JoinKind.INNER) {
            Leg last = legs.getLast();
            Leg both = new Leg(
                    JoinKind.INNER,
                    Stream.concat(last.tables().stream(), next.tables().stream())
                            .toList(),
                    Stream.concat(last.conditions().stream(), next.conditions().stream())
                            .toList());
            if (routeOf(both) != null) {
                legs.set(legs.size() - 1, both);
                return;
            }
        }
        legs.add(next);
    }

    private JoinPart.@Nullable Pushed routeOf(Leg leg) {
        Set<String> own = aliasesOf(List.of(leg));
        List<Expression> filters =
                leg.conditions().stream().filter(term -> covers(own, term)).toList();
        Placement placement =
                planning.colocation().ofRows(Selects.of(List.of(), leg.tables()).withWhere(Expressions.and(filters)));
        return placement == null ? null : new JoinPart.Pushed(placement, leg.tables(), filters, own);
    }

    private RowLayout aggregate(List<Leg> legs, List<Expression> wanted) {
        if (legs.size() > 1) {
            throw new NotStreamable("an aggregate over a join across shards");
        }
        return new Aggregation(planning, Selects.groupKeys(select), order)
                .plan(Objects.requireNonNull(routeOf(legs.getFirst())), wanted, null);
    }

    private RowLayout join(List<Leg> legs, List<Expression> wanted) {
        List<Column> joinColumns = legs.stream()
                .flatMap(leg -> joinConditions(leg).stream())
                .flatMap(term -> Expressions.find(term, Column.class).stream())
                .toList();
        RowLayout rows = null;
        for (Leg leg : legs) {
            JoinPart.Pushed route = Objects.requireNonNull(routeOf(leg));
            List<Expression> columns = Stream.concat(wanted.stream(), joinColumns.stream())
                    .filter(column -> covers(route.aliases(), column)
                            && (leg.kind() == JoinKind.INNER || column instanceof Column))
                    .distinct()
                    .toList();
            RowLayout read = JoinPlanner.produce(planning, route, columns);
            rows = rows == null ? read : join(rows, read, leg);
        }
        return Objects.requireNonNull(rows);
    }

    private RowLayout join(RowLayout left, RowLayout right, Leg leg) {
        List<ComparisonKey> leftKeys = new ArrayList<>();
        List<ComparisonKey> rightKeys = new ArrayList<>();
        for (Expression term : joinConditions(leg)) {
            if (!(term instanceof Binary(Operator operator, Column a, Column b))
                    || operator != Operator.EQUAL
                    || (right.find(a) >= 0) == (right.find(b) >= 0)
                    || !types.of(a).comparesLike(types.of(b))) {
                throw new NotStreamable("the join condition", term);
            }
            boolean swapped = right.find(a) >= 0;
            leftKeys.add(ComparisonKey.ascending(left.indexOf(swapped ? b : a), types.of(a)));
            rightKeys.add(ComparisonKey.ascending(right.indexOf(swapped ? a : b), types.of(a)));
        }
        String label = joinConditions(leg).stream().map(Printer::display).collect(Collectors.joining(" and "));
        var matching = new PlanOperator.Matching(leftKeys, rightKeys, null, List.of(), label);
        return new RowLayout(
                new PlanOperator.Join(
                        leg.kind(),
                        left.operator(),
                        right.operator(),
                        right.columns().size(),
                        matching),
                Stream.concat(left.columns().stream(), right.columns().stream()).toList());
    }

    private static List<Expression> joinConditions(Leg leg) {
        Set<String> own = aliasesOf(List.of(leg));
        return leg.conditions().stream().filter(term -> !covers(own, term)).toList();
    }

    private static Set<String> aliasesOf(List<Leg> legs) {
        return legs.stream()
                .flatMap(leg -> leg.tables().stream())
                .map(JoinGraph::aliasOf)
                .collect(Collectors.toSet());
    }

    private static boolean covers(Set<String> aliases, Expression term) {
        return aliases.containsAll(References.freeAliases(term));
    }
}
