package org.shardscope.app.monitor.prometheus;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.shardscope.app.monitor.prometheus.Scrapes.Metric;
import org.shardscope.app.monitor.sampling.Rates;
import org.shardscope.app.monitor.sampling.Rollup;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.topology.TabletType;

/**
 * Makes frames from scrapes, by the sampler's rules: a sum or a worst value that may lack a tablet is no data.
 *
 * @param scrapeMillis the time between two scrapes
 * @param tablets those of the topology
 * @param lagIsPolled whether the tablets ask their servers for lag. Otherwise that gauge is a zero that was never measured
 */
record FrameFiller(ScrapeTargets targets, long scrapeMillis, Map<Subject, Known> tablets, boolean lagIsPolled) {
    private static final double FEWEST_HEARTBEATS_A_SECOND = 0.9;
    private static final double MOST_SECONDS_WITHOUT_HEARTBEAT = 2;

    /** A tablet as it is now, and since when it has surely been running. */
    record Known(TabletType type, long since) {}

    /** A target that is, or may be, a tablet of the cluster. */
    private record Member(Scrapes scrapes, Optional<Subject> tablet, Optional<Subject> shard, boolean reportsLag) {}

    /** A frame for each step in which any tablet has figures. */
    List<Frame> frames(Collection<Scrapes> all, List<Interval> steps) {
        List<Member> members = all.stream()
                .filter(scrapes -> targets.mayBeOurs(scrapes.labels())
                        && (scrapes.isTablet() || targets.present().containsKey(scrapes.labels())))
                .map(scrapes -> member(scrapes, steps.getFirst().end()))
                .toList();
        Map<Scrapes, Double> fullBeat = new HashMap<>();
        members.forEach(member -> fullBeat.put(
                member.scrapes(),
                steps.stream()
                        .mapToDouble(step -> beat(member.scrapes(), step))
                        .max()
                        .orElse(0)));
        return steps.stream()
                .flatMap(step -> frame(members, step, fullBeat).stream())
                .toList();
    }

    private Member member(Scrapes scrapes, long time) {
        Optional<Subject> told = scrapes.own("keyspace", time)
                .flatMap(keyspace -> scrapes.own("shard", time).map(shard -> new Subject(keyspace, shard, "")));
        Optional<Subject> tablet = targets.tabletOf(scrapes.labels())
                .filter(known -> told.map(shard -> shard.contains(known)).orElse(true))
                .or(() -> told.filter(_ -> targets.vouched())
                        .map(shard -> shard.withTablet(scrapes.labels().getOrDefault("pod", scrapes.instance()))));
        return new Member(
                scrapes,
                tablet,
                tablet.map(Subject::parent).or(() -> told),
                lagIsPolled || scrapes.all(Metric.SERVER_LAG).stream().anyMatch(lag -> lag > 0));
    }

    private Optional<Frame> frame(List<Member> members, Interval step, Map<Scrapes, Double> fullBeat) {
        Map<Subject, Member> seen = new HashMap<>();
        List<Member> strangers = new ArrayList<>();
        for (Member member : members) {
            if (member.scrapes().existed(step)) {
                // A replaced pod's old target lingers beside the new one.
                member.tablet()
                        .ifPresentOrElse(
                                tablet -> seen.merge(tablet, member, (one, other) -> scraped(one, step) ? one : other),
                                () -> {
                                    // A target that was never taken off Prometheus's list is tried for ever.
                                    if (member.scrapes().has(Metric.UPTIME, step)) {
                                        strangers.add(member);
                                    }
                                });
            }
        }
        if (seen.values().stream().noneMatch(member -> scraped(member, step))) {
            return Optional.empty();
        }
        tablets.forEach((tablet, known) -> {
            if (known.since() < step.end()) {
                seen.putIfAbsent(
                        tablet,
                        new Member(
                                new Scrapes(Map.of()), Optional.of(tablet), Optional.of(tablet.parent()), lagIsPolled));
            }
        });
        Map<Subject, Readings> subjects = new HashMap<>();
        Map<Subject, List<Optional<Rates>>> parts = new HashMap<>();
        seen.values().stream()
                .collect(Collectors.groupingBy(member -> member.shard().orElseThrow()))
                .forEach((shard, inShard) -> {
                    boolean whole = strangers.stream()
                            .allMatch(stranger -> stranger.shard()
                                    .filter(other -> !other.equals(shard))
                                    .isPresent());
                    subjects.put(shard, shardReadings(inShard, step, whole, fullBeat, subjects));
                });
        seen.forEach((tablet, member) -> {
            Optional<Rates> rates = member.scrapes().rates(step, scrapeMillis);
            Stream.of(Subject.Depth.values())
                    .forEach(depth -> parts.computeIfAbsent(tablet.upTo(depth), _ -> new ArrayList<>())
                            .add(rates));
        });
        Rollup.addAncestors(subjects);
        parts.forEach((subject, rates) -> {
            boolean whole = subject.depth() == Subject.Depth.TABLET
                    || strangers.stream()
                            .noneMatch(stranger ->
                                    stranger.shard().map(subject::contains).orElse(true));
            Rollup.addRates(subjects, subject, Rates.sum(rates).filter(_ -> whole));
        });
        Map<Measure, Figure> marked = new HashMap<>(
                subjects.getOrDefault(Subject.CLUSTER, Readings.NONE).figures());
        marked.put(Measure.FILLED, Figure.of(1));
        subjects.put(Subject.CLUSTER, new Readings(marked));
        return Optional.of(new Frame(step, subjects));
    }

