package org.shardscope.engine.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic and printing of numbers as the servers do them. */
public final class Numbers {
    /** The servers keep decimals in words of nine digits. */
    private static final int WORD_DIGITS = 9;

    private static final int MAX_PLAIN_EXPONENT = 15;
    private static final BigDecimal MIN_SIGNED = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal MAX_SIGNED = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final BigDecimal MAX_UNSIGNED = new BigDecimal("18446744073709551615");

    private Numbers() {}

    /** Reads an integer or decimal as a {@link BigDecimal}, and any other number as a {@link Double}. */
    public static Number parse(ValueType type, byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, ISO_8859_1);
        return type.isExactNumber() ? new BigDecimal(text) : Double.valueOf(text);
    }

    public static byte[] print(ValueType type, Number value) {
        String text = value instanceof BigDecimal exact && type.isExactNumber()
                ? exact.setScale(type.scale(), RoundingMode.HALF_UP).toPlainString()
                : print(value.doubleValue());
        return text.getBytes(ISO_8859_1);
    }

    /** The shortest digits that read back as the value, with an exponent only when it is very large or small. */
    static String print(double value) {
        if (value == 0) {
            return 1 / value < 0 ? "-0" : "0";
        }
        BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= -MAX_PLAIN_EXPONENT && (exponent < MAX_PLAIN_EXPONENT || digits.scale() > 0)) {
            return digits.toPlainString();
        }
        return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent;
    }

    /**
     * Divides to at least {@code scale} digits. A server fills whole words and cuts the quotient there, so when the
     * scale is itself a whole number of words the printed value is cut, not rounded.
     */
    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor, int scale) {
        int increment = Math.max(scale - dividend.scale(), 0);
        int operandDigits = wholeWords(dividend.scale()) + wholeWords(divisor.scale());
        int spare = operandDigits - dividend.scale() - divisor.scale();
        return dividend.divide(divisor, wholeWords(operandDigits + Math.max(increment - spare, 0)), RoundingMode.DOWN);
    }

    private static int wholeWords(int digits) {
        return Math.ceilDiv(digits, WORD_DIGITS) * WORD_DIGITS;
    }

    /** Fails as a server does when a result does not fit its type. */
    public static Number checkRange(ValueType type, Number value, String expression) {
        if (value instanceof BigDecimal exact && type.is(ValueType.Kind.INTEGER)) {
            boolean unsigned = type.isUnsigned();
            if (exact.compareTo(unsigned ? BigDecimal.ZERO : MIN_SIGNED) < 0
                    || exact.compareTo(unsigned ? MAX_UNSIGNED : MAX_SIGNED) > 0) {
                throw outOfRange(unsigned ? "BIGINT UNSIGNED" : "BIGINT", expression);
            }
        } else if (value instanceof Double floating && floating.isInfinite()) {
            throw outOfRange("DOUBLE", expression);
        }
        return value;
    }

    private static SqlError outOfRange(String type, String expression) {
        return new SqlError(ErrorCode.OUT_OF_RANGE, type + " value is out of range in '" + expression + "'");
    }
}
