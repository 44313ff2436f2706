package org.shardscope.engine.exec.read;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;

/** Runs {@link PlanOperator.GrowingBatches} and the {@link PlanOperator.Batch} below it. */
final class GrowingBatchReader {
    private static final int LEAST_GROWTH = 4;
    private static final int MOST_GROWTH = 16;

    /** The first rows of an operator, read before any is given. */
    private static final class Head {
        final Cursor rows;
        long count;

        @Nullable
        Row last;

        Head(Cursor input, long most) {
            List<ColumnDefinition> columns = input.columns();
            rows = RowSteps.described(
                    Materializer.whole(RowSteps.map(RowSteps.limit(input, 0, most), this::note)), columns);
        }

        private Row note(Row row) {
            count++;
            last = row;
            return row;
        }
    }

    private final Execution execution;

    /** The batches that may have left rows out. */
    private final Set<String> full = new HashSet<>();

    GrowingBatchReader(Execution execution) {
        this.execution = execution;
    }

    Cursor grow(PlanOperator.GrowingBatches batches) {
        long size = batches.growth().first();
        while (true) {
            full.remove(batches.size());
            execution.arguments().setSize(batches.size(), size);
            Head result = new Head(execution.open(batches.input()), batches.wanted());
            if (result.count == batches.wanted() || !full.contains(batches.size())) {
                return result.rows;
            }
            result.rows.close();
            size = (long) (size * Math.clamp(2.0 * batches.wanted() / result.count, LEAST_GROWTH, MOST_GROWTH));
            if (size > batches.growth().most() && batches.otherwise() instanceof PlanOperator otherwise) {
                return execution.open(otherwise);
            }
        }
    }

    Cursor open(PlanOperator.Batch batch) {
        long size = execution.arguments().size(batch.size());
        Head head = new Head(execution.open(batch.input()), size);
        if (head.count < size || !(head.last instanceof Row last)) {
            return head.rows;
        }
        full.add(batch.size());
        RowOrder ties = new RowOrder(batch.ties());
        return batch.ties().isEmpty() ? head.rows : RowSteps.filter(head.rows, row -> ties.compare(row, last) != 0);
    }
}
