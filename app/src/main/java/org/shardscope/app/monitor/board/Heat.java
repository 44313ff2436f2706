package org.shardscope.app.monitor.board;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;

/**
 * One measure of many subjects over time.
 *
 * @param cells for each row, its value in each frame of the timeline; NaN where it has none
 * @param hottest the row that stands out from the others, if one does
 */
public record Heat(
        Measure measure, List<Subject> rows, List<float[]> cells, double highest, Optional<Hottest> hottest) {
    public static final List<Measure> MEASURES = List.of(Measure.QPS, Measure.LAG, Measure.LATENCY, Measure.ERRORS);

    private static final double STANDS_OUT = 2;

    /** A row's mean, and the median of the other rows' means. */
    public record Hottest(Subject subject, double mean, double usual) {}

    static Heat of(Measure measure, List<Subject> rows, Timeline timeline) {
        List<float[]> cells = new ArrayList<>();
        Map<Subject, Double> means = new HashMap<>();
        double highest = 0;
        for (Subject row : rows) {
            float[] values = new float[timeline.frames().size()];
            double sum = 0;
            long millis = 0;
            for (int i = 0; i < values.length; i++) {
                Frame frame = timeline.frames().get(i);
                Figure figure = frame.figure(row, measure);
                values[i] = (float) figure.valueAs(measure);
                if (figure.known()) {
                    highest = Math.max(highest, values[i]);
                    sum += figure.mean() * frame.time().length();
                    millis += frame.time().length();
                }
            }
            cells.add(values);
            if (millis > 0) {
                means.put(row, sum / millis);
            }
        }
        return new Heat(measure, rows, cells, highest, hottest(means));
    }

    private static Optional<Hottest> hottest(Map<Subject, Double> means) {
        List<Map.Entry<Subject, Double>> ranked =
                means.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList();
        if (ranked.size() < 2) {
            return Optional.empty();
        }
        double usual = ranked.get((ranked.size() - 1) / 2).getValue();
        return Optional.of(
                        new Hottest(ranked.getLast().getKey(), ranked.getLast().getValue(), usual))
                .filter(top -> top.mean() > STANDS_OUT * usual);
    }
}
