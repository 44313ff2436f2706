package org.shardscope.engine.value;

/** The column types of the MySQL protocol. */
public enum FieldType {
    OLD_DECIMAL(0),
    TINY(1),
    SHORT(2),
    LONG(3),
    FLOAT(4),
    DOUBLE(5),
    NULL(6),
    TIMESTAMP(7),
    LONGLONG(8),
    INT24(9),
    DATE(10),
    TIME(11),
    DATETIME(12),
    YEAR(13),
    NEW_DATE(14),
    VARCHAR(15),
    BIT(16),
    VECTOR(242),
    JSON(245),
    DECIMAL(246),
    ENUM(247),
    SET(248),
    TINY_BLOB(249),
    MEDIUM_BLOB(250),
    LONG_BLOB(251),
    BLOB(252),
    VAR_STRING(253),
    STRING(254),
    GEOMETRY(255);

    private static final FieldType[] ALL = values();

    private final int code;

    FieldType(int code) {
        this.code = code;
    }

    public static FieldType ofCode(int code) {
        for (FieldType type : ALL) {
            if (type.code == code) {
                return type;
            }
        }
        throw SqlError.unsupported("the column type with protocol code " + code);
    }

    public int code() {
        return code;
    }
}
