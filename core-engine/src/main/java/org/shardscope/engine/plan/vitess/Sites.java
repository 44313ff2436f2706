package org.shardscope.engine.plan.vitess;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.vitess.Site.Computed;
import org.shardscope.engine.plan.vitess.Site.Joined;
import org.shardscope.engine.plan.vitess.Site.KeyColumn;
import org.shardscope.engine.plan.vitess.Site.Pin;
import org.shardscope.engine.plan.vitess.Site.Reach;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.sql.TableExpression.TableList;

/**
 * Which parts of a bound query Vitess sends to the shards together. It merges less than {@code Colocation} does, as
 * it keeps the written order of outer joins and wants the very same vindex on both sides. It also merges some that
 * it should not, which is a source of its wrong answers.
 */
final class Sites {
    /**
     * @param rows where FROM and WHERE are worked out
     * @param apart the subqueries that do not run with those rows
     */
    record Layout(Site rows, List<Expression> apart) {
        boolean hasApart(Expression expression) {
            return Expressions.contains(expression, apart::contains);
        }

        /** The one statement that gives the rows, if vtgate neither joins nor filters them. */
        @Nullable
        Route route() {
            return rows instanceof Route route && apart.stream().noneMatch(Sites::isCorrelated) ? route : null;
        }

        boolean isOneShard() {
            return route() instanceof Route route && route.isOneShard();
        }

        /** Whether the rows that agree in these expressions come from one shard. */
        boolean keepsTogether(Collection<Expression> expressions) {
            return route() instanceof Route route && (route.isOneShard() || route.hasKeyIn(expressions));
        }
    }

    private final BoundQuery bound;
    private final Forecast forecast;
    /** The tables of each SELECT. */
    private final List<Set<String>> scopes;

    private final IdentityHashMap<Select, Layout> layouts = new IdentityHashMap<>();

    Sites(BoundQuery bound, Forecast forecast) {
        this.bound = bound;
        this.forecast = forecast;
        scopes = Rewriter.find(bound.query(), Select.class).stream()
                .map(Sites::aliasesOf)
                .toList();
    }

    static boolean isCorrelated(Expression subquery) {
        return Expressions.subquery(subquery) instanceof Query query
                && !References.freeAliases(query).isEmpty();
    }

    static List<Expression> subqueriesIn(Expression expression) {
        return Expressions.find(expression, Expression.class).stream()
                .filter(part -> Expressions.subquery(part) != null)
                .toList();
    }

    /** The terms of WHERE and of every ON. */
    static List<Expression> filters(Select select) {
        List<Expression> terms = new ArrayList<>(Expressions.conjuncts(select.where()));
        joins(select).forEach(join -> terms.addAll(Expressions.conjuncts(join.on())));
        return terms;
    }

    static List<Join> joins(Select select) {
        return entries(select).stream()
                .filter(Join.class::isInstance)
                .map(Join.class::cast)
                .toList();
    }

    /** All that FROM holds, but not what is within a derived table. */
    static List<TableExpression> entries(Select select) {
        List<TableExpression> found = new ArrayList<>(select.from());
        for (int i = 0; i < found.size(); i++) {
            switch (found.get(i)) {
                case Join join -> found.addAll(List.of(join.left(), join.right()));
                case TableList list -> found.addAll(list.tables());
                default -> {}
            }
        }
        return found;
    }

    Layout of(Select select) {
        Layout known = layouts.get(select);
        if (known == null) {
            Site rows = inner(select.from(), Expressions.conjuncts(select.where()));
            List<Expression> apart = new ArrayList<>();
            for (Expression term : filters(select)) {
                subqueriesIn(term).stream()
                        .filter(subquery -> !runsWith(rows, subquery, term))
                        .forEach(apart::add);
            }
            for (Expression item : Selects.afterWhere(select)) {
                subqueriesIn(item).stream()
                        .filter(subquery -> !runsWith(rows, subquery, null))
                        .forEach(apart::add);
            }
            known = new Layout(rows, apart);
            layouts.put(select, known);
        }
        return known;
    }

