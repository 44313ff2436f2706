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
 * @param moments for a spread of the shards' results, the columns of their count, sum and sum of squares
 */
public record AggregateCall(
        Function function, int column, List<ComparisonKey> keys, List<Integer> moments, ValueType type, String label) {
    public enum Function {
        COUNT_STAR,
        COUNT,
        /** Adds up the shards' counts. */
        SUM_COUNT,
        SUM,
        MIN,
        MAX,
        BIT_AND,
        BIT_OR,
        BIT_XOR,
        VAR_POP,
        VAR_SAMP,
        STDDEV_POP,
        STDDEV_SAMP;

        /** Such a value is given only if a server's rounding errors cannot show in it. Else the statement is gathered. */
        public boolean isSpread() {
            return compareTo(VAR_POP) >= 0;
        }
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
