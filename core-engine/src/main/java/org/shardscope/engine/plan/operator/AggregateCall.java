package org.shardscope.engine.plan.operator;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.shardscope.engine.value.ValueType;

/**
 * One aggregate of a group's rows.
 *
 * @param column where its argument is; unused by {@code COUNT(*)}
 * @param keys for MIN and MAX, the key that decides; otherwise the keys that DISTINCT looks at, if any
 */
public record AggregateCall(Function function, int column, List<ComparisonKey> keys, ValueType type, String label) {
    public enum Function {
        COUNT_STAR,
        COUNT,
        /** Adds up the shards' counts. */
        SUM_COUNT,
        SUM,
        MIN,
        MAX
    }

    public boolean isDistinct() {
        return !keys.isEmpty() && function != Function.MIN && function != Function.MAX;
    }

    String describe() {
        String name = function.name().toLowerCase(Locale.ROOT) + (isDistinct() ? "_distinct" : "");
        String arguments = keys.isEmpty()
                ? (function == Function.COUNT_STAR ? "" : Integer.toString(column))
                : keys.stream().map(ComparisonKey::describe).collect(Collectors.joining(", "));
        return name + "(" + arguments + ") AS " + label;
    }
}
