package org.shardscope.app.actions;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Tasks;

/** Performs a screen's actions on its cluster. Call it on the JavaFX thread, and show them in an {@link ActivityBar}. */
public final class Actions {
    private static final int LONGEST_QUESTION_LINES = 16;
    private static final int LONGEST_QUESTION = 1_100;
    private static final String READ_ONLY = "This connection is read-only. Allow changes on it first.";

    private final ClusterConnection connection;
    private final Dialogs dialogs;
    private final Tasks tasks;
    private final AuditLog log;
    private final ObservableList<Activity> activities = FXCollections.observableArrayList();

    public Actions(ScreenContext context) {
        connection = context.connection();
        dialogs = context.dialogs();
        tasks = context.tasks();
        log = AuditLog.of(connection);
    }

    /** Those that are running, and the last that ended. */
    public ObservableList<Activity> activities() {
        return activities;
    }

    /**
     * Refuses the action on a read-only connection; else asks the user, logs it, runs it in the background and logs how
     * it ended. {@code onEnd} runs on the JavaFX thread, unless the user declines.
     */
    public void perform(Action action, Consumer<Outcome> onEnd) {
        if (connection.readOnly()) {
            start(refused(action), onEnd);
        } else if (dialogs.confirm(
                connection.question(action.title() + "?", abridged(action.consequence()), action.verb()))) {
            start(connection.readOnly() ? refused(action) : action, onEnd);
        }
    }

    /** As {@link #perform}, for what harms nothing, such as starting a stopped stream: only production asks. */
    public void performHarmless(Action action, Consumer<Outcome> onEnd) {
        if (connection.production() || connection.readOnly()) {
            perform(action, onEnd);
        } else {
            start(action, onEnd);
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

    /** Keeps the dialog's buttons on the screen. The log has the whole text. */
    private static String abridged(String text) {
        String start = text.lines().limit(LONGEST_QUESTION_LINES).collect(Collectors.joining("\n"));
        start = start.substring(0, Math.min(start.length(), LONGEST_QUESTION));
        return text.lines().count() > LONGEST_QUESTION_LINES || text.length() > LONGEST_QUESTION
                ? start + "\n… and more"
                : text;
    }

    private void start(Action action, Consumer<Outcome> onEnd) {
        Activity activity = new Activity(action.title());
        activities.removeIf(earlier -> !earlier.running());
        activities.add(activity);
        Consumer<Outcome> end = outcome -> {
            activity.end(outcome);
            onEnd.accept(outcome);
        };
        tasks.run(
                () -> log.run(action, step -> tasks.foreground().execute(() -> activity.report(step))),
                end,
                failure -> end.accept(Outcome.of(failure)));
    }
}
