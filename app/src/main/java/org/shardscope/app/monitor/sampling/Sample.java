package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Subject;

/**
 * One round of polls.
 *
 * @param tablets in order; a plain server stands here as the cluster's only tablet
 * @param events the changes since the sample before
 * @param problem what is wrong beyond single tablets, as a sentence
 * @param retired the shards that have been given up since the sample before, as at the end of a reshard
 */
public record Sample(
        Frame frame,
        Duration period,
        List<TabletState> tablets,
        List<Event> events,
        Optional<String> problem,
        Set<Subject> retired) {
    public Sample(
            Frame frame, Duration period, List<TabletState> tablets, List<Event> events, Optional<String> problem) {
        this(frame, period, tablets, events, problem, Set.of());
    }

    public long time() {
        return frame.time().end();
    }

    public Sample withProblem(String more) {
        return new Sample(
                frame,
                period,
                tablets,
                events,
                Optional.of(problem.map(first -> first + " " + more).orElse(more)),
                retired);
    }
}
