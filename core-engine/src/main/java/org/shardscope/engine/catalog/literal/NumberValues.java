package org.shardscope.engine.catalog.literal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Expression.Literal;

/** An integer or DECIMAL column, which holds the numbers of one scale from {@code min} to {@code max}. */
public record NumberValues(BigDecimal min, BigDecimal max, int scale) implements ColumnValues {
    /** Two different numbers of at most this many digits are different doubles too. */
    static final int DOUBLE_DIGITS = 15;

    private static final Pattern PLAIN_NUMBER = Pattern.compile("[+-]?[0-9]{1,65}(\\.[0-9]{1,30})?");
    private static final int MAX_LITERAL_LENGTH = 66;

    public static NumberValues of(Column column) {
        if (TypeFamily.of(column) == TypeFamily.DECIMAL) {
            List<Integer> sizes = column.typeSizes();
            int scale = sizes.size() > 1 ? sizes.getLast() : 0;
            BigInteger limit = BigInteger.TEN.pow(sizes.isEmpty() ? 10 : sizes.getFirst());
            BigDecimal max = new BigDecimal(limit.subtract(BigInteger.ONE), scale);
            return new NumberValues(column.unsigned() ? BigDecimal.ZERO : max.negate(), max, scale);
        }
        int bits =
                switch (column.dataType()) {
                    case "tinyint" -> 8;
                    case "smallint" -> 16;
                    case "mediumint" -> 24;
                    case "int" -> 32;
                    default -> 64;
                };
        BigDecimal limit = new BigDecimal(BigInteger.ONE.shiftLeft(column.unsigned() ? bits : bits - 1));
        return new NumberValues(
                column.unsigned() ? BigDecimal.ZERO : limit.negate(), limit.subtract(BigDecimal.ONE), 0);
    }

    @Override
    public @Nullable VindexValue stored(Literal literal) {
        BigDecimal number = number(literal);
        if (number == null || (number.signum() < 0 && min.signum() == 0)) {
            return null;
        }
        BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
        return holds(rounded) && (isExact(literal) || rounded.compareTo(number) == 0) ? value(rounded) : null;
    }

    @Override
    public ValueMatch comparedNotNull(Literal literal, KeyFunction.Input input) {
        BigDecimal number = number(literal);
        if (number == null) {
            return ValueMatch.Unmatched.CANNOT_TELL;
        }
        BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
        boolean held = holds(rounded) && rounded.compareTo(number) == 0;
        // Through an index, MariaDB finds 4 for 3.6.
        if (isExact(literal) && rounded.compareTo(number) == 0) {
            return held ? new ValueMatch.Value(value(rounded)) : ValueMatch.Unmatched.NO_ROW;
        }
        // A string or a float is compared as a double, to which several long numbers may be equal.
        return ValueMatch.of(held && rounded.precision() <= DOUBLE_DIGITS ? value(rounded) : null);
    }

    @Override
    public boolean equalValuesAgree(KeyFunction.Input input) {
        return true;
    }

    /** Drops the zeros of ZEROFILL. */
    @Override
    public VindexValue ofCell(byte[] cell) {
        return value(new BigDecimal(new String(cell, US_ASCII)));
    }

    private static boolean isExact(Literal literal) {
        return literal.kind() != Literal.Kind.STRING && literal.kind() != Literal.Kind.FLOAT;
    }

    private static @Nullable BigDecimal number(Literal literal) {
        String text = literal.value();
        return switch (literal.kind()) {
            case INTEGER, DECIMAL, BOOLEAN -> text.length() <= MAX_LITERAL_LENGTH ? new BigDecimal(text) : null;
            case STRING ->
                StringValues.isUtf8(literal) && PLAIN_NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
            case FLOAT -> {
                double number = Double.parseDouble(text);
                yield Math.abs(number) < 1e15 ? new BigDecimal(number) : null;
            }
            case NULL, HEX, BIT, DATE, TIME, TIMESTAMP -> null;
        };
    }

    private boolean holds(BigDecimal number) {
        return number.compareTo(min) >= 0 && number.compareTo(max) <= 0;
    }

    private VindexValue value(BigDecimal number) {
        return scale == 0 ? VindexValue.ofInteger(number.toString()) : VindexValue.ofText(number.toPlainString());
    }
}
