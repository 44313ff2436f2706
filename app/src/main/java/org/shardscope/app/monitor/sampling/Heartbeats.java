package org.shardscope.app.monitor.sampling;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.throttler.ThrottlerStatus;

/**
 * Tells a shard's lag from the mere age of its last heartbeat. Vitess may write heartbeats only while apps ask the
 * throttler, and in between its "lag" grows by a second each second on a healthy shard.
 */
final class Heartbeats {
    /** Vitess writes at least one a second while it writes them at all. */
    private static final double OLDEST_FRESH_SECONDS = 1.25;

    private static final long SILENCE_MILLIS = 2500;

    /** The first new heartbeat takes this long to reach a healthy replica and its throttler. */
    private static final long SETTLING_MILLIS = 2000;

    /** Two tablets are not read at the same moment, so their ages of one heartbeat can differ by this much. */
    private static final double READING_SPREAD_SECONDS = 5;

    private OptionalLong writes = OptionalLong.empty();
    private long writtenAt;
    private long now;
    private long resumedAt;
    private boolean flowing;
    private @Nullable Double ageOnPrimary;

    /** Without a throttler on the primary, its newest heartbeat is known only to be younger than this. */
    private long writtenAfter;

    private long flowingAt;
    private boolean seenIdle;

    static boolean isFresh(double age) {
        return age <= OLDEST_FRESH_SECONDS;
    }

    /** Takes what the primary answered, if it did. */
    void observe(long time, Optional<Poll> primary) {
        OptionalLong count =
                primary.flatMap(Poll::vars).map(TabletVars::heartbeatWrites).orElse(OptionalLong.empty());
        if (count.isEmpty() || !count.equals(writes)) {
            writtenAt = time;
            writtenAfter = count.isPresent() && writes.isPresent() ? now : 0;
        }
        now = time;
        writes = count;
        ageOnPrimary = primary.map(poll -> poll.own(ThrottlerStatus.LAG)).orElse(null);
        boolean fresh =
                (ageOnPrimary == null ? writtenAfter > 0 : isFresh(ageOnPrimary)) && time - writtenAt < SILENCE_MILLIS;
        if (fresh && !flowing) {
            resumedAt = time;
        }
        if (fresh) {
            flowingAt = time;
        } else if (count.isPresent()
                && time - flowingAt > SILENCE_MILLIS
                && (ageOnPrimary != null || time - writtenAt >= SILENCE_MILLIS)) {
            seenIdle = true;
        }
        flowing = fresh;
    }

    boolean idle() {
        return !flowing;
    }

    /** Whether a heartbeat of this age on a replica measures its lag, with no idle time counted in. */
    boolean measures(double age) {
        boolean fromThisFlow = !seenIdle || age <= (now - resumedAt) / 1e3 + OLDEST_FRESH_SECONDS;
        boolean primaryHasNewer = ageOnPrimary != null || age > (now - writtenAfter) / 1e3;
        return isFresh(age) || (!idleOrJustResumed() && fromThisFlow && primaryHasNewer);
    }

    boolean idleOrJustResumed() {
        return !flowing || now - resumedAt < SETTLING_MILLIS;
    }

    /** The throttler's lag, unless it is only the age of an idle heartbeat. */
    Figure lag(double age) {
        boolean isLag = flowing
                ? !idleOrJustResumed() || isFresh(age)
                // Idle or not, a replica that lacks heartbeats which the primary has is behind.
                : ageOnPrimary != null && age - ageOnPrimary > READING_SPREAD_SECONDS;
        return isLag ? Figure.of(age) : Figure.of(Gap.STALE);
    }
}
