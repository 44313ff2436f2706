package org.shardscope.app.workbench.edit;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What waits to be done to one row. {@code cells} are by the result's column; in a new row the rest are DEFAULT. */
public record PendingRow(Kind kind, Map<Integer, CellValue> cells) {
    /** In the order of their statements, so that a deleted row's unique values are free for the others. */
    public enum Kind {
        DELETE,
        UPDATE,
        INSERT
    }

    PendingRow with(int column, CellValue value) {
        Map<Integer, CellValue> changed = new TreeMap<>(cells);
        changed.put(column, value);
        return new PendingRow(kind == Kind.DELETE ? Kind.UPDATE : kind, changed);
    }

    /** Empty if the cell stays as it was read. */
    public Optional<CellValue> cell(int column) {
        return Optional.ofNullable(cells.getOrDefault(column, kind == Kind.INSERT ? CellValue.DEFAULT : null));
    }
}
