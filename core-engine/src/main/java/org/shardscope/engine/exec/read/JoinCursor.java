package org.shardscope.engine.exec.read;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.Scalar;
import org.shardscope.engine.plan.route.JoinGraph.JoinKind;
import org.shardscope.engine.wire.Row;

/** Runs {@link PlanOperator.Join}. */
final class JoinCursor implements Cursor {
    private static final class Entry {
        final Row row;
        boolean matched;

        Entry(Row row) {
            this.row = row;
        }
    }

    private final PlanOperator.Join join;
    private final Execution execution;
    private final RowOrder leftKeys;
    private final RowOrder rightKeys;
    private final RowBuffer buffer;
    private final Deque<Row> ready = new ArrayDeque<>();
    private final Map<String, List<Entry>> table = new HashMap<>();
    private List<Entry> batch = List.of();
    /** The left rows that did not fit in the first batch. */
    private Cursor overflow = Cursor.over(List.of());

    private @Nullable Cursor right;

    JoinCursor(PlanOperator.Join join, Execution execution) {
        this.join = join;
        this.execution = execution;
        this.leftKeys = new RowOrder(join.matching().leftKeys());
        this.rightKeys = new RowOrder(join.matching().rightKeys());
        // The hash table takes about as much again as its rows.
        this.buffer = new RowBuffer(Execution.memory() / 2);
        // The left side must end before the right starts, since they share their connections.
        try (Cursor left = execution.open(join.left())) {
            if (buffer.fill(left)) {
                overflow = SpillFile.of(left);
            }
        }
    }

    @Override
    public @Nullable Row next() {
        while (ready.isEmpty()) {
            if (right == null && !startBatch()) {
                return null;
            }
            Cursor rows = Objects.requireNonNull(right);
            Row row = rows.next();
            if (row != null) {
                probe(row);
            } else {
                rows.close();
                right = null;
                finishBatch();
            }
        }
        return ready.poll();
    }

    private boolean startBatch() {
        buffer.fill(overflow);
        batch = buffer.drain().stream().map(Entry::new).toList();
        if (batch.isEmpty()) {
            return false;
        }
        List<ValueCollector> passed = join.matching().passed().stream()
                .map(values -> new ValueCollector(values, false))
                .toList();
        for (Entry entry : batch) {
            if (!leftKeys.hasNull(entry.row)) {
                table.computeIfAbsent(leftKeys.equalityKey(entry.row), _ -> new ArrayList<>(1))
                        .add(entry);
                for (ValueCollector values : passed) {
                    values.add(entry.row);
                }
            }
        }
        passed.forEach(values -> values.bindIn(execution.arguments()));
        right = execution.open(join.right());
        return true;
    }

    private void probe(Row row) {
        execution.checkCancelled();
        Scalar residual = join.matching().residual();
        boolean yieldsPairs = join.kind() == JoinKind.INNER || join.kind() == JoinKind.LEFT;
        for (Entry entry :
                rightKeys.hasNull(row) ? List.<Entry>of() : table.getOrDefault(rightKeys.equalityKey(row), List.of())) {
            if (entry.matched && !yieldsPairs) {
                continue;
            }
            Row pair = entry.row.followedBy(row);
            if (residual == null || execution.evaluator().holds(residual, pair)) {
                entry.matched = true;
                if (yieldsPairs) {
                    ready.add(pair);
                }
            }
        }
    }

    private void finishBatch() {
        Row nulls = Row.ofNulls(join.rightWidth());
        for (Entry entry : batch) {
            if (join.kind() == JoinKind.LEFT && !entry.matched) {
                ready.add(entry.row.followedBy(nulls));
            } else if (join.kind() == (entry.matched ? JoinKind.SEMI : JoinKind.ANTI)) {
                ready.add(entry.row);
            }
        }
        batch = List.of();
        table.clear();
    }

    @Override
    public void close() {
        Cursor.closeAll(right == null ? List.of(overflow) : List.of(right, overflow));
    }
}
