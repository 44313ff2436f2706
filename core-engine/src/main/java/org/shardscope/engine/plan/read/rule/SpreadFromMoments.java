package org.shardscope.engine.plan.read.rule;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.AggregateCall.Function;
import org.shardscope.engine.plan.read.attempt.Types;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * Merges STDDEV and VARIANCE from each shard's exact count, sum and sum of squares. That needs exact numbers, and a
 * result of few decimals, as MariaDB's is. MySQL prints every digit, and the last depend on the order of the rows.
 */
public final class SpreadFromMoments {
    private static final Map<String, Function> FUNCTIONS = Map.of(
            "std", Function.STDDEV_POP,
            "stddev", Function.STDDEV_POP,
            "stddev_pop", Function.STDDEV_POP,
            "stddev_samp", Function.STDDEV_SAMP,
            "variance", Function.VAR_POP,
            "var_pop", Function.VAR_POP,
            "var_samp", Function.VAR_SAMP);

    /** The sum of the squares of such numbers fits a DECIMAL. */
    private static final int MAX_DIGITS = 24;

    private static final int MAX_SCALE = 12;

    private SpreadFromMoments() {}

    /** Null for an aggregate of another family. */
    public static @Nullable Function functionOf(Aggregate call) {
        return FUNCTIONS.get(call.name());
    }

    public static boolean applies(Aggregate call, Types types) {
        if (functionOf(call) == null || call.distinct() || !types.isMariaDb()) {
            return false;
        }
        ValueType argument = types.of(call.arguments().getFirst());
        return argument.is(Kind.UNKNOWN)
                || (types.of(call).is(Kind.ROUNDED)
                        && argument.isExactNumber()
                        && argument.column().length() <= MAX_DIGITS
                        && argument.scale() <= MAX_SCALE);
    }

    public static List<Expression> moments(Aggregate call, Types types) {
        Expression value = call.arguments().getFirst();
        Expression wide =
                types.of(value).is(Kind.INTEGER) ? KeywordCall.cast(value, "decimal(" + MAX_DIGITS + ")") : value;
        return List.of(
                Aggregate.of("count", value),
                Aggregate.of("sum", value),
                Aggregate.of("sum", new Binary(Operator.MULTIPLY, wide, wide)));
    }
}
