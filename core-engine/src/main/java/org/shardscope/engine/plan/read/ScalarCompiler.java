package org.shardscope.engine.plan.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.CharacterSet;
import org.shardscope.engine.plan.operator.Scalar;
import org.shardscope.engine.plan.operator.Scalar.Constant;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Case;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Unary;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.Numbers;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/** Compiles the core expressions, in the types for which the engine's result is sure to be the server's. */
final class ScalarCompiler {
    static final Call RANDOM = Call.of("rand");

    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?[0-9]{1,15}");
    private static final int MAX_SCALE = 30;

    private static final class BeyondCore extends RuntimeException {
        private static final long serialVersionUID = 1L;

        BeyondCore() {
            super(null, null, false, false);
        }
    }

    private final Types types;
    private final List<Expression> columns;

    /** {@code columns} are the expressions that the input row holds. */
    ScalarCompiler(Types types, List<Expression> columns) {
        this.types = types;
        this.columns = columns;
    }

    /** Null if only a server can work the expression out. */
    @Nullable
    Scalar value(Expression expression) {
        return attempt(() -> compile(expression));
    }

    @Nullable
    Scalar predicate(Expression expression) {
        return attempt(() -> number(expression));
    }

    private static @Nullable Scalar attempt(Supplier<Scalar> compilation) {
        try {
            return compilation.get();
        } catch (BeyondCore _) {
            return null;
        }
    }

    private Scalar compile(Expression expression) {
        int column = columns.lastIndexOf(expression);
        if (column >= 0) {
            return new Scalar.Cell(column, types.of(expression));
        }
        return switch (expression) {
            case Literal literal -> literal(literal, types.of(literal));
            case Argument argument -> new Scalar.Pulled(argument.name(), types.of(argument));
            case Binary(Operator operator, Expression left, Expression right)
            when operator.isComparison() -> comparison(operator, left, right);
            case Binary binary -> arithmetic(binary, binary.operator(), binary.left(), binary.right());
            case Unary(Unary.Kind kind, Expression operand)
            when kind == Unary.Kind.MINUS -> arithmetic(expression, Operator.MULTIPLY, operand, Literal.of(-1));
            case And and ->
                new Scalar.Logic(true, and.terms().stream().map(this::number).toList());
            case Or or ->
                new Scalar.Logic(false, or.terms().stream().map(this::number).toList());
            case Not not -> new Scalar.Negation(number(not.operand()));
            case Is is when is.truth() == Is.Truth.NULL -> negatedIf(is.negated(), isNull(is.operand()));
            case Between between ->
                negatedIf(
                        between.negated(),
                        compareAll(
                                true,
                                between.operand(),
                                List.of(between.low(), between.high()),
                                i -> i == 0 ? Operator.GREATER_OR_EQUAL : Operator.LESS_OR_EQUAL));
            case InList in
            when in.values().stream().noneMatch(Argument.class::isInstance) ->
                negatedIf(in.negated(), compareAll(false, in.operand(), in.values(), _ -> Operator.EQUAL));
            case Like like
            when like.kind() == Like.Kind.LIKE && like.escape() == null -> negatedIf(like.negated(), like(like));
            case Case choice
            when choice.operand() == null -> {
                yield choice(
                        choice,
                        choice.whens().stream()
                                .map(when -> number(when.condition()))
                                .toList(),
                        choice.results(),
                        false);
            }
            case Call call when call.equals(RANDOM) -> new Scalar.Random(ValueType.DOUBLE);
            case Call call when call.schema() == null -> call(call);
            default -> throw new BeyondCore();
        };
    }

    private Scalar call(Call call) {
        List<Expression> arguments = call.arguments();
        return switch (call.name()) {
            case "if" ->
                choice(call, List.of(number(arguments.getFirst())), arguments.subList(1, arguments.size()), false);
            case "greatest", "least" -> {
                require(arguments.size() == 2
                        && arguments.stream()
                                .map(this::number)
                                .noneMatch(number -> number.type().isUnsigned()));
                Operator wins = call.name().equals("least") ? Operator.LESS : Operator.GREATER;
                Scalar firstWins = comparison(wins, arguments.getFirst(), arguments.getLast());
                yield choice(
                        call,
                        List.of(new Scalar.IsNull(firstWins), firstWins),
                        List.of(Literal.NULL, arguments.getFirst(), arguments.getLast()),
                        false);
            }
            case "coalesce", "ifnull" -> {
                List<Scalar> present = arguments.subList(0, arguments.size() - 1).stream()
                        .map(argument -> negatedIf(true, new Scalar.IsNull(operand(argument))))
                        .toList();
                yield choice(call, present, arguments, true);
            }
            default -> throw new BeyondCore();
        };
    }

    private Scalar operand(Expression expression) {
        require(!types.hasHiddenDigits(expression));
        return compile(expression);
    }

    private Scalar number(Expression expression) {
        Scalar scalar = operand(expression);
        require(scalar.type().isNumber() || isUntyped(scalar.type()));
        return scalar;
    }

