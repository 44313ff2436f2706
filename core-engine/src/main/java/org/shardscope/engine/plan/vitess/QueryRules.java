package org.shardscope.engine.plan.vitess;

import java.math.BigInteger;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.vitess.Site.Reach;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.sql.TableName;

/** Walks a query and applies the rules for reads to each part of it. */
final class QueryRules {
    private static final BigInteger LARGEST_LIMIT = BigInteger.valueOf(Long.MAX_VALUE);

    final BoundQuery bound;
    final Sites sites;
    final Forecast forecast;
    final ValueRules values;

    /** The names of the columns that are written with their table's. The binder gives every column one. */
    final Set<String> qualified = new HashSet<>();

    QueryRules(BoundQuery bound, Forecast forecast) {
        this.bound = bound;
        this.forecast = forecast;
        sites = new Sites(bound, forecast);
        values = new ValueRules(bound, forecast);
    }

    static void check(Query query, Forecast forecast) {
        QueryRules rules = of(query, forecast);
        forecast.addIf(
                query instanceof Values || (query instanceof Ordered ordered && ordered.query() instanceof Values),
                VitessRule.VALUES_TABLE);
        for (SetOperation union : Rewriter.find(query, SetOperation.class)) {
            if (union.right() instanceof SetOperation inner) {
                forecast.addIf(!rules.isHandedOn() || inner.all() != union.all(), VitessRule.NESTED_UNION);
            }
        }
        if (!rules.isHandedOn()) {
            rules.checkAll(query);
        }
        rules.foundRows(query);
    }

    static QueryRules of(Query query, Forecast forecast) {
        return new QueryRules(Binder.bind(query, forecast.context), forecast);
    }

    static Set<String> keyspacesOf(Query query, Forecast forecast) {
        return of(query, forecast)
                .tables()
                .map(table -> table.keyspace().name())
                .collect(Collectors.toSet());
    }

    /** For a query that vtgate does not plan, but sends on within a statement to a shard of the keyspace. */
    static void checkOnOneShard(Query query, @Nullable String keyspace, String where, Forecast forecast) {
        for (Source source : of(query, forecast).bound.sources().values()) {
            if (source instanceof Source.Stored stored && keyspace != null) {
                forecast.addIf(stored.copyIn(keyspace) == null, VitessRule.ACROSS_KEYSPACES, where);
                forecast.addIf(
                        stored.table().kind() == Table.Kind.ORDINARY,
                        VitessRule.UNPLANNED_SUBQUERY,
                        where,
                        stored.table().name());
            }
        }
    }

    private Stream<Table> tables() {
        return bound.sources().values().stream()
                .flatMap(source -> source instanceof Source.Stored stored ? Stream.of(stored.table()) : Stream.of());
    }

    /** Whether all its tables are in one unsharded keyspace, whose server then gets the statement unplanned. */
    boolean isHandedOn() {
        List<Keyspace> keyspaces = tables().map(Table::keyspace).distinct().toList();
        return bound.sources().values().stream().noneMatch(Source.SystemTable.class::isInstance)
                && (keyspaces.isEmpty()
                        ? forecast.context.keyspace() != null && !forecast.isSharded(null)
                        : keyspaces.size() == 1 && !keyspaces.getFirst().sharded());
    }

