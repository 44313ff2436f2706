package org.shardscope.app.health.view;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.health.Checkup;
import org.shardscope.app.health.HealthReport;
import org.shardscope.app.health.HealthSettings;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.data.ScanJob;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.JobControl;

/** The latest outcome of every check. Findings are kept in memory only. */
final class HealthViewModel {
    private record QuickRun(HealthSettings settings, String settingsProblem, List<CheckOutcome> outcomes) {}

    private final ClusterConnection connection;
    private final Tasks tasks;
    private final BackgroundTask quickTask;
    private final BackgroundTask dataTask;
    private final ReadOnlyObjectWrapper<Polled.State<List<HealthLine>>> lines =
            new ReadOnlyObjectWrapper<>(new Polled.State<>(Optional.empty(), Optional.empty()));
    private final ReadOnlyStringWrapper summary = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper times = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");
    private final ReadOnlyObjectWrapper<Optional<JobControl>> job = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<Optional<ScanJob.Step>> step = new ReadOnlyObjectWrapper<>(Optional.empty());

    private final Set<String> unfolded = new HashSet<>();
    private final Map<String, CheckOutcome> data = new LinkedHashMap<>();
    private HealthSettings settings = HealthSettings.NONE;
    private List<CheckOutcome> quick = List.of();
    private String quickTime = "";
    private String dataTime = "";

    HealthViewModel(ClusterConnection connection, Tasks tasks, Lifetime lifetime) {
        this.connection = connection;
        this.tasks = tasks;
        quickTask = lifetime.task(tasks);
        dataTask = lifetime.task(tasks);
        lifetime.own(() -> job.get().ifPresent(JobControl::cancel));
        markData("The data checks read every row, so they wait to be asked.", _ -> true);
    }

    ReadOnlyObjectProperty<Polled.State<List<HealthLine>>> linesProperty() {
        return lines.getReadOnlyProperty();
    }

    ReadOnlyStringProperty summaryProperty() {
        return summary.getReadOnlyProperty();
    }

    ReadOnlyStringProperty timesProperty() {
        return times.getReadOnlyProperty();
    }

    ReadOnlyStringProperty problemProperty() {
        return problem.getReadOnlyProperty();
    }

    ReadOnlyBooleanProperty checkingProperty() {
        return quickTask.runningProperty();
    }

    /** Present while the data checks run. */
    ReadOnlyObjectProperty<Optional<JobControl>> jobProperty() {
        return job.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Optional<ScanJob.Step>> stepProperty() {
        return step.getReadOnlyProperty();
    }

    HealthSettings settings() {
        return settings;
    }

    void checkFirstTime() {
        if (quick.isEmpty() && !checkingProperty().get()) {
            check();
        }
    }

    void check() {
        quickTask.run(
                this::runQuick,
                run -> {
                    settings = run.settings();
                    problem.set(run.settingsProblem());
                    quick = run.outcomes();
                    quickTime = "Quick checks: " + Words.moment(Instant.now());
                    publish();
                },
                failure -> {
                    quick = List.of();
                    summary.set("");
                    lines.set(new Polled.State<>(Optional.empty(), Optional.of(Words.reason(failure))));
                });
    }

    private QuickRun runQuick() throws InterruptedException {
        HealthSettings stored = HealthSettings.NONE;
        Optional<URI> vtorc = Optional.empty();
        String unread = "";
        try {
            stored = HealthSettings.read(connection.dataFolder());
            vtorc = stored.vtorcUri();
        } catch (IOException | IllegalArgumentException e) {
            unread = Words.reason(e);
        }
        return new QuickRun(stored, unread, new Checkup(connection.client(), vtorc).quick());
    }

    /** {@code only} names keyspaces and tables, with commas between them; empty for all. */
    void checkData(String only) {
        JobControl control = new JobControl();
        Set<String> scope =
                Set.copyOf(Splitter.on(',').trimResults().omitEmptyStrings().splitToList(only));
        Set<String> done = new HashSet<>();
        job.set(Optional.of(control));
        dataTime = "Data checks: " + Words.moment(Instant.now());
        markData("The data checks are still running.", _ -> true);
        Consumer<String> end = reason -> {
            job.set(Optional.empty());
            step.set(Optional.empty());
            markData(reason, id -> !done.contains(id));
        };
        dataTask.<Runnable, Boolean>run(
                foreground -> {
                    checkup()
                            .data(
                                    new ScanJob(
                                            control,
                                            scope,
                                            next -> foreground.accept(() -> step.set(Optional.of(next)))),
                                    outcome -> foreground.accept(() -> {
                                        done.add(outcome.check().id());
                                        data.put(outcome.check().id(), outcome);
                                        publish();
                                    }));
                    return true;
                },
                Runnable::run,
                _ -> end.accept(""),
                failure -> end.accept(control.isCancelled() ? "The data checks were stopped." : Words.reason(failure)));
    }

    private Checkup checkup() {
        return new Checkup(connection.client(), Optional.empty());
    }

    private void markData(String reason, Predicate<String> which) {
        checkup().dataNotRun(reason).stream()
                .filter(outcome -> which.test(outcome.check().id()))
                .forEach(outcome -> data.put(outcome.check().id(), outcome));
        publish();
    }

    void unfold(HealthLine line) {
        unfolded.add(line.key());
        publish();
    }

    void toggleMute(HealthLine line) {
        boolean mute = !line.status().equals(HealthLine.MUTED);
        store(stored -> stored.withMutes(line.findings(), mute), this::publish);
    }

    void setVtorc(String address) {
        store(stored -> stored.withVtorc(address), this::check);
    }

    private void store(UnaryOperator<HealthSettings> change, Runnable then) {
        tasks.run(
                () -> HealthSettings.update(connection.dataFolder(), change),
                stored -> {
                    settings = stored;
                    problem.set("");
                    then.run();
                },
                failure -> problem.set(Words.reason(failure)));
    }

    HealthReport report() {
        return new HealthReport(
                Stream.concat(quick.stream(), data.values().stream()).toList(), settings::mutes);
    }

    private void publish() {
        if (!quick.isEmpty()) {
            HealthReport report = report();
            summary.set(report.summary());
            times.set(quickTime + (dataTime.isEmpty() ? "" : ". " + dataTime) + ".");
            lines.set(new Polled.State<>(Optional.of(HealthLine.of(report, unfolded)), Optional.empty()));
        }
    }
}
