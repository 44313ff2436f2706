package org.shardscope.app.workbench.grid;

import java.util.Collections;
import java.util.Objects;
import javafx.collections.ObservableListBase;

/** The numbers 0, 1, 2 and so on as a table's items, in no memory at all. */
final class RowNumbers extends ObservableListBase<Integer> {
    private int size;

    void resize(int count) {
        beginChange();
        if (count > size) {
            nextAdd(size, count);
        } else if (count < size) {
            nextRemove(count, Collections.nCopies(size - count, 0));
        }
        size = count;
        endChange();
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