    boolean groupsInGateway(Select select) {
        return Selects.isAggregated(select) && !of(select).keepsTogether(Selects.groupKeys(select));
    }

    /** The one statement that gives the query's rows, with its keys named by position; null if vtgate has work to do. */
    @Nullable
    Route routeOf(Query query) {
        return switch (query) {
            case Select select -> routeOf(select);
            case SetOperation union -> {
                Route left = routeOf(union.left());
                Route right = routeOf(union.right());
                Route both = left == null || right == null ? null : united(left, right);
                yield both != null && (both.isOneShard() || (union.all() && union.limit() == null)) ? both : null;
            }
            case Ordered ordered ->
                routeOf(ordered.query()) instanceof Route route && route.isOneShard() ? route : null;
            case With _, Values _ -> null;
        };
    }

    private @Nullable Route routeOf(Select select) {
        Layout layout = of(select);
        List<Expression> items = Selects.expressions(select);
        if (!(layout.route() instanceof Route route)
                || !layout.apart().isEmpty()
                || groupsInGateway(select)
                || (select.limit() != null && !route.isOneShard())
                || (select.distinct() && !layout.keepsTogether(items))) {
            return null;
        }
        return route.with(
                route.keys().stream()
                        .filter(key -> items.contains(key.column()))
                        .map(key -> new KeyColumn(
                                key.vindex(), Column.of(Integer.toString(items.indexOf(key.column()))), key.loose()))
                        .toList(),
                Set.of());
    }

    /** The statement that runs both sides of a UNION; null if there is none. */
    static @Nullable Route united(Route left, Route right) {
        boolean scatters = !left.isOneShard() || !right.isOneShard();
        Route both = merged(left, right, List.of());
        if (both == null && scatters && left.keyspaces().equals(right.keyspaces())) {
            both = left.isOneShard() ? right : left;
        }
        return both == null
                ? null
                : both.with(left.keys().stream().filter(right.keys()::contains).toList(), Set.of());
    }

    /** Tables that are joined with nothing but conditions between them. */
    private Site inner(List<TableExpression> from, List<Expression> around) {
        List<Expression> terms = new ArrayList<>(around);
        List<TableExpression> entries = new ArrayList<>();
        from.forEach(entry -> flatten(entry, entries, terms));
        List<Site> parts = new ArrayList<>();
        for (TableExpression entry : entries) {
            parts.add(entry instanceof Join join ? outer(join, terms) : pinned(leaf(entry), terms));
        }
        for (int i = 0; i < parts.size(); i++) {
            for (int j = i + 1; j < parts.size(); j++) {
                if (parts.get(i) instanceof Route left
                        && parts.get(j) instanceof Route right
                        && merged(left, right, terms) instanceof Route both) {
                    parts.set(i, both);
                    parts.remove(j);
                    j = i;
                }
            }
        }
        return parts.stream()
                .reduce((left, right) -> joined(left, right, false, terms))
                .orElse(Route.NO_TABLE);
    }

    private static void flatten(TableExpression entry, List<TableExpression> entries, List<Expression> terms) {
        switch (entry) {
            case TableList list -> list.tables().forEach(table -> flatten(table, entries, terms));
            case Join join
            when join.kind() != Join.Kind.LEFT -> {
                terms.addAll(Expressions.conjuncts(join.on()));
                flatten(join.left(), entries, terms);
                flatten(join.right(), entries, terms);
            }
            default -> entries.add(entry);
        }
    }

