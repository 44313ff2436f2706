package org.shardscope.engine.plan.column;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.plan.column.Term.Num;
import org.shardscope.engine.plan.column.Term.Quotient;
import org.shardscope.engine.plan.column.Term.Trait;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.value.Numbers;

/** Exact arithmetic on scaled integers. An overflow is an error in the column store, and the query then runs elsewhere. */
final class Arithmetic {
    private static final int MAX_SCALE = 30;
    private static final int MAX_DIGITS = 37;

    private Arithmetic() {}

    static Num constant(BigDecimal value) {
        if (value.scale() > MAX_SCALE || value.precision() > MAX_DIGITS) {
            throw new NotExact(value.toPlainString());
        }
        BigInteger digits = value.unscaledValue();
        return new Num(
                digits.signum() < 0 ? "(" + digits + ")" : digits.toString(),
                value.scale(),
                digits.bitLength() < Long.SIZE ? Set.of() : Set.of(Trait.WIDE, Trait.MAYBE_UNSIGNED));
    }

    /** The number's SQL at a scale that is at least its own. */
    static String scaled(Num number, int scale) {
        if (scale == number.scale() || number.sql().equals("0")) {
            return number.sql();
        }
        return "(" + widened(number) + " * " + power(scale - number.scale()) + ")";
    }

    static Set<Trait> traits(List<Num> numbers) {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        numbers.forEach(number -> traits.addAll(number.traits()));
        return traits;
    }

    static Set<Trait> with(Set<Trait> traits, Trait more) {
        Set<Trait> all = EnumSet.of(more);
        all.addAll(traits);
        return all;
    }

    /** Addition, subtraction, multiplication, DIV or MOD. */
    static Num apply(Operator operator, Num left, Num right) {
        int scale = Math.max(left.scale(), right.scale());
        Set<Trait> traits = traits(List.of(left, right));
        String a = scale == left.scale() || left.sql().equals("0") ? widened(left) : scaled(left, scale);
        String b = scaled(right, scale);
        return inRange(
                switch (operator) {
                    case ADD, SUBTRACT -> new Num("(" + a + " " + operator.sql() + " " + b + ")", scale, traits);
                    case MULTIPLY ->
                        new Num(
                                "(" + widened(left) + " * " + right.sql() + ")",
                                limited(left.scale() + right.scale()),
                                traits);
                    case INTEGER_DIVIDE -> new Num("CAST(" + a + " // " + nonZero(b) + " AS BIGINT)", 0, traits);
                    case MODULO ->
                        new Num("remainder(" + a + ", " + nonZero(b) + ")", scale, with(traits, Trait.UNEVEN));
                    default -> throw new NotExact("the operator " + operator.sql());
                });
    }

    /** A server warns of a division by zero, so it is left to one. */
    private static String nonZero(String divisor) {
        return "non_zero(" + divisor + ")";
    }

    static Num negate(Num number) {
        String operand = number.is(Trait.MAYBE_UNSIGNED) ? "CAST(" + number.sql() + " AS BIGINT)" : widened(number);
        return new Num(
                "(0 - " + operand + ")",
                number.scale(),
                number.is(Trait.UNEVEN) ? Set.of(Trait.WIDE, Trait.UNEVEN) : Set.of(Trait.WIDE));
    }

    /** {@code scale} is what the server prints. */
    static Quotient divide(Num dividend, Num divisor, int scale) {
        int computed = Numbers.divide(
                        BigDecimal.ONE.setScale(dividend.scale()), BigDecimal.ONE.setScale(divisor.scale()), scale)
                .scale();
        // With no digit to spare, the server cuts the quotient where it would otherwise round it.
        if (computed <= scale
                || scale < dividend.scale()
                || (scale >= 9 && traits(List.of(dividend, divisor)).contains(Trait.UNEVEN))) {
            throw new NotExact("a division to " + scale + " decimal places");
        }
        return new Quotient(
                "quotient(CAST(%s AS HUGEINT) * %s, CAST(%s AS HUGEINT))"
                        .formatted(
                                dividend.sql(),
                                power(limited(scale) - dividend.scale() + divisor.scale()),
                                nonZero(divisor.sql())),
                scale,
                true);
    }

    /** {@code factor} is a constant that is not negative. */
    static Quotient times(Quotient quotient, Num factor) {
        return new Quotient(
                once(
                        quotient.sql(),
                        "CASE WHEN v IS NOT NULL THEN {'low': v.low * %1$s, 'high': v.high * %1$s} END"
                                .formatted(factor.sql())),
                limited(quotient.scale() + factor.scale()),
                false);
    }

    /** Fails at run time for a number within the quotient's bounds, where the server's answer hangs on its plan. */
    static String compare(Num number, String operator, Quotient quotient) {
        int scale = Math.max(number.scale(), quotient.scale());
        String factor = power(scale - quotient.scale());
        return once(
                "{'x': CAST(%s AS HUGEINT) * %s, 'q': %s}"
                        .formatted(number.sql(), power(scale - number.scale()), quotient.sql()),
                "CASE WHEN v.q.low <> v.q.high AND v.x BETWEEN v.q.low * %1$s AND v.q.high * %1$s THEN inexact() ELSE v.x %2$s v.q.low * %1$s END"
                        .formatted(factor, operator));
    }

    static Num round(Num number, int places, int scale) {
        Num rounded = places >= number.scale()
                ? number
                : new Num(
                        "rounded(CAST(%s AS HUGEINT), %s)".formatted(number.sql(), power(number.scale() - places)),
                        places,
                        with(number.traits(), Trait.WIDE));
        return rescaled(rounded, scale);
    }

    static Num round(Quotient quotient, int places, int scale) {
        if (places >= quotient.scale()) {
            throw new NotExact("rounding a quotient to " + places + " places");
        }
        String sql = once(
                quotient.sql(),
                "CASE WHEN rounded(v.low, %1$s) <> rounded(v.high, %1$s) THEN inexact() ELSE rounded(v.low, %1$s) END"
                        .formatted(power(quotient.scale() - places)));
        return rescaled(new Num(sql, places, Set.of(Trait.WIDE)), scale);
    }

    private static Num rescaled(Num number, int scale) {
        if (scale < number.scale()) {
            throw new NotExact("a result of " + scale + " decimal places");
        }
        return new Num(scaled(number, scale), scale, with(number.traits(), Trait.UNEVEN));
    }

    /** Evaluates {@code value}, which may be a subquery, once, and calls it {@code v} in the body. */
    static String once(String value, String body) {
        return "list_transform([" + value + "], lambda v: " + body + ")[1]";
    }

    /** Narrower integers would overflow where a server's do not. */
    private static String widened(Num number) {
        boolean small = !number.is(Trait.WIDE) || number.sql().matches("\\(?-?\\d{1,18}\\)?");
        return small ? "CAST(" + number.sql() + " AS BIGINT)" : number.sql();
    }

    private static Num inRange(Num number) {
        return number.is(Trait.MAYBE_UNSIGNED) && number.scale() == 0
                ? new Num("CAST(CAST(" + number.sql() + " AS UBIGINT) AS BIGINT)", 0, Set.of(Trait.MAYBE_UNSIGNED))
                : number;
    }

    private static int limited(int scale) {
        if (scale > MAX_SCALE) {
            throw new NotExact("a result of " + scale + " decimal places");
        }
        return scale;
    }

    private static String power(int digits) {
        if (digits > MAX_DIGITS) {
            throw new NotExact("a number of over " + MAX_DIGITS + " digits");
        }
        return "1" + "0".repeat(digits);
    }
}
