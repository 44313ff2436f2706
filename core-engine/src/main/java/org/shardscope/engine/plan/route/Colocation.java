package org.shardscope.engine.plan.route;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.plan.route.Placement.Anywhere;
import org.shardscope.engine.plan.route.Placement.Sharded;
import org.shardscope.engine.plan.route.Routing.Variant;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.JsonTable;

/**
 * Decides which parts of a bound query the shards can run as they are.
 *
 * <p>Methods that take {@code around} judge a subquery: those are the keys of the outer row, on whose shard it would
 * run. A subquery that is tied to one of them finds all its rows there, so to the outer query it is {@link Anywhere}.
 */
public final class Colocation {
    private final BoundQuery bound;
    private final List<Keyspace> keyspaces;

    public Colocation(BoundQuery bound, PlanContext context) {
        this.bound = bound;
        this.keyspaces = context.catalog().keyspaces().stream()
                .sorted(Comparator.comparing(keyspace -> !keyspace.name().equals(context.keyspace())))
                .toList();
    }

    /**
     * Where the query runs with nothing left for the engine but to put the shards' rows in order; null if nowhere.
     * Its keys name result columns by position.
     */
    public @Nullable Placement of(Query query) {
        return of(query, List.of());
    }

    public JoinPart merge(JoinGraph graph) {
        return new JoinMerger(this, graph, List.of()).merge();
    }

    /** Where FROM, WHERE and every subquery of the SELECT run together; null if nowhere. */
    public @Nullable Placement ofRows(Select select) {
        return ofRows(select, List.of());
    }

    /** The placement once the subqueries of an expression run there too; null if they cannot. */
    public @Nullable Placement absorb(Placement placement, Expression expression) {
        return absorb(placement, expression, List.of());
    }

    /** The part with more filters, and the narrower routing that they allow. */
    public Pushed filter(Pushed part, List<Expression> more) {
        List<Expression> all = JoinGraph.concat(part.filters(), more);
        return part.filtered(narrow(part.placement(), all, equalities(all)), more);
    }

    /** Whether each shard can group, filter groups and compute windows on its own rows alone. */
    public static boolean groupsLocally(Select select, Placement rows) {
        if (Selects.isAggregated(select) && (select.rollup() || !rows.keepsTogether(Selects.groupKeys(select)))) {
            return false;
        }
        return Selects.afterWhere(select).stream()
                .flatMap(expression -> Expressions.find(expression, Windowed.class).stream())
                .allMatch(windowed -> rows.keepsTogether(windowed.window().partitionBy()));
    }

    private @Nullable Placement of(Query query, List<ShardKey> around) {
        return switch (query) {
            case Select select -> ofSelect(select, around);
            case SetOperation operation ->
                ordered(ofSetOperation(operation, around), operation.orderBy(), operation.limit(), around);
            case Ordered ordered -> ordered(of(ordered.query(), around), ordered.orderBy(), ordered.limit(), around);
            case With with -> {
                Placement placement = of(with.body(), around);
                for (Cte cte : with.ctes()) {
                    placement = seeing(placement, of(cte.query(), around));
                }
                yield placement;
            }
            case Values values ->
                absorbAll(
                        anywhere(), values.rows().stream().flatMap(List::stream).toList(), around);
        };
    }

    private @Nullable Placement ofRows(Select select, List<ShardKey> around) {
        if (!(new JoinMerger(this, JoinGraph.of(Selects.withHavingInWhere(select)), around).merge()
                instanceof Pushed pushed)) {
            return null;
        }
        Placement rows = pushed.placement();
        boolean tied = !around.isEmpty() && equalities(pushed.filters()).tie(rows.keys(), around) != null;
        return absorbAll(
                tied ? anywhereIn(rows.routing().keyspace()) : rows,
                Selects.afterWhere(select),
                JoinGraph.concat(rows.keys(), around));
    }

