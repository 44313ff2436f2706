package org.shardscope.engine.sql;

import org.jspecify.annotations.Nullable;

/** A table, view or other object, unquoted. */
public record TableName(@Nullable String schema, String name) {
    public static TableName of(String name) {
        return new TableName(null, name);
    }

    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
