package org.shardscope.app.monitor.series;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges frames that follow each other into one, which keeps their peaks, their gaps and the worst of each reason. */
public final class FrameMerger {
    private final Map<Subject, Map<Measure, Sum>> sums = new HashMap<>();
    private final Map<Subject, Map<List<Object>, Reason>> reasons = new HashMap<>();
    private Interval time;
    private int frames;

    private static final class Sum {
        private double low = Double.POSITIVE_INFINITY;
        private double high = Double.NEGATIVE_INFINITY;
        private double weighted;
        private long knownMillis;
        private int gapBits;
        private int frames;

        void add(Figure figure, long millis) {
            frames++;
            gapBits |= figure.gapBits();
            if (figure.known()) {
                low = Math.min(low, figure.low());
                high = Math.max(high, figure.high());
                weighted += figure.mean() * millis;
                knownMillis += millis;
            }
        }

        Figure figure(int allFrames) {
            int gaps = gapBits | (frames < allFrames ? Gap.MISSING.bit() : 0);
            return knownMillis == 0
                    ? new Figure(Double.NaN, Double.NaN, Double.NaN, gaps)
                    : new Figure(low, Math.clamp(weighted / knownMillis, low, high), high, gaps);
        }
    }

    public FrameMerger(Frame first) {
        time = first.time();
        add(first);
    }

    /**
     * Takes the frame if it follows the last one and ends in the same step of the clock. So no merged frame covers
     * time that was not watched.
     */
    public boolean offer(Frame frame, long stepMillis) {
        if (!frame.time().follows(time) || frame.time().end() / stepMillis != time.end() / stepMillis) {
            return false;
        }
        add(frame);
        return true;
    }

    private void add(Frame frame) {
        time = new Interval(time.start(), frame.time().end());
        frames++;
        frame.subjects().forEach((subject, readings) -> {
            Map<Measure, Sum> ofSubject = sums.computeIfAbsent(subject, _ -> new HashMap<>());
            readings.figures()
                    .forEach((measure, figure) -> ofSubject
                            .computeIfAbsent(measure, _ -> new Sum())
                            .add(figure, frame.time().length()));
            for (Reason reason : readings.reasons()) {
                reasons.computeIfAbsent(subject, _ -> new LinkedHashMap<>()).merge(reason.key(), reason, Reason::or);
            }
        });
    }

    public Frame merged() {
        Map<Subject, Readings> subjects = new HashMap<>();
        sums.forEach((subject, ofSubject) -> {
            Map<Measure, Figure> figures = new HashMap<>();
            ofSubject.forEach((measure, sum) -> figures.put(measure, sum.figure(frames)));
            subjects.put(
                    subject,
                    new Readings(
                            figures,
                            List.copyOf(reasons.getOrDefault(subject, Map.of()).values())));
        });
        return new Frame(time, subjects);
    }
}
