package org.shardscope.engine.exec.write;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

    /** Whether one row takes values that another gives up, so that their order matters. */
    static boolean passOnValue(List<RowEdit> changes, List<Column> columns) {
        Set<List<String>> freed = new HashSet<>();
        List<RowEdit> altering = altering(changes, columns);
        for (RowEdit change : altering) {
            if (change.before() instanceof RowImage row && !row.hasNull(columns)) {
                freed.add(row.equalityKey(columns));
            }
        }
        return !freed.isEmpty()
                && afterImages(altering).stream()
                        .anyMatch(row -> !row.hasNull(columns) && freed.contains(row.equalityKey(columns)));
    }

    boolean alters(List<Column> columns) {
        return before == null || after == null || columns.stream().anyMatch(column -> !before.sameAs(after, column));
    }
}