    /** {@code written} is the query before it was bound. */
    void checkAll(Query written) {
        Rewriter.walk(written, node -> asWritten(node, written));
        for (BoundQuery.WrittenName name : bound.writtenNames()) {
            name.nameByKeyspace().forEach((keyspace, view) -> {
                Keyspace holder = forecast.context.catalog().keyspace(keyspace);
                forecast.addIf(
                        holder.sharded() && holder.findView(view) != null && holder.findTable(view) == null,
                        VitessRule.VIEW,
                        view);
            });
        }
        if (written instanceof Select typed
                && bound.query() instanceof Select select
                && sites.groupsInGateway(select)) {
            hiddenColumns(typed);
        }
        Set<Query> withinUnion = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Query part : Rewriter.find(bound.query(), Query.class)) {
            switch (part) {
                case Select select -> select(select);
                case SetOperation union -> {
                    if (!withinUnion.contains(union) || union.limit() != null) {
                        union(union);
                    }
                    withinUnion.add(union.left());
                }
                case Ordered ordered ->
                    forecast.addIf(
                            sites.routeOf(ordered) == null && ordered.limit() != null, VitessRule.LIMIT_BEFORE_ORDER);
                case With with -> new RecursionRules(this, with, written).check();
                case Values _ -> {}
            }
        }
    }

    /** Within an expression of ORDER BY, Vitess takes a name for the select item's even where a column has it. */
    private void hiddenColumns(Select typed) {
        for (OrderItem key : typed.orderBy()) {
            for (SelectItem entry : typed.items()) {
                if (entry instanceof Item(Expression value, String alias, String _)
                        && alias != null
                        && !(value instanceof Column)
                        && !References.hasAggregate(value)
                        && key.expression().equals(value)) {
                    forecast.addIf(
                            Expressions.contains(value, Column.of(alias)::equals), VitessRule.ORDER_BY_ALIAS, alias);
                }
            }
        }
    }

    /** What the binder rewrites. */
    private void asWritten(Node node, Query whole) {
        switch (node) {
            case Column column when column.table() != null -> qualified.add(column.name());
            case JsonTable _ -> forecast.add(VitessRule.JSON_TABLE);
            case Values _ -> forecast.add(VitessRule.VALUES_TABLE);
            case Derived derived when derived.lateral() -> forecast.add(VitessRule.LATERAL);
            case Join join when join.natural() -> forecast.add(VitessRule.NATURAL_JOIN);
            case Join join
            when !join.using().isEmpty() ->
                forecast.addIf(
                        join.kind() == Join.Kind.RIGHT
                                || ((join.right() instanceof Derived || whole instanceof With)
                                        && whole.firstSelect() instanceof Select first
                                        && first.items().contains(new SelectItem.Star(null))),
                        VitessRule.USING_COLUMN);
            case With with -> {
                for (Cte cte : with.ctes()) {
                    boolean namesItself = Rewriter.find(cte.query(), TableExpression.Table.class).stream()
                            .anyMatch(table -> table.name().equals(TableName.of(cte.name())));
                    forecast.addIf(
                            with.recursive()
                                    ? !(cte.query() instanceof SetOperation)
                                    : namesItself || !with.equals(whole),
                            VitessRule.NESTED_WITH);
                }
            }
            case Select select -> {
                forecast.addIf(select.into() != null && select.into().file() != null, VitessRule.FILE, "INTO OUTFILE");
                forecast.addIf(!select.windows().isEmpty(), VitessRule.NAMED_WINDOW);
            }
            default -> {}
        }
    }

    /** vtgate counts with a second query, which it makes by dropping the select list. */
    private void foundRows(Query written) {
        if (written.firstSelect() instanceof Select first && first.options().contains("sql_calc_found_rows")) {
            if (!(bound.query() instanceof Select select)) {
                forecast.addIf(!isHandedOn(), VitessRule.FOUND_ROWS_REFUSED, "a UNION");
            } else if (select.limit() != null && select.groupBy().isEmpty() && select.having() == null) {
                forecast.addIf(select.distinct() || Selects.isAggregated(select), VitessRule.FOUND_ROWS);
            } else if (select.limit() != null) {
                forecast.addIf(
                        Set.copyOf(bound.columnNames()).size()
                                < bound.columnNames().size(),
                        VitessRule.FOUND_ROWS_REFUSED,
                        "groups with two columns of one name");
            }
        }
    }

    private void select(Select select) {
        Sites.Layout layout = sites.of(select);
        if (layout.rows() instanceof Route route && route.reach() == Reach.SYSTEM) {
            SystemTableRules.check(select, forecast);
        }
        Sites.filters(select).forEach(values::routedBy);
        new SubqueryRules(this, select).check();
        new JoinRules(this, select).check();
        new DerivedTableRules(this, select).check();
        new GroupingRules(this, select).check();
        new PlannerFaults(this).check(select);
        if (!layout.isOneShard()) {
            limit(select.limit());
            values.sorted(select.orderBy().stream()
                    .map(key -> Selects.resolveKey(select, key.expression()))
                    .toList());
            if (select.distinct() && !layout.keepsTogether(Selects.expressions(select))) {
                values.grouped(Selects.expressions(select));
            }
            forecast.addIf(
                    Selects.afterWhere(select).stream()
                            .anyMatch(item -> Expressions.contains(item, References::isSeededRandom)),
                    VitessRule.PER_SHARD_VALUE,
                    "RAND() with a seed");
            forecast.addIf(
                    Selects.afterWhere(select).stream().anyMatch(item -> References.calls(item, Set.of("match"))),
                    VitessRule.PER_SHARD_VALUE,
                    "the relevance of MATCH()");
        }
    }

    private void limit(@Nullable Limit limit) {
        if (limit != null && limit.count() instanceof Literal count) {
            BigInteger skipped =
                    limit.offset() instanceof Literal offset ? new BigInteger(offset.value()) : BigInteger.ZERO;
            forecast.addIf(
                    skipped.add(new BigInteger(count.value())).compareTo(LARGEST_LIMIT) > 0, VitessRule.HUGE_LIMIT);
        }
    }

    static List<Query> branches(Query query) {
        return query instanceof SetOperation union && union.limit() == null
                ? Stream.concat(branches(union.left()).stream(), branches(union.right()).stream())
                        .toList()
                : List.of(query);
    }

    private void union(SetOperation union) {
        Route whole = sites.routeOf(union);
        if (whole != null && whole.isOneShard()) {
            return;
        }
        limit(union.limit());
        List<Query> branches = branches(union.withOrder(List.of(), null));
        List<Route> routes =
                branches.stream().map(sites::routeOf).filter(Objects::nonNull).toList();
        for (Query branch : branches) {
            if (branch instanceof Select select && sites.routeOf(select) instanceof Route own && own.isOneShard()) {
                boolean onEveryShard =
                        routes.stream().anyMatch(other -> !other.isOneShard() && Sites.united(own, other) != null);
                boolean answersEverywhere = own.reach() != Reach.SHARDED
                        ? union.all()
                        : Selects.isAggregated(select) && select.groupBy().isEmpty();
                forecast.addIf(onEveryShard && answersEverywhere, VitessRule.UNION_ON_EVERY_SHARD);
            }
            if (branch instanceof Select select) {
                List<Expression> items = Selects.expressions(select);
                if (!union.all()) {
                    items.forEach(item -> values.grouped(List.of(item)));
                }
                List<Expression> order = union.orderBy().stream()
                        .map(key -> Selects.position(key.expression()))
                        .filter(position -> position >= 0 && position < items.size())
                        .map(items::get)
                        .toList();
                values.sorted(order);
                order.forEach(values::byLabel);
                new PlannerFaults(this).checkBranch(select, union);
            }
        }
        for (OrderItem key : union.orderBy()) {
            forecast.addIf(!(key.expression() instanceof Literal), VitessRule.UNION_ORDER);
        }
        forecast.addIf(!union.orderBy().isEmpty() && !union.all() && union.limit() == null, VitessRule.UNION_UNSORTED);
        forecast.addIf(!union.orderBy().isEmpty() && union.limit() != null, VitessRule.LIMIT_BEFORE_ORDER);
    }
}
