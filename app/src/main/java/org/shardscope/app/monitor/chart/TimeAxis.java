package org.shardscope.app.monitor.chart;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyLongProperty;
import javafx.beans.property.ReadOnlyLongWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.shardscope.app.monitor.board.Viewport;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/** The time and the part of the cluster that the user looks at. A connection's Monitor and Incidents share one. */
public final class TimeAxis {
    private final ObjectProperty<Subject> focus = new SimpleObjectProperty<>(Subject.CLUSTER);
    private final ObjectProperty<Viewport> viewport;
    private final ObjectProperty<OptionalLong> pinned = new SimpleObjectProperty<>(OptionalLong.empty());
    private final ObjectProperty<Optional<Interval>> selection = new SimpleObjectProperty<>(Optional.empty());
    private final ReadOnlyLongWrapper now = new ReadOnlyLongWrapper(System.currentTimeMillis());

    public TimeAxis(Duration span) {
        viewport = new SimpleObjectProperty<>(Viewport.live(span.toMillis()));
    }

    /** The screen in sight sets the present to the time of its newest sample. */
    public void advance(long time) {
        now.set(time);
        if (pinned.get().orElse(Long.MAX_VALUE) < range().start()) {
            pinned.set(OptionalLong.empty());
        }
    }

    public Interval range() {
        return viewport.get().range(now.get());
    }

    public boolean isLive() {
        return viewport.get().isLive();
    }

    /** The selected span, or else all that is shown. */
    public Interval described() {
        return selection.get().orElseGet(this::range);
    }

    /** Multiplies the span. The anchor, from 0 at the left to 1 at the right, stays in place. */
    public void zoom(double factor, double anchor) {
        // While the charts follow the present, it stays at the right.
        show(viewport.get().zoomed(factor, isLive() ? 1 : anchor, now.get()));
    }

    public void pan(long millis) {
        show(viewport.get().moved(millis, now.get()));
    }

    public void setSpan(Duration span) {
        show(new Viewport(span.toMillis(), viewport.get().end()));
    }

    /** Holds the charts still, or lets them follow again. Sampling goes on either way. */
    public void pauseOrResume() {
        if (isLive()) {
            show(viewport.get().paused(now.get()));
        } else {
            resume();
        }
    }

    public void resume() {
        unpick();
        show(Viewport.live(viewport.get().span()));
    }

    /** A selection or a moment that is out of sight would describe something other than the charts do. */
    private void show(Viewport next) {
        selection.set(selection.get().filter(next.range(now.get())::overlaps));
        viewport.set(next);
        if (pinned.get().stream().noneMatch(range()::contains)) {
            pinned.set(OptionalLong.empty());
        }
    }

    /** Picks the moment that is explained; none means the present. */
    public void pin(OptionalLong time) {
        time.ifPresent(at -> selection.set(selection.get().filter(span -> span.contains(at))));
        pinned.set(time);
    }

    /** Picks a moment, and brings it into sight. */
    public void open(long time) {
        selection.set(Optional.empty());
        if (time <= range().start() || time > range().end()) {
            pan(time + viewport.get().span() / 2 - range().end());
        }
        pinned.set(OptionalLong.of(time));
    }

    /** Takes whole seconds, as sessions are sampled, and holds the charts still. */
    public void select(long from, long to) {
        long start = Math.floorDiv(Math.min(from, to), 1000) * 1000;
        Interval span = new Interval(start, Math.max(start + 1000, Math.ceilDiv(Math.max(from, to), 1000) * 1000));
        if (isLive()) {
            viewport.set(viewport.get().paused(now.get()));
        }
        if (!selection.get().equals(Optional.of(span))) {
            selection.set(Optional.of(span));
        }
    }

    /** Forgets the picked moment and the selected span. */
    public void unpick() {
        selection.set(Optional.empty());
        pinned.set(OptionalLong.empty());
    }

    public void drill(Subject subject) {
        focus.set(subject);
    }

    public ReadOnlyObjectProperty<Subject> focusProperty() {
        return focus;
    }

    public ReadOnlyObjectProperty<Viewport> viewportProperty() {
        return viewport;
    }

    public ReadOnlyObjectProperty<OptionalLong> pinnedProperty() {
        return pinned;
    }

    public ReadOnlyObjectProperty<Optional<Interval>> selectionProperty() {
        return selection;
    }

    public ReadOnlyLongProperty nowProperty() {
        return now.getReadOnlyProperty();
    }
}
