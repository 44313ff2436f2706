package org.shardscope.engine.exec.read;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;
import org.shardscope.engine.wire.Row;

/** Runs {@link PlanOperator.Compare}. */
final class CrossCheck {
    private static final System.Logger LOG = System.getLogger(CrossCheck.class.getName());
    private static final ValueType BYTES = new ValueType(Kind.NULL, ColumnType.TEXT, null);

    private CrossCheck() {}

    static Cursor open(PlanOperator.Compare compare, Execution execution) {
        RowOrder byBytes = new RowOrder(IntStream.range(0, compare.width())
                .mapToObj(column -> ComparisonKey.ascending(column, BYTES))
                .toList());
        RowOrder order = compare.ordered() ? new RowOrder(List.of()) : byBytes;
        try (Sorter first = new Sorter(order, Execution.memory(), Long.MAX_VALUE);
                Sorter second = new Sorter(order, Execution.memory(), Long.MAX_VALUE)) {
            try (Cursor rows = execution.open(compare.second())) {
                for (Row row = rows.next(); row != null; row = rows.next()) {
                    second.add(row);
                }
            }
            Cursor result;
            try (Cursor rows = execution.open(compare.first())) {
                result = SpillFile.of(RowSteps.map(rows, row -> {
                    first.add(row);
                    return row;
                }));
            }
            String difference = firstDifference(first, second, byBytes);
            if (difference != null) {
                result.close();
                LOG.log(System.Logger.Level.WARNING, "gen4 and v3 differ on {0}: {1}", compare.sql(), difference);
                throw SqlError.general("The planners gen4 and v3 give different results: " + difference);
            }
            return result;
        }
    }

    private static @Nullable String firstDifference(Cursor first, Cursor second, RowOrder byBytes) {
        for (long position = 1; ; position++) {
            Row a = first.next();
            Row b = second.next();
            if (a == null && b == null) {
                return null;
            }
            if (a == null || b == null || byBytes.compare(a, b) != 0) {
                return "at row %d gen4 has %s and v3 has %s".formatted(position, show(a), show(b));
            }
        }
    }

    private static String show(@Nullable Row row) {
        return row == null
                ? "no row"
                : IntStream.range(0, row.size())
                        .mapToObj(column -> Objects.requireNonNullElse(row.text(column), "NULL"))
                        .collect(Collectors.joining(", ", "(", ")"));
    }
}