    private @Nullable Placement ofSelect(Select select, List<ShardKey> around) {
        Placement rows = ofRows(select, around);
        if (!(rows instanceof Sharded sharded)) {
            return rows;
        }
        List<Expression> items = Selects.expressions(select);
        boolean oneColumn =
                sharded.keys().stream().allMatch(key -> key.columns().size() == 1);
        List<ShardKey> keys = mapKeys(sharded.keys(), column -> resultColumn(items, column, oneColumn));
        if (select.limit() == null
                && groupsLocally(select, rows)
                && (!select.distinct() || rows.keepsTogether(items))) {
            return new Sharded(sharded.routing(), keys, sharded.partitioned());
        }
        // Another shard would give no row, or an aggregate's row with NULL for the key.
        return rows.isSingleShard()
                ? new Sharded(
                        sharded.routing(),
                        keys.stream().map(ShardKey::asNullable).toList(),
                        false)
                : null;
    }

    /** MIN and MAX of a whole key are the key of some row behind them, and so tell the shard too. */
    private static @Nullable Column resultColumn(List<Expression> items, Column column, boolean wholeKey) {
        for (Expression item : wholeKey
                ? List.of(column, Aggregate.of("min", column), Aggregate.of("max", column))
                : List.of(column)) {
            if (items.contains(item)) {
                return Column.of(Integer.toString(items.indexOf(item)));
            }
        }
        return items.contains(Column.of(column.table(), BoundQuery.ALL_COLUMNS)) ? Column.of("*", column.name()) : null;
    }

    private static List<ShardKey> mapKeys(List<ShardKey> keys, Function<Column, @Nullable Column> rename) {
        List<ShardKey> kept = new ArrayList<>();
        for (ShardKey key : keys) {
            List<Column> names =
                    key.columns().stream().map(rename).filter(Objects::nonNull).toList();
            if (names.size() == key.columns().size()) {
                kept.add(key.renamed(names));
            }
        }
        return kept;
    }

    private @Nullable Placement ofSetOperation(SetOperation operation, List<ShardKey> around) {
        Placement left = of(operation.left(), around);
        Placement right = left == null ? null : of(operation.right(), around);
        if (left == null || right == null) {
            return null;
        }
        if (left.isSingleShard() && right.isSingleShard() && left.seeing(right) instanceof Placement together) {
            boolean partitioned =
                    left instanceof Sharded a && right instanceof Sharded b && a.partitioned() && b.partitioned();
            return partitioned ? new Sharded(together.routing(), List.of(), true) : together.confined();
        }
        if (operation.kind() == SetOperation.Kind.UNION
                && operation.all()
                && left instanceof Sharded a
                && right instanceof Sharded b
                && a.partitioned()
                && b.partitioned()
                && a.routing().covering(b.routing()) instanceof Routing routing) {
            List<ShardKey> shared = a.keys().stream()
                    .filter(key -> b.keys().stream()
                            .anyMatch(other -> other.columns().equals(key.columns())
                                    && (key.nullable() || !other.nullable())
                                    && key.colocatedWith(other)))
                    .toList();
            return new Sharded(routing, shared, true);
        }
        return null;
    }

    private @Nullable Placement ordered(
            @Nullable Placement rows, List<OrderItem> order, @Nullable Limit limit, List<ShardKey> around) {
        if (rows == null || (limit != null && !rows.isSingleShard())) {
            return null;
        }
        return absorbAll(
                limit == null ? rows : rows.confined(),
                order.stream().map(OrderItem::expression).toList(),
                around);
    }

    private @Nullable Placement absorbAll(Placement start, List<Expression> expressions, List<ShardKey> around) {
        Placement placement = start;
        for (int i = 0; i < expressions.size() && placement != null; i++) {
            placement = absorb(placement, expressions.get(i), around);
        }
        return placement;
    }

    @Nullable
    Placement absorb(Placement placement, Expression expression, List<ShardKey> around) {
        return absorb(placement, expression, around, false);
    }

    /** As {@link #absorb}, for a term of WHERE, where NULL is as good as false. */
    @Nullable
    Placement absorbFilter(Placement placement, Expression term, List<ShardKey> around) {
        if (term instanceof InQuery in
                && !in.negated()
                && placement instanceof Sharded outer
                && !outer.keys().isEmpty()) {
            Placement inner = of(in.query(), JoinGraph.concat(outer.keys(), around));
            return inner != null && findsMatchesLocally(outer, in, inner, true)
                    ? new Sharded(outer.routing().orNarrower(inner.routing()), outer.keys(), outer.partitioned())
                    : seeing(absorb(outer, in.operand(), around), inner);
        }
        return absorb(placement, term, around, true);
    }

