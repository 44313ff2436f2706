package org.shardscope.app.monitor.sampling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.sampling.TabletState.Condition;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.tablet.StatementKind;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.tablet.Timing;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** Turns one shard's polls, round after round, into figures. */
final class ShardWatch implements Refusals.Metrics {
    /** A shard in one round. Its own readings lack the rates, which are summed further up as well. */
    record Result(
            Readings throttler, Optional<Rates> rates, Map<Subject, Readings> tablets, List<TabletState> states) {}

    private record Member(Tablet tablet, Poll poll) {
        /** A tablet that has withdrawn its address serves nothing, so nothing of it is missing. */
        boolean up() {
            return tablet.http().isPresent();
        }

        boolean probed() {
            return up() && (tablet.type() == TabletType.PRIMARY || tablet.type() == TabletType.REPLICA);
        }
    }

    /** A figure, and the measure that names its source. */
    private record Lag(Figure figure, Measure source) {}

    private final Map<String, Counters> counters = new HashMap<>();
    private final Heartbeats heartbeats = new Heartbeats();
    private final Refusals refusals = new Refusals();
    private Set<String> metrics = Set.of(ThrottlerStatus.LAG);
    private List<Member> members = List.of();
    private Optional<Member> primary = Optional.empty();

    /** Takes a poll of every tablet of the shard, by alias. */
    Result next(Shard shard, Map<String, Poll> polls, long time, Duration period) {
        members = shard.tablets().stream()
                .map(tablet -> new Member(tablet, requireNonNull(polls.get(tablet.alias()))))
                .toList();
        primary = members.stream()
                .filter(member -> member.tablet().type() == TabletType.PRIMARY)
                .findFirst();
        counters.keySet().retainAll(shard.tablets().stream().map(Tablet::alias).toList());
        heartbeats.observe(time, primary.map(Member::poll));
        status().filter(status -> !status.own().isEmpty()).ifPresent(status -> {
            metrics = new TreeSet<>(status.own().keySet());
            metrics.addAll(status.config().thresholds().keySet());
            metrics.add(ThrottlerStatus.LAG);
        });
        Map<Subject, Readings> tablets = new HashMap<>();
        List<TabletState> states = new ArrayList<>();
        List<Optional<Rates>> rates = new ArrayList<>();
        List<Figure> learnerDelays = new ArrayList<>();
        for (Member member : members) {
            TabletState state = state(Subject.of(shard), member);
            Optional<Rates> ownRates = rates(member, period);
            Map<Measure, Figure> figures = Rates.figures(ownRates);
            if (state.role().equals(TabletState.LEARNER)) {
                learnerDelays.add(learnerDelay(member));
                figures.put(Measure.LEARNER_DELAY, learnerDelays.getLast());
            } else {
                metrics.forEach(metric -> figures.put(Measure.metric(metric), own(member, metric)));
                figures.remove(Measure.LAG);
                lag(member).ifPresent(lag -> figures.put(Measure.LAG, lag.figure()));
            }
            if (member.up()) {
                rates.add(ownRates);
            }
            tablets.put(state.subject(), new Readings(figures));
            states.add(state);
        }
        return new Result(throttler(time, learnerDelays), Rates.sum(rates), tablets, states);
    }

