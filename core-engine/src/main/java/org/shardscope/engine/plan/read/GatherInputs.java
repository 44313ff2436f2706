package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.GatherInput;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.plan.read.GatherPlanner.Match;
import org.shardscope.engine.plan.read.GatherPlanner.Need;
import org.shardscope.engine.plan.read.attempt.Estimates;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.SortKeys;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/** Plans how each table of a Gather is read: small ones first, so that their keys narrow the large ones. */
final class GatherInputs {
    /** Stands for the rows of a table none of whose columns is used. */
    static final GatherInput.Field PRESENT =
            new GatherInput.Field("present", "tinyint", ValueType.BIGINT, GatherInput.Form.TYPED);

    private static final int MAX_INDEXES = 4;
    private static final int MAX_INDEXED_CHARACTERS = 255;

    private final Planning planning;
    private final Types types;
    private final Estimates estimates;
    private final Query query;
    private final LimitBelowGather limits;
    /** The inputs planned so far that leave out some rows, by alias, with their columns. */
    private final Map<String, Loaded> narrowed = new HashMap<>();

    private record Loaded(List<Column> columns, List<ValueList> exports) {}

    GatherInputs(Planning planning, Query remaining, LimitBelowGather limits) {
        this.limits = limits;
        this.planning = planning;
        this.types = planning.types();
        this.estimates = planning.estimates();
        this.query = remaining;
    }

    /** The columns of a table that the rest of the statement uses. */
    static List<Column> columnsOf(Need need, Query remaining) {
        return Rewriter.find(remaining, Column.class).stream()
                .filter(column -> need.alias().equals(column.table()))
                .distinct()
                .toList();
    }

    /** Those of the columns that the rest of the statement joins on. */
    static List<String> indexed(List<Column> columns, Table table, Query remaining, Planning planning) {
        Set<Column> joined = new HashSet<>();
        for (Binary binary : Rewriter.find(remaining, Binary.class)) {
            if (binary.operator() == Operator.EQUAL
                    && binary.left() instanceof Column left
                    && binary.right() instanceof Column right) {
                Stream.of(left, right)
                        .filter(key -> planning.estimates().isIndexed(key) || findsExactly(left, right, planning))
                        .forEach(joined::add);
            }
        }
        return columns.stream()
                .filter(column -> joined.contains(column) && canIndex(table.column(column.name())))
                .limit(MAX_INDEXES)
                .map(Column::name)
                .toList();
    }

    /**
     * A server converts a value to look it up in an index, so an index that the real table lacks could change the
     * answer: between unlike types, and on MySQL for a date with a zero part.
     */
    private static boolean findsExactly(Column a, Column b, Planning planning) {
        Set<TypeFamily> families = Stream.of(a, b)
                .map(planning.bound()::definitionOf)
                .filter(Objects::nonNull)
                .map(TypeFamily::of)
                .collect(Collectors.toSet());
        return families.size() < 2
                && (planning.types().isMariaDb()
                        || Collections.disjoint(families, Set.of(TypeFamily.DATE, TypeFamily.DATETIME)));
    }

    /** The column's type as CREATE TABLE takes it. */
    static String definition(org.shardscope.engine.catalog.schema.Column stored) {
        return stored.columnType()
                + (stored.collation() == null || stored.dataType().equals("json")
                        ? ""
                        : " collate " + stored.collation())
                + (stored.nullable() ? " null" : " not null");
    }

    /** A type whose values are written as strings of the character set. */
    static ValueType asText(String charset, ColumnType column, PlanContext context) {
        Collation bytes = context.collations()
                .characterSet(charset)
                .orElseThrow(() -> SqlError.unsupported("the character set " + charset))
                .defaultCollation();
        return new ValueType(Kind.TEXT, column, bytes);
    }

    List<GatherInput> of(List<Need> needs) {
        Map<Need, RecursionInSteps.Stepped> stepped = RecursionInSteps.find(planning, needs, query);
        List<Need> remaining = new ArrayList<>(needs);
        remaining.removeAll(stepped.keySet());
        List<GatherInput> inputs = new ArrayList<>();
        while (!remaining.isEmpty()) {
            Need next = Collections.min(
                    remaining,
                    Comparator.comparingInt((Need need) -> urgency(need, remaining))
                            .thenComparingDouble(need -> estimates.rows(need.filtered(planning, List.of()))
                                    / (usableMatches(need).isEmpty() ? 1 : 100)));
            remaining.remove(next);
            inputs.add(input(next, null));
        }
        stepped.forEach((need, step) -> inputs.add(input(need, step)));
        return inputs;
    }

    /** A table that a limit cuts short comes first, but for those whose filters narrow it. Whole tables come last. */
    private int urgency(Need need, List<Need> remaining) {
        if (limits.cutsShort(need)) {
            return 1;
        }
        boolean narrowsCut = remaining.stream()
                .filter(limits::cutsShort)
                .flatMap(cut -> cut.matches().stream())
                .anyMatch(match -> need.alias().equals(match.other().table()));
        return need.filters().isEmpty() && usableMatches(need).isEmpty() ? 3 : narrowsCut ? 0 : 2;
    }

