package org.shardscope.app.bulk;

import java.time.Duration;
import java.util.function.Consumer;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.throttler.ThrottleGate;

/** A job's way to its user and its throttler. */
public final class JobProgress {
    private static final Duration BETWEEN_REPORTS = Duration.ofMillis(250);

    private final JobControl control;
    private final ThrottleGate throttler;
    private final Consumer<String> listener;
    private Deadline quiet = Deadline.after(Duration.ZERO);

    public JobProgress(JobControl control, ThrottleGate throttler, Consumer<String> listener) {
        this.control = control;
        this.throttler = throttler;
        this.listener = listener;
    }

    /** Tells where the job stands, and waits while it is paused. False once it is stopped. */
    public boolean mayRead(String standing) {
        if (quiet.hasPassed() || control.isPaused()) {
            listener.accept(standing);
            quiet = Deadline.after(BETWEEN_REPORTS);
        }
        return control.proceed();
    }

    /** The same, and waits for the shard's throttler too. */
    public boolean mayWrite(String shard, String standing) {
        return mayRead(standing)
                && throttler.await(
                        shard,
                        control,
                        why -> listener.accept(why.isEmpty() ? standing : "Throttled. " + standing + " " + why));
    }
}
