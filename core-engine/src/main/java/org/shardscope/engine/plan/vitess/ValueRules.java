package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Case;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.SelectItem.Item;

/** Values that vtgate compares, computes or routes by otherwise than a server. */
final class ValueRules {
    private static final Set<String> KEEPS_TEXT = Forecast.words(
            "coalesce concat concat_ws greatest if ifnull lcase least left lower ltrim mid nullif right substr substring ucase upper");
    private static final Set<String> COMPARES_TEXT = Forecast.words("field greatest least nullif regexp_like strcmp");
    private static final Set<String> CHANGES_CASE = Forecast.words("lcase lower ucase upper");
    private static final Set<Operator> ARITHMETIC =
            Set.of(Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE);
    private static final Set<String> REPLACES_NULL = Forecast.words("coalesce concat_ws if ifnull isnull");

    /** A stored column whose values an expression can have. */
    private record Origin(Table table, org.shardscope.engine.catalog.schema.Column column) {
        @Override
        public String toString() {
            return table.name() + "." + column.name();
        }
    }

    private final BoundQuery bound;
    private final Forecast forecast;

    ValueRules(BoundQuery bound, Forecast forecast) {
        this.bound = bound;
        this.forecast = forecast;
    }

    static boolean survivesNull(Expression expression) {
        return Expressions.contains(
                expression,
                part -> part instanceof Is
                        || (part instanceof Case choice
                                && choice.otherwise() != null
                                && !choice.otherwise().equals(Literal.NULL))
                        || (part instanceof Call call && REPLACES_NULL.contains(call.name())));
    }

    static boolean divides(Expression expression) {
        return Expressions.contains(
                expression,
                part -> (part instanceof Binary binary && binary.operator() == Operator.DIVIDE)
                        || (part instanceof Aggregate call && call.name().equals("avg")));
    }

    private List<Origin> origins(Expression expression) {
        List<Expression> parts =
                switch (expression) {
                    case Column column
                    when bound.sources().get(column.table()) instanceof Source.Nested nested
                            && nested.indexOf(column) >= 0 ->
                        QueryRules.branches(nested.reference().query()).stream()
                                .flatMap(branch -> Stream.ofNullable(branch.firstSelect()))
                                .flatMap(branch -> Selects.expressions(branch).stream()
                                        .skip(nested.indexOf(column))
                                        .limit(1))
                                .toList();
                    case Aggregate call
                    when call.name().equals("min") || call.name().equals("max") -> call.arguments();
                    case Collate collated
                    when forecast.context
                            .collations()
                            .byName(collated.collation())
                            .filter(Collation::padSpace)
                            .isPresent() -> List.of(collated.operand());
                    case Call call when KEEPS_TEXT.contains(call.name()) -> call.arguments();
                    case Case choice ->
                        Stream.concat(
                                        choice.whens().stream().map(Case.When::result),
                                        Stream.ofNullable(choice.otherwise()))
                                .toList();
                    default -> List.of();
                };
        return expression instanceof Column column
                        && bound.sources().get(column.table()) instanceof Source.Stored stored
                ? List.of(new Origin(stored.table(), stored.table().column(column.name())))
                : parts.stream().flatMap(part -> origins(part).stream()).toList();
    }

    boolean mayBeNull(Expression expression) {
        return origins(expression).stream().anyMatch(origin -> origin.column().nullable());
    }

    boolean isDecimal(Expression expression) {
        return origins(expression).stream().anyMatch(origin -> TypeFamily.of(origin.column()) == TypeFamily.DECIMAL);
    }

    private Optional<Collation> collationOf(org.shardscope.engine.catalog.schema.Column column) {
        return TypeFamily.of(column) == TypeFamily.TEXT && column.collation() instanceof String name
                ? forecast.context.collations().byName(name)
                : Optional.empty();
    }

    /** vtgate merges the shards' rows in this order. Rows that a server holds equal matter only to a later key. */
    void sorted(List<Expression> keys) {
        for (int i = 0; i < keys.size(); i++) {
            for (Origin origin : undecided(keys.get(i), keys.subList(0, i))) {
                forecast.addIf(i < keys.size() - 1 && pads(origin), VitessRule.PAD_SPACE, origin);
                forecast.addIf(origin.column().dataType().equals("json"), VitessRule.TYPE_COMPARED, origin, "JSON");
            }
        }
    }

    /** vtgate tells rows apart by these. */
    void grouped(List<Expression> keys) {
        for (Expression key : keys) {
            for (Origin origin : undecided(key, keys)) {
                forecast.addIf(pads(origin), VitessRule.PAD_SPACE, origin);
                approximate(origin);
            }
        }
    }

    /** The text that vtgate gets of these types does not tell which values are equal. */
    private void approximate(Origin origin) {
        String type = origin.column().dataType();
        forecast.addIf(
                type.equals("json") || type.equals("float"),
                VitessRule.TYPE_COMPARED,
                origin,
                type.toUpperCase(Locale.ROOT));
    }

