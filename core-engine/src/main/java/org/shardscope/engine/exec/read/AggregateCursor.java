package org.shardscope.engine.exec.read;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.AggregateCall;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.wire.Row;

/** Runs {@link PlanOperator.Aggregate}. */
final class AggregateCursor implements Cursor {
    private final PlanOperator.Aggregate aggregate;
    private final Cursor input;
    private final RowOrder groups;
    private final List<RowOrder> callKeys;
    private final long memoryPerCall;
    private @Nullable Row pending;
    private boolean started;

    AggregateCursor(PlanOperator.Aggregate aggregate, Cursor input, long memory) {
        this.aggregate = aggregate;
        this.input = input;
        this.groups = new RowOrder(aggregate.groupBy());
        this.callKeys = aggregate.calls().stream()
                .map(call -> new RowOrder(call.keys()))
                .toList();
        this.memoryPerCall = memory
                / Math.max(
                        1,
                        aggregate.calls().stream()
                                .filter(AggregateCall::isDistinct)
                                .count());
    }

    @Override
    public @Nullable Row next() {
        boolean owesEmptyGroup = !started && aggregate.groupBy().isEmpty();
        if (!started) {
            started = true;
            pending = input.next();
        }
        if (pending == null && !owesEmptyGroup) {
            return null;
        }
        List<Accumulator> accumulators = new ArrayList<>(callKeys.size());
        try {
            for (int i = 0; i < callKeys.size(); i++) {
                accumulators.add(new Accumulator(aggregate.calls().get(i), callKeys.get(i), memoryPerCall));
            }
            Row first = readGroup(accumulators);
            List<byte @Nullable []> results = new ArrayList<>(accumulators.size());
            accumulators.forEach(accumulator -> results.add(accumulator.result()));
            return first.followedBy(Row.of(results));
        } finally {
            accumulators.forEach(Accumulator::close);
        }
    }

    private Row readGroup(List<Accumulator> accumulators) {
        Row start = pending;
        Row first = null;
        while (pending instanceof Row row && start != null && groups.compare(start, row) == 0) {
            if (first == null && (aggregate.rowCount() < 0 || !"0".equals(row.text(aggregate.rowCount())))) {
                first = row;
            }
            for (Accumulator accumulator : accumulators) {
                accumulator.add(row);
            }
            pending = input.next();
        }
        return first != null ? first : Row.ofNulls(aggregate.inputWidth());
    }

    @Override
    public void close() {
        input.close();
    }
}
