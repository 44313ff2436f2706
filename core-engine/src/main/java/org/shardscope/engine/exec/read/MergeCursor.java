package org.shardscope.engine.exec.read;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.wire.Row;

/** Merges sorted inputs into one sorted stream. Among equal rows, the earlier input's come first. */
final class MergeCursor implements Cursor {
    private record Head(Row row, int input) {}

    private final List<? extends Cursor> inputs;
    private final PriorityQueue<Head> heads;
    private boolean started;

    MergeCursor(List<? extends Cursor> inputs, RowOrder order) {
        this.inputs = inputs;
        this.heads = new PriorityQueue<>(Comparator.comparing(Head::row, order).thenComparingInt(Head::input));
    }

    @Override
    public @Nullable Row next() {
        if (!started) {
            started = true;
            for (int input = 0; input < inputs.size(); input++) {
                advance(input);
            }
        }
        Head first = heads.poll();
        if (first == null) {
            return null;
        }
        advance(first.input());
        return first.row();
    }

    private void advance(int input) {
        Row row = inputs.get(input).next();
        if (row != null) {
            heads.add(new Head(row, input));
        }
    }

    @Override
    public void close() {
        Cursor.closeAll(inputs);
    }
}