    private Readings throttler(long time, List<Figure> learnerDelays) {
        Map<Measure, Figure> figures = new HashMap<>();
        for (String metric : metrics) {
            // A primary leaves out the replicas that it cannot reach, and would report a dead one as no lag.
            boolean allSeen = members.stream()
                    .filter(Member::probed)
                    .noneMatch(member -> own(member, metric).equals(Figure.MISSING));
            figures.put(Measure.metric(metric), allSeen && primary.isPresent() ? highest(metric) : Figure.MISSING);
        }
        putLag(figures);
        List<Reason> reasons = new ArrayList<>(stalls());
        if (!learnerDelays.isEmpty()) {
            figures.put(Measure.LEARNER_DELAY, Figure.worst(learnerDelays));
        }
        status().filter(status -> status.config().enabled())
                .ifPresent(status -> status.config()
                        .thresholds()
                        .forEach((metric, threshold) ->
                                figures.put(Measure.metric(metric).threshold(), Figure.of(threshold))));
        Optional<ThrottlerStatus> whole = status().filter(ThrottlerStatus::whole);
        if (whole.isEmpty()) {
            refusals.missed();
            figures.put(Measure.THROTTLED, Figure.MISSING);
            return new Readings(figures, reasons);
        }
        List<Reason> refused = refusals.explain(time, whole.get(), this);
        reasons.addAll(refused);
        boolean throttled = refused.stream()
                .anyMatch(reason -> reason.refused() || reason.app().isEmpty());
        ThrottlerStatus.Config config = whole.get().config();
        if (config.enabled() && heartbeats.idle() && config.defaultMetric().equals(ThrottlerStatus.LAG)) {
            figures.put(Measure.HEARTBEATS_IDLE, Figure.of(1));
        }
        // Vitess 14 and 15 do not tell their threshold.
        boolean judged = throttled || config.thresholds().containsKey(config.defaultMetric());
        figures.put(
                Measure.THROTTLED,
                !config.enabled() ? Figure.of(Gap.OFF) : judged ? Figure.of(throttled ? 1 : 0) : Figure.MISSING);
        return new Readings(figures, reasons);
    }

    /** From heartbeats while they measure it, else from the server. A primary has only the age of its own heartbeat. */
    private Optional<Lag> lag(Member member) {
        boolean isPrimary = member.tablet().type() == TabletType.PRIMARY;
        Figure byThrottler = own(member, ThrottlerStatus.LAG);
        if (isPrimary) {
            return Optional.of(new Lag(byThrottler, Measure.LAG_BY_HEARTBEAT)).filter(_ -> byThrottler.known());
        }
        return member.poll()
                .heartbeatAge()
                .filter(heartbeats::measures)
                .map(age -> new Lag(Figure.of(age), Measure.LAG_BY_HEARTBEAT))
                .or(() -> member.poll().replica().map(health -> new Lag(health.lag(), Measure.LAG_BY_SERVER)))
                .or(() -> Optional.of(new Lag(
                        member.poll().problem().isEmpty() ? byThrottler : Figure.MISSING, Measure.LAG_BY_HEARTBEAT)));
    }

    /** Replaces the throttler's lag with the worst of the replicas, which the throttler's may only raise. */
    private void putLag(Map<Measure, Figure> figures) {
        Figure byThrottler = requireNonNull(figures.remove(Measure.LAG));
        List<Lag> lags = members.stream()
                .filter(member -> member.probed() && member.tablet().type() == TabletType.REPLICA)
                .flatMap(member -> lag(member).stream())
                .collect(Collectors.toCollection(ArrayList::new));
        if (byThrottler.known()
                && heartbeats.measures(byThrottler.high())
                && lags.stream().allMatch(lag -> lag.source().equals(Measure.LAG_BY_HEARTBEAT))) {
            lags.add(new Lag(byThrottler, Measure.LAG_BY_HEARTBEAT));
        }
        if (primary.flatMap(member -> member.poll().vars()).isEmpty()) {
            figures.put(Measure.LAG, Figure.MISSING);
        } else if (!lags.isEmpty()) {
            figures.put(Measure.LAG, Figure.worst(lags.stream().map(Lag::figure).toList()));
        }
        lags.stream().filter(lag -> lag.figure().known()).forEach(lag -> figures.put(lag.source(), Figure.of(1)));
    }

    /** A shard that has no primary yet has nothing to replicate. */
    private List<Reason> stalls() {
        return members.stream()
                .flatMap(member -> member
                        .poll()
                        .replica()
                        .filter(health -> primary.isPresent()
                                || !health.trouble().equals(Optional.of(Reason.Stall.Kind.NO_SOURCE)))
                        .flatMap(health -> health.reason(member.tablet().alias()))
                        .stream())
                .toList();
    }

    /** A replica's own value is newer than the primary's aggregate, and the shard is never shown better than it. */
    private Figure highest(String metric) {
        Figure judgedBy = ofShard(metric).figure();
        return members.stream()
                .filter(Member::probed)
                .map(member -> own(member, metric))
                .reduce(judgedBy, (worst, own) -> own.high() > worst.high() ? own : worst);
    }

