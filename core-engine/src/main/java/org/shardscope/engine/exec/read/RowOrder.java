package org.shardscope.engine.exec.read;

import java.util.Comparator;
import java.util.List;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.value.ValueOrdering;
import org.shardscope.engine.wire.Row;

/** Compares and hashes rows by some of their columns. */
final class RowOrder implements Comparator<Row> {
    private final ComparisonKey[] keys;
    private final ValueOrdering[] orderings;

    RowOrder(List<ComparisonKey> keys) {
        this.keys = keys.toArray(ComparisonKey[]::new);
        this.orderings = keys.stream().map(key -> key.type().ordering()).toArray(ValueOrdering[]::new);
    }

    @Override
    public int compare(Row a, Row b) {
        for (int i = 0; i < keys.length; i++) {
            int column = keys[i].column();
            int aLength = a.length(column);
            int bLength = b.length(column);
            int order = aLength < 0 || bLength < 0
                    ? Boolean.compare(aLength >= 0, bLength >= 0)
                    : orderings[i].compare(
                            a.payload(), a.offset(column), aLength, b.payload(), b.offset(column), bLength);
            if (order != 0) {
                return keys[i].descending() ? -Integer.signum(order) : order;
            }
        }
        return 0;
    }

    boolean hasNull(Row row) {
        for (ComparisonKey key : keys) {
            if (row.isNull(key.column())) {
                return true;
            }
        }
        return false;
    }

    /** Equal for two rows exactly when {@link #compare} is zero. */
    String equalityKey(Row row) {
        StringBuilder joined = new StringBuilder();
        for (int i = 0; i < keys.length; i++) {
            int column = keys[i].column();
            if (row.isNull(column)) {
                joined.append('N');
            } else {
                String part = orderings[i].equalityKey(row.payload(), row.offset(column), row.length(column));
                joined.append(part.length()).append(':').append(part);
            }
        }
        return joined.toString();
    }
}
