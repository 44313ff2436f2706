package org.shardscope.engine.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.FieldType;

/** How a cell that one server sent is written as a literal, so that another server stores the very same value. */
public enum CellForm {
    /** An integer, a decimal or a year. */
    NUMBER,
    /** Exact only if the cell was read {@link #widened}, or from the binary log. */
    FLOAT,
    DOUBLE,
    BIT,
    /** A date or a time, as a string: a typed literal cannot spell a date with a zero part. */
    TEMPORAL,
    STRING;

    private static final Literal ZERO = Literal.number(Literal.Kind.FLOAT, "0e0");

    public static CellForm of(FieldType type) {
        return switch (type) {
            case TINY, SHORT, INT24, LONG, LONGLONG, YEAR, DECIMAL, OLD_DECIMAL -> NUMBER;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case BIT -> BIT;
            case DATE, NEW_DATE, DATETIME, TIMESTAMP, TIME -> TEMPORAL;
            case VARCHAR, VAR_STRING, STRING, ENUM, SET, TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB -> STRING;
            case JSON, NULL, GEOMETRY, VECTOR -> STRING;
        };
    }

    /** From a type as information_schema's DATA_TYPE, such as {@code int} */
    public static CellForm ofDataType(String dataType) {
        return switch (dataType) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "year" -> NUMBER;
            case "float" -> FLOAT;
            case "double" -> DOUBLE;
            case "bit" -> BIT;
            case "date", "time", "datetime", "timestamp" -> TEMPORAL;
            default -> STRING;
        };
    }

    /** Reads a FLOAT, or a DOUBLE with a fixed scale, with all its digits. Minus zero becomes zero, which it equals. */
    public static Expression widened(Expression value) {
        return new Binary(Operator.ADD, value, ZERO);
    }

    /** The same for a column's name as SQL. */
    public static String widened(String column) {
        return column + " + " + ZERO.sql();
    }

    /** As {@link #widened(String)}, for a copy that must keep the sign of a zero. */
    public static String widenedWithSign(String column) {
        return column + " * 1e0";
    }

    /** {@code charset} is that of a string's bytes, or "binary"; the other forms ignore it */
    public Literal literal(byte @Nullable [] cell, String charset) {
        if (cell == null) {
            return Literal.NULL;
        }
        return switch (this) {
            case NUMBER -> Literal.of(new BigDecimal(ascii(cell)));
            case FLOAT -> Literal.of((double) Float.parseFloat(ascii(cell)));
            case DOUBLE -> Literal.of(Double.parseDouble(ascii(cell)));
            case BIT -> Literal.of(new BigInteger(1, cell));
            case TEMPORAL -> Literal.string(ascii(cell));
            case STRING -> Literal.encoded(charset, cell);
        };
    }

    private static String ascii(byte[] cell) {
        return new String(cell, US_ASCII);
    }
}
