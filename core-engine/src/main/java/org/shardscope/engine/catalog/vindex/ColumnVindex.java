package org.shardscope.engine.catalog.vindex;

import java.util.List;

/**
 * A vindex over some columns of a table.
 *
 * @param owned whether it is a lookup that writes to this table must keep up to date
 */
public record ColumnVindex(Vindex vindex, List<String> columns, boolean owned) {
    /** The position of a column among {@link #columns}, or -1. */
    public int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).equalsIgnoreCase(column)) {
                return i;
            }
        }
        return -1;
    }
}
