package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;

/**
 * One round of polls.
 *
 * @param tablets in order; a plain server stands here as the cluster's only tablet
 * @param events the changes since the sample before
 * @param problem what is wrong beyond single tablets, as a sentence
 */
public record Sample(
        Frame frame, Duration period, List<TabletState> tablets, List<Event> events, Optional<String> problem) {
    public long time() {
        return frame.time().end();
    }
}
