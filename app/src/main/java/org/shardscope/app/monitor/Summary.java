package org.shardscope.app.monitor;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.client.tablet.StatementKind;

/** One sample's headlines for a subject. Where a whole is unknown, the remark says how much of it is known. */
record Summary(Sample sample, Subject focus) {
    private List<TabletState> tablets() {
        return sample.tablets().stream()
                .filter(tablet -> focus.contains(tablet.subject()))
                .toList();
    }

    private List<Double> known(Stream<Subject> subjects, Measure measure) {
        return subjects.map(subject -> sample.frame().figure(subject, measure))
                .filter(Figure::known)
                .map(Figure::high)
                .toList();
    }

    Headline qps() {
        Figure qps = sample.frame().figure(focus, Measure.QPS);
        List<Double> parts = known(tablets().stream().map(TabletState::subject), Measure.QPS);
        if (qps.known()) {
            // Only a total that the vtgates counted is not split by kind.
            String source = parts.isEmpty() || !sample.frame().has(focus, Measure.qpsOf(StatementKind.SELECT))
                    ? "through vtgate"
                    : "on " + Words.count(parts.size(), isServer() ? "server" : "tablet");
            return new Headline(Words.number(qps.high(), 0), Tone.NEUTRAL, source);
        }
        String sum =
                Words.number(parts.stream().mapToDouble(Double::doubleValue).sum(), 0);
        return new Headline(
                Gap.MISSING.word(),
                Tone.NEUTRAL,
                parts.isEmpty()
                        ? ""
                        : "%s on %,d of %,d tablets"
                                .formatted(sum, parts.size(), tablets().size()));
    }

    private boolean isServer() {
        return sample.tablets().stream().anyMatch(tablet -> tablet.subject().equals(Subject.CLUSTER));
    }

    Headline lag() {
        Frame frame = sample.frame();
        if (focus.depth() == Subject.Depth.TABLET && frame.has(focus, Measure.LEARNER_DELAY)) {
            return new Headline(
                    Figures.text(Measure.LEARNER_DELAY, frame.figure(focus, Measure.LEARNER_DELAY)),
                    Tone.NEUTRAL,
                    "a learner, which throttles nothing");
        }
        Map<Subject, Reason.Stall> stalls = frame.stalls(focus);
        if (stalls.isEmpty()
                && !frame.has(focus, Measure.LAG)
                && frame.figure(focus, Measure.QPS).known()) {
            return new Headline("none", Tone.NEUTRAL, "no replica is in sight");
        }
        Figure lag = frame.figure(focus, Measure.LAG);
        List<Subject> parts = Stream.concat(
                        tablets().stream()
                                .filter(tablet -> tablet.role().equals(TabletState.REPLICA))
                                .map(TabletState::subject),
                        focus.depth() == Subject.Depth.TABLET ? Stream.of(focus) : shards())
                .toList();
        Optional<String> worst =
                known(Stream.concat(Stream.of(focus), lag.known() ? Stream.empty() : parts.stream()), Measure.LAG)
                        .stream()
                        .max(Comparator.naturalOrder())
                        .map(highest -> Figures.text(Measure.LAG, highest));
        if (!stalls.isEmpty()) {
            return stalled(stalls, worst);
        }
        boolean over =
                parts.stream().anyMatch(part -> frame.figure(part, Measure.LAG).high() > frame.lagLimit(part));
        return new Headline(
                worst.orElseGet(() -> Figures.text(Measure.LAG, lag)),
                over ? Tone.WARNING : Tone.NEUTRAL,
                lag.known() ? thresholds() : unknownLag());
    }

    private static Headline stalled(Map<Subject, Reason.Stall> stalls, Optional<String> worst) {
        Reason.Stall gravest = Collections.min(stalls.values(), Comparator.comparing(Reason.Stall::kind));
        String where = stalls.size() > 1
                ? Words.count(stalls.size(), "replica")
                : gravest.tablet().isEmpty()
                        ? gravest.place(stalls.keySet().iterator().next())
                        : gravest.tablet();
        return new Headline(
                worst.map(figure -> "%s  ·  %,d %s"
                                .formatted(
                                        figure,
                                        stalls.size(),
                                        gravest.kind().title().toLowerCase(Locale.ROOT)))
                        .orElse(gravest.kind().title()),
                Tone.DANGER,
                gravest.error().isEmpty() ? where : where + ": " + gravest.error());
    }