    private Site outer(Join join, List<Expression> around) {
        List<Expression> on = Expressions.conjuncts(join.on());
        Site left = inner(List.of(join.left()), around);
        Site right = inner(List.of(join.right()), on);
        Set<String> aliases = Sets.union(left.aliases(), right.aliases());
        boolean outer = around.stream()
                .noneMatch(term -> dropsNulls(term, right) && aliases.containsAll(References.freeAliases(term)));
        List<Expression> terms =
                outer ? on : Stream.concat(on.stream(), around.stream()).toList();
        if (left instanceof Route a && right instanceof Route b) {
            // A pin that comes from ON would choose the shard of the left side's rows too.
            Route optional = outer && a.reach() == Reach.SHARDED && !Objects.equals(a.pin(), b.pin())
                    ? new Route(b.reach(), b.keyspaces(), b.keys(), null, b.aliases())
                    : b;
            List<KeyColumn> keys = b.keys().stream()
                    .map(key -> new KeyColumn(key.vindex(), key.column(), outer || key.loose()))
                    .toList();
            if (!(outer && a.reach() == Reach.NO_TABLE && !b.isOneShard())
                    && merged(a, optional.with(keys, b.aliases()), terms) instanceof Route both) {
                if (outer && a.reach() == Reach.ANY_SHARD && b.reach() == Reach.SHARDED) {
                    forecast.add(VitessRule.REFERENCE_OUTER_JOIN);
                }
                forecast.addIf(
                        outer && join.right() instanceof Derived && b.pin() != null && !a.isOneShard(),
                        VitessRule.UNRELIABLE_SHAPE,
                        "an outer join to a derived table that reads one shard");
                return pinned(both, around);
            }
        }
        return joined(left, right, outer, terms);
    }

    private static boolean dropsNulls(Expression term, Site side) {
        boolean compares = (term instanceof Binary binary
                        && binary.operator().isComparison()
                        && binary.operator() != Operator.NULL_SAFE_EQUAL)
                || term instanceof InList
                || term instanceof Like
                || (term instanceof Is is && is.negated() && is.truth() == Is.Truth.NULL);
        return compares && term.children().stream().anyMatch(child -> child instanceof Column && side.isUsedBy(child));
    }

    private static Joined joined(Site left, Site right, boolean outer, List<Expression> terms) {
        Set<String> both = Sets.union(left.aliases(), right.aliases());
        List<Expression> on = terms.stream()
                .filter(term -> outer
                        || (left.isUsedBy(term)
                                && right.isUsedBy(term)
                                && both.containsAll(References.freeAliases(term))))
                .toList();
        if (!isWhole(right)) {
            return new Joined(left, right, outer, false, on);
        }
        return outer || isWhole(left)
                ? new Joined(left, right, outer, true, on)
                : new Joined(right, left, false, false, on);
    }

    private static boolean isWhole(Site site) {
        return switch (site) {
            case Computed computed -> computed.whole();
            case Joined join -> isWhole(join.left()) || isWhole(join.right());
            case Route _ -> false;
        };
    }

    private Site leaf(TableExpression entry) {
        String alias =
                switch (entry) {
                    case TableExpression.Table table -> table.visibleName();
                    case Derived derived -> derived.alias();
                    case JsonTable table -> table.alias();
                    case Join _, TableList _ -> throw new IllegalArgumentException("a join has no alias");
                };
        Set<String> aliases = Set.of(alias);
        return switch (bound.source(alias)) {
            case Source.Stored stored -> stored(stored, alias);
            case Source.SystemTable _ -> new Route(Reach.SYSTEM, Set.of(), List.of(), null, aliases);
            case Source.Generated _ -> new Computed(aliases, false);
            case Source.Nested nested -> {
                Query query = ((Derived) entry).query();
                boolean whole = !takesFilters(query);
                if (query instanceof Select
                        && routeOf(query) instanceof Route route
                        && (!whole || route.pin() != null)) {
                    yield route.with(
                            route.keys().stream()
                                    .map(key -> new KeyColumn(
                                            key.vindex(),
                                            Column.of(
                                                    alias,
                                                    nested.columns()
                                                            .get(Integer.parseInt(
                                                                    key.column().name()))),
                                            key.loose()))
                                    .toList(),
                            aliases);
                }
                yield new Computed(aliases, whole);
            }
        };
    }

