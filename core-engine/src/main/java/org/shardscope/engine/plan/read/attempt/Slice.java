package org.shardscope.engine.plan.read.attempt;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** A LIMIT clause as numbers. */
public record Slice(long offset, long count) {
    private static final Slice ALL = new Slice(0, Long.MAX_VALUE);

    public static Slice of(@Nullable Limit limit) {
        return limit == null
                ? ALL
                : new Slice(limit.offset() == null ? 0 : number(limit.offset()), number(limit.count()));
    }

    /** Null unless the clause has numbers, and they can leave rows out. */
    public static @Nullable Slice bounded(@Nullable Limit limit) {
        boolean known =
                limit != null && isNumber(limit.count()) && (limit.offset() == null || isNumber(limit.offset()));
        return known && of(limit).end() < Long.MAX_VALUE ? of(limit) : null;
    }

    private static boolean isNumber(Expression value) {
        return value instanceof Literal literal
                && literal.kind() == Literal.Kind.INTEGER
                && !literal.value().startsWith("-");
    }

    /** A limit may be as high as 2^64 - 1, but no result has over 2^63 rows. */
    private static long number(Expression value) {
        if (value instanceof Literal literal && isNumber(literal)) {
            return new BigInteger(literal.value())
                    .min(BigInteger.valueOf(Long.MAX_VALUE))
                    .longValue();
        }
        throw new SqlError(ErrorCode.WRONG_ARGUMENTS, "LIMIT needs a whole number, not " + Printer.display(value));
    }

    /** How many rows come up to the last wanted one. Any one shard may hold them all. */
    public long end() {
        return offset + Math.min(count, Long.MAX_VALUE - offset);
    }

    @Nullable
    public Limit forEachShard() {
        return end() == Long.MAX_VALUE ? null : Limit.of(end());
    }

    public PlanOperator apply(PlanOperator input) {
        return equals(ALL) ? input : new PlanOperator.Limit(input, offset, count);
    }

    public static boolean keepsFirstRow(@Nullable Limit limit) {
        return limit == null || (bounded(limit) instanceof Slice slice && slice.offset() == 0 && slice.count() > 0);
    }
}
