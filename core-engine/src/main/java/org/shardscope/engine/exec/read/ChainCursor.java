package org.shardscope.engine.exec.read;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** The rows of several inputs, one input after the other. */
final class ChainCursor implements Cursor {
    private final Iterator<Cursor> inputs;
    private final List<Cursor> opened;
    private @Nullable Cursor current;

    private ChainCursor(Iterator<Cursor> inputs, List<Cursor> opened) {
        this.inputs = inputs;
        this.opened = opened;
    }

    static Cursor over(List<RowStream> streams) {
        return of(streams.stream().map(Cursor::over).toList());
    }

    static Cursor of(List<Cursor> cursors) {
        return new ChainCursor(cursors.iterator(), cursors);
    }

    /** Opens each input only once the one before has ended, since they may need the same shards. */
    static <T> Cursor opening(List<T> inputs, Function<T, Cursor> open) {
        Iterator<T> remaining = inputs.iterator();
        return new ChainCursor(
                new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return remaining.hasNext();
                    }

                    @Override
                    public Cursor next() {
                        return open.apply(remaining.next());
                    }
                },
                List.of());
    }

    @Override
    public @Nullable Row next() {
        while (current != null || inputs.hasNext()) {
            Cursor input = current != null ? current : inputs.next();
            current = input;
            Row row = input.next();
            if (row != null) {
                return row;
            }
            current = null;
            input.close();
        }
        return null;
    }

    @Override
    public void close() {
        Cursor.closeAll(current == null || !opened.isEmpty() ? opened : List.of(current));
    }
}
