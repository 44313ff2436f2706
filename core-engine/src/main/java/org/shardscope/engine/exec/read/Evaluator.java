package org.shardscope.engine.exec.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.Scalar;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.value.Numbers;
import org.shardscope.engine.wire.Row;

/** Works out a {@link Scalar} for a row. A value is its text, or null for NULL. */
final class Evaluator {
    private static final byte[] TRUE = {'1'};
    private static final byte[] FALSE = {'0'};

    private final Arguments arguments;

    private final Runnable onDivisionByZero;

    Evaluator(Arguments arguments, Runnable onDivisionByZero) {
        this.onDivisionByZero = onDivisionByZero;
        this.arguments = arguments;
    }

    boolean holds(Scalar predicate, Row row) {
        return Boolean.TRUE.equals(truth(predicate, row));
    }

    byte @Nullable [] value(Scalar scalar, Row row) {
        return switch (scalar) {
            case Scalar.Cell cell -> row.bytes(cell.column());
            case Scalar.Constant constant ->
                constant.text() == null ? null : constant.text().getBytes(ISO_8859_1);
            case Scalar.Random random ->
                Numbers.print(random.type(), ThreadLocalRandom.current().nextDouble());
            case Scalar.Pulled pulled -> arguments.value(pulled.name());
            case Scalar.Arithmetic arithmetic -> {
                Number result = calculate(arithmetic, row);
                yield result == null ? null : Numbers.print(arithmetic.type(), result);
            }
            case Scalar.Comparison comparison -> encode(compare(comparison, row));
            case Scalar.Logic logic -> encode(combine(logic, row));
            case Scalar.Negation negation ->
                truth(negation.operand(), row) instanceof Boolean truth ? encode(!truth) : null;
            case Scalar.IsNull test -> encode(value(test.operand(), row) == null);
            case Scalar.Pattern(Scalar operand, Scalar.Constant pattern) ->
                value(operand, row) instanceof byte[] text && value(pattern, row) instanceof byte[] wanted
                        ? encode(Objects.requireNonNull(operand.type().collation())
                                .like(text, wanted))
                        : null;
            case Scalar.Choice choice -> choose(choice, row);
        };
    }

    private @Nullable Number number(Scalar scalar, Row row) {
        if (scalar instanceof Scalar.Arithmetic arithmetic) {
            return calculate(arithmetic, row);
        }
        byte[] text = value(scalar, row);
        return text == null ? null : Numbers.parse(scalar.type(), text, 0, text.length);
    }

    private @Nullable Boolean truth(Scalar scalar, Row row) {
        if (scalar instanceof Scalar.Comparison comparison) {
            return compare(comparison, row);
        }
        Number number = number(scalar, row);
        return number == null ? null : (Boolean) (number.doubleValue() != 0);
    }

    private @Nullable Number calculate(Scalar.Arithmetic arithmetic, Row row) {
        Number left = number(arithmetic.left(), row);
        Number right = number(arithmetic.right(), row);
        Operator operator = arithmetic.operator();
        if (left == null || right == null) {
            return null;
        }
        if (operator == Operator.DIVIDE && right.doubleValue() == 0) {
            onDivisionByZero.run();
            return null;
        }
        Number result = left instanceof BigDecimal a && right instanceof BigDecimal b
                ? exactly(operator, a, b, arithmetic.type().scale())
                : (Number) roughly(operator, left.doubleValue(), right.doubleValue());
        return Numbers.checkRange(arithmetic.type(), result, arithmetic.sql());
    }

    private static BigDecimal exactly(Operator operator, BigDecimal a, BigDecimal b, int scale) {
        return switch (operator) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            default -> Numbers.divide(a, b, scale);
        };
    }

    private static double roughly(Operator operator, double a, double b) {
        return switch (operator) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            default -> a / b;
        };
    }

    private @Nullable Boolean compare(Scalar.Comparison comparison, Row row) {
        byte[] left = value(comparison.left(), row);
        byte[] right = value(comparison.right(), row);
        if (left == null || right == null) {
            return comparison.operator() == Operator.NULL_SAFE_EQUAL ? (Boolean) (left == null && right == null) : null;
        }
        int order = comparison.as().ordering().compare(left, 0, left.length, right, 0, right.length);
        return switch (comparison.operator()) {
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
            default -> order == 0;
        };
    }

    private @Nullable Boolean combine(Scalar.Logic logic, Row row) {
        boolean unknown = false;
        for (Scalar term : logic.terms()) {
            Boolean truth = truth(term, row);
            if (truth == null) {
                unknown = true;
            } else if (truth != logic.all()) {
                return truth;
            }
        }
        return unknown ? null : (Boolean) logic.all();
    }

    private byte @Nullable [] choose(Scalar.Choice choice, Row row) {
        int chosen = 0;
        while (chosen < choice.conditions().size() && !holds(choice.conditions().get(chosen), row)) {
            chosen++;
        }
        Scalar result = choice.results().get(chosen);
        if (!choice.type().isExactNumber()) {
            return value(result, row);
        }
        Number number = number(result, row);
        return number == null ? null : Numbers.print(choice.type(), number);
    }

    private static byte @Nullable [] encode(@Nullable Boolean truth) {
        return truth == null ? null : truth ? TRUE : FALSE;
    }
}
