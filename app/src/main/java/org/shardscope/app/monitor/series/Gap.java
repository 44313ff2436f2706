package org.shardscope.app.monitor.series;

/** Why there is no figure, the gravest first. The bits are stored. */
public enum Gap {
    /** A replica does not replicate, so its server cannot tell how far behind it is. */
    STOPPED("stopped", 16),
    /** A poll failed, or a counter started again. */
    MISSING("no data", 1),
    /** The primary writes no heartbeats, so the throttler's lag is only the age of the last one. */
    STALE("stale", 2),
    /** The throttler is disabled, and reports a zero that it did not measure. */
    OFF("off", 4),
    /** There is no latency without a query. */
    IDLE("no queries", 8);

    private final String word;

    private final int bit;

    Gap(String word, int bit) {
        this.bit = bit;
        this.word = word;
    }

    public String word() {
        return word;
    }

    int bit() {
        return bit;
    }
}
