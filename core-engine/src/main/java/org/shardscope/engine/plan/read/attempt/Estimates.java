package org.shardscope.engine.plan.read.attempt;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Interval;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Unary;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.TableExpression.Derived;

/** Rough row counts, good enough to tell a small side of a join from a large one. */
public final class Estimates {
    private static final double UNKNOWN_TABLE_ROWS = 100;
    private static final double EQUALITY_SHARE = 0.1;
    private static final double OTHER_FILTER_SHARE = 0.4;
    private static final double ROWS_PER_REPEATED_KEY = 10;
    private static final int MAX_MEASURED_VALUES = 20;
    private static final Set<String> DATE_FUNCTIONS = Set.of(
            "now", "curdate", "current_date", "current_timestamp", "utc_timestamp", "date", "date_add", "date_sub");

    private final Planning planning;
    private final Map<Table, Double> tableRows = new HashMap<>();
    private final Map<String, Double> derivedRows = new HashMap<>();
    private final Map<Expression, Double> measuredShares = new HashMap<>();
    private final Map<Argument, Double> listLengths = new HashMap<>();

    Estimates(Planning planning) {
        this.planning = planning;
    }

    /** Says how many values a join will bind to the argument. */
    public void expect(Argument list, double values) {
        listLengths.put(list, values);
    }

    public double rows(JoinPart part) {
        return Math.max(1, unfiltered(part) * share(part));
    }

    /** How many rows the shards look at to find those with some values of the columns, if no index helps. */
    public double scanned(JoinPart part, List<? extends Expression> keys) {
        return keys.stream().anyMatch(this::isIndexed)
                        || (part instanceof JoinPart.Pushed pushed
                                && (!pushed.placement().routing().isScatter()
                                        || pushed.filters().stream().anyMatch(this::usesIndex)))
                ? 0
                : unfiltered(part);
    }

    private boolean usesIndex(Expression filter) {
        return (asRange(filter) != null || expectedKeys(filter) != null)
                && isIndexed(filter.children().getFirst());
    }

    public boolean isIndexed(Expression key) {
        return key instanceof Column column
                && tableOf(column) instanceof Table table
                && table.schema() instanceof TableSchema schema
                && schema.keys().stream()
                        .anyMatch(index -> !index.columns().isEmpty()
                                && index.columns().getFirst().equals(column.name()));
    }

    /** How many of the part's rows one value of the columns finds. {@code others} are the columns that they meet. */
    public double matchesPerKey(JoinPart part, List<Column> keys, List<Column> others) {
        double best = ROWS_PER_REPEATED_KEY;
        for (Column other : others) {
            if (planning.context().describer() != null
                    && tableOf(other) instanceof Table parent
                    && isUnique(parent, other.table(), others)) {
                best = unfiltered(part) / rows(parent);
            }
        }
        for (Column key : keys) {
            if (tableOf(key) instanceof Table table && isUnique(table, key.table(), keys)) {
                best = Math.min(best, unfiltered(part) / rows(table));
            }
        }
        if (part instanceof JoinPart.Computed(Derived derived)
                && derived.query() instanceof Select select
                && !select.groupBy().isEmpty()
                && select.groupBy().size() <= keys.size()) {
            best = 1;
        }
        return Math.min(best * share(part), rows(part));
    }

    private @Nullable Table tableOf(Column column) {
        return planning.bound().sources().get(column.table()) instanceof Source.Stored stored ? stored.table() : null;
    }

    private static boolean isUnique(Table table, @Nullable String alias, List<Column> keys) {
        TableSchema schema = table.schema();
        return schema != null && schema.hasUniqueKeyAmong(column -> keys.contains(Column.of(alias, column)));
    }

    /** Tables that lie together are mostly joined along a foreign key, which gives as many rows as the largest has. */
    private double unfiltered(JoinPart part) {
        return part.aliases().stream().mapToDouble(this::rowsOf).max().orElse(1);
    }

    private double rowsOf(String alias) {
        Source source = planning.bound().source(alias);
        if (source instanceof Source.Nested nested
                && planning.context().describer() != null
                && !derivedRows.containsKey(alias)) {
            derivedRows.put(alias, rows(nested.reference().query()));
        }
        return source instanceof Source.Stored stored
                ? rows(stored.table())
                : derivedRows.getOrDefault(alias, UNKNOWN_TABLE_ROWS);
    }

    private double rows(Query query) {
        return switch (query) {
            case Select select when select.groupBy().isEmpty() && Selects.isAggregated(select) -> 1;
            case Select select when Slice.bounded(select.limit()) instanceof Slice slice -> Math.max(1, slice.count());
            case Select select -> rows(planning.colocation().merge(JoinGraph.of(select)));
            case SetOperation union -> rows(union.left()) + rows(union.right());
            default -> UNKNOWN_TABLE_ROWS;
        };
    }

    /** The share of the part's rows that its filters keep. */
    public double share(JoinPart part) {
        double share = 1;
        for (Expression filter : part instanceof JoinPart.Pushed pushed ? pushed.filters() : List.<Expression>of()) {
            if (References.freeAliases(filter).size() == 1) {
                share *= shareOf(filter);
            }
        }
        return share;
    }

