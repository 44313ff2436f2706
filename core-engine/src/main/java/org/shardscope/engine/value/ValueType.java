package org.shardscope.engine.value;

import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;

/** A result column's type, classed by what the engine may do with its text and still match the server. */
public record ValueType(
        Kind kind, ColumnType column, @Nullable Collation collation) {
    /** What the protocol reports as the scale of a floating-point value that prints all its digits. */
    private static final int FLOATING_SCALE = 31;

    /** A server sorts these by weight strings that disagree with its own comparison, so no merge can follow it. */
    private static final Pattern SORTED_UNLIKE_COMPARED = Pattern.compile(
            "(big5|gb18030)_chinese_.*|euckr_korean_.*|tis620_thai_.*|.*_nopad_ai_cs|(ucs2|utf16|utf32)_thai_520_w2");

    public static final ValueType UNKNOWN = new ValueType(Kind.UNKNOWN, ColumnType.TEXT, null);
    public static final ValueType BIGINT = new ValueType(Kind.INTEGER, ColumnType.BIGINT, null);
    public static final ValueType NULL = new ValueType(Kind.NULL, numeric(FieldType.NULL, 0, 0, 0), null);
    public static final ValueType DOUBLE =
            new ValueType(Kind.DOUBLE, numeric(FieldType.DOUBLE, 23, 0, FLOATING_SCALE), null);

    public enum Kind {
        INTEGER,
        DECIMAL,
        DOUBLE,
        /** FLOAT, or DOUBLE with a fixed scale: the text has fewer digits than the value. */
        ROUNDED,
        /** A string, binary or not, in a collation that the library knows. */
        TEXT,
        /** ENUM or SET: compared as text, but sorted by position. */
        ENUMERATED,
        YEAR,
        DATE,
        DATETIME,
        /** Local time, which repeats an hour when clocks go back. */
        TIMESTAMP,
        TIME,
        NULL,
        /** JSON, BIT, geometry, UUID, or text in an unknown or erratic collation: only a server can compare these. */
        OPAQUE,
        /** Planned offline, with no server to ask. */
        UNKNOWN
    }

    public static ValueType of(ColumnType column, Collations collations) {
        Kind kind =
                switch (column.type()) {
                    case TINY, SHORT, INT24, LONG, LONGLONG -> Kind.INTEGER;
                    case DECIMAL, OLD_DECIMAL -> Kind.DECIMAL;
                    case DOUBLE -> column.decimals() >= FLOATING_SCALE ? Kind.DOUBLE : Kind.ROUNDED;
                    case FLOAT -> Kind.ROUNDED;
                    // YEAR(2) prints 1901 and 2001 alike.
                    case YEAR -> column.length() == 2 ? Kind.OPAQUE : Kind.YEAR;
                    case DATE, NEW_DATE -> Kind.DATE;
                    case DATETIME -> Kind.DATETIME;
                    case TIMESTAMP -> Kind.TIMESTAMP;
                    case TIME -> Kind.TIME;
                    case NULL -> Kind.NULL;
                    case BIT, JSON, GEOMETRY, VECTOR -> Kind.OPAQUE;
                    case ENUM, SET -> Kind.ENUMERATED;
                    case VARCHAR, VAR_STRING, STRING, TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB ->
                        column.has(ColumnType.ENUM_FLAG | ColumnType.SET_FLAG) ? Kind.ENUMERATED : Kind.TEXT;
                };
        if (kind != Kind.TEXT && kind != Kind.ENUMERATED) {
            return new ValueType(kind, column, null);
        }
        Collation collation = collations
                .byId(column.collationId())
                .filter(known -> !SORTED_UNLIKE_COMPARED.matcher(known.name()).matches())
                .orElse(null);
        return new ValueType(collation == null ? Kind.OPAQUE : kind, column, collation);
    }

    public static ValueType integer(boolean unsigned) {
        return new ValueType(
                Kind.INTEGER, numeric(FieldType.LONGLONG, 20, unsigned ? ColumnType.UNSIGNED_FLAG : 0, 0), null);
    }

    public static ValueType decimal(int scale) {
        return new ValueType(Kind.DECIMAL, numeric(FieldType.DECIMAL, scale > 0 ? 67 : 66, 0, scale), null);
    }

    private static ColumnType numeric(FieldType type, int length, int flags, int scale) {
        return new ColumnType(type, ColumnType.BINARY_COLLATION, length, flags | ColumnType.BINARY_FLAG, scale);
    }

    public ValueType asOpaque() {
        return new ValueType(Kind.OPAQUE, column, null);
    }

    public boolean is(Kind wanted) {
        return kind == wanted;
    }

    public boolean isExactNumber() {
        return kind == Kind.INTEGER || kind == Kind.DECIMAL;
    }

    public boolean isNumber() {
        return isExactNumber() || kind == Kind.DOUBLE;
    }

    public boolean isString() {
        return kind == Kind.TEXT || kind == Kind.ENUMERATED;
    }

    public boolean isUnsigned() {
        return column.has(ColumnType.UNSIGNED_FLAG);
    }

    /** A zero date in a NOT NULL column counts as NULL in some places and not in others. */
    public boolean mayHideZeroDate() {
        return (kind == Kind.DATE || kind == Kind.DATETIME) && column.has(ColumnType.NOT_NULL_FLAG);
    }

    public int scale() {
        return kind == Kind.INTEGER ? 0 : column.decimals();
    }

    /** Whether the order of the text, under {@link #ordering()}, is the order of the server's ORDER BY. */
    public boolean sortsByItsText() {
        return kind != Kind.ROUNDED && kind != Kind.ENUMERATED && kind != Kind.TIMESTAMP && kind != Kind.OPAQUE;
    }

    /** Whether {@code =} and {@code <} between the two types are decided by this type's {@link #ordering()}. */
    public boolean comparesLike(ValueType other) {
        if (kind == Kind.UNKNOWN || other.kind == Kind.UNKNOWN) {
            return true;
        }
        return switch (kind) {
            case INTEGER, DECIMAL -> other.isExactNumber();
            case TEXT, ENUMERATED -> other.isString() && column.collationId() == other.column.collationId();
            case DOUBLE, YEAR, DATE, TIME -> other.kind == kind;
            case DATETIME -> other.kind == kind && scale() == other.scale();
            case ROUNDED, TIMESTAMP, NULL, OPAQUE, UNKNOWN -> false;
        };
    }

    public ValueOrdering ordering() {
        return switch (kind) {
            case INTEGER, DECIMAL, YEAR -> ValueOrdering.EXACT_NUMBERS;
            case DOUBLE -> ValueOrdering.DOUBLES;
            case TEXT, ENUMERATED -> ValueOrdering.of(Objects.requireNonNull(collation));
            case DATE, DATETIME, NULL -> ValueOrdering.BYTES;
            case TIME -> ValueOrdering.TIMES;
            case ROUNDED, TIMESTAMP, OPAQUE, UNKNOWN ->
                throw new IllegalStateException("the engine cannot compare values of kind " + kind);
        };
    }
}
