package org.shardscope.app.monitor;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.shardscope.app.monitor.chart.Timeline;
import org.shardscope.app.monitor.sampling.Sample;

/** The recent samples, and the part of them that the charts show. */
final class MonitorViewModel {
    static final List<Duration> SPANS = List.of(Duration.ofSeconds(30), Duration.ofMinutes(1), Duration.ofMinutes(5));

    private final Deque<Sample> history = new ArrayDeque<>();
    private final ObjectProperty<Duration> span = new SimpleObjectProperty<>(SPANS.getFirst());
    private final BooleanProperty paused = new SimpleBooleanProperty();
    private final ReadOnlyObjectWrapper<Optional<Sample>> latest = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<Timeline> timeline =
            new ReadOnlyObjectWrapper<>(new Timeline(List.of(), span.get()));
    private List<Sample> shownHistory = List.of();

    MonitorViewModel() {
        span.addListener((_, _, _) -> updateTimeline());
        paused.addListener((_, _, _) -> updateTimeline());
    }

    void add(Sample sample) {
        history.addLast(sample);
        while (history.getFirst().seconds() < sample.seconds() - SPANS.getLast().toSeconds()) {
            history.removeFirst();
        }
        latest.set(Optional.of(sample));
        if (!paused.get()) {
            updateTimeline();
        }
    }

    private void updateTimeline() {
        if (!paused.get()) {
            shownHistory = List.copyOf(history);
        }
        timeline.set(Timeline.endOf(shownHistory, span.get()));
    }

    ObjectProperty<Duration> spanProperty() {
        return span;
    }

    /** Holds the charts still. Sampling goes on, so they miss nothing. */
    BooleanProperty pausedProperty() {
        return paused;
    }

    ReadOnlyObjectProperty<Optional<Sample>> latestProperty() {
        return latest.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Timeline> timelineProperty() {
        return timeline.getReadOnlyProperty();
    }
}
