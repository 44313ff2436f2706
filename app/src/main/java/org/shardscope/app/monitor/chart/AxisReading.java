package org.shardscope.app.monitor.chart;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;

/** Reads something about a time axis whenever that moves, while it is in sight. One read at a time: what changes meanwhile is read next. */
public final class AxisReading<T> {
    /** Following the present, it reads again once the axis has moved by this part of its width. */
    private static final int STEPS_ACROSS = 400;

    /** Figures may be recorded this long after their time, so a paused axis is followed for that long too. */
    private static final long LATENESS = 15_000;

    private final ReadOnlyObjectWrapper<Polled.State<T>> state =
            new ReadOnlyObjectWrapper<>(new Polled.State<>(Optional.empty(), Optional.empty()));
    private final ReadOnlyBooleanWrapper outdated = new ReadOnlyBooleanWrapper();
    private final TimeAxis axis;
    private final ObservableValue<Boolean> inSight;
    private final Tasks tasks;
    private final Supplier<Callable<T>> question;
    private boolean reading;
    private boolean again;
    private long readAt;

    /** {@code question} is called in the foreground, and what it returns in the background. */
    public AxisReading(
            TimeAxis axis,
            ObservableValue<Boolean> inSight,
            Tasks tasks,
            Duration shortestPause,
            Supplier<Callable<T>> question) {
        this.axis = axis;
        this.inSight = inSight;
        this.tasks = tasks;
        this.question = question;
        axis.nowProperty().subscribe((_, now) -> {
            Interval range = axis.range();
            long moved = Math.abs(now.longValue() - readAt);
            if (!reading
                    && moved >= Math.max(shortestPause.toMillis(), range.length() / STEPS_ACROSS)
                    && (axis.isLive() || readAt < range.end() + LATENESS)) {
                read();
            }
        });
        dependOn(inSight, axis.focusProperty(), axis.viewportProperty());
    }

    public void dependOn(ObservableValue<?>... choices) {
        Stream.of(choices).forEach(choice -> choice.addListener((_, _, _) -> refresh()));
    }

    public void refresh() {
        outdated.set(true);
        read();
    }

    private void read() {
        again = reading;
        if (reading || !inSight.getValue()) {
            return;
        }
        reading = true;
        readAt = axis.nowProperty().get();
        tasks.run(
                question.get(),
                value -> end(new Polled.State<>(Optional.of(value), Optional.empty())),
                failure -> end(new Polled.State<>(Optional.empty(), Optional.of(Words.reason(failure)))));
    }

    private void end(Polled.State<T> result) {
        outdated.set(again);
        state.set(result);
        reading = false;
        if (again) {
            read();
        }
    }

    public ReadOnlyObjectProperty<Polled.State<T>> stateProperty() {
        return state.getReadOnlyProperty();
    }

    public Optional<T> value() {
        return state.get().value();
    }

    /** Whether the user has chosen something else since the value was asked for. */
    public ReadOnlyBooleanProperty outdatedProperty() {
        return outdated.getReadOnlyProperty();
    }
}