    private double shareOf(Expression filter) {
        if (filter instanceof Or or) {
            return Math.min(1, or.terms().stream().mapToDouble(this::shareOf).sum());
        }
        if (filter instanceof And and) {
            return and.terms().stream().mapToDouble(this::shareOf).reduce(1, (a, b) -> a * b);
        }
        boolean equality = filter instanceof Binary binary && binary.operator() == Operator.EQUAL;
        List<Expression> operands = filter.children();
        if (!operands.isEmpty()
                && operands.getFirst() instanceof Column column
                && tableOf(column) instanceof Table table) {
            if (expectedKeys(filter) instanceof Double keys) {
                double rowsPerKey = isUnique(table, column.table(), List.of(column)) ? 1 : fewRows(table);
                return Math.min(1, keys * rowsPerKey / rows(table));
            }
            if (isUnique(table, column.table(), List.of(column))
                    && (equality || (filter instanceof InList in && !in.negated() && !isBoundLater(in)))) {
                return Math.min(1, (operands.size() - 1) / rows(table));
            }
            if (planning.context().describer() != null
                    && isIndexed(column)
                    && asRange(filter) instanceof Expression range) {
                // The one shard that is asked would mostly lack a sharding key's rows.
                return equality && isShardingKey(table, column)
                        ? fewRows(table) / rows(table)
                        : measuredShares.computeIfAbsent(range, _ -> measuredShare(table, column, range));
            }
        }
        return equality
                ? EQUALITY_SHARE
                : filter instanceof InList || filter instanceof Like ? EQUALITY_SHARE * 2 : OTHER_FILTER_SHARE;
    }

    private @Nullable Double expectedKeys(Expression filter) {
        return filter instanceof InList in && in.values().getFirst() instanceof Argument list
                ? listLengths.get(list)
                : null;
    }

    private static boolean isBoundLater(InList in) {
        return in.values().getFirst() instanceof Argument;
    }

    /**
     * A comparison with constants, in a form that a server estimates from its index; null for any other filter. To
     * explain an equality it might read the row, and so open the snapshot of the client's transaction.
     */
    private static @Nullable Expression asRange(Expression filter) {
        if (!filter.children().stream().skip(1).allMatch(Estimates::isConstant)) {
            return null;
        }
        return switch (filter) {
            case Binary(Operator operator, Expression column, Expression value) ->
                switch (operator) {
                    case EQUAL -> range(column, value, value);
                    case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> filter;
                    default -> null;
                };
            case Between between when !between.negated() -> range(between.operand(), between.low(), between.high());
            case Like like
            when !like.negated()
                    && like.kind() == Like.Kind.LIKE
                    && like.pattern() instanceof Literal pattern
                    && !pattern.value().startsWith("%") -> filter;
            case InList in
            when !in.negated() && in.values().size() <= MAX_MEASURED_VALUES ->
                Expressions.or(in.values().stream()
                        .map(value -> range(in.operand(), value, value))
                        .toList());
            default -> null;
        };
    }

    /** A literal, or simple arithmetic on literals and the clock, as in {@code NOW() - INTERVAL 1 DAY}. */
    private static boolean isConstant(Expression value) {
        boolean harmless =
                switch (value) {
                    case Literal _, Interval _, Unary _ -> true;
                    case Binary binary -> binary.operator() == Operator.ADD || binary.operator() == Operator.SUBTRACT;
                    case Call call -> call.schema() == null && DATE_FUNCTIONS.contains(call.name());
                    default -> false;
                };
        return harmless && value.children().stream().allMatch(Estimates::isConstant);
    }

    private static Expression range(Expression column, Expression low, Expression high) {
        return Expressions.and(
                new Binary(Operator.GREATER_OR_EQUAL, column, low), new Binary(Operator.LESS_OR_EQUAL, column, high));
    }

    /** One shard answers for all. It may lack the rows of a sharding key, so a few are always expected. */
    private double measuredShare(Table table, Column column, Expression range) {
        String from =
                Printer.identifier(table.name()) + " AS " + Printer.identifier(Objects.requireNonNull(column.table()));
        double found = examined(table, "SELECT 1 FROM " + from + " WHERE " + Printer.print(range));
        return Math.min(1, Math.max(found, fewRows(table)) / rows(table));
    }

    private double fewRows(Table table) {
        return Math.min(ROWS_PER_REPEATED_KEY, EQUALITY_SHARE * rows(table));
    }

    private static boolean isShardingKey(Table table, Column column) {
        return !table.vindexes().isEmpty()
                && table.vindexes().getFirst().columns().stream().allMatch(column.name()::equalsIgnoreCase);
    }

    private double rows(Table table) {
        return planning.context().describer() == null
                ? UNKNOWN_TABLE_ROWS
                : tableRows.computeIfAbsent(
                        table, _ -> examined(table, "SELECT * FROM " + Printer.identifier(table.name())));
    }

    private double examined(Table table, String sql) {
        double shards = table.kind() == Table.Kind.ORDINARY ? table.shards().size() : 1;
        return Math.max(
                1,
                shards
                        * Objects.requireNonNull(planning.context().describer())
                                .estimateRows(table.keyspace().name(), sql));
    }
}
