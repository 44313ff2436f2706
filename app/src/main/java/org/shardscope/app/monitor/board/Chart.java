package org.shardscope.app.monitor.board;

import java.util.List;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.tablet.Timing;

/**
 * One plot.
 *
 * @param note a few words beside the title
 * @param thresholds lowest first
 * @param whyEmpty stands in the plot if there is no line
 * @param stacked whether the lines are parts of the measure, to be drawn one upon another
 */
public record Chart(
        Measure measure,
        String title,
        String note,
        List<Line> lines,
        List<Threshold> thresholds,
        String whyEmpty,
        boolean stacked) {
    public static final String TOTAL_COLOR = "-color-series-total";

    public Chart(
            Measure measure, String title, String note, List<Line> lines, List<Threshold> thresholds, String whyEmpty) {
        this(measure, title, note, lines, thresholds, whyEmpty, false);
    }

    /** Its colour is the name of a role colour in the stylesheet. */
    public record Line(String name, String color, Subject subject, Measure measure) {
        public Figure in(Frame frame) {
            return frame.figure(subject, measure);
        }

        public boolean ofLearner() {
            return measure.equals(Measure.LEARNER_DELAY);
        }
    }

    /** A threshold, and the times in which it held. */
    public record Threshold(double value, List<Interval> spans) {}

    public static String titleOf(Measure measure) {
        return switch (measure.key()) {
            case "qps" -> "Queries per second";
            case "latency" -> "Mean latency";
            case "slow" -> "Over " + Timing.SLOW_MILLIS + " ms, per s";
            case "errors" -> "Errors per second";
            case "sessions" -> "Active sessions";
            case "lag" -> "Replication lag";
            default -> measure.metricName();
        };
    }
}
