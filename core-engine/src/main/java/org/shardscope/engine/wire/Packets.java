package org.shardscope.engine.wire;

import java.util.function.Function;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** The layouts that are both read from servers and written to clients. */
public final class Packets {
    private static final int COLUMN_FIXED_FIELDS = 12;
    private static final int SQL_STATE_LENGTH = 5;

    private Packets() {}

    /** The first byte, which tells what kind of packet this is, or -1 for an empty one. */
    public static int header(byte[] payload) {
        return payload.length == 0 ? -1 : payload[0] & 0xFF;
    }

    public static SqlError readError(byte[] payload) {
        PayloadReader in = new PayloadReader(payload).skip(1);
        int code = in.int2();
        boolean hasState = in.remaining() > SQL_STATE_LENGTH && payload[3] == '#';
        String state = hasState ? SqlText.decode(in.skip(1).bytes(SQL_STATE_LENGTH)) : "HY000";
        return new SqlError(code, state, SqlText.decode(in.rest()));
    }

    public static PayloadWriter error(SqlError error, Function<String, byte[]> encoder) {
        return new PayloadWriter()
                .int1(Protocol.ERROR_HEADER)
                .int2(error.code())
                .int1('#')
                .bytes(SqlText.encode(error.sqlState()))
                .bytes(encoder.apply(error.getMessage()));
    }

    public static ColumnDefinition readColumn(byte[] payload) {
        PayloadReader in = new PayloadReader(payload);
        in.skip(in.lengthEncoded());
        String schema = in.lengthEncodedText();
        String table = in.lengthEncodedText();
        String originalTable = in.lengthEncodedText();
        String name = in.lengthEncodedText();
        String originalName = in.lengthEncodedText();
        int collation = in.skip(1).int2();
        long length = in.fixed(4);
        FieldType type = FieldType.ofCode(in.int1());
        int flags = in.int2();
        return new ColumnDefinition(
                schema,
                table,
                originalTable,
                name,
                originalName,
                new ColumnType(type, collation, length, flags, in.int1()));
    }

    public static PayloadWriter column(ColumnDefinition column, Function<String, byte[]> encoder) {
        ColumnType type = column.type();
        return new PayloadWriter()
                .lengthEncodedBytes(encoder.apply("def"))
                .lengthEncodedBytes(encoder.apply(column.schema()))
                .lengthEncodedBytes(encoder.apply(column.table()))
                .lengthEncodedBytes(encoder.apply(column.originalTable()))
                .lengthEncodedBytes(encoder.apply(column.name()))
                .lengthEncodedBytes(encoder.apply(column.originalName()))
                .int1(COLUMN_FIXED_FIELDS)
                .int2(type.collationId())
                .fixed(type.length(), 4)
                .int1(type.type().code())
                .int2(type.flags())
                .int1(type.decimals())
                .zeros(2);
    }
}
