package org.shardscope.app.workbench.store;

import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a table's tab shows.
 *
 * @param filter a condition, or empty
 * @param sortColumn empty for the order of the table's key
 */
public record BrowsedTable(String keyspace, String table, String filter, String sortColumn, boolean descending) {
    public BrowsedTable {
        Stream.of(keyspace, table, filter, sortColumn).forEach(Objects::requireNonNull);
    }

    public static BrowsedTable of(String keyspace, String table) {
        return new BrowsedTable(keyspace, table, "", "", false);
    }

    public boolean showsAll() {
        return filter.isEmpty() && sortColumn.isEmpty();
    }

    public BrowsedTable filtered(String condition) {
        return new BrowsedTable(keyspace, table, condition, sortColumn, descending);
    }

    public BrowsedTable sorted(String column, boolean down) {
        return new BrowsedTable(keyspace, table, filter, column, down);
    }
}
