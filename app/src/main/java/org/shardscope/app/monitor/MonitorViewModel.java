package org.shardscope.app.monitor;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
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
import org.shardscope.app.monitor.chart.AxisReading;
import org.shardscope.app.monitor.chart.TimeAxis;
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
final class MonitorViewModel {
    private final ReadOnlyObjectWrapper<Subject> focus = new ReadOnlyObjectWrapper<>();
    private final ObjectProperty<View> view = new SimpleObjectProperty<>(View.LOAD);
    private final ObjectProperty<Measure> heatMeasure = new SimpleObjectProperty<>(Measure.QPS);
    private final BooleanProperty inSight = new SimpleBooleanProperty();
    private final ReadOnlyObjectWrapper<Board> board = new ReadOnlyObjectWrapper<>(Board.EMPTY);
    private final ReadOnlyObjectWrapper<Optional<Sample>> latest = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<Optional<ThrottleExplanation>> explanation =
            new ReadOnlyObjectWrapper<>(Optional.empty());
    private final History history;
    private final TimeAxis axis;
    private final AxisReading<Board> reading;
    private final BackgroundTask explaining;
    private Optional<Sample> newest = Optional.empty();

    MonitorViewModel(History history, Remarks remarks, TimeAxis axis, Tasks tasks) {
        this.history = history;
        this.axis = axis;
        explaining = tasks.newTask();
        // Incidents can pick one of several plain servers, of which the Monitor has only the connection's own.
        focus.bind(axis.focusProperty().map(subject -> subject.keyspace().isEmpty() ? Subject.CLUSTER : subject));
        inSight.addListener((_, _, _) -> showNewest());
        reading = new AxisReading<>(axis, inSight, tasks, Duration.ZERO, () -> {
            Request request = new Request(
                    focus.get(),
                    view.get(),
                    heatMeasure.get(),
                    axis.range(),
                    newest.map(Sample::tablets).orElse(List.of()));
            return () -> BoardBuilder.build(history, request, remarks);
        });
        reading.dependOn(view, heatMeasure);
        reading.stateProperty().subscribe(state -> state.value().ifPresent(board::set));
        Stream.of(focus, axis.pinnedProperty(), latest)
                .forEach(input -> input.addListener((_, _, _) -> explain(input.equals(latest))));
    }

    void add(Sample sample) {
        boolean first = newest.isEmpty();
        newest = Optional.of(sample);
        showNewest();
        if (first) {
            reading.refresh();
        }
    }

    private void showNewest() {
        if (inSight.get()) {
            latest.set(newest);
            newest.ifPresent(sample -> axis.advance(sample.time()));
        }
    }

    /** Why the charts could not be read, as a sentence. */
    Optional<String> failure() {
        return reading.stateProperty().get().failure();
    }

    private void explain(boolean forNewSample) {
        Subject subject = focus.get();
        OptionalLong pinned = axis.pinnedProperty().get();
        if (pinned.isEmpty()) {
            explaining.cancel();
            explanation.set(latest.get().map(sample -> ThrottleExplanation.of(sample.frame(), subject)));
        } else if (!forNewSample) {
            long time = pinned.getAsLong();
            // A point may stand for many samples, and the user asks about all that it shows.
            Interval asked = board.get().timeline().at(time).map(Frame::time).orElse(new Interval(time - 1, time));
            explaining.run(
                    () -> ThrottleExplanation.read(history, subject, asked),
                    read -> explanation.set(Optional.of(read)),
                    failure -> explanation.set(
                            Optional.of(new ThrottleExplanation(asked, Words.reason(failure), List.of()))));
        }
    }

    ReadOnlyBooleanProperty outdatedProperty() {
        return reading.outdatedProperty();
    }

    TimeAxis axis() {
        return axis;
    }

    ReadOnlyObjectProperty<Subject> focusProperty() {
        return focus.getReadOnlyProperty();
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
