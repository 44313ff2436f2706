package org.shardscope.engine.plan.context;

import java.util.List;

/** A table as the column store holds it. {@code key} names the columns that tell its rows apart. */
public record StoredTable(String name, List<StoredColumn> columns, List<String> key) {
    public List<StoredColumn> keyColumns() {
        return columns.stream().filter(column -> key.contains(column.name())).toList();
    }
}
