package org.shardscope.engine.exec.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.AggregateCall;
import org.shardscope.engine.value.Numbers;
import org.shardscope.engine.wire.Row;

/** The running value of one aggregate over one group. */
final class Accumulator implements AutoCloseable {
    private final AggregateCall call;
    private final RowOrder keys;
    private final @Nullable UniqueRows unique;
    private long count;
    private @Nullable Number sum;
    private @Nullable Row extreme;

    Accumulator(AggregateCall call, RowOrder keys, long memory) {
        this.call = call;
        this.keys = keys;
        this.unique = call.isDistinct() ? new UniqueRows(keys, memory) : null;
    }

    void add(Row row) {
        if (call.function() == AggregateCall.Function.COUNT_STAR) {
            count++;
        } else if (!row.isNull(call.column()) && !keys.hasNull(row) && (unique == null || unique.offer(row))) {
            take(row);
        }
    }

    private void take(Row row) {
        switch (call.function()) {
            case COUNT_STAR, COUNT -> count++;
            case SUM_COUNT -> count += number(row).longValue();
            case SUM -> {
                Number value = number(row);
                sum = sum == null
                        ? value
                        : sum instanceof BigDecimal exact
                                ? exact.add((BigDecimal) value)
                                : (Number) (sum.doubleValue() + value.doubleValue());
            }
            case MIN -> extreme = extreme == null || keys.compare(row, extreme) < 0 ? row : extreme;
            case MAX -> extreme = extreme == null || keys.compare(row, extreme) > 0 ? row : extreme;
        }
    }

    private Number number(Row row) {
        return Numbers.parse(call.type(), row.payload(), row.offset(call.column()), row.length(call.column()));
    }

    byte @Nullable [] result() {
        while (unique != null && unique.nextDeferred() instanceof Row row) {
            take(row);
        }
        return switch (call.function()) {
            case COUNT_STAR, COUNT, SUM_COUNT -> Long.toString(count).getBytes(ISO_8859_1);
            case SUM ->
                sum == null ? null : Numbers.print(call.type(), Numbers.checkRange(call.type(), sum, call.label()));
            case MIN, MAX -> extreme == null ? null : extreme.bytes(call.column());
        };
    }

    @Override
    public void close() {
        if (unique != null) {
            unique.close();
        }
    }
}
