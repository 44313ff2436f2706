package org.shardscope.app.monitor.board;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.history.Selection;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.FrameMerger;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.monitor.series.Subject.Depth;
import org.shardscope.app.ui.Words;
import org.shardscope.client.throttler.AppRule;

/** The answer to "why throttled?" for one frame: a verdict, and a finding for each app and cause. */
public record ThrottleExplanation(Interval time, String verdict, List<Finding> findings) {
    private static final int MOST_SHARDS_NAMED = 2;

    /** The gravest first. */
    public enum Severity {
        STALLED,
        REFUSED,
        WOULD_BE_REFUSED
    }

    public record Finding(String headline, String detail, Severity severity) {}

    /** Reads the frame's reasons, which the charts do not load. Blocks. */
    public static ThrottleExplanation read(History history, Subject focus, Interval time) throws InterruptedException {
        Subject scope = focus.upTo(Depth.SHARD);
        List<Frame> frames = history.read(
                time,
                new Selection(
                        subject -> subject.equals(Subject.CLUSTER)
                                || (subject.depth() != Depth.TABLET && scope.contains(subject)),
                        (_, measure) -> List.of(Measure.THROTTLED, Measure.LAG, Measure.HEARTBEATS_IDLE, Measure.FILLED)
                                .contains(measure)));
        if (frames.isEmpty()) {
            return new ThrottleExplanation(time, "Nothing was recorded at this time.", List.of());
        }
        FrameMerger merger = new FrameMerger(frames.getFirst());
        frames.stream().skip(1).forEach(frame -> merger.offer(frame, Long.MAX_VALUE));
        return of(merger.merged(), scope);
    }

    public static ThrottleExplanation of(Frame frame, Subject focus) {
        Subject scope = focus.upTo(Depth.SHARD);
        Map<Reason, List<Subject>> shardsByReason = new HashMap<>();
        frame.subjects().forEach((shard, readings) -> {
            List<Reason> reasons = scope.contains(shard) ? readings.reasons() : List.of();
            reasons.stream()
                    .filter(reason -> !(reason.cause() instanceof Reason.Stall))
                    .filter(reason -> !reason.app().isEmpty()
                            || reasons.stream()
                                    .noneMatch(other ->
                                            other.refused() && other.cause().equals(reason.cause())))
                    .forEach(reason -> shardsByReason
                            .computeIfAbsent(reason, _ -> new ArrayList<>())
                            .add(shard));
        });
        Stream<Finding> refusals = shardsByReason.entrySet().stream()
                .map(entry -> finding(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing(Finding::severity)
                        .thenComparing(Finding::headline)
                        .thenComparing(Finding::detail));
        Stream<Finding> stalls = frame.stalls(scope).entrySet().stream()
                .map(stall -> finding(frame, stall.getKey().withTablet(""), stall.getValue()));
        return new ThrottleExplanation(
                frame.time(),
                verdict(frame, scope),
                Stream.concat(stalls, refusals).toList());
    }

    private static Finding finding(Frame frame, Subject shard, Reason.Stall stall) {
        boolean off = frame.figure(shard, Measure.THROTTLED).equals(Figure.of(Gap.OFF));
        return new Finding(
                "Replication %s on %s".formatted(stall.kind().predicate(), stall.place(shard)),
                detail(stall) + (off ? " The throttler is off, so it holds no app back." : ""),
                Severity.STALLED);
    }

    private static String verdict(Frame frame, Subject scope) {
        Figure throttled = frame.figure(scope, Measure.THROTTLED);

        if (!throttled.known()) {
            return throttled.gaps().equals(List.of(Gap.OFF))
                    ? "The throttler is off, and grants every check."
                    : "Not known: a throttler could not be read.";
        }
        if (frame.filled() && throttled.high() > 0) {
            return "Checks were refused. Prometheus does not tell whose, or why.";
        }
        return frame.heartbeatsIdle(scope)
                ? "No refusal was seen. Heartbeats are idle, so an app's first checks may be refused."
                : "No refusal was seen.";
    }

    private static Finding finding(Reason reason, List<Subject> shards) {
        String where = shards.size() > MOST_SHARDS_NAMED
                ? Words.count(shards.size(), "shard")
                : shards.stream().sorted().map(Subject::name).collect(Collectors.joining(" and "));
        String headline = "%s %s on %s"
                .formatted(
                        reason.app().isEmpty() ? "Any app" : reason.app(),
                        reason.refused() ? "was refused" : "would be refused",
                        where);
        return new Finding(
                headline, detail(reason.cause()), reason.refused() ? Severity.REFUSED : Severity.WOULD_BE_REFUSED);
    }

    private static String detail(Reason.Cause cause) {
        return switch (cause) {
            case Reason.Over(String metric, double value, double threshold, String tablet) ->
                "%s is %s%s, over the threshold of %s."
                        .formatted(
                                metric,
                                Figures.plain(value) + (Measure.metric(metric).inSeconds() ? " s" : ""),
                                tablet.isEmpty() ? "" : " on " + tablet,
                                Figures.round(Measure.metric(metric), threshold));
            case Reason.Rule(AppRule rule) -> "A rule " + Figures.rule(rule) + ".";
            case Reason.Stall stall -> stall.error().isEmpty() ? "Its server reports no error." : stall.error();
            case Reason.Other.IDLE_HEARTBEAT ->
                "Heartbeats were idle, so its check took the age of the last one for lag.";
            case Reason.Other.UNMEASURED -> "The throttler had no value for one of its metrics.";
            case Reason.Other.BRIEF -> "The cause came and went between two samples.";
        };
    }
}
