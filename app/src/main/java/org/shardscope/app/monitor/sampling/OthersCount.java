package org.shardscope.app.monitor.sampling;

import org.shardscope.client.tablet.Timing;

/** A running count of statements without those that watching sent, so that an idle server shows no load. */
final class OthersCount {
    private long total;
    private long own;
    private long owed;
    private long others;
    private double othersTime;
    private long time;

    /** It starts again when the total does. */
    long next(long newTotal, long newOwn) {
        if (newTotal < total) {
            total = 0;
            others = 0;
            time = 0;
            othersTime = 0;
        }
        long sent = newOwn - own;
        long added = newTotal - total - sent - owed;
        // A statement is noted a moment before the server counts it. One that it never counts is not owed for long.
        owed = Math.clamp(-added, 0, sent);
        others += Math.max(0, added);
        total = newTotal;
        own = newOwn;
        return others;
    }

    /** The time is not known for each statement, so the mean stays that of all. */
    Timing next(Timing timing, long newOwn) {
        boolean restarted = timing.count() < total;
        long before = restarted ? 0 : others;
        long counted = timing.count() - (restarted ? 0 : total);
        long added = next(timing.count(), newOwn) - before;
        othersTime += counted == 0 ? 0 : (double) (timing.nanos() - time) * added / counted;
        time = timing.nanos();
        return new Timing(others, (long) othersTime, timing.slow());
    }
}