    private boolean scraped(Member member, Interval step) {
        return member.scrapes().seconds(step, scrapeMillis).isPresent();
    }

    /** Before Vitess 24 the metrics do not tell a tablet's type, so today's stands for it. */
    private TabletType type(Member member, Interval step) {
        return member.scrapes()
                .own("type", step.end())
                .map(TabletType::named)
                .or(() -> member.tablet().map(tablets::get).map(Known::type))
                .orElse(TabletType.REPLICA);
    }

    /** Also puts its tablets' lag among the subjects. */
    private Readings shardReadings(
            List<Member> members,
            Interval step,
            boolean whole,
            Map<Scrapes, Double> fullBeat,
            Map<Subject, Readings> subjects) {
        Optional<Member> primary = members.stream()
                .filter(member -> type(member, step) == TabletType.PRIMARY && scraped(member, step))
                .findFirst();
        boolean beating = primary.map(Member::scrapes)
                .filter(scrapes -> beatsThroughout(scrapes, step, fullBeat.getOrDefault(scrapes, 0.0)))
                .isPresent();
        Map<Measure, Figure> figures = new HashMap<>();
        List<Figure> lags = new ArrayList<>();
        for (Member member : members) {
            if (type(member, step) != TabletType.PRIMARY) {
                Figure lag = lag(member, step, beating, figures);
                subjects.put(member.tablet().orElseThrow(), new Readings(Map.of(Measure.LAG, lag)));
                if (type(member, step) == TabletType.REPLICA) {
                    lags.add(whole ? lag : Figure.MISSING);
                }
            }
        }
        if (!lags.isEmpty()) {
            figures.put(Measure.LAG, Figure.worst(lags));
        }
        figures.put(
                Measure.THROTTLED,
                primary.map(member -> throttled(member.scrapes(), step)).orElse(Figure.MISSING));
        return new Readings(figures);
    }

    /**
     * Heartbeats on demand come and go, and between them a replica's lag is only the age of the last one. The steps on
     * either side count too, since a replica is scraped at other moments than its primary.
     */
    private boolean beatsThroughout(Scrapes primary, Interval step, double fullBeat) {
        double leastBeat = fullBeat - MOST_SECONDS_WITHOUT_HEARTBEAT * Math.max(1, fullBeat) * 1000 / step.length();
        return fullBeat >= FEWEST_HEARTBEATS_A_SECOND
                && primary.at(Metric.THROTTLER_LAG, step.end()).orElse(0.0) <= MOST_SECONDS_WITHOUT_HEARTBEAT
                && LongStream.of(-step.length(), 0, step.length())
                        .allMatch(shift ->
                                beat(primary, new Interval(step.start() + shift, step.end() + shift)) >= leastBeat);
    }

    private double beat(Scrapes scrapes, Interval step) {
        return scrapes.seconds(step, scrapeMillis)
                .map(seconds -> scrapes.rise(Metric.HEARTBEAT_WRITES, step) / seconds)
                .orElse(0.0);
    }

    /** Notes its source among the shard's figures. */
    private Figure lag(Member member, Interval step, boolean beating, Map<Measure, Figure> ofShard) {
        Scrapes scrapes = member.scrapes();
        Optional<Double> byReader = scrapes.at(Metric.HEARTBEAT_LAG, step.end());
        Optional<Double> byHeartbeat = byReader.or(() -> scrapes.at(Metric.THROTTLER_LAG, step.end()));
        // A tablet that reads heartbeats no longer asks its server.
        Optional<Double> byServer =
                scrapes.at(Metric.SERVER_LAG, step.end()).filter(_ -> member.reportsLag() && byReader.isEmpty());
        boolean fromHeartbeats = beating && byHeartbeat.isPresent();
        Optional<Double> lag = (fromHeartbeats ? byHeartbeat : byServer).filter(_ -> scraped(member, step));
        lag.ifPresent(
                _ -> ofShard.put(fromHeartbeats ? Measure.LAG_BY_HEARTBEAT : Measure.LAG_BY_SERVER, Figure.of(1)));
        return lag.map(Figure::of).orElse(Figure.MISSING);
    }

    /** A throttler that is on checks itself all the time. */
    private static Figure throttled(Scrapes primary, Interval step) {
        if (primary.rise(Metric.REFUSALS, step) > 0) {
            return Figure.of(1);
        }
        return primary.at(Metric.CHECKS, step.end()).isEmpty()
                ? Figure.MISSING
                : primary.rise(Metric.CHECKS, step) > 0 ? Figure.of(0) : Figure.of(Gap.OFF);
    }
}
