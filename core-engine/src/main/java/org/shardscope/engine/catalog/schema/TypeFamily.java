package org.shardscope.engine.catalog.schema;

/** Column types that store and compare values alike. */
public enum TypeFamily {
    UNKNOWN,
    INTEGER,
    DECIMAL,
    FLOATING,
    TEXT,
    BINARY,
    ENUM,
    DATE,
    DATETIME,
    OTHER;

    public static TypeFamily of(Column column) {
        return switch (column.dataType()) {
            case "" -> UNKNOWN;
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> INTEGER;
            case "decimal" -> DECIMAL;
            case "float", "double" -> FLOATING;
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> TEXT;
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> BINARY;
            case "enum" -> ENUM;
            case "date" -> DATE;
            case "datetime" -> DATETIME;
            default -> OTHER;
        };
    }
}