    private List<Match> usableMatches(Need need) {
        return need.matches().stream()
                .map(match -> new Match(match.own(), sourceOf(match.other())))
                .filter(match -> narrowed.containsKey(match.other().table()))
                .filter(match -> TypedSql.hasLiteral(types.of(match.other()))
                        && types.of(match.other()).comparesLike(types.of(match.own())))
                .toList();
    }

    /** A derived table that shows a column has none but that column's values. */
    private Column sourceOf(Column column) {
        return planning.bound().sources().get(column.table()) instanceof Source.Nested nested
                        && nested.itemOf(column) instanceof Column shown
                ? sourceOf(shown)
                : column;
    }

    private GatherInput input(Need need, RecursionInSteps.@Nullable Stepped step) {
        Table table = ((Source.Stored) planning.bound().source(need.alias())).table();
        List<Expression> keyFilters = new ArrayList<>();
        for (Match match : usableMatches(need)) {
            Loaded source = Objects.requireNonNull(narrowed.get(match.other().table()));
            ValueType type = types.of(match.other());
            Argument values = planning.newArgument(Printer.display(match.other()), type);
            source.exports().add(new ValueList(values.name(), source.columns().indexOf(match.other()), type));
            keyFilters.add(new InList(match.own(), false, List.of(values)));
        }
        List<Column> columns = columnsOf(need, query);
        List<ValueList> exports = new ArrayList<>();
        GatherInput.Steps steps = null;
        if (step != null) {
            Argument keys = planning.newArgument("__step", step.type());
            keyFilters.add(new InList(step.own(), false, List.of(keys)));
            steps = new GatherInput.Steps(step.keys(), new ValueList(keys.name(), 0, step.type()), step.repeats());
        } else if (!need.filters().isEmpty() || !keyFilters.isEmpty() || limits.cutsShort(need)) {
            narrowed.put(need.alias(), new Loaded(columns, exports));
        }
        List<Expression> shipped =
                new ArrayList<>(columns.stream().map(this::withAllDigits).toList());
        List<GatherInput.Field> fields = new ArrayList<>(
                columns.stream().map(column -> field(column, table)).toList());
        if (columns.isEmpty()) {
            shipped.add(Literal.of(1));
            fields.add(PRESENT);
        }

        JoinPart.Pushed rows = need.filtered(planning, keyFilters);
        return new GatherInput(
                need.temporaryTable(),
                limits.cutsShort(need) ? limits.read(need, rows, shipped) : inKeyOrder(rows, shipped, table),
                fields,
                indexed(columns, table, query, planning),
                exports,
                steps);
    }

    /** One server reads a table in primary key order, which shows where SQL leaves the order open, as in GROUP_CONCAT. */
    private PlanOperator inKeyOrder(JoinPart.Pushed rows, List<Expression> shipped, Table table) {
        String alias = rows.aliases().iterator().next();
        List<String> primaryKey =
                table.schema() == null ? List.of() : table.schema().primaryKey();
        List<OrderItem> order = primaryKey.stream()
                .map(name -> new OrderItem(Column.of(alias, table.column(name).name()), false))
                .toList();
        if (!order.stream().allMatch(key -> types.of(key.expression()).sortsByItsText())) {
            order = List.of();
        }
        List<Expression> columns = Stream.concat(
                        shipped.stream(),
                        order.stream().map(OrderItem::expression).filter(key -> !shipped.contains(key)))
                .toList();
        List<ComparisonKey> keys = order.stream()
                .map(key -> ComparisonKey.ascending(columns.indexOf(key.expression()), types.of(key.expression())))
                .toList();
        return planning.route(rows.placement(), rows.select(columns).withOrderBy(order), keys);
    }

    private Expression withAllDigits(Column column) {
        ValueType type = types.of(column);
        if (type.column().type() == FieldType.YEAR && type.is(Kind.OPAQUE)) {
            return Expression.Call.of("year", column);
        }
        return type.is(Kind.ROUNDED) || type.is(Kind.TIMESTAMP) || type.is(Kind.ENUMERATED)
                ? new SortKeys(types).comparable(column)
                : column;
    }

    private GatherInput.Field field(Column column, Table table) {
        var stored = table.column(column.name());
        String collation = stored.collation();

        ValueType type = types.of(column);
        if (type.is(Kind.ENUMERATED)) {
            // Its position tells an ENUM's invalid value from a member that is ''.
            type = ValueType.integer(true);
        } else if (type.is(Kind.OPAQUE)) {
            // JSON, UUID and text in a collation that the library lacks are read as text in the column's character set.
            String charset = collation != null
                    ? collation.split("_", 2)[0]
                    : Set.of("json", "uuid", "inet4", "inet6").contains(stored.dataType()) ? "utf8mb4" : "binary";
            type = asText(charset, type.column(), planning.context());
        }
        return new GatherInput.Field(
                column.name(),
                definition(stored),
                type,
                type.is(Kind.TIMESTAMP) ? GatherInput.Form.UNIX_TIME : GatherInput.Form.TYPED);
    }

    private static boolean canIndex(org.shardscope.engine.catalog.schema.Column column) {
        return switch (TypeFamily.of(column)) {
            case INTEGER, DECIMAL, DATE, DATETIME -> true;
            case TEXT, BINARY ->
                !column.typeSizes().isEmpty()
                        && column.typeSizes().getFirst() > 0
                        && column.typeSizes().getFirst() <= MAX_INDEXED_CHARACTERS;
            default -> false;
        };
    }
}
