package org.shardscope.app.actions;

import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.client.support.JobControl;

/** An action that runs or has run, as the window follows it. It changes on the JavaFX thread. */
public final class Activity {
    private static final int KEPT_STEPS = 2_000;

    private final String title;
    private final Optional<Runnable> reopen;
    private final Optional<JobControl> job;
    private final ObservableList<String> steps = FXCollections.observableArrayList();
    private final ReadOnlyObjectWrapper<Optional<Outcome>> outcome = new ReadOnlyObjectWrapper<>(Optional.empty());

    Activity(String title, Optional<Runnable> reopen, Optional<JobControl> job) {
        this.job = job;
        this.title = title;
        this.reopen = reopen;
    }

    /** Opens its form again as it was filled in, if it had one and did not succeed. */
    public Optional<Runnable> reopening() {
        return reopen.filter(_ -> outcome.get().filter(ended -> !ended.done()).isPresent());
    }

    Optional<JobControl> job() {
        return job;
    }

    public String title() {
        return title;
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

    void end(Outcome result) {
        outcome.set(Optional.of(result));
    }
}
