package org.shardscope.engine.plan.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.NameScope.Lookup;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Limit;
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
import org.shardscope.engine.sql.SelectItem.Star;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Turns a parsed query into a {@link BoundQuery}. */
public final class Binder {
    private static final int MAX_COLUMN_NAME = 64;

    /** Who reads a query's column names. */
    sealed interface Naming {}

    enum Reader implements Naming {
        CLIENT,
        NOBODY
    }

    /** An outer query does; {@code names} replace the select list's own, unless empty. */
    record Exposed(List<String> names) implements Naming {}

    /** A bound query and its column names. */
    record Named(Query query, List<String> names) {}

    private final PlanContext context;
    private final BindingState findings = new BindingState();
    private final FromBinder fromBinder;

    private Binder(PlanContext context) {
        this.context = context;
        this.fromBinder = new FromBinder(context, findings, this);
    }

    public static BoundQuery bind(Query query, PlanContext context) {
        Binder binder = new Binder(context);
        Named bound = binder.query(query, new Environment(null, null, context.keyspace()), Reader.CLIENT);
        return binder.findings.result(bound.query(), bound.names());
    }

    Named query(Query query, Environment environment, Naming naming) {
        return switch (query) {
            case Select select -> select(select, environment, naming);
            case With with -> with(with, environment, naming);
            case SetOperation operation -> {
                Named left = query(operation.left(), environment, naming);
                Named right = query(operation.right(), environment, Reader.NOBODY);
                List<OrderItem> order = resultOrder(operation.orderBy(), left.names(), environment);
                yield new Named(
                        new SetOperation(
                                operation.kind(),
                                operation.all(),
                                left.query(),
                                right.query(),
                                order,
                                operation.limit()),
                        left.names());
            }
            case Ordered(Select select, List<OrderItem> order, Limit limit)
            when select.limit() == null && (select.orderBy().isEmpty() || order.isEmpty()) ->
                select(
                        select.withOrderBy(order.isEmpty() ? select.orderBy() : order)
                                .withLimit(limit),
                        environment,
                        naming);
            case Ordered ordered -> {
                Named inner = query(ordered.query(), environment, naming);
                List<OrderItem> order = resultOrder(ordered.orderBy(), inner.names(), environment);
                yield new Named(new Ordered(inner.query(), order, ordered.limit()), inner.names());
            }
            case Values values -> {
                NameScope scope = NameScope.of(environment.outer(), NameScope.Visible.NOTHING);
                Query bound = names(scope, environment).inPlace(values);
                yield new Named(
                        bound,
                        naming instanceof Exposed(List<String> names) && !names.isEmpty() ? names : ownNames(values));
            }
        };
    }

    /** MariaDB names the columns after the first row, and MySQL numbers them. */
    private List<String> ownNames(Values values) {
        List<Expression> first = values.rows().getFirst();
        return IntStream.range(0, first.size())
                .mapToObj(i -> context.dialect().isMariaDb()
                        ? withValidName(SelectItem.of(first.get(i)), i).columnName()
                        : "column_" + i)
                .toList();
    }

    NameResolver names(NameScope scope, Environment environment) {
        return new NameResolver(
                scope,
                findings,
                (subquery, around) -> query(subquery, environment.inside(around), Reader.NOBODY)
                        .query());
    }

    private Named with(With with, Environment environment, Naming naming) {
        Environment inner = environment;
        List<Cte> recursive = new ArrayList<>();
        if (with.recursive() && context.dialect().isMariaDb()) {
            refuseForwardReferences(with.ctes());
        }
        for (Cte cte : with.ctes()) {
            boolean recurses = with.recursive() && reads(cte, cte);
            if (recurses && needsCopies(environment) && !with.equals(alone(cte))) {
                Cte copy = new Cte(cte.name(), List.of(), alone(cte));
                inner = inner.seeing(new Ctes(copy, new Ctes.Inlined(), inner.outer(), inner.ctes()));
            } else if (recurses) {
                List<String> columns = cte.columns().isEmpty() ? anchorNames(cte.query(), inner) : cte.columns();
                inner = inner.seeing(new Ctes(cte, new Ctes.Recursive(columns), inner.outer(), inner.ctes()));
                Query bound = query(cte.query(), inner, new Exposed(List.of())).query();
                recursive.add(new Cte(cte.name(), cte.columns(), bound));
            } else {
                inner = inner.seeing(new Ctes(cte, new Ctes.Inlined(), inner.outer(), inner.ctes()));
            }
        }
        Named body = query(with.body(), inner, naming);
        return recursive.isEmpty() ? body : new Named(new With(true, recursive, body.query()), body.names());
    }

    /**
     * MySQL cannot open a Gather's temporary table twice, so each reference to a recursive CTE gets its own copy. Not in
     * a subquery, where MySQL would fail to work the copy out again for each outer row.
     */
    private boolean needsCopies(Environment environment) {
        return !context.dialect().isMariaDb() && environment.outer() == null;
    }

    private static With alone(Cte recursive) {
        TableExpression reference = TableExpression.Table.of(TableName.of(recursive.name()), null);
        return new With(true, List.of(recursive), Select.of(List.of(new Star(null)), List.of(reference)));
    }

    private static void refuseForwardReferences(List<Cte> ctes) {
        for (int i = 0; i < ctes.size(); i++) {
            Cte earlier = ctes.get(i);
            if (ctes.stream().skip(i + 1L).anyMatch(later -> reads(earlier, later))) {
                throw SqlError.unsupported("a CTE that names a later one");
            }
        }
    }

