package org.shardscope.app.monitor.series;

import java.util.ArrayList;
import java.util.List;

/** A stretch of time in milliseconds since the epoch, after {@code start} and up to {@code end}. */
public record Interval(long start, long end) {
    public long length() {
        return end - start;
    }

    public boolean contains(long time) {
        return start < time && time <= end;
    }

    public boolean overlaps(Interval other) {
        return start < other.end && other.start < end;
    }

    /** What is left of it without those parts, which are in the order of their starts. */
    public List<Interval> without(List<Interval> parts) {
        List<Interval> left = new ArrayList<>();
        long from = start;
        for (Interval part : parts) {
            left.add(new Interval(from, Math.min(part.start, end)));
            from = Math.max(from, part.end);
        }
        left.add(new Interval(from, end));
        left.removeIf(hole -> hole.length() <= 0);
        return left;
    }

    /** The time between this and a later one. */
    public Interval until(Interval later) {
        return new Interval(/* start= */ end, /* end= */ later.start);
    }

    /** If not, the time between the two was not watched. */
    public boolean follows(Interval before) {
        return start == before.end;
    }
}
