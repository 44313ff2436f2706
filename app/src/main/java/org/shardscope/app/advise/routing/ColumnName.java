package org.shardscope.app.advise.routing;

/** A column and its table, spelt as the schema spells them. */
public record ColumnName(String table, String column) {
    @Override
    public String toString() {
        return table + "." + column;
    }
}