    /** The key's origins, but none if the other keys already hold its table's primary key. */
    private List<Origin> undecided(Expression key, List<Expression> others) {
        boolean decided = key instanceof Column column
                && column.table() != null
                && bound.sources().get(column.table()) instanceof Source.Stored stored
                && stored.table().schema() instanceof TableSchema schema
                && !schema.primaryKey().isEmpty()
                && schema.primaryKey().stream()
                        .allMatch(name -> others.contains(Sites.columnOf(
                                stored.table(), stored.reference().visibleName(), name)));
        return decided ? List.of() : origins(key);
    }

    /** A server strips the spaces from a CHAR, and a key has only one spelling of each value. */
    private boolean pads(Origin origin) {
        return collationOf(origin.column()).filter(Collation::padSpace).isPresent()
                && !origin.column().dataType().equals("char")
                && !isKeyOrCode(origin);
    }

    /** vtgate puts a default in the place of a row that an outer join lacks. */
    void defaulted(Expression expression) {
        for (Call call : Expressions.find(expression, Call.class)) {
            if ((call.name().equals("coalesce") || call.name().equals("ifnull"))
                    && call.arguments().getLast() instanceof Literal literal
                    && literal.kind() == Literal.Kind.INTEGER) {
                forecast.addIf(
                        bound.ingredients(call).stream().anyMatch(part -> part instanceof Column && isDecimal(part)),
                        VitessRule.DECIMAL_SCALE);
            }
        }
    }

    /** Whether it is a unique key, or has the name and type of some table's primary key. */
    private static boolean isKeyOrCode(Origin origin) {
        List<String> name = List.of(origin.column().name());
        return (origin.table().schema() instanceof TableSchema own
                        && own.keys().stream()
                                .anyMatch(key -> key.unique() && key.columns().equals(name)))
                || (origin.table().keyspace().schema() != null
                        && origin.table().keyspace().schema().tables().values().stream()
                                .anyMatch(other -> other.primaryKey().equals(name)
                                        && other.columns().stream()
                                                .anyMatch(column -> column.isNamed(name.getFirst())
                                                        && column.columnType()
                                                                .equals(origin.column()
                                                                        .columnType()))));
    }

    /** A server orders it by its text: in MIN and MAX, and after a UNION. */
    void byLabel(Expression expression) {
        for (Origin origin : origins(expression)) {
            forecast.addIf(origin.column().isEnumerated(), VitessRule.TYPE_COMPARED, origin, "ENUM or SET");
        }
    }

    /** vtgate reads it as text from one query, and binds it in another. */
    void passedOn(Expression expression) {
        for (Origin origin : origins(expression)) {
            approximate(origin);
        }
    }

    /** vtgate works it out. {@code where} completes "vtgate cannot compute X ...". */
    void computed(Expression expression, String where) {
        if (GatewayFunctions.firstUnknown(expression) instanceof String part) {
            forecast.add(VitessRule.GATEWAY_FUNCTION, part, where);
        }
        Expressions.find(expression, Expression.class).forEach(part -> operands(part, where));
        forecast.addIf(
                Expressions.contains(
                        expression,
                        part -> part instanceof Binary binary
                                && binary.operator() == Operator.MULTIPLY
                                && binary.children().stream()
                                        .anyMatch(factor -> References.hasAggregate(factor)
                                                && !(factor instanceof Aggregate call
                                                        && !call.name().equals("avg"))
                                                && divides(factor))),
                VitessRule.DECIMAL_DIGITS);
    }

    /** The types and collations that vtgate's operators and functions mistake. */
    private void operands(Expression operation, String where) {
        if (operation instanceof Aggregate) {
            return;
        }
        String function = operation instanceof Call call ? call.name() : "";
        boolean compares =
                (operation instanceof Binary binary && binary.operator().isComparison())
                        || operation instanceof Like
                        || operation instanceof InList
                        || operation instanceof Between
                        || COMPARES_TEXT.contains(function);
        boolean withLiteral = operation.children().stream()
                .anyMatch(child -> child instanceof Literal literal
                        && literal.kind() == Literal.Kind.STRING
                        && literal.value().chars().anyMatch(Character::isLetter));
        for (Expression operand : operation.children()) {
            forecast.addIf(
                    operation instanceof Binary
                            && compares
                            && operand instanceof Call call
                            && call.name().equals("year")
                            && !References.hasAggregate(call),
                    VitessRule.GATEWAY_FUNCTION,
                    "a comparison with YEAR()",
                    where);
            for (Origin origin : origins(operand)) {
                Optional<Collation> other = collationOf(origin.column())
                        .filter(collation -> collation.name().startsWith("utf8mb4_")
                                && !collation.name().contains("_0900_"));
                forecast.addIf(
                        other.isPresent() && !References.hasAggregate(operand) && CHANGES_CASE.contains(function),
                        VitessRule.GATEWAY_FUNCTION,
                        GatewayFunctions.shown(function) + " of " + origin + ", which has an older collation,",
                        where);
                forecast.addIf(
                        compares
                                && withLiteral
                                && other.filter(collation -> !collation.caseSensitive())
                                        .isPresent(),
                        VitessRule.COLLATION_LOST,
                        origin);
                forecast.addIf(
                        origin.column().dataType().equals("bit"),
                        VitessRule.GATEWAY_FUNCTION,
                        "with the BIT column " + origin,
                        where);
                forecast.addIf(
                        origin.column().isEnumerated()
                                && operation instanceof Binary binary
                                && ARITHMETIC.contains(binary.operator()),
                        VitessRule.TYPE_COMPARED,
                        origin,
                        "ENUM or SET");
            }
        }
        if (function.equals("coalesce") || function.equals("ifnull")) {
            forecast.addIf(
                    origins(operation).stream()
                                    .map(origin -> origin.column().columnType().replace("timestamp", "datetime"))
                                    .filter(type -> type.startsWith("date"))
                                    .distinct()
                                    .count()
                            > 1,
                    VitessRule.MIXED_DATES);
        }
    }

