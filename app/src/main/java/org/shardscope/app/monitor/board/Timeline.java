package org.shardscope.app.monitor.board;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/** The frames and events of one subject's charts, on a time axis. */
public record Timeline(Interval range, Subject focus, List<Frame> frames, List<Event> events) {
    public Timeline over(Interval other) {
        return new Timeline(other, focus, frames, events);
    }

    /** The frame that covers a moment, if it was watched. */
    public Optional<Frame> at(long time) {
        return frames.stream().filter(frame -> frame.time().contains(time)).findFirst();
    }

    /** The unbroken stretches of frames that pass a test. */
    public List<List<Frame>> runs(Predicate<Frame> test) {
        List<List<Frame>> runs = new ArrayList<>();
        Frame previous = null;
        for (Frame frame : frames) {
            if (!test.test(frame)) {
                previous = null;
                continue;
            }
            if (previous == null || !frame.time().follows(previous.time())) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(frame);
            previous = frame;
        }
        return runs;
    }

    public List<Interval> spans(Predicate<Frame> test) {
        return runs(test).stream()
                .map(run -> new Interval(
                        run.getFirst().time().start(), run.getLast().time().end()))
                .toList();
    }

    /** The parts of the range in which nothing was recorded. */
    public List<Interval> unwatched() {
        return range.without(spans(_ -> true));
    }

    /** The usual length of a frame. */
    public long step() {
        return frames.stream()
                .mapToLong(frame -> frame.time().length())
                .sorted()
                .skip(frames.size() / 2)
                .findFirst()
                .orElse(0);
    }
}
