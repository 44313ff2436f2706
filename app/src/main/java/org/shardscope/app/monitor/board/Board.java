package org.shardscope.app.monitor.board;

import java.util.List;
import java.util.Optional;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/**
 * All that the charts show at one time: rows of plots, or a heat map.
 *
 * @param rows a plot that is alone in its row has a legend of its own; the others share one
 */
public record Board(Timeline timeline, List<List<Chart>> rows, Optional<Heat> heat) {
    public static final Board EMPTY = new Board(
            new Timeline(new Interval(0, 1), Subject.CLUSTER, List.of(), List.of()), List.of(), Optional.empty());

    public List<Chart> charts() {
        return rows.stream().flatMap(List::stream).toList();
    }

    /** The same on another axis, to show until that range has been read. */
    public Board over(Interval range) {
        return new Board(timeline.over(range), rows, heat);
    }
}