    /** A term of WHERE or ON, by which vtgate may choose the shards. */
    void routedBy(Expression term) {
        switch (term) {
            case Or or -> or.terms().forEach(this::routedBy);
            case InList in when !in.negated() -> in.values().forEach(value -> routedBy(in.operand(), value));
            case Binary(Operator operator, Expression left, Expression right)
            when operator == Operator.EQUAL -> {
                routedBy(left, right);
                routedBy(right, left);
            }
            default -> {}
        }
    }

    private void routedBy(Expression key, Expression value) {
        if (key instanceof Tuple keys
                && value instanceof Tuple row
                && keys.values().size() == row.values().size()) {
            IntStream.range(0, row.values().size())
                    .forEach(i -> routedBy(keys.values().get(i), row.values().get(i)));
        }
        if (key instanceof Column && origins(key) instanceof List<Origin> origins && origins.size() == 1) {
            Origin origin = origins.getFirst();
            for (ColumnVindex vindex : origin.table().vindexes()) {
                if (vindex.indexOf(origin.column().name()) >= 0 && !findsAll(vindex, origin, value)) {
                    forecast.add(
                            TypeFamily.of(origin.column()) == TypeFamily.TEXT
                                            && !(value instanceof Literal literal && literal.isNumber())
                                    ? VitessRule.KEY_SPELLING
                                    : VitessRule.KEY_TYPE,
                            origin);
                }
            }
        }
    }

    /** Whether the vindex maps the value as it maps each stored value that equals it. */
    private boolean findsAll(ColumnVindex vindex, Origin key, Expression value) {
        TypeFamily family = TypeFamily.of(key.column());
        KeyFunction.Input input = vindex.vindex() instanceof ComputedVindex computed
                ? computed.function().input(vindex.indexOf(key.column().name()))
                : null;
        if (family == TypeFamily.TEXT) {
            boolean folds = input == KeyFunction.Input.BYTES
                    && collationOf(key.column())
                            .filter(collation -> !collation.caseSensitive())
                            .isPresent();
            boolean pads = input == KeyFunction.Input.BYTES
                    && collationOf(key.column()).filter(Collation::padSpace).isPresent();
            return value instanceof Literal literal
                    ? !literal.isNumber()
                            && !(folds && literal.value().chars().anyMatch(Character::isLetter))
                            && !(pads && literal.value().endsWith(" "))
                    : !folds
                            && !(value instanceof Collate)
                            && origins(value).stream()
                                    .noneMatch(other -> TypeFamily.of(other.column()) == TypeFamily.INTEGER);
        }
        if (family != TypeFamily.INTEGER) {
            return true;
        }
        return value instanceof Column
                ? origins(value).stream()
                        .map(other -> TypeFamily.of(other.column()))
                        .allMatch(other -> other == TypeFamily.INTEGER || other == TypeFamily.UNKNOWN)
                : isPlainInteger(value, input);
    }

    /** A vindex of bytes hashes the digits as they are written, and one of numbers parses them. */
    static boolean isPlainInteger(Expression value, KeyFunction.@Nullable Input input) {
        return switch (value) {
            case Literal literal ->
                switch (literal.kind()) {
                    case NULL, BOOLEAN, INTEGER -> true;
                    case STRING ->
                        literal.value().matches(input == KeyFunction.Input.NUMBER ? "-?\\d+" : "0|-?[1-9]\\d*");
                    default -> false;
                };
            case Binary(Operator operator, Expression left, Expression right)
            when ARITHMETIC.contains(operator) ->
                operator != Operator.DIVIDE && isPlainInteger(left, input) && isPlainInteger(right, input);
            case KeywordCall cast -> !cast.pieces().getLast().contains(" decimal");
            case Subquery(Select select)
            when select.items().getFirst() instanceof Item item -> !divides(item.expression());
            default -> true;
        };
    }
}