    private @Nullable Placement absorb(
            Placement start, Expression expression, List<ShardKey> around, boolean onlyTruthMatters) {
        Placement placement = start;
        boolean inChildren = onlyTruthMatters && (expression instanceof And || expression instanceof Or);
        for (Expression child : expression.children()) {
            placement = placement == null ? null : absorb(placement, child, around, inChildren);
        }
        Query subquery = Expressions.subquery(expression);
        if (placement == null || subquery == null) {
            return placement;
        }
        Placement inner = of(subquery, JoinGraph.concat(placement.keys(), around));
        if (inner != null
                && expression instanceof InQuery in
                && findsMatchesLocally(placement, in, inner, onlyTruthMatters)) {
            return placement;
        }
        return seeing(placement, inner);
    }

    /** {@code key IN (SELECT key ...)} finds any match on the row's own shard, though not a NULL on another. */
    private static boolean findsMatchesLocally(Placement outer, InQuery in, Placement inner, boolean onlyTruthMatters) {
        for (ShardKey key : outer.keys()) {
            for (ShardKey other : inner.keys()) {
                if (key.columns().equals(List.of(in.operand()))
                        && key.colocatedWith(other)
                        && ((onlyTruthMatters && !in.negated()) || (key.neverNull() && other.neverNull()))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static @Nullable Placement seeing(@Nullable Placement placement, @Nullable Placement other) {
        return placement == null || other == null ? null : placement.seeing(other);
    }

    JoinPart leaf(TableExpression table, List<ShardKey> around) {
        String alias = JoinGraph.aliasOf(table);
        Placement placement =
                switch (bound.source(alias)) {
                    case Source.Stored stored -> ofTable(stored, alias);
                    case Source.SystemTable _ -> new Anywhere(keyspaces, Variant.DBA);
                    case Source.Generated _ ->
                        table instanceof JsonTable json ? absorb(anywhere(), json.document(), around) : anywhere();
                    case Source.Nested nested ->
                        exposed(of(((Derived) table).query(), around), alias, nested.columns());
                };
        if (placement != null) {
            return new Pushed(placement, List.of(table), List.of(), Set.of(alias));
        }
        return new JoinPart.Computed(table);
    }

    private Placement ofTable(Source.Stored stored, String alias) {
        Table table = stored.table();
        if (table.keyspace().sharded() && table.kind() != Table.Kind.REFERENCE) {
            return new Sharded(Routing.to(table), ShardKey.allOf(table, alias), true);
        }
        return new Anywhere(
                stored.copies().stream().map(Table::keyspace).distinct().toList(), Variant.REFERENCE);
    }

    private static @Nullable Placement exposed(@Nullable Placement result, String alias, List<String> names) {
        if (!(result instanceof Sharded(Routing routing, List<ShardKey> keys, boolean partitioned))) {
            return result;
        }
        Function<Column, @Nullable Column> rename = column ->
                Column.of(alias, column.table() == null ? names.get(Integer.parseInt(column.name())) : column.name());
        return new Sharded(routing, mapKeys(keys, rename), partitioned);
    }

    Placement narrow(Placement placement, List<Expression> conditions, Equalities equalities) {
        if (!(placement instanceof Sharded(Routing routing, List<ShardKey> keys, boolean partitioned))) {
            return placement;
        }
        if (conditions.stream().anyMatch(Conditions::neverHolds)) {
            return new Sharded(Routing.of(routing.keyspace(), Variant.NONE), keys, partitioned);
        }
        return new Sharded(new RouteFinder(conditions, equalities::equalTo).narrow(routing, keys), keys, partitioned);
    }

    Equalities equalities(List<Expression> conditions) {
        return new Equalities(conditions, bound);
    }

    Placement anywhere() {
        return new Anywhere(keyspaces, Variant.REFERENCE);
    }

    Placement anywhereIn(Keyspace keyspace) {
        return new Anywhere(List.of(keyspace), Variant.REFERENCE);
    }
}
