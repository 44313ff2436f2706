package org.shardscope.engine.exec.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.AggregateCall;
import org.shardscope.engine.value.Numbers;
import org.shardscope.engine.wire.Row;

/** The running value of one aggregate over one group. */
final class Accumulator implements AutoCloseable {
    private final AggregateCall call;
    private final RowOrder keys;
    private final @Nullable UniqueRows unique;
    private final Moments moments = new Moments();
    private long count;
    private long bits;
    private @Nullable Number sum;
    private @Nullable Row extreme;

    Accumulator(AggregateCall call, RowOrder keys, long memory) {
        this.call = call;
        this.keys = keys;
        this.bits = call.function() == AggregateCall.Function.BIT_AND ? -1 : 0;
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
            case BIT_AND -> bits &= number(row).longValue();
            case BIT_OR -> bits |= number(row).longValue();
            case BIT_XOR -> bits ^= number(row).longValue();
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> {
                List<Integer> columns = call.moments();
                BigDecimal last = exact(row, call.column());
                if (columns.isEmpty()) {
                    moments.add(1, last, last.pow(2));
                } else {
                    moments.add(exact(row, columns.getFirst()).longValue(), exact(row, columns.get(1)), last);
                }
            }
            case MIN -> extreme = extreme == null || keys.compare(row, extreme) < 0 ? row : extreme;
            case MAX -> extreme = extreme == null || keys.compare(row, extreme) > 0 ? row : extreme;
        }
    }

    private static BigDecimal exact(Row row, int column) {
        return new BigDecimal(Objects.requireNonNull(row.text(column)));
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
            case BIT_AND, BIT_OR, BIT_XOR -> Long.toUnsignedString(bits).getBytes(ISO_8859_1);
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
                moments.spread(call.function(), call.type().scale()) instanceof BigDecimal spread
                        ? spread.toPlainString().getBytes(ISO_8859_1)
                        : null;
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
