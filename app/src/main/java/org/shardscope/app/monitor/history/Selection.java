package org.shardscope.app.monitor.history;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;

/** The part of each frame that a reader wants. */
public record Selection(Predicate<Subject> subjects, BiPredicate<Subject, Measure> measures) {
    public static final Selection ALL = new Selection(_ -> true, (_, _) -> true);

    Frame of(Frame frame) {
        Map<Subject, Readings> kept = new HashMap<>();
        frame.subjects().forEach((subject, readings) -> {
            if (subjects.test(subject)) {
                kept.put(subject, of(subject, readings));
            }
        });
        return new Frame(frame.time(), kept);
    }

    Readings of(Subject subject, Readings readings) {
        Map<Measure, Figure> figures = new HashMap<>(readings.figures());
        return figures.keySet().removeIf(measure -> !measures.test(subject, measure))
                ? new Readings(figures, readings.reasons())
                : readings;
    }
}
