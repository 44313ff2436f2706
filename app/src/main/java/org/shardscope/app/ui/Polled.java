package org.shardscope.app.ui;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;

/** A value that is read from the cluster again and again. A failed read replaces it, so nothing stale stays on show. */
public final class Polled<T> {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(800);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);
    private static final Duration STALE = Duration.ofSeconds(30);

    /** A slow read is repeated less often, so that watching a large cluster does not load its vtctld. */
    private static final int PAUSE_PER_READ = 4;

    /** While both are empty, the first read is under way. */
    public record State<T>(Optional<T> value, Optional<String> failure) {}

    private final State<T> loading = new State<>(Optional.empty(), Optional.empty());
    private final ReadOnlyObjectWrapper<State<T>> state = new ReadOnlyObjectWrapper<>(loading);
    private final BackgroundTask task;
    private Optional<Callable<T>> source = Optional.empty();
    private boolean reading;
    private long due = System.nanoTime();

    public Polled(Tasks tasks) {
        task = tasks.newTask();
    }

    public ReadOnlyObjectProperty<State<T>> stateProperty() {
        return state.getReadOnlyProperty();
    }

    public Optional<T> value() {
        return state.get().value();
    }

    /** A text about the value, which is empty while there is none. */
    public ObservableValue<String> text(Function<T, String> wording) {
        return state.map(now -> now.value().map(wording).orElse(""));
    }

    /** Forgets the value, and reads it from here from now on. */
    public void readFrom(Callable<T> newSource) {
        clear();
        source = Optional.of(newSource);
        refresh();
    }

    /** Forgets the value and its source. */
    public void clear() {
        task.cancel();
        reading = false;
        source = Optional.empty();
        state.set(loading);
    }

    /** Reads again if that is due. */
    public void tick() {
        long overdue = System.nanoTime() - due;
        if (!reading && overdue >= 0) {
            if (overdue > STALE.toNanos()) {
                state.set(loading);
            }
            refresh();
        }
    }

    public void refresh() {
        source.ifPresent(read -> {
            long began = System.nanoTime();
            reading = true;
            task.run(
                    read,
                    value -> end(began, new State<>(Optional.of(value), Optional.empty())),
                    failure -> end(began, new State<>(Optional.empty(), Optional.of(Words.reason(failure)))));
        });
    }

    private void end(long began, State<T> result) {
        long now = System.nanoTime();
        due = now + Math.clamp((now - began) * PAUSE_PER_READ, SHORTEST_PAUSE.toNanos(), LONGEST_PAUSE.toNanos());
        reading = false;
        state.set(result);
    }
}
