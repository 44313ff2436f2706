package org.shardscope.engine.value;

/** One column of a result: where it comes from, what the client calls it, and its type. */
public record ColumnDefinition(
        String schema, String table, String originalTable, String name, String originalName, ColumnType type) {

    /** A column that no table holds. */
    public static ColumnDefinition computed(String name, ColumnType type) {
        return new ColumnDefinition("", "", "", name, "", type);
    }
}
