package org.shardscope.app.workbench.grid;

import java.util.Objects;
import javafx.collections.ObservableListBase;

/** The numbers 0, 1, 2 and so on as a table's items, in no memory at all. */
final class RowNumbers extends ObservableListBase<Integer> {
    private int size;

    void growTo(int count) {
        if (count > size) {
            beginChange();
            nextAdd(size, count);
            size = count;
            endChange();
        }
    }

    @Override
    public Integer get(int index) {
        return Objects.checkIndex(index, size);
    }

    @Override
    public int size() {
        return size;
    }
}
