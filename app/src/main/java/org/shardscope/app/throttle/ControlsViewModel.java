package org.shardscope.app.throttle;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.ThrottlerAdmin;
import org.shardscope.client.throttler.ThrottlerSettings;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.MetricQuery;
import org.shardscope.engine.value.SqlError;

/** One keyspace's throttler settings, and the changes to them. It takes what the user typed, and checks it. */
final class ControlsViewModel {
    sealed interface State {}

    record Loading() implements State {}

    record Unavailable(String reason) implements State {}

    record Loaded(ThrottlerSettings settings) implements State {}

    private interface Step {
        void run(ThrottlerAdmin admin) throws ClusterException;
    }

    /** {@code verb} is for a button, and {@code consequence} is a sentence. */
    private record Change(String verb, String consequence, Step step) {}

    private interface Draft {
        /** Throws IllegalArgumentException with a sentence for the user. */
        Change from(ThrottlerSettings current);
    }

    private final ClusterConnection connection;
    private final Actions actions;
    private final BackgroundTask reading;
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(new Loading());
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");
    private String keyspace = "";

    ControlsViewModel(ScreenContext context) {
        connection = context.connection();
        actions = new Actions(context);
        reading = context.tasks().newTask();
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    /** Why the last change was not made; empty if it was. */
    ReadOnlyStringProperty problemProperty() {
        return problem.getReadOnlyProperty();
    }

    void show(String chosen) {
        keyspace = chosen;
        problem.set("");
        state.set(new Loading());
        refresh();
    }

    void refresh() {
        // Half a change is not worth showing, and its end refreshes.
        if (actions.unfinished().isPresent()) {
            return;
        }
        if (keyspace.isEmpty()) {
            reading.cancel();
            state.set(new Unavailable("Choose a keyspace: each has its own throttler settings."));
            return;
        }
        ThrottlerAdmin admin = new ThrottlerAdmin(connection.client(), keyspace);
        reading.run(admin::read, this::loaded, failure -> state.set(new Unavailable(Words.reason(failure))));
    }

    private void loaded(ThrottlerSettings settings) {
        if (!state.get().equals(new Loaded(settings))) {
            state.set(new Loaded(settings));
        }
    }

    void close() {
        reading.cancel();
    }

    void setEnabled(boolean on) {
        apply(_ -> new Change(
                on ? "Turn on" : "Turn off",
                on
                        ? "The throttler will be on: jobs and workflows will be refused while a metric is over its threshold."
                        : "The throttler will be off: every check will be granted, whatever the lag and the rules.",
                admin -> admin.setEnabled(on)));
    }

    /** By metric. An empty text gives a metric its usual threshold. */
    void setThresholds(Map<String, String> typed) {
        apply(current -> {
            Map<String, Optional<Double>> changed = new LinkedHashMap<>();
            typed.forEach((metric, text) -> {
                Optional<Double> value = text.isBlank() && !metric.equals(current.defaultMetric())
                        ? Optional.empty()
                        : Optional.of(threshold(metric, text));
                if (!value.equals(Optional.ofNullable(current.thresholds().get(metric)))) {
                    changed.put(metric, value);
                }
            });
            String list = changed.entrySet().stream()
                    .map(entry -> entry.getKey() + " "
                            + entry.getValue().map(CheckResult::plain).orElse("as usual"))
                    .collect(Collectors.joining(", "));
            return new Change("Set thresholds", "The thresholds will be: " + list + ".", admin -> {
                for (Map.Entry<String, Optional<Double>> entry : changed.entrySet()) {
                    admin.setThreshold(entry.getKey(), entry.getValue());
                }
            });
        });
    }

    void setCustomQuery(String typed, String thresholdText) {
        apply(_ -> {
            String query = typed.strip().replaceFirst(";$", "");
            // Vitess itself would run any SELECT, on every tablet.
            try {
                MetricQuery.validate(query, Dialect.DEFAULT);
            } catch (SqlError e) {
                throw new IllegalArgumentException(query.isEmpty() ? "Write the query first." : e.getMessage(), e);
            }
            double threshold = threshold(ThrottlerStatus.CUSTOM, thresholdText);
            return new Change(
                    "Use the query",
                    "Every tablet will run this query several times a second, and apps will be judged by it and no longer by lag:\n\n"
                            + query,
                    admin -> admin.setCustomQuery(query, threshold));
        });
    }

    void removeCustomQuery() {
        apply(_ -> new Change(
                "Remove the query",
                "The custom query will be removed, and apps will be judged by lag again.",
                ThrottlerAdmin::removeCustomQuery));
    }

    /** What the user typed for a rule. */
    record RuleForm(String app, boolean exempt, String percent, String duration) {}

    void setRule(RuleForm form) {
        apply(_ -> {
            String app = form.app().strip();
            if (app.isEmpty()) {
                throw new IllegalArgumentException("Name the app, or write 'all' for every app without a rule.");
            }
            Duration duration = Durations.parse(form.duration());
            if (duration.toSeconds() < 2) {
                throw new IllegalArgumentException("A rule lasts at least 2 seconds.");
            }
            double percent = form.exempt()
                    ? 0
                    : number("The share to deny", form.percent().replace("%", ""));
            if (percent < 0 || percent > 100) {
                throw new IllegalArgumentException("The share to deny is from 0 to 100%.");
            }
            String effect = form.exempt() ? "Every check" : CheckResult.plain(percent) + "% of the checks";
            return new Change(
                    form.exempt() ? "Exempt" : "Throttle",
                    "%s of '%s' will be %s for %s."
                            .formatted(
                                    effect,
                                    app,
                                    form.exempt() ? "granted" : "denied",
                                    form.duration().strip()),
                    admin -> admin.setRule(
                            new AppRule(app, percent / 100, Instant.now().plus(duration), form.exempt())));
        });
    }

    void removeRule(String app) {
        apply(_ -> new Change(
                "Remove the rule",
                "'" + app + "' will be treated like any other app.",
                admin -> admin.removeRule(app)));
    }

    private void apply(Draft draft) {
        if (actions.unfinished().isPresent() || !(state.get() instanceof Loaded(ThrottlerSettings current))) {
            return;
        }
        Change change;
        try {
            change = draft.from(current);
        } catch (IllegalArgumentException e) {
            problem.set(Words.reason(e));
            return;
        }
        ThrottlerAdmin admin = new ThrottlerAdmin(connection.client(), keyspace);
        problem.set("");
        reading.cancel();
        actions.performHarmless(
                new Action(
                        "Change the throttler of " + keyspace,
                        change.consequence(),
                        change.verb(),
                        Action.doing(
                                () -> change.step().run(admin),
                                "The change was stored for the tablets of " + keyspace + ".")),
                this::finished);
    }

    /** A change of several steps may have been made in part, so the settings are read again either way. */
    private void finished(Outcome outcome) {
        problem.set(outcome.done() ? "" : outcome.message());
        refresh();
    }

    private static double threshold(String metric, String text) {
        double value = number("The threshold of " + metric, text);
        if (value <= 0 && !metric.equals(ThrottlerStatus.CUSTOM)) {
            throw new IllegalArgumentException("The threshold of " + metric + " must be above 0.");
        }
        return value;
    }

    private static double number(String what, String text) {
        if (!text.strip().matches("-?(\\d{1,15}(\\.\\d*)?|\\.\\d+)([eE]-?\\d{1,2})?")) {
            throw new IllegalArgumentException(what + " must be a number, such as 5 or 0.5.");
        }
        return new BigDecimal(text.strip()).doubleValue();
    }
}
