package org.shardscope.engine.catalog;

import java.util.List;

/** A table's definition, which is the same on each shard. */
public record TableSchema(
        String name, List<Column> columns, List<Key> keys, List<ForeignKey> foreignKeys, boolean hasTriggers) {

    /** An index. The primary key has the name {@code PRIMARY}. */
    public record Key(String name, List<String> columns, boolean unique) {
        public boolean primary() {
            return name.equals("PRIMARY");
        }
    }

    /** A foreign key of this table. The actions are upper case, as in {@code CASCADE} and {@code SET NULL}. */
    public record ForeignKey(
            String name,
            List<String> columns,
            String parentTable,
            List<String> parentColumns,
            String onDelete,
            String onUpdate) {}

    public TableSchema {
        columns = List.copyOf(columns);
        keys = List.copyOf(keys);
        foreignKeys = List.copyOf(foreignKeys);
    }

    /** Empty if the table has none. */
    public List<String> primaryKey() {
        return keys.stream().filter(Key::primary).findFirst().map(Key::columns).orElse(List.of());
    }
}
