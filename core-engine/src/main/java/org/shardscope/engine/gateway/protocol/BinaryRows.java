package org.shardscope.engine.gateway.protocol;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.regex.Pattern;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.wire.PayloadWriter;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Row;

/** Turns text rows into the binary rows that answer a prepared statement. */
final class BinaryRows {
    private static final int NULL_BITMAP_OFFSET = 2;
    private static final Pattern NOT_DIGITS = Pattern.compile("\\D");

    private BinaryRows() {}

    static PayloadWriter encode(Row row, List<ColumnDefinition> columns) {
        byte[] nulls = new byte[(row.size() + NULL_BITMAP_OFFSET + 7) / 8];
        for (int column = 0; column < row.size(); column++) {
            if (row.isNull(column)) {
                int bit = column + NULL_BITMAP_OFFSET;
                nulls[bit / 8] |= (byte) (1 << (bit % 8));
            }
        }
        PayloadWriter out = new PayloadWriter().int1(Protocol.OK_HEADER).bytes(nulls);
        for (int column = 0; column < row.size(); column++) {
            if (!row.isNull(column)) {
                write(row, column, columns.get(column).type().type(), out);
            }
        }
        return out;
    }

    private static void write(Row row, int column, FieldType type, PayloadWriter out) {
        switch (type) {
            case TINY -> out.fixed(integer(text(row, column)), 1);
            case SHORT, YEAR -> out.fixed(integer(text(row, column)), 2);
            case LONG, INT24 -> out.fixed(integer(text(row, column)), 4);
            case LONGLONG -> out.fixed(integer(text(row, column)), 8);
            case FLOAT -> out.int4(Float.floatToIntBits(Float.parseFloat(text(row, column))));
            case DOUBLE -> out.fixed(Double.doubleToLongBits(Double.parseDouble(text(row, column))), 8);
            case DATE, NEW_DATE, DATETIME, TIMESTAMP -> dateTime(text(row, column), out);
            case TIME -> time(text(row, column), out);
            default ->
                out.lengthEncoded(row.length(column)).bytes(row.payload(), row.offset(column), row.length(column));
        }
    }

    private static String text(Row row, int column) {
        return requireNonNull(row.text(column));
    }

    private static long integer(String text) {
        return text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text);
    }

    private static void dateTime(String text, PayloadWriter out) {
        int[] parts = parts(text, 6);
        int length = parts[6] != 0
                ? 11
                : parts[3] + parts[4] + parts[5] != 0 ? 7 : parts[0] + parts[1] + parts[2] != 0 ? 4 : 0;
        out.int1(length);
        if (length >= 4) {
            out.int2(parts[0]).int1(parts[1]).int1(parts[2]);
        }
        if (length >= 7) {
            out.int1(parts[3]).int1(parts[4]).int1(parts[5]);
        }
        if (length == 11) {
            out.int4(parts[6]);
        }
    }

    private static void time(String text, PayloadWriter out) {
        boolean negative = text.startsWith("-");
        int[] parts = parts(negative ? text.substring(1) : text, 3);
        out.int1(parts[3] != 0 ? 12 : 8).int1(negative ? 1 : 0);
        out.int4(parts[0] / 24).int1(parts[0] % 24).int1(parts[1]).int1(parts[2]);
        if (parts[3] != 0) {
            out.int4(parts[3]);
        }
    }

    /** The {@code whole} numbers of a date or time, zero where missing, and then its microseconds. */
    private static int[] parts(String text, int whole) {
        String[] fields = NOT_DIGITS.split(text, -1);
        int[] parts = new int[whole + 1];
        for (int i = 0; i < fields.length; i++) {
            parts[i] = Integer.parseInt(i < whole ? fields[i] : (fields[i] + "00000").substring(0, 6));
        }
        return parts;
    }
}