    /** Whether the query can be narrowed from outside, and still give the same for the rows that are left. */
    private boolean takesFilters(Query query) {
        return switch (query) {
            case Select select ->
                select.limit() == null
                        && (!Selects.isAggregated(select) || hasKey(of(select).rows(), Selects.groupKeys(select)));
            case SetOperation union ->
                union.limit() == null && takesFilters(union.left()) && takesFilters(union.right());
            case Ordered _, With _, Values _ -> false;
        };
    }

    static boolean hasKey(Site site, Collection<Expression> expressions) {
        return switch (site) {
            case Route route -> route.hasKeyIn(expressions);
            case Joined join -> hasKey(join.left(), expressions) || hasKey(join.right(), expressions);
            case Computed _ -> false;
        };
    }

    private static Route stored(Source.Stored stored, String alias) {
        Table table = stored.table();
        Set<String> keyspaces =
                stored.copies().stream().map(copy -> copy.keyspace().name()).collect(Collectors.toSet());
        if (!table.keyspace().sharded() || table.kind() == Table.Kind.REFERENCE) {
            return new Route(Reach.ANY_SHARD, keyspaces, List.of(), null, Set.of(alias));
        }
        List<KeyColumn> keys = new ArrayList<>();
        for (ColumnVindex vindex : table.vindexes()) {
            if (isUsable(vindex) && vindex.columns().size() == 1) {
                var column = table.column(vindex.columns().getFirst());
                keys.add(new KeyColumn(
                        vindex.vindex(),
                        columnOf(table, alias, column.name()),
                        vindex.vindex() instanceof LookupVindex && column.nullable()));
            }
        }
        Pin pin = table.kind() == Table.Kind.ORDINARY
                ? null
                : new Pin(null, List.of(Literal.string(table.shards().getFirst().name())));
        return new Route(Reach.SHARDED, keyspaces, keys, pin, Set.of(alias));
    }

    /** As the binder spells it. */
    static Column columnOf(Table table, String alias, String name) {
        var known = table.findColumn(name);
        return Column.of(alias, known == null ? name.toLowerCase(Locale.ROOT) : known.name());
    }

    private static boolean isUsable(ColumnVindex vindex) {
        return vindex.vindex().unique() && !(vindex.vindex() instanceof LookupVindex lookup && lookup.writeOnly());
    }

    private Site pinned(Site site, List<Expression> terms) {
        if (!(site instanceof Route route) || route.pin() != null) {
            return site;
        }
        Map<Expression, Expression> values = new LinkedHashMap<>();
        for (Expression term : terms) {
            if (term instanceof Binary(Operator operator, Expression left, Expression right)
                    && operator == Operator.EQUAL) {
                if (isValue(right, route)) {
                    values.putIfAbsent(left, right);
                } else if (isValue(left, route)) {
                    values.putIfAbsent(right, left);
                }
            }
        }
        for (KeyColumn key : route.keys()) {
            if (values.get(key.column()) instanceof Expression value) {
                return route.pinnedTo(new Pin(key.vindex(), List.of(value)));
            }
        }
        for (String alias : route.aliases()) {
            if (bound.source(alias) instanceof Source.Stored stored
                    && stored.table().kind() == Table.Kind.ORDINARY) {
                ColumnVindex primary = stored.table().primaryVindex();
                List<Expression> given = primary.columns().stream()
                        .map(name -> values.get(columnOf(stored.table(), alias, name)))
                        .filter(Objects::nonNull)
                        .toList();
                if (isUsable(primary) && given.size() == primary.columns().size()) {
                    return route.pinnedTo(new Pin(primary.vindex(), given));
                }
            }
        }
        return route;
    }

    /** Whether vtgate knows it before it sends the statement: a constant, or a column of an outer query. */
    private boolean isValue(Expression expression, Route route) {
        return expression instanceof Column column ? isOutside(column, route) : GatewayFunctions.isConstant(expression);
    }

    private boolean isOutside(Column column, Route route) {
        return column.table() != null
                && scopes.stream().noneMatch(own -> own.containsAll(route.aliases()) && own.contains(column.table()));
    }

