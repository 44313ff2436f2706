package org.shardscope.app.actions;

import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;

/** Performs a screen's actions on its cluster. Call it on the JavaFX thread, and show them in an {@link ActivityBar}. */
public final class Actions {
    static final String READ_ONLY = "This connection is read-only. Allow changes on it first.";

    private final ClusterConnection connection;
    private final Dialogs dialogs;
    private final Tasks tasks;
    private final AuditLog log;
    private final Lifetime lifetime;
    private final ObservableList<Activity> activities = FXCollections.observableArrayList();

    /** Reads a form's entries, on the JavaFX thread. */
    @FunctionalInterface
    public interface Entries<T> {
        T read() throws InvalidEntry;
    }

    public Actions(ScreenContext context) {
        connection = context.connection();
        dialogs = context.dialogs();
        tasks = context.tasks();
        log = AuditLog.of(connection);
        lifetime = context.lifetime();
    }

    Lifetime lifetime() {
        return lifetime;
    }

    /** Those that are running, and the last that ended. */
    public ObservableList<Activity> activities() {
        return activities;
    }

    /**
     * Shows the form with the action that its entries make, and goes on as {@link #perform} does. After a failure the
     * dialog stays, with its entries, so {@code onEnd} runs once for each attempt.
     */
    public void propose(FormModel form, Entries<Action> entries, Consumer<Outcome> onEnd) {
        Entries<Callable<Action>> atOnce = () -> {
            Action action = entries.read();
            return () -> action;
        };
        show(new ActionProposal(this, connection, Tasks.inline(), form, atOnce, onEnd));
    }

    /**
     * As {@link #propose}, where the cluster must be asked what the action would do. What {@code entries} returns runs
     * in the background, and must not read the form. If it throws, the dialog says why and cannot go ahead.
     */
    public void proposeChecked(FormModel form, Entries<Callable<Action>> entries, Consumer<Outcome> onEnd) {
        show(new ActionProposal(this, connection, tasks, form, entries, onEnd));
    }

    private void show(ActionProposal proposal) {
        proposal.open();
        dialogs.propose(proposal);
    }

    /**
     * Refuses the action on a read-only connection; else asks the user, logs it, runs it in the background and logs how
     * it ended. {@code onEnd} runs on the JavaFX thread, unless the user declines.
     */
    public void perform(Action action, Consumer<Outcome> onEnd) {
        if (connection.readOnly()) {
            start(action, _ -> {}, Optional.empty(), onEnd);
        } else {
            propose(new FormModel(action.title() + "?", action.verb()), () -> action, onEnd);
        }
    }

    /** As {@link #perform}, for what harms nothing, such as starting a stopped stream: only production asks. */
    public void performHarmless(Action action, Consumer<Outcome> onEnd) {
        if (connection.production()) {
            perform(action, onEnd);
        } else {
            start(action, _ -> {}, Optional.empty(), onEnd);
        }
    }

    /** A sentence about what closing the screen now would cut off. */
    public Optional<String> unfinished() {
        return activities.stream()
                .filter(Activity::running)
                .findFirst()
                .map(activity -> "“" + activity.title() + "” is still running, and closing may abort it.");
    }

    private static Action refused(Action action) {
        return new Action(action.title(), action.consequence(), action.verb(), _ -> {
            throw new Refusal(READ_ONLY);
        });
    }

    /** {@code origin} can be shown again from the activity bar if the action fails while its dialog is hidden. */
    void start(Action wanted, Consumer<String> onStep, Optional<ActionProposal> origin, Consumer<Outcome> onEnd) {
        Action action = connection.readOnly() ? refused(wanted) : wanted;
        Activity activity = new Activity(action, origin.map(proposal -> () -> show(proposal)));
        action.job().ifPresent(job -> lifetime.own(job::cancel));
        activities.removeIf(earlier -> !earlier.running());
        activities.add(activity);
        Consumer<Outcome> end = outcome -> {
            activity.end(outcome);
            connection.topology().refresh();
            onEnd.accept(outcome);
        };
        tasks.run(
                () -> log.run(
                        action,
                        step -> tasks.foreground().execute(() -> {
                            activity.report(step);
                            onStep.accept(step.strip());
                        })),
                end,
                failure -> end.accept(Outcome.of(failure)));
    }
}
