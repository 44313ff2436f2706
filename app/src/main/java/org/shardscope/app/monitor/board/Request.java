package org.shardscope.app.monitor.board;

import java.util.List;
import java.util.function.Predicate;
import org.shardscope.app.monitor.history.Selection;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.monitor.series.Subject.Depth;

/**
 * What the user wants to see.
 *
 * @param tablets as they are now, to name their roles
 */
public record Request(Subject focus, View view, Measure heatMeasure, Interval range, List<TabletState> tablets) {
    /** The depth of the subjects that get a line each. With one keyspace, the cluster goes straight to its shards. */
    Depth childDepth() {
        if (!tablets.isEmpty() && tablets.getFirst().subject().equals(Subject.CLUSTER)) {
            return Depth.TABLET; // A plain server has only replicas below it.
        }
        return switch (focus.depth()) {
            case CLUSTER ->
                view == View.HEAT_MAP
                                || tablets.stream()
                                                .map(tablet -> tablet.subject().keyspace())
                                                .distinct()
                                                .count()
                                        == 1
                        ? Depth.SHARD
                        : Depth.KEYSPACE;
            case KEYSPACE -> Depth.SHARD;
            case SHARD, TABLET -> Depth.TABLET;
        };
    }

    /** The subject itself, the subjects below it, and those that have its thresholds. */
    Selection selection() {
        Depth depth = childDepth();
        Predicate<Subject> near =
                subject -> subject.contains(focus) || (subject.depth() == Depth.KEYSPACE && focus.contains(subject));
        return new Selection(
                subject -> near.test(subject) || (subject.depth() == depth && focus.contains(subject)),
                (subject, measure) -> near.test(subject) || drawnForChildren(measure));
    }

    private boolean drawnForChildren(Measure measure) {
        return switch (view) {
            case LOAD ->
                measure.equals(Measure.QPS) || measure.equals(Measure.LAG) || measure.equals(Measure.LEARNER_DELAY);
            case QUERIES -> BoardBuilder.QUERY_MEASURES.contains(measure);
            case METRICS -> measure.isMetric();
            case HEAT_MAP -> measure.equals(heatMeasure);
        };
    }
}
