package org.shardscope.app.monitor;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.shardscope.app.monitor.board.Board;
import org.shardscope.app.monitor.board.BoardBuilder;
import org.shardscope.app.monitor.board.Remarks;
import org.shardscope.app.monitor.board.Request;
import org.shardscope.app.monitor.board.ThrottleExplanation;
import org.shardscope.app.monitor.board.View;
import org.shardscope.app.monitor.board.Viewport;
import org.shardscope.app.monitor.chart.Steering;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;

/** What the charts show, and the moment that is explained. It reads the history only while the screen is in sight. */
final class MonitorViewModel implements Steering {
    static final List<Duration> SPANS = Stream.of("PT30S", "PT1M", "PT5M", "PT15M", "PT1H", "PT6H", "P1D", "P7D")
            .map(Duration::parse)
            .toList();

    /** Following the present, the charts are read again once they have moved by this part of their width. */
    private static final int STEPS_ACROSS = 400;

    private static final System.Logger LOG = System.getLogger(MonitorViewModel.class.getName());

    private final ObjectProperty<Subject> focus = new SimpleObjectProperty<>(Subject.CLUSTER);
    private final ObjectProperty<View> view = new SimpleObjectProperty<>(View.LOAD);
    private final ObjectProperty<Measure> heatMeasure = new SimpleObjectProperty<>(Measure.QPS);
    private final BooleanProperty inSight = new SimpleBooleanProperty();
    private final ReadOnlyObjectWrapper<Viewport> viewport;
    private final ReadOnlyObjectWrapper<OptionalLong> pinned = new ReadOnlyObjectWrapper<>(OptionalLong.empty());
    private final ReadOnlyObjectWrapper<Board> board = new ReadOnlyObjectWrapper<>(Board.EMPTY);
    private final ReadOnlyObjectWrapper<Optional<Sample>> latest = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<Optional<ThrottleExplanation>> explanation =
            new ReadOnlyObjectWrapper<>(Optional.empty());
    private final History history;
    private final Remarks remarks;
    private final Tasks tasks;
    private final BackgroundTask explaining;
    private Optional<Sample> newest = Optional.empty();
    private boolean reading;
    private boolean outdated;

    MonitorViewModel(History history, Remarks remarks, Duration span, Tasks tasks) {
        this.history = history;
        this.remarks = remarks;
        this.tasks = tasks;
        explaining = tasks.newTask();
        viewport = new ReadOnlyObjectWrapper<>(Viewport.live(span.toMillis()));
        Stream.of(focus, view, heatMeasure, inSight).forEach(choice -> choice.addListener((_, _, _) -> read()));
        Stream.of(focus, pinned, latest)
                .forEach(input -> input.addListener((_, _, _) -> explain(input.equals(latest))));
        inSight.addListener((_, _, _) -> latest.set(newest));
        viewport.addListener((_, _, moved) -> {
            board.set(board.get().over(moved.range(now())));
            read();
        });
    }

    void add(Sample sample) {
        boolean first = newest.isEmpty();
        newest = Optional.of(sample);
        if (inSight.get()) {
            latest.set(newest);
            long moved = Math.abs(sample.time() - board.get().timeline().range().end());
            if (first || (viewport.get().isLive() && moved >= viewport.get().span() / STEPS_ACROSS)) {
                read();
            }
        }
    }

    private long now() {
        return newest.map(Sample::time).orElseGet(System::currentTimeMillis);
    }

    /** One read at a time: what changes meanwhile is read next. */
    private void read() {
        outdated = reading;
        if (reading || !inSight.get()) {
            return;
        }
        reading = true;
        Viewport asked = viewport.get();
        Request request = new Request(
                focus.get(),
                view.get(),
                heatMeasure.get(),
                asked.range(now()),
                newest.map(Sample::tablets).orElse(List.of()));
        tasks.run(
                () -> BoardBuilder.build(history, request, remarks),
                built -> {
                    board.set(
                            asked.equals(viewport.get())
                                    ? built
                                    : built.over(viewport.get().range(now())));
                    readNext();
                },
                failure -> {
                    LOG.log(Level.WARNING, "The charts could not be built", failure);
                    readNext();
                });
    }

    private void readNext() {
        reading = false;
        if (outdated) {
            read();
        }
    }

    private void explain(boolean forNewSample) {
        Subject subject = focus.get();
        if (pinned.get().isEmpty()) {
            explaining.cancel();
            explanation.set(latest.get().map(sample -> ThrottleExplanation.of(sample.frame(), subject)));
        } else if (!forNewSample) {
            long time = pinned.get().getAsLong();
            // A point may stand for many samples, and the user asks about all that it shows.
            Interval asked = board.get().timeline().at(time).map(Frame::time).orElse(new Interval(time - 1, time));
            explaining.run(
                    () -> ThrottleExplanation.read(history, subject, asked),
                    read -> explanation.set(Optional.of(read)),
                    failure -> explanation.set(
                            Optional.of(new ThrottleExplanation(asked, Words.reason(failure), List.of()))));
        }
    }

    @Override
    public void zoom(double factor, double anchor) {
        // While the charts follow the present, it stays at the right.
        viewport.set(viewport.get().zoomed(factor, viewport.get().isLive() ? 1 : anchor, now()));
    }

    @Override
    public void pan(long millis) {
        viewport.set(viewport.get().moved(millis, now()));
    }

    @Override
    public void pin(OptionalLong time) {
        pinned.set(time);
    }

    @Override
    public void drill(Subject subject) {
        focus.set(subject);
    }

    void setSpan(Duration span) {
        viewport.set(new Viewport(span.toMillis(), viewport.get().end()));
    }

    /** Holds the charts still, or lets them follow again. Sampling goes on either way. */
    void pauseOrResume() {
        Viewport shown = viewport.get();
        if (!shown.isLive()) {
            pinned.set(OptionalLong.empty());
        }
        viewport.set(shown.isLive() ? shown.paused(now()) : Viewport.live(shown.span()));
    }

    ObjectProperty<Subject> focusProperty() {
        return focus;
    }

    ObjectProperty<View> viewProperty() {
        return view;
    }

    ObjectProperty<Measure> heatMeasureProperty() {
        return heatMeasure;
    }

    BooleanProperty inSightProperty() {
        return inSight;
    }

    ReadOnlyObjectProperty<Viewport> viewportProperty() {
        return viewport.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<OptionalLong> pinnedProperty() {
        return pinned.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Board> boardProperty() {
        return board.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Optional<Sample>> latestProperty() {
        return latest.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Optional<ThrottleExplanation>> explanationProperty() {
        return explanation.getReadOnlyProperty();
    }
}
