package org.shardscope.app.monitor.history;

import java.time.Duration;

/** The resolutions at which history is kept, the finest first.  */
enum Tier {
    SAMPLES(Duration.ZERO, Duration.ofHours(1), 0.08),
    TEN_SECONDS(Duration.ofSeconds(10), Duration.ofHours(6), 0.08),
    MINUTES(Duration.ofMinutes(1), Duration.ofDays(2), 0.14),
    QUARTER_HOURS(Duration.ofMinutes(15), History.KEPT, 0.7);

    private final Duration step;
    private final Duration kept;
    private final double share;

    Tier(Duration step, Duration kept, double share) {
        this.step = step;
        this.kept = kept;
        this.share = share;
    }

    /** What names it in the file. */
    long id() {
        return step.toSeconds();
    }

    long stepMillis() {
        return step.toMillis();
    }

    long keptMillis() {
        return kept.toMillis();
    }

    /** Its part of the file's size limit. A tier that fills it loses its oldest frames early. */
    double share() {
        return share;
    }
}
