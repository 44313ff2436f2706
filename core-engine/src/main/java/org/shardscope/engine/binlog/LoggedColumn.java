package org.shardscope.engine.binlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.PayloadReader;

/** One column of a table map, which reads its values from row images. */
final class LoggedColumn {
    private static final int TIMESTAMP2 = 17;
    private static final int DATETIME2 = 18;
    private static final int TIME2 = 19;

    final FieldType type;
    final List<byte[]> labels = new ArrayList<>();
    boolean unsigned;
    int collation;

    private final ServerKind server;
    /** By type: the bytes of a value or of its length, the longest value, the precision, or the digits of a fraction. */
    private final int size;

    private final int scale;

    LoggedColumn(ServerKind server, int code, PayloadReader sizes) {
        this.server = server;
        FieldType declared =
                switch (code) {
                    case TIMESTAMP2 -> FieldType.TIMESTAMP;
                    case DATETIME2 -> FieldType.DATETIME;
                    case TIME2 -> FieldType.TIME;
                    default -> FieldType.ofCode(code);
                };
        if (declared == FieldType.STRING) {
            // The first byte is the real type, with the two high bits of the length folded in.
            int first = sizes.int1();
            type = FieldType.ofCode(first | 0x30);
            size = sizes.int1() | (~first & 0x30) << 4;
        } else {
            type = declared;
            size = switch (type) {
                case VARCHAR, VAR_STRING -> sizes.int2();
                case BIT -> (sizes.int1() + 7) / 8 + sizes.int1();
                case FLOAT, DOUBLE, BLOB, JSON, GEOMETRY, VECTOR, TIMESTAMP, DATETIME, TIME, DECIMAL -> sizes.int1();
                default -> 0;
            };
        }
        scale = type == FieldType.DECIMAL ? sizes.int1() : 0;
    }

    boolean isNumeric() {
        return switch (type) {
            case TINY, SHORT, INT24, LONG, LONGLONG, YEAR, FLOAT, DOUBLE, DECIMAL -> true;
            default -> false;
        };
    }

    /** Whether the table map gives it a character set. */
    boolean isText() {
        return switch (type) {
            case STRING, VARCHAR, VAR_STRING, BLOB, VECTOR -> true;
            case GEOMETRY -> server == ServerKind.MARIADB;
            default -> false;
        };
    }

    boolean hasLabels() {
        return type == FieldType.ENUM || type == FieldType.SET;
    }

    byte[] read(PayloadReader in) {
        return switch (type) {
            case VARCHAR, VAR_STRING -> string(in);
            case STRING -> collation == ColumnType.BINARY_COLLATION ? Arrays.copyOf(string(in), size) : string(in);
            case BLOB, GEOMETRY, VECTOR -> in.bytes(in.fixed(size));
            case JSON -> JsonText.of(in.bytes(in.fixed(size)));
            case BIT -> in.bytes(size);
            case ENUM -> {
                int index = (int) in.fixed(size);
                yield index == 0 ? new byte[0] : labels.get(index - 1);
            }
            case SET -> members(in.fixed(size));
            default -> text(in).getBytes(ISO_8859_1);
        };
    }

    private String text(PayloadReader in) {
        return switch (type) {
            case TINY -> integer(in, 1);
            case SHORT -> integer(in, 2);
            case INT24 -> integer(in, 3);
            case LONG -> integer(in, 4);
            case LONGLONG -> integer(in, 8);
            case FLOAT -> Double.toString(Float.intBitsToFloat(in.int4()));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(in.fixed(8)));
            case DECIMAL -> PackedValues.decimal(in, size, scale);
            case YEAR -> PackedValues.year(in);
            case DATE -> PackedValues.date(in);
            case TIME -> PackedValues.time(in, size);
            case DATETIME -> PackedValues.dateTime(in, size);
            case TIMESTAMP -> PackedValues.timestamp(in, size);
            default -> throw SqlError.unsupported("following a column of type " + type);
        };
    }

    private byte[] string(PayloadReader in) {
        return in.bytes(in.fixed(size > 255 ? 2 : 1));
    }

    private String integer(PayloadReader in, int width) {
        long bits = in.fixed(width);
        int unused = Long.SIZE - Byte.SIZE * width;
        return unsigned ? Long.toUnsignedString(bits) : Long.toString(bits << unused >> unused);
    }

    private byte[] members(long bits) {
        byte[] comma = Collations.of(server)
                .byId(collation)
                .map(known -> known.characterSet().encode(","))
                .orElse(new byte[] {','});
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int i = 0; i < labels.size(); i++) {
            if ((bits >>> i & 1) != 0) {
                if (text.size() > 0) {
                    text.writeBytes(comma);
                }
                text.writeBytes(labels.get(i));
            }
        }
        return text.toByteArray();
    }
}
