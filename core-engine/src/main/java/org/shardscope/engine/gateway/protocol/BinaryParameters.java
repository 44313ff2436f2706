package org.shardscope.engine.gateway.protocol;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.shardscope.engine.gateway.session.charset.ClientCharsets;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.PayloadReader;

/** Reads the values of a COM_STMT_EXECUTE as literals. */
final class BinaryParameters {
    private static final int UNSIGNED = 0x8000;
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\d{1,100}(\\.\\d{0,100})?|\\.\\d{1,100})([eE][-+]?\\d{1,2})?");

    private BinaryParameters() {}

    /** {@code type} is the two bytes that the client sent: a field type and the unsigned flag. */
    static Literal read(PayloadReader in, int type, ClientCharsets charsets) {
        boolean unsigned = (type & UNSIGNED) != 0;
        return switch (FieldType.ofCode(type & 0xFF)) {
            case NULL -> Literal.NULL;
            case TINY -> integer(in, 1, unsigned);
            case SHORT, YEAR -> integer(in, 2, unsigned);
            case LONG, INT24 -> integer(in, 4, unsigned);
            case LONGLONG -> integer(in, 8, unsigned);
            case FLOAT -> Literal.of((double) Float.intBitsToFloat(in.int4()));
            case DOUBLE -> Literal.of(Double.longBitsToDouble(in.fixed(8)));
            case DECIMAL, OLD_DECIMAL -> decimal(in.lengthEncodedText());
            case DATE, NEW_DATE -> dateTime(padded(in), Literal.Kind.DATE);
            case DATETIME, TIMESTAMP -> dateTime(padded(in), Literal.Kind.TIMESTAMP);
            case TIME -> time(padded(in));
            default -> string(in.lengthEncodedBytes(), type, charsets);
        };
    }

    static Literal string(byte[] bytes, int type, ClientCharsets charsets) {
        return switch (FieldType.ofCode(type & 0xFF)) {
            case TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB, BIT, GEOMETRY, VECTOR -> Literal.compact("binary", bytes);
            default -> Literal.string(charsets.decode(bytes));
        };
    }

    private static Literal integer(PayloadReader in, int width, boolean unsigned) {
        long bits = in.fixed(width);
        int spare = Long.SIZE - Byte.SIZE * width;
        return unsigned ? Literal.of(new BigInteger(Long.toUnsignedString(bits))) : Literal.of(bits << spare >> spare);
    }

    private static Literal decimal(String text) {
        if (!DECIMAL.matcher(text).matches()) {
            throw new SqlError(ErrorCode.WRONG_VALUE_FOR_COLUMN, "Incorrect decimal value in a parameter");
        }
        return Literal.of(new BigDecimal(text));
    }

    /** A temporal value leaves out its trailing zero fields. */
    private static PayloadReader padded(PayloadReader in) {
        return new PayloadReader(Arrays.copyOf(in.bytes(in.int1()), 12));
    }

    private static Literal dateTime(PayloadReader in, Literal.Kind kind) {
        String date = String.format(Locale.ROOT, "%04d-%02d-%02d", in.int2(), in.int1(), in.int1());
        return Literal.temporal(kind, kind == Literal.Kind.DATE ? date : date + " " + clock(in.int1(), in));
    }

    private static Literal time(PayloadReader in) {
        String sign = in.int1() == 0 ? "" : "-";
        return Literal.temporal(Literal.Kind.TIME, sign + clock(in.fixed(4) * 24 + in.int1(), in));
    }

    private static String clock(long hours, PayloadReader in) {
        String whole = String.format(Locale.ROOT, "%02d:%02d:%02d", hours, in.int1(), in.int1());
        long micros = in.fixed(4);
        return micros == 0 ? whole : whole + String.format(Locale.ROOT, ".%06d", micros);
    }
}
