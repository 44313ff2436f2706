package org.shardscope.app.monitor.series;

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

    /** The time between this and a later one. */
    public Interval until(Interval later) {
        return new Interval(/* start= */ end, /* end= */ later.start);
    }

    /** If not, the time between the two was not watched. */
    public boolean follows(Interval before) {
        return start == before.end;
    }
}
