package org.shardscope.engine.exec.read;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.AggregateCall.Function;

/** The exact count, sum and sum of squares of some numbers, from which their variance follows. */
final class Moments {
    /** A server adds up doubles, whose errors grow with the root of their number. This leaves a wide margin. */
    private static final double ERROR_PER_STEP = 4 * Math.ulp(1.0);

    private long count;
    private BigDecimal sum = BigDecimal.ZERO;
    private BigDecimal squares = BigDecimal.ZERO;

    void add(long moreValues, BigDecimal theirSum, BigDecimal theirSquares) {
        count += moreValues;
        sum = sum.add(theirSum);
        squares = squares.add(theirSquares);
    }

    /** The spread as a server prints it, or null for NULL. Gives up on one so near a tie that a server's errors decide. */
    @Nullable
    BigDecimal spread(Function function, int scale) {
        long degrees = function == Function.VAR_SAMP || function == Function.STDDEV_SAMP ? count - 1 : count;
        if (degrees <= 0) {
            return null;
        }
        BigDecimal n = BigDecimal.valueOf(count);
        BigDecimal variance = n.multiply(squares)
                .subtract(sum.pow(2))
                .divide(n.multiply(BigDecimal.valueOf(degrees)), MathContext.DECIMAL128);
        BigDecimal deviation = variance.sqrt(MathContext.DECIMAL128);
        boolean root = function == Function.STDDEV_POP || function == Function.STDDEV_SAMP;
        double magnitude = Math.sqrt(squares.doubleValue() / degrees);
        BigDecimal error = BigDecimal.valueOf(
                ERROR_PER_STEP * (1 + Math.sqrt((double) count)) * magnitude * (root ? 1 : deviation.doubleValue()));
        BigDecimal exact = root ? deviation : variance;
        BigDecimal printed = exact.add(error).setScale(scale, RoundingMode.HALF_UP);
        if (printed.compareTo(exact.subtract(error).setScale(scale, RoundingMode.HALF_UP)) != 0) {
            throw new Execution.Unbindable();
        }
        return printed;
    }
}