    private Optional<ThrottlerStatus> status() {
        return primary.flatMap(member -> member.poll().throttler());
    }

    private Figure own(Member member, String metric) {
        Double value = member.poll().own(metric);
        if (value != null) {
            return judged(metric, value);
        }
        // A tablet that does not serve answers like a disabled one, so the primary decides. Up to Vitess 20 a custom
        // query switches lag off.
        boolean off = member.poll().throttler().isPresent()
                && status().or(member.poll()::throttler)
                        .filter(status -> !status.config().enabled()
                                || (status.own().keySet().equals(Set.of(ThrottlerStatus.CUSTOM))
                                        && metric.equals(ThrottlerStatus.LAG)))
                        .isPresent();
        return Figure.of(off ? Gap.OFF : Gap.MISSING);
    }

    private Figure judged(String metric, double value) {
        return metric.equals(ThrottlerStatus.LAG) ? heartbeats.lag(value) : Figure.of(value);
    }

    @Override
    public Refusals.Worst ofPrimary(String metric) {
        return primary.map(member ->
                        new Refusals.Worst(own(member, metric), member.tablet().alias()))
                .orElse(new Refusals.Worst(Figure.MISSING, ""));
    }

    /** The primary's aggregate is what apps are judged by. A dormant one is up to 5 s old, so then the tablets speak. */
    @Override
    public Refusals.Worst ofShard(String metric) {
        Optional<Double> aggregate = status().filter(status -> !status.dormant())
                .map(status -> status.shard().get(metric));
        List<Member> measured = members.stream()
                .filter(member -> member.poll().own(metric) != null)
                .toList();
        Function<Member, Double> value = member -> requireNonNull(member.poll().own(metric));
        Optional<Member> worst = measured.stream().filter(Member::probed).max(Comparator.comparing(value));
        if (aggregate.isEmpty()) {
            return worst.map(member -> new Refusals.Worst(
                            own(member, metric), member.tablet().alias()))
                    .orElseGet(() -> ofPrimary(metric));
        }
        // The aggregate names no tablet. One far below it is not its source: that is a type that the throttler has been
        // told to probe, or a tablet that this machine cannot reach.
        Predicate<Member> explains = member -> value.apply(member) >= aggregate.get() / 2;
        return new Refusals.Worst(
                judged(metric, aggregate.get()),
                worst.filter(explains)
                        .or(() -> measured.stream().filter(explains).max(Comparator.comparing(value)))
                        .map(member -> member.tablet().alias())
                        .orElse(""));
    }

    @Override
    public boolean wasIdle() {
        return heartbeats.idleOrJustResumed();
    }

    private Optional<Rates> rates(Member member, Duration period) {
        Counters followed = counters.computeIfAbsent(member.tablet().alias(), _ -> new Counters());
        if (member.poll().vars().isEmpty()) {
            return followed.missed();
        }
        TabletVars vars = member.poll().vars().get();
        Map<Measure, Long> counts = new HashMap<>(
                Rates.counters(vars.timings().values().stream().reduce(Timing.NONE, Timing::plus), vars.errors()));
        for (StatementKind kind : StatementKind.values()) {
            counts.put(
                    Measure.qpsOf(kind),
                    vars.timings().getOrDefault(kind, Timing.NONE).count());
        }
        return followed.advance(vars.uptimeNanos().orElse(member.poll().nanos()), counts, period);
    }

    private static Figure learnerDelay(Member member) {
        return member.poll().vars().stream()
                .flatMapToLong(vars -> vars.heartbeatLagNanos().stream())
                .mapToObj(nanos -> Figure.of(nanos / 1e9))
                .findFirst()
                .orElse(Figure.MISSING);
    }

    private static TabletState state(Subject shard, Member member) {
        Condition condition = member.poll()
                .vars()
                .map(vars -> vars.serving() ? Condition.SERVING : Condition.NOT_SERVING)
                .orElse(member.up() ? Condition.UNREACHABLE : Condition.SHUT_DOWN);
        return new TabletState(
                shard.withTablet(member.tablet().alias()),
                TabletState.roleOf(member.tablet()),
                condition,
                member.up() ? member.poll().problem() : "");
    }
}
