package org.shardscope.app.monitor.sampling;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;

/** Replication lag, or why there is no figure for it. */
public sealed interface Lag {
    record Measured(double seconds, double threshold) implements Lag {
        public boolean overThreshold() {
            return seconds > threshold;
        }
    }

    enum Unknown implements Lag {
        /** The throttler is disabled, and reports a zero that it did not measure. */
        OFF,
        /** The primary has stopped writing heartbeats, so the figure is only the age of the last one. */
        STALE,
        /** A poll failed. */
        MISSING
    }

    default OptionalDouble value() {
        return this instanceof Measured measured ? OptionalDouble.of(measured.seconds()) : OptionalDouble.empty();
    }

    default boolean exceeded() {
        return this instanceof Measured measured && measured.overThreshold();
    }

    /** The highest of several lags. One unknown makes it unknown, since that one may be the highest. */
    static Lag worst(List<Lag> lags) {
        return lags.stream()
                .max(Comparator.comparingDouble(lag -> lag.value().orElse(Double.POSITIVE_INFINITY)))
                .orElse(Unknown.MISSING);
    }
}
