package org.shardscope.engine.plan.column;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.column.Term.Num;
import org.shardscope.engine.plan.column.Term.Text;
import org.shardscope.engine.plan.column.Term.Trait;
import org.shardscope.engine.plan.context.ColumnEncoding;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.TableList;
import org.shardscope.engine.value.ValueType;

/**
 * Translates a bound query into the column store's SQL, or throws {@link NotExact}. Each table is named by
 * {@link #relation}, which whoever runs the SQL defines.
 */
public final class Translator {
    /** A derived table and its columns. */
    record Rows(String table, List<Term> columns) {
        Term only() {
            if (columns.size() != 1) {
                throw new NotExact("comparing rows");
            }
            return columns.getFirst();
        }
    }

    /** Rows that have yet to be sorted and cut. The columns after the first {@code width} are only sort keys. */
    record Unordered(
            Rows rows,
            int width,
            List<SortKey> order,
            @Nullable Limit limit) {}

    record SortKey(int column, boolean descending) {}

    /** A SELECT whose groups are being read, with the aliases of its FROM. */
    private record Grouped(Select select, Grouping grouping, Set<String> aliases) {}

    private final BoundQuery bound;
    private final PlanContext context;
    private final Scalars scalars;
    private final Map<String, List<Term>> derived = new HashMap<>();
    private final Map<String, Set<StoredColumn>> used = new LinkedHashMap<>();
    private final Deque<Grouped> grouped = new ArrayDeque<>();
    private @Nullable Select current;
    private int names;

    public Translator(BoundQuery bound, PlanContext context, Function<Expression, ValueType> types) {
        this.bound = bound;
        this.context = context;
        this.scalars = new Scalars(this, types);
    }

    /** The name by which the SQL reads the table that has this alias. */
    public static String relation(String alias) {
        return StoredColumn.quote("#" + alias);
    }

    /** The whole query. {@code described} are its columns' types as a server gives them. */
    public Translation translate(List<ValueType> described) {
        if (bound.reachesOutward()) {
            throw new NotExact("a subquery that uses an outer aggregate or alias");
        }
        return Translation.of(unordered(bound.query()), described, used);
    }

    /** A condition on the table with this alias alone. */
    public String filter(String alias, Expression condition) {
        used.computeIfAbsent(alias, _ -> new LinkedHashSet<>());
        return scalars.condition(condition);
    }

    boolean isMariaDb() {
        return context.dialect().isMariaDb();
    }

    Rows nested(Query query) {
        Unordered unordered = unordered(query);
        Rows rows = unordered.rows;
        List<Term> shown = rows.columns.subList(0, unordered.width);
        if (unordered.limit == null) {
            return new Rows(rows.table, shown);
        }
        if (unordered.order.isEmpty()) {
            throw new NotExact("a subquery with LIMIT and no ORDER BY");
        }
        SelectList list = new SelectList(newName());
        List<Term> columns = shown.stream().map(list::add).toList();
        return new Rows(list.table(" FROM " + rows.table + Translation.orderAndLimit(unordered)), columns);
    }

    private Unordered unordered(Query query) {
        return switch (query) {
            case Select select -> select(select);
            case SetOperation union
            when union.kind() == SetOperation.Kind.UNION -> ordered(union(union), union.orderBy(), union.limit());
            case Ordered ordered
            when !ordered.orderBy().isEmpty() -> ordered(nested(ordered.query()), ordered.orderBy(), ordered.limit());
            default -> throw new NotExact("INTERSECT, EXCEPT, VALUES or a recursive CTE");
        };
    }

    private static Unordered ordered(Rows rows, List<OrderItem> order, @Nullable Limit limit) {
        List<SortKey> keys = new ArrayList<>();
        for (OrderItem key : order) {
            if (Selects.position(key.expression()) < 0) {
                throw new NotExact(key.expression());
            }
            keys.add(new SortKey(Selects.position(key.expression()), key.descending()));
        }
        return new Unordered(rows, rows.columns.size(), keys, limit);
    }

