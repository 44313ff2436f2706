package org.shardscope.app.incidents.view;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.shardscope.app.incidents.history.LoadDimension;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.chart.AxisReading;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Tasks;

/** What the Incidents screen shows of its time axis. Each part is read only while it is in sight. */
final class IncidentsViewModel {
    static final int MOST_SESSIONS = 500;

    private static final Duration STATEMENTS_PAUSE = Duration.ofSeconds(2);

    enum Detail {
        STATEMENTS("Statements"),
        SESSIONS("Sessions"),
        BLOCKERS("Blockers"),
        DEADLOCKS("Deadlocks"),
        ALERTS("Alerts"),
        LIVE_QUERIES("Live queries");

        final String title;

        Detail(String title) {
            this.title = title;
        }
    }

    /** @param asked the time that was picked; empty for the present */
    record Sessions(Optional<Long> asked, Optional<SessionMoment> moment, List<SessionLine> lines) {}

    final IncidentSource source;
    final TimeAxis axis;
    final BooleanProperty inSight = new SimpleBooleanProperty();
    final ObjectProperty<Detail> detail = new SimpleObjectProperty<>(Detail.STATEMENTS);

    /** Empty for InnoDB's gauges. */
    final ObjectProperty<Optional<LoadDimension>> dimension =
            new SimpleObjectProperty<>(Optional.of(LoadDimension.STATEMENT));

    final ObjectProperty<Optional<ActivityTick>> tick = new SimpleObjectProperty<>(Optional.empty());
    final AxisReading<LoadBoard> load;
    final AxisReading<SpanFindings> findings;
    final AxisReading<StatementTable> statements;
    final AxisReading<Sessions> sessions;

    /** The blocker that keeps the most sessions waiting now. */
    final AxisReading<Optional<LockNode>> blocker;

    /** A binding that nothing holds is collected. */
    private final BooleanBinding statementsInSight = inSight.and(detail.isEqualTo(Detail.STATEMENTS));

    private final BooleanBinding sessionsInSight = inSight.and(detail.isEqualTo(Detail.SESSIONS));

    IncidentsViewModel(IncidentSource source, Tasks tasks) {
        this.source = source;
        axis = source.axis();
        load = new AxisReading<>(axis, inSight, tasks, Duration.ZERO, this::loadQuestion);
        findings = new AxisReading<>(
                axis,
                inSight,
                tasks,
                Duration.ZERO,
                () -> ofSpan((span, scope) -> SpanFindings.read(source, span, scope)));
        statements = new AxisReading<>(
                axis, statementsInSight, tasks, STATEMENTS_PAUSE, () -> ofSpan(source.incidents()::statements));
        sessions = new AxisReading<>(axis, sessionsInSight, tasks, Duration.ZERO, this::sessionsQuestion);
        blocker = new AxisReading<>(axis, inSight, tasks, Duration.ZERO, this::blockerQuestion);

        load.dependOn(dimension);
        findings.dependOn(axis.selectionProperty());
        statements.dependOn(axis.selectionProperty());
        sessions.dependOn(axis.pinnedProperty(), findings.stateProperty(), tick);
        blocker.dependOn(tick);
        source.live().ifPresent(live -> findings.dependOn(live.recording().latestAlertProperty()));
        inSight.subscribe((_, _) -> follow());
        axis.pinnedProperty().subscribe(pinned -> {
            if (pinned.isPresent() && axis.selectionProperty().get().isEmpty()) {
                detail.set(Detail.SESSIONS);
            }
        });
    }

    /** Takes the recorder's newest second. The axis ends before that, which may not have been written yet. */
    void follow() {
        Optional<ActivityTick> latest =
                source.live().flatMap(live -> live.recorder().latest());
        if (inSight.get() && latest.isPresent()) {
            axis.advance(latest.get().time().start());
            // A record's equals would compare every session.
            if (!latest.map(ActivityTick::time).equals(tick.get().map(ActivityTick::time))) {
                tick.set(latest);
            }
        }
    }

    /** Whether the chart or the statements are still those of an earlier choice. */
    BooleanBinding catchingUp() {
        return load.outdatedProperty().or(statementsInSight.and(statements.outdatedProperty()));
    }

    void open(long time) {
        follow();
        axis.open(time);
        detail.set(Detail.SESSIONS);
    }

    private interface SpanQuestion<T> {
        T answer(Interval span, Subject scope) throws IOException;
    }

    private <T> Callable<T> ofSpan(SpanQuestion<T> question) {
        Interval span = axis.described();
        Subject scope = axis.focusProperty().get();
        return () -> question.answer(span, scope);
    }

    private Callable<LoadBoard> loadQuestion() {
        Interval range = axis.range();
        Subject scope = axis.focusProperty().get();
        Optional<LoadDimension> stackedBy = dimension.get();
        List<Chart.Line> before = load.value().map(LoadBoard::lines).orElse(List.of());
        return () -> {
            Timeline empty = new Timeline(range, scope, List.of(), SpanFindings.events(source, range, scope));
            return stackedBy.isPresent()
                    ? LoadBoard.ofLoad(
                            source.incidents().load(range, scope, stackedBy.get(), LoadBoard.MOST_SERIES),
                            empty,
                            before)
                    : LoadBoard.ofGauges(source.incidents().gauges(range, scope), empty);
        };
    }

    private Callable<Optional<LockNode>> blockerQuestion() {
        Subject scope = axis.focusProperty().get();
        Optional<ActivityTick> now = tick.get();
        // A wait of under a second is ordinary contention.
        return () -> now.stream()
                .flatMap(latest -> latest.moment().within(scope).lockTree().stream())
                .filter(root -> root.waiters().stream()
                        .anyMatch(waiter -> waiter.seen().session().seconds() > 0))
                .findFirst();
    }

    private Callable<Sessions> sessionsQuestion() {
        Subject scope = axis.focusProperty().get();
        Optional<Long> asked = pickedTime();
        Optional<ActivityTick> now = tick.get();
        return () -> {
            Optional<SessionMoment> moment = (asked.isPresent()
                            ? source.incidents().momentNear(asked.get())
                            : now.map(ActivityTick::moment))
                    .map(all -> all.within(scope).limitedTo(MOST_SESSIONS));
            return new Sessions(asked, moment, moment.map(SessionLine::of).orElse(List.of()));
        };
    }

    /** The picked moment, or else the worst of the selected span, or else where the charts stand still. */
    private Optional<Long> pickedTime() {
        return axis.pinnedProperty().get().stream()
                .boxed()
                .findFirst()
                .or(() -> axis.selectionProperty()
                        .get()
                        .map(span -> findings.value()
                                .flatMap(SpanFindings::worst)
                                .map(Blocking::worstAt)
                                .filter(span::contains)
                                .or(() -> load.value().flatMap(board -> board.busiest(span)))
                                .orElse(span.end())))
                .or(() -> axis.isLive() && source.live().isPresent()
                        ? Optional.empty()
                        : Optional.of(axis.range().end()));
    }
}
