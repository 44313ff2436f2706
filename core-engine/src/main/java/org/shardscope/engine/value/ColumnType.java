package org.shardscope.engine.value;

/**
 * The type of a result column, as a server describes it.
 *
 * <p>Servers are asked not to convert results, so {@code collationId} is the expression's own collation and the
 * values are in its character set.
 */
public record ColumnType(FieldType type, int collationId, long length, int flags, int decimals) {
    public static final int BINARY_COLLATION = 63;
    public static final int UTF8MB4_GENERAL_CI = 45;

    public static final int NOT_NULL_FLAG = 1;
    public static final int UNSIGNED_FLAG = 32;
    public static final int ZEROFILL_FLAG = 64;
    public static final int BINARY_FLAG = 128;
    public static final int ENUM_FLAG = 256;
    public static final int SET_FLAG = 2048;

    public static final ColumnType TEXT = new ColumnType(FieldType.VAR_STRING, UTF8MB4_GENERAL_CI, 1024, 0, 0);
    public static final ColumnType BIGINT = new ColumnType(FieldType.LONGLONG, BINARY_COLLATION, 20, BINARY_FLAG, 0);

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }
}