    private Rows union(SetOperation union) {
        Rows left = nested(union.left());
        Rows right = nested(union.right());
        String name = newName();
        SelectList first = new SelectList(name);
        SelectList second = new SelectList(name);
        List<Term> columns = new ArrayList<>();
        for (int i = 0; i < left.columns.size(); i++) {
            List<Term> both = Comparisons.unify(List.of(left.columns.get(i), right.columns.get(i)));
            columns.add(first.add(both.getFirst()));
            second.add(both.getLast());
        }
        Rows all = new Rows(
                first.named(
                        first.select(" FROM " + left.table) + " UNION ALL " + second.select(" FROM " + right.table)),
                columns);
        return union.all() ? all : distinct(all);
    }

    private Rows distinct(Rows rows) {
        Grouping grouping = new Grouping(scalars, newName(), null);
        List<Term> columns = rows.columns.stream().map(grouping::addKey).toList();
        return new Rows(grouping.over(" FROM " + rows.table), columns);
    }

    private Unordered select(Select select) {
        if (select.rollup() || select.lock() != null || select.into() != null) {
            throw new NotExact("ROLLUP, a lock or INTO");
        }
        if (select.orderBy().isEmpty()
                && !Selects.isAggregated(select)
                && select.from().stream().anyMatch(Translator::isOrdered)) {
            throw new NotExact("keeping the order of a view or a derived table");
        }
        Select outer = current;
        current = null;
        Set<String> aliases = new LinkedHashSet<>();
        String source = select.from().isEmpty() ? "" : " FROM " + tables(select.from(), aliases);
        source += select.where() == null ? "" : " WHERE " + scalars.condition(select.where());
        boolean aggregated = Selects.isAggregated(select);
        Grouping grouping = new Grouping(scalars, newName(), aggregated ? rowOrder(aliases) : null);
        if (aggregated) {
            Selects.groupKeys(select).forEach(key -> grouping.addKey(key, scalars.typed(key)));
            grouped.push(new Grouped(select, grouping, aliases));
        }
        current = select;
        List<Expression> wanted = new ArrayList<>(Selects.expressions(select));
        int width = wanted.size();
        List<SortKey> order = new ArrayList<>();
        for (OrderItem key : Selects.order(select, context.dialect())) {
            if (!wanted.contains(key.expression())) {
                wanted.add(key.expression());
            }
            order.add(new SortKey(wanted.indexOf(key.expression()), key.descending()));
        }
        SelectList list = new SelectList(newName());
        List<Term> columns = wanted.stream().map(scalars::typed).map(list::add).toList();
        String having =
                select.having() == null ? "" : scalars.condition(Selects.resolveAliases(select, select.having()));
        if (aggregated) {
            grouped.pop();
            source = " FROM " + grouping.over(source);
        }
        current = outer;
        Rows rows = new Rows(
                list.table(source
                        + (having.isEmpty() ? "" : aggregated || select.where() == null ? " WHERE " : " AND ")
                        + having),
                columns);
        if (select.distinct() && wanted.size() > width) {
            throw new NotExact("DISTINCT with an order by other columns");
        }
        return new Unordered(select.distinct() ? distinct(rows) : rows, width, order, select.limit());
    }

    private static boolean isOrdered(TableExpression table) {
        return switch (table) {
            case Derived(Select select, var _, var _, var _) ->
                !select.orderBy().isEmpty();
            case Derived(SetOperation operation, var _, var _, var _) ->
                !operation.orderBy().isEmpty();
            case Derived derived -> derived.query() instanceof Ordered;
            case Join join -> isOrdered(join.left()) || isOrdered(join.right());
            default -> false;
        };
    }

    /** One server scans a lone table in the order of its primary key. */
    private @Nullable String rowOrder(Set<String> aliases) {
        String alias = aliases.size() == 1 ? aliases.iterator().next() : null;
        if (alias != null
                && bound.source(alias) instanceof Source.Stored stored
                && stored.table().schema() instanceof TableSchema schema
                && schema.primaryKey().size() == 1) {
            var key = stored.table().column(schema.primaryKey().getFirst());
            return key.dataType().endsWith("int") && !key.zerofill()
                    ? column(Column.of(alias, key.name())).sql()
                    : null;
        }
        return null;
    }

    private String tables(List<TableExpression> tables, Set<String> aliases) {
        return tables.stream().map(table -> table(table, aliases)).collect(Collectors.joining(" CROSS JOIN "));
    }

