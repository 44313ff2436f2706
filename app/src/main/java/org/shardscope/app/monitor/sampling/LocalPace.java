package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;

/** How often to poll a local cluster: often enough to show a backfill's teeth, and less while nothing happens. */
final class LocalPace {
    static final Duration BUSY = Duration.ofMillis(250);
    static final Duration IDLE = Duration.ofSeconds(1);

    private static final long IDLE_AFTER_MILLIS = 10_000;

    /** Above the ripple that the heartbeat itself makes. */
    private static final double LAGGING_SECONDS = 0.5;

    private volatile long calmMillis;

    /** Takes the samples one at a time. */
    void note(Sample sample) {
        long before = calmMillis;
        calmMillis = isCalm(sample) ? before + sample.frame().time().length() : 0;
    }

    Duration period() {
        return calmMillis < IDLE_AFTER_MILLIS ? BUSY : IDLE;
    }

    private static boolean isCalm(Sample sample) {
        Frame frame = sample.frame();
        boolean lags = frame.figure(Subject.CLUSTER, Measure.LAG).high() > LAGGING_SECONDS;
        return frame.figure(Subject.CLUSTER, Measure.QPS).high() == 0
                && !lags
                && sample.events().isEmpty()
                && sample.problem().isEmpty();
    }
}
