package org.shardscope.engine.exec.read;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.wire.Row;

/** Collects the values of a {@link ValueList}, and gives up on a list too long to send. */
final class ValueCollector {

    private static final int MAX_BYTES = 2 << 20;

    private final ValueList target;
    private final boolean keepsNull;
    private @Nullable Set<Literal> values = new LinkedHashSet<>();
    private long bytes;
    private final RowOrder outermostFirst;
    private @Nullable Row bound;

    ValueCollector(ValueList target, boolean keepsNull) {
        this.target = target;
        this.keepsNull = keepsNull;
        this.outermostFirst = new RowOrder(
                target.kept() == ValueList.Kept.ALL
                        ? List.of()
                        : List.of(new ComparisonKey(
                                target.column(), target.type(), target.kept() == ValueList.Kept.GREATEST)));
    }

    void add(Row row) {
        Set<Literal> kept = values;
        if (kept == null || (row.isNull(target.column()) && !keepsNull)) {
            return;
        }
        byte[] value = row.bytes(target.column());
        if (target.kept() != ValueList.Kept.ALL && !TypedSql.isSuspect(target.type(), Objects.requireNonNull(value))) {
            if (bound != null && outermostFirst.compare(bound, row) <= 0) {
                return;
            }
            bound = row;
            kept.clear();
            bytes = 0;
        }
        if (kept.add(TypedSql.literal(target.type(), value)) && value != null) {
            bytes += value.length;
            if (kept.size() > ValueList.MAX_VALUES || bytes > MAX_BYTES || TypedSql.isSuspect(target.type(), value)) {
                values = null;
            }
        }
    }

    boolean gaveUp() {
        return values == null;
    }

    void bindIn(Arguments arguments) {
        arguments.setList(target, values == null ? null : List.copyOf(values));
    }
}