    private static boolean reads(Cte reader, Cte cte) {
        return Rewriter.find(reader.query(), TableExpression.Table.class).stream()
                .anyMatch(table ->
                        table.name().schema() == null && table.name().name().equalsIgnoreCase(cte.name()));
    }

    private List<String> anchorNames(Query query, Environment environment) {
        Select anchor = query.firstSelect();
        return anchor == null
                ? List.of()
                : new Binder(context)
                        .query(anchor, environment, new Exposed(List.of()))
                        .names();
    }

    /** The ORDER BY of a whole result can name only that result's columns. */
    private List<OrderItem> resultOrder(List<OrderItem> order, List<String> names, Environment environment) {
        List<Item> columns =
                names.stream().map(name -> SelectItem.of(Column.of(name))).toList();
        NameScope scope = new NameScope(
                environment.outer(), NameScope.Visible.NOTHING, columns, List.of(), Lookup.TABLES_THEN_ITEMS);
        return order(order, names(scope, environment));
    }

    private static List<OrderItem> order(List<OrderItem> order, NameResolver names) {
        return order.stream()
                .map(key -> key.withExpression(names.orderKey(key.expression())))
                .toList();
    }

    private Named select(Select select, Environment environment, Naming naming) {
        FromBinder.Bound from = fromBinder.bind(select.from(), environment);
        NameScope tables = NameScope.of(environment.outer(), from.visible());
        List<Item> items = items(select, tables, environment);
        List<Item> renamed = rename(items, naming);

        NameScope afterItems = new NameScope(tables.outer(), tables.from(), items, List.of(), Lookup.TABLES_THEN_ITEMS);
        NameResolver keys = names(afterItems, environment).renaming(renamed);
        List<Expression> groupBy = select.groupBy().stream().map(keys::groupKey).toList();
        NameScope groups = new NameScope(tables.outer(), tables.from(), items, groupBy, Lookup.GROUP_BY_THEN_ITEMS);

        Select bound = select.withItems(renamed)
                .withFrom(from.tables())
                .withWhere(names(tables, environment).optional(select.where()))
                .withGroupBy(groupBy)
                .withHaving(names(groups, environment).renaming(renamed).optional(select.having()))
                .withWindows(select.windows().stream().map(keys::window).toList())
                .withOrderBy(order(select.orderBy(), keys));
        // An aggregate cannot filter its own query's rows, so even one with no column, as COUNT(*), is an outer
        // query's.
        if (environment.outer() != null && rowFilters(bound).anyMatch(References::hasAggregate)) {
            findings.reachesOutward();
        }
        List<Item> named = naming == Reader.NOBODY ? items : renamed;
        return new Named(bound, named.stream().map(Item::columnName).toList());
    }

    private static Stream<Expression> rowFilters(Select select) {
        return Stream.concat(
                Stream.ofNullable(select.where()),
                select.from().stream()
                        .flatMap(table -> Rewriter.find(table, TableExpression.Join.class).stream())
                        .flatMap(join -> Stream.ofNullable(join.on())));
    }

    private List<Item> items(Select select, NameScope tables, Environment environment) {
        List<Item> items = new ArrayList<>();
        for (SelectItem entry : select.items()) {
            switch (entry) {
                case Item item -> {
                    NameScope scope =
                            new NameScope(tables.outer(), tables.from(), List.copyOf(items), List.of(), Lookup.TABLES);
                    items.add(item.withExpression(names(scope, environment).expression(item.expression())));
                }
                case Star star ->
                    starFields(star, tables.from()).stream()
                            .filter(field -> !field.hidden())
                            .forEach(field -> items.add(SelectItem.of(field.column())));
            }
        }
        return items;
    }

    private List<NameScope.Field> starFields(Star star, NameScope.Visible from) {
        TableName qualifier = star.qualifier();
        if (qualifier == null) {
            if (from.ranges().isEmpty()) {
                throw new SqlError(ErrorCode.NO_TABLES_USED, "No tables used");
            }
            return from.fields();
        }
        return from.ranges().stream()
                .filter(range -> range.isNamed(qualifier.schema(), qualifier.name()))
                .findFirst()
                .orElseThrow(() -> new SqlError(ErrorCode.UNKNOWN_TABLE, "Unknown table '" + qualifier + "'"))
                .starFields();
    }

    private List<Item> rename(List<Item> items, Naming naming) {
        return switch (naming) {
            case Reader.CLIENT -> items;
            case Reader.NOBODY ->
                items.stream()
                        .map(item -> SelectItem.of(item.expression(), item.alias()))
                        .toList();
            case Exposed(List<String> names)
            when names.isEmpty() ->
                IntStream.range(0, items.size())
                        .mapToObj(i -> withValidName(items.get(i), i))
                        .toList();
            case Exposed(List<String> names) -> {
                if (names.size() != items.size()) {
                    findings.problem(
                            ErrorCode.WRONG_COLUMN_LIST, "The column list and the select list have different lengths");
                    yield items;
                }
                yield IntStream.range(0, items.size())
                        .mapToObj(i -> items.get(i).withAlias(names.get(i)))
                        .toList();
            }
        };
    }

    /** A column of a derived table needs a name that a table's column could have. */
    private static Item withValidName(Item item, int index) {
        String name = item.columnName();
        boolean valid = item.expression() instanceof Column
                || !(name.isEmpty() || name.length() > MAX_COLUMN_NAME || name.endsWith(" "));
        return valid ? item : item.withAlias("Name_exp_" + (index + 1));
    }
}
