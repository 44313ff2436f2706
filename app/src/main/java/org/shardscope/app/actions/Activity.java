package org.shardscope.app.actions;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.client.support.JobControl;

/** An action that runs or has run, as the window follows it. It changes on the JavaFX thread. */
public final class Activity {
    private static final int KEPT_STEPS = 2_000;
    private static final Duration NEWS_FOR = Duration.ofMinutes(1);

    private final Action action;
    private final Optional<Runnable> reopen;

    private final ObservableList<String> steps = FXCollections.observableArrayList();
    private final ReadOnlyObjectWrapper<Optional<Outcome>> outcome = new ReadOnlyObjectWrapper<>(Optional.empty());

    private Optional<Instant> ended = Optional.empty();
    private Duration seen = Duration.ZERO;

    Activity(Action action, Optional<Runnable> reopen) {
        this.action = action;
        this.reopen = reopen;
    }

    /** Opens its form again as it was filled in, if it had one and did not succeed. */
    public Optional<Runnable> reopening() {
        return reopen.filter(_ -> outcome.get().filter(result -> !result.done()).isPresent());
    }

    Optional<JobControl> job() {
        return action.job();
    }

    public String title() {
        return action.title();
    }

    /** What it has reported, the latest last. */
    public ObservableList<String> steps() {
        return steps;
    }

    /** Empty while it runs. */
    public ReadOnlyObjectProperty<Optional<Outcome>> outcomeProperty() {
        return outcome.getReadOnlyProperty();
    }

    public boolean running() {
        return outcome.get().isEmpty();
    }

    void report(String step) {
        if (steps.size() == KEPT_STEPS) {
            steps.removeFirst();
        }
        steps.add(step.strip());
    }

    Status status() {
        if (outcome.get().isEmpty()) {
            return new Status(job().filter(JobControl::isPaused).isPresent() ? "Paused" : "Running", Tone.ACCENT);
        }
        Outcome result = outcome.get().get();
        return result.done() && action.onlyStarts()
                ? new Status("Started", Tone.ACCENT)
                : new Status(result.kind().label(), result.kind().tone());
    }

    Optional<Instant> ended() {
        return ended;
    }

    /** Counts time on show, and tells whether a success is old news. A failure and a job's totals never are. */
    boolean staleAfter(Duration shown) {
        if (outcome.get().filter(Outcome::done).isPresent() && job().isEmpty()) {
            seen = seen.plus(shown);
        }
        return seen.compareTo(NEWS_FOR) > 0;
    }

    void end(Outcome result) {
        ended = Optional.of(Instant.now());
        outcome.set(Optional.of(result));
    }
}
