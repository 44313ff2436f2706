package org.shardscope.app.monitor.chart;

import java.util.OptionalDouble;
import org.shardscope.app.monitor.sampling.Lag;
import org.shardscope.app.ui.Words;

/** Measurements as the Monitor writes them. */
public final class Figures {
    public static final String NO_DATA = "no data";

    private Figures() {}

    public static String qps(OptionalDouble qps, int decimals) {
        return qps.isPresent() ? Words.number(qps.getAsDouble(), decimals) : NO_DATA;
    }

    public static String lag(Lag lag, int decimals) {
        return switch (lag) {
            case Lag.Measured measured -> Words.number(measured.seconds(), decimals) + " s";
            case Lag.Unknown.OFF -> "off";
            case Lag.Unknown.STALE -> "stale";
            case Lag.Unknown.MISSING -> NO_DATA;
        };
    }

    /** A round number such as a threshold, with the decimals that it needs. */
    public static String plain(double value) {
        return Words.number(value, 3).replaceFirst("\\.?0+$", "");
    }
}