    /** Names the largest parts of the focus whose lag is not known. */
    private String unknownLag() {
        List<Subject> unknown = shards().filter(shard -> sample.frame().has(shard, Measure.LAG)
                        && !sample.frame().figure(shard, Measure.LAG).known())
                .toList();
        if (isServer() || unknown.isEmpty() || focus.depth() == Subject.Depth.TABLET) {
            return "not measured";
        }
        List<String> keyspaces =
                unknown.stream().map(Subject::keyspace).distinct().toList();
        return "unknown on "
                + (unknown.size() == 1
                        ? unknown.getFirst().name()
                        : Words.count(unknown.size(), "shard")
                                + (keyspaces.size() == 1 ? " of " + keyspaces.getFirst() : ""));
    }

    private Stream<Subject> shards() {
        return tablets().stream()
                .map(tablet -> tablet.subject().upTo(Subject.Depth.SHARD))
                .distinct();
    }

    private String thresholds() {
        return known(shards(), Measure.LAG.threshold()).stream()
                .distinct()
                .sorted()
                .map(threshold -> Figures.round(Measure.LAG, threshold))
                .reduce((first, second) -> first + ", " + second)
                .map(list -> "threshold " + list)
                .orElse("no threshold");
    }

    Headline threadsRunning() {
        Measure threads = Measure.metric("threads_running");
        return new Headline(
                Figures.text(threads, sample.frame().figure(focus, threads)),
                Tone.NEUTRAL,
                "as the server counts them");
    }

    Headline throttler() {
        Frame frame = sample.frame();
        List<Subject> throttling = shards().filter(frame::throttled).toList();
        if (!throttling.isEmpty()) {
            return new Headline(
                    "Throttling",
                    Tone.WARNING,
                    "on "
                            + (throttling.size() > 2
                                    ? Words.count(throttling.size(), "shard")
                                    : throttling.stream().map(Subject::name).collect(Collectors.joining(", "))));
        }
        Subject scope = focus.upTo(Subject.Depth.SHARD);
        List<Figure> states =
                shards().map(shard -> frame.figure(shard, Measure.THROTTLED)).toList();

        if (states.isEmpty() || states.contains(Figure.MISSING)) {
            return new Headline("Unknown", Tone.NEUTRAL, "a primary's status is not known");
        }
        if (states.stream().noneMatch(Figure::known)) {
            return new Headline("Off", Tone.NEUTRAL, "every check is granted");
        }
        if (frame.heartbeatsIdle(scope)) {
            return new Headline("Idle", Tone.NEUTRAL, "heartbeats start when an app asks");
        }
        if (frame.figure(scope, Measure.LAG).equals(Figure.MISSING)) {
            return new Headline("Unknown", Tone.NEUTRAL, "lag is not known");
        }
        long off = states.stream().filter(state -> !state.known()).count();
        return new Headline(
                "Open", Tone.SUCCESS, off > 0 ? "and off on " + Words.count(off, "shard") : "no app is being refused");
    }

    Headline serving() {
        List<TabletState> tablets = tablets();
        long serving = tablets.stream()
                .filter(tablet -> tablet.condition() == TabletState.Condition.SERVING)
                .count();
        long silent = tablets.stream()
                .filter(tablet -> tablet.condition() == TabletState.Condition.UNREACHABLE)
                .count();
        if (tablets.stream().anyMatch(tablet -> tablet.condition() == TabletState.Condition.UNKNOWN)) {
            return new Headline(Gap.MISSING.word(), Tone.NEUTRAL, "a tablet's state is not known");
        }
        return new Headline(
                "%,d of %,d".formatted(serving, tablets.size()),
                silent > 0 ? Tone.DANGER : serving < tablets.size() ? Tone.WARNING : Tone.NEUTRAL,
                (silent > 0 ? "%,d not answering  ·  ".formatted(silent) : "") + "polled every "
                        + Words.period(sample.period()));
    }
}