    private static Set<String> aliasesOf(Select select) {
        Set<String> aliases = new HashSet<>();
        for (TableExpression entry : entries(select)) {
            switch (entry) {
                case TableExpression.Table table -> aliases.add(table.visibleName());
                case Derived derived -> aliases.add(derived.alias());
                default -> {}
            }
        }
        return aliases;
    }

    private static @Nullable Route merged(Route left, Route right, List<Expression> terms) {
        Set<String> common = left.keyspaces().isEmpty() || right.keyspaces().isEmpty()
                ? Sets.union(left.keyspaces(), right.keyspaces())
                : Sets.intersection(left.keyspaces(), right.keyspaces());
        Route leader =
                left.reach().compareTo(right.reach()) > 0 || (left.reach() == right.reach() && left.pin() != null)
                        ? left
                        : right;
        boolean together;
        if (left.reach() == Reach.NO_TABLE || right.reach() == Reach.NO_TABLE) {
            together = true;
        } else if (left.reach() == Reach.SYSTEM || right.reach() == Reach.SYSTEM) {
            together = left.reach() == right.reach();
        } else {
            together = !common.isEmpty()
                    && (left.reach() == Reach.ANY_SHARD
                            || right.reach() == Reach.ANY_SHARD
                            || (left.pin() != null && left.pin().equals(right.pin()))
                            || terms.stream().anyMatch(term -> ties(term, left, right) || ties(term, right, left)));
        }
        return together
                ? new Route(
                        leader.reach(),
                        Set.copyOf(common),
                        Stream.concat(left.keys().stream(), right.keys().stream())
                                .toList(),
                        leader.pin(),
                        Set.copyOf(Sets.union(left.aliases(), right.aliases())))
                : null;
    }

    private static boolean ties(Expression term, Route one, Route other) {
        return term instanceof Binary(Operator operator, Column left, Column right)
                && operator == Operator.EQUAL
                && one.keys().stream()
                        .anyMatch(key -> key.column().equals(left)
                                && other.keys().stream()
                                        .anyMatch(match -> match.column().equals(right)
                                                && match.vindex().equals(key.vindex())));
    }

    /** {@code filter} is the term of WHERE or ON that holds the subquery, and must be worked out in one place with it. */
    private boolean runsWith(Site rows, Expression subquery, @Nullable Expression filter) {
        Query query = Objects.requireNonNull(Expressions.subquery(subquery));
        if (subquery instanceof Exists
                && query instanceof Select select
                && Selects.isAggregated(select)
                && select.groupBy().isEmpty()
                && select.having() == null) {
            // It always has a row, and Vitess does not run it.
            return true;
        }
        if (!(routeOf(query) instanceof Route inner)) {
            return false;
        }
        if (inner.reach() == Reach.NO_TABLE) {
            return true;
        }
        if (!(routeFor(
                                rows,
                                Sets.intersection(
                                        References.freeAliases(filter == null ? subquery : filter), rows.aliases()))
                        instanceof Route outer)
                || (outer.reach().compareTo(inner.reach()) < 0 && (isCorrelated(subquery) || !inner.isOneShard()))) {
            return false;
        }
        List<Expression> terms = new ArrayList<>();
        Route keyed = inner;
        if (query instanceof Select select && of(select).rows() instanceof Route own) {
            keyed = own;
            terms.addAll(filters(select));
            Expression item = Selects.expressions(select).getFirst();
            if (subquery instanceof InQuery in && filter != null) {
                terms.add(Expressions.equal(in.operand(), item));
            }
        }
        if (inner.reach() == Reach.SYSTEM
                && terms.stream().anyMatch(term -> SystemTableRules.routesByOuterRow(term, outer))) {
            return false;
        }
        return merged(outer, keyed, terms) != null;
    }

    private static @Nullable Route routeFor(Site site, Set<String> aliases) {
        return switch (site) {
            case Route route -> route.aliases().containsAll(aliases) ? route : null;
            case Joined join ->
                routeFor(join.left(), aliases) instanceof Route route
                        ? route
                        : join.outer() ? null : routeFor(join.right(), aliases);
            case Computed _ -> null;
        };
    }
}
