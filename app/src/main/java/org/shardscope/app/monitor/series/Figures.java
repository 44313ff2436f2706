package org.shardscope.app.monitor.series;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.shardscope.app.ui.Words;
import org.shardscope.client.throttler.AppRule;

/** Measurements and times as the Monitor writes them. */
public final class Figures {
    private static final MathContext SIGNIFICANT = new MathContext(6);

    private Figures() {}

    /** The value with its unit, or the word for its gap. */
    public static String text(Measure measure, Figure figure) {
        return figure.known()
                ? text(measure, figure.valueAs(measure))
                : figure.gaps().getFirst().word();
    }

    public static String text(Measure measure, double value) {
        if (measure.equals(Measure.LATENCY)) {
            return Words.number(value * 1000, value < 0.1 ? 2 : 0) + " ms";
        }
        if (measure.inSeconds()) {
            return Words.number(value, value < 100 ? 2 : 0) + " s";
        }
        if (measure.isMetric()) {
            return plain(value);
        }
        return Words.number(value, value == 0 || value >= 10 ? 0 : value < 0.1 ? 3 : 1);
    }

    /** A round value, such as a threshold or a step of an axis, with its unit. */
    public static String round(Measure measure, double value) {
        if (measure.equals(Measure.LATENCY)) {
            return plain(value * 1000) + " ms";
        }
        String number =
                value >= 1e9 ? plain(value / 1e9) + " G" : value >= 1e6 ? plain(value / 1e6) + " M" : plain(value);
        return measure.inSeconds() ? number + " s" : number;
    }

    /** With up to three decimals, and only those that it needs. */
    public static String plain(double value) {
        return Words.number(value, 3).replaceFirst("\\.?0+$", "");
    }

    /** For a program to read, with the digits that the history keeps. */
    public static String digits(double value) {
        return new BigDecimal(value, SIGNIFICANT).stripTrailingZeros().toPlainString();
    }

    public static String clock(long time, String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US)
                .format(Instant.ofEpochMilli(time).atZone(ZoneId.systemDefault()));
    }

    /** The time of day, and the day too unless it is today. */
    public static String moment(long time) {
        boolean today = clock(time, "yyyy D").equals(clock(System.currentTimeMillis(), "yyyy D"));
        return clock(time, today ? "HH:mm:ss" : "EEE d MMM HH:mm:ss");
    }

    /** What a rule does, to follow "a rule". */
    public static String rule(AppRule rule) {
        String app = rule.app().equals(AppRule.ALL) ? "all apps" : rule.app();
        return "%s until %s"
                .formatted(
                        rule.exempt()
                                ? "exempts " + app
                                : rule.ratio() >= 1
                                        ? "refuses " + app
                                        : "refuses %s%% of the checks of %s".formatted(plain(rule.ratio() * 100), app),
                        clock(rule.expires().toEpochMilli(), "d MMM HH:mm:ss"));
    }
}
