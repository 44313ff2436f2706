package org.shardscope.app.monitor.board;

import java.util.OptionalLong;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Interval;

/**
 * The stretch of time that the charts show.
 *
 * @param end empty while they follow the newest sample
 */
public record Viewport(long span, OptionalLong end) {
    private static final long SHORTEST = 5000;
    private static final long LONGEST = History.KEPT.toMillis();

    public Viewport {
        span = Math.clamp(span, SHORTEST, LONGEST);
    }

    public static Viewport live(long span) {
        return new Viewport(span, OptionalLong.empty());
    }

    public boolean isLive() {
        return end.isEmpty();
    }

    public Interval range(long now) {
        long last = end.orElse(now);
        return new Interval(last - span, last);
    }

    public Viewport paused(long now) {
        return new Viewport(span, OptionalLong.of(end.orElse(now)));
    }

    /** Keeps the moment at {@code anchor} in place, which runs from 0 at the left to 1 at the right. */
    public Viewport zoomed(double factor, double anchor, long now) {
        Viewport resized = new Viewport(Math.round(span * factor), end);
        return resized.moved(Math.round((resized.span - span) * (1 - anchor)), now);
    }

    /** Reaching the present makes it follow again. */
    public Viewport moved(long millis, long now) {
        if (millis == 0) {
            return this;
        }
        long last = Math.max(end.orElse(now) + millis, now - LONGEST + span);
        return last >= now ? live(span) : new Viewport(span, OptionalLong.of(last));
    }
}
