package org.shardscope.engine.exec.write;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;

/** One row's change. A new row has no {@code before}, and a deleted one no {@code after}. */
record RowEdit(@Nullable RowImage before, @Nullable RowImage after) {
    static List<RowImage> afterImages(List<RowEdit> changes) {
        return changes.stream()
                .flatMap(change -> Stream.ofNullable(change.after()))
                .toList();
    }

    static List<RowEdit> altering(List<RowEdit> changes, List<Column> columns) {
        return changes.stream().filter(change -> change.alters(columns)).toList();
    }

    boolean alters(List<Column> columns) {
        return before == null || after == null || columns.stream().anyMatch(column -> !before.sameAs(after, column));
    }
}