    private String table(TableExpression table, Set<String> aliases) {
        return switch (table) {
            case TableExpression.Table named
            when bound.source(named.visibleName()) instanceof Source.Stored
                    && named.partitions().isEmpty() -> {
                aliases.add(named.visibleName());
                used.computeIfAbsent(named.visibleName(), _ -> new LinkedHashSet<>());
                yield relation(named.visibleName());
            }
            case Derived nested
            when !nested.lateral() -> {
                Rows rows = nested(nested.query());
                aliases.add(nested.alias());
                derived.put(nested.alias(), rows.columns);
                yield rows.table;
            }
            case TableList list -> "(" + tables(list.tables(), aliases) + ")";
            case Join join -> {
                String sides = table(join.left(), aliases)
                        + (join.kind() == Join.Kind.LEFT ? " LEFT JOIN " : " JOIN ")
                        + table(join.right(), aliases);
                yield "(" + sides + " ON " + (join.on() == null ? "true" : scalars.condition(join.on())) + ")";
            }
            default -> throw new NotExact("JSON_TABLE, LATERAL or a partition");
        };
    }

    /** The expression as a column of the groups being read; null if it is to be computed from its parts. */
    @Nullable
    Term groupedValue(Expression expression) {
        if (expression instanceof Literal) {
            return null;
        }
        if (expression instanceof Column column) {
            for (Grouped level : grouped) {
                if (level.aliases.contains(column.table())) {
                    return level.grouping.find(column) instanceof Term key ? key : dependent(level, column);
                }
            }
            return null;
        }
        Grouped level = grouped.peek();
        @SuppressWarnings("ReferenceEquality") // A subquery may equal the query around it.
        boolean own = level != null && level.select == current;
        if (level == null || !own) {
            return null;
        }
        Term known = level.grouping.find(expression);
        if (known != null || !(expression instanceof Aggregate call)) {
            return known;
        }
        grouped.pop();
        Term aggregate = level.grouping.addAggregate(call);
        grouped.push(level);
        return aggregate;
    }

    /** Any other column would come from whichever row the server's plan meets first. */
    private Term dependent(Grouped level, Column column) {
        if (bound.sources().get(column.table()) instanceof Source.Stored stored
                && stored.table().schema() instanceof TableSchema schema
                && !schema.primaryKey().isEmpty()
                && schema.primaryKey().stream()
                        .allMatch(key -> Selects.groupKeys(level.select).contains(Column.of(column.table(), key)))) {
            return level.grouping.addDependent(column, column(column));
        }
        throw new NotExact("the ungrouped column " + Printer.display(column));
    }

    Term column(Column column) {
        String alias = column.table();
        return switch (bound.sources().get(alias)) {
            case Source.Stored stored
            when used.get(alias) instanceof Set<StoredColumn> columns -> {
                StoredColumn held = StoredColumn.of(stored.table().column(column.name()));
                Term term = stored(held).map(sql -> relation(stored.reference().visibleName()) + "." + sql);
                columns.add(held);
                yield term;
            }
            case Source.Nested nested
            when derived.get(alias) instanceof List<Term> columns && nested.indexOf(column) >= 0 ->
                columns.get(nested.indexOf(column));
            case null, default -> throw new NotExact(column);
        };
    }

    private Term stored(StoredColumn column) {
        var definition = column.definition();
        ColumnEncoding encoding = column.encoding(context.collations());
        return switch (encoding) {
            case ColumnEncoding.Scaled(int scale, boolean wide)
            when !definition.zerofill() -> {
                Set<Trait> traits = wide ? Set.of(Trait.WIDE) : Set.of();
                yield new Num(
                        column.sql(),
                        scale,
                        definition.unsigned() ? Arithmetic.with(traits, Trait.MAYBE_UNSIGNED) : traits);
            }
            case ColumnEncoding.Plain.DATE -> new Term.Day(column.sql(), null);
            case ColumnEncoding.DateTime(int digits)
            when definition.dataType().equals("datetime") -> new Term.Moment(column.sql(), digits);
            case ColumnEncoding.Text(Collation collation, boolean keyed) ->
                new Text(
                        column.sql(),
                        keyed ? column.keySql() : null,
                        collation,
                        definition.dataType().equals("enum"));
            default ->
                throw new NotExact(
                        "the " + definition.dataType().toUpperCase(Locale.ROOT) + " column " + column.name());
        };
    }

    private String newName() {
        return "q" + ++names;
    }
}