    private Scalar arithmetic(Expression whole, Operator operator, Expression left, Expression right) {
        require(Set.of(Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE)
                .contains(operator));
        Scalar a = number(left);
        Scalar b = number(right);
        ValueType type = types.of(whole);
        boolean exact = a.type().isExactNumber() && b.type().isExactNumber();
        require(type.is(Kind.UNKNOWN)
                || (type.isNumber() && exact == type.isExactNumber() && TypedSql.hasLiteral(type)));
        require(!exact || type.scale() < MAX_SCALE);
        String sql = Printer.display(whole);
        Scalar result = new Scalar.Arithmetic(operator, a, b, type, sql);
        // MariaDB prints -0 as 0, and adding zero makes it so.
        return type.is(Kind.DOUBLE) && types.isMariaDb()
                ? new Scalar.Arithmetic(Operator.ADD, result, new Constant("0", type), type, sql)
                : result;
    }

    /** A server picks one way to compare for the whole list, so the engine takes only lists with one way. */
    private Scalar compareAll(
            boolean all, Expression operand, List<Expression> values, IntFunction<Operator> operator) {
        List<Scalar.Comparison> terms = IntStream.range(0, values.size())
                .mapToObj(i -> comparison(operator.apply(i), operand, values.get(i)))
                .toList();
        require(terms.stream().map(term -> term.as().is(Kind.DOUBLE)).distinct().count() == 1);
        return new Scalar.Logic(all, List.copyOf(terms));
    }

    private Scalar.Comparison comparison(Operator operator, Expression left, Expression right) {
        if (isText(left) && !isText(right)) {
            return comparison(operator.mirrored(), right, left);
        }
        Scalar a = operand(left);
        ValueType type = a.type();
        if (isText(right) && right instanceof Literal text && !isText(left) && !type.is(Kind.UNKNOWN)) {
            if (type.isNumber() && PLAIN_NUMBER.matcher(text.value()).matches()) {
                return new Scalar.Comparison(
                        operator, a, new Constant(text.value(), ValueType.DOUBLE), ValueType.DOUBLE);
            }
            require(type.isString());
            return new Scalar.Comparison(operator, a, literal(text, type), type);
        }
        Scalar b = operand(right);
        if (type.comparesLike(b.type())) {
            return new Scalar.Comparison(operator, a, b, type);
        }
        require((type.isNumber() || type.is(Kind.NULL))
                && (b.type().isNumber() || b.type().is(Kind.NULL)));
        return new Scalar.Comparison(operator, a, b, ValueType.DOUBLE);
    }

    private Scalar isNull(Expression expression) {
        Scalar operand = operand(expression);
        require(!operand.type().mayHideZeroDate());
        return new Scalar.IsNull(operand);
    }

    private Scalar like(Like like) {
        Scalar operand = operand(like.operand());
        require((operand.type().isString() || operand.type().is(Kind.UNKNOWN))
                && isText(like.pattern())
                && !isText(like.operand()));
        Literal pattern = (Literal) like.pattern();
        // What a backslash means here depends on sql_mode and on the kind of server.
        require(!pattern.value().contains("\\"));
        return new Scalar.Pattern(operand, literal(pattern, operand.type()));
    }

    /** Only COALESCE and IFNULL are sure to print a number of another scale in the scale of the whole. */
    private Scalar choice(Expression whole, List<Scalar> conditions, List<Expression> results, boolean rescales) {
        ValueType type = types.of(whole);
        List<Scalar> compiled = new ArrayList<>();
        for (Expression result : results) {
            Scalar scalar = result instanceof Literal text && isText(text) && type.isString()
                    ? literal(text, type)
                    : operand(result);
            ValueType own = scalar.type();
            require(isUntyped(own)
                    || (TypedSql.hasLiteral(own)
                            && own.comparesLike(type)
                            && (own.isString() || rescales || own.scale() == type.scale())));
            require(!own.is(Kind.TIME) || own.scale() == type.scale());
            compiled.add(scalar);
        }
        return new Scalar.Choice(conditions, compiled, type);
    }

    private static Constant literal(Literal literal, ValueType type) {
        if (literal.kind() == Literal.Kind.NULL || type.is(Kind.UNKNOWN)) {
            return new Constant(literal.kind() == Literal.Kind.NULL ? null : literal.value(), type);
        }
        if (literal.isNumber() || literal.kind() == Literal.Kind.BOOLEAN) {
            require(type.isNumber());
            return new Constant(new String(Numbers.print(type, new BigDecimal(literal.value())), ISO_8859_1), type);
        }
        require(isText(literal) && type.isString());
        CharacterSet charset = Objects.requireNonNull(type.collation()).characterSet();
        require(literal.value()
                .codePoints()
                .allMatch(point -> point < 0x80 || (!charset.isBinary() && charset.canEncode(point))));
        return new Constant(new String(charset.encode(literal.value()), ISO_8859_1), type);
    }

    /** A string literal that takes on the collation of what it meets. */
    private static boolean isText(Expression expression) {
        return expression instanceof Literal literal
                && literal.kind() == Literal.Kind.STRING
                && literal.introducer() == null;
    }

    private static boolean isUntyped(ValueType type) {
        return type.is(Kind.NULL) || type.is(Kind.UNKNOWN);
    }

    private static Scalar negatedIf(boolean negated, Scalar scalar) {
        return negated ? new Scalar.Negation(scalar) : scalar;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new BeyondCore();
        }
    }
}
