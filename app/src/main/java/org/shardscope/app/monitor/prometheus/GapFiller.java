package org.shardscope.app.monitor.prometheus;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.LiveTopology;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.prometheus.Scrapes.Metric;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Prometheus;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.support.Worker;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;

/** Looks for time that a history lacks, on connecting and after each sleep, and fills it newest first. */
public final class GapFiller implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final long SHORTEST_STEP_MILLIS = 10_000;

    /** A scrape is dated when it begins. One that ended between two questions would pair an old clock with new counts. */
    private static final long SETTLING_MILLIS = 3000;

    /** Points times tablets: in one question, which Prometheus must hold in memory, and in each of the ages below. */
    private static final int MOST_ASKED_AT_ONCE = 5000;

    private static final int MOST_IN_AN_AGE = 50_000;

    /** The history keeps older time no finer than this. */
    private record Age(Duration upTo, Duration step) {}

    private static final List<Age> AGES = List.of(
            new Age(Duration.ofHours(6), Duration.ZERO),
            new Age(Duration.ofDays(2), Duration.ofMinutes(1)),
            new Age(History.KEPT, Duration.ofMinutes(15)));

    private final ClusterClient client;
    private final LiveTopology topology;
    private final Prometheus prometheus;
    private final History history;
    private final Worker worker;
    private volatile Optional<String> problem = Optional.empty();
    private long doneUpTo;

    public GapFiller(ClusterConnection connection, Prometheus prometheus, History history) {
        client = connection.client();
        topology = connection.topology();
        this.prometheus = prometheus;
        this.history = history;
        worker = Worker.looping("prometheus", PAUSE_AFTER_FAILURE, this::round);
    }

    /** Why gaps are not being filled, as a sentence. */
    public Optional<String> problem() {
        return problem;
    }

    private Duration round() throws InterruptedException {
        long now = System.currentTimeMillis();
        List<Interval> gaps = history.unrecordedSince(Math.max(doneUpTo, now - History.KEPT.toMillis())).stream()
                .filter(gap -> gap.length() >= SHORTEST_STEP_MILLIS && gap.end() <= now - SETTLING_MILLIS)
                .toList();
        if (gaps.isEmpty() || !history.claimWriting()) {
            return PAUSE;
        }
        try {
            FrameFiller filler = survey(now);
            for (Interval gap : gaps.reversed()) {
                fill(gap, filler, now);
            }
            doneUpTo = gaps.getLast().end();
            return PAUSE;
        } catch (ClusterException e) {
            problem = Optional.of("Gaps are not filled from Prometheus. " + Words.reason(e));
            if (ConnectFailure.isRefusedLogin(e)) {
                worker.stop(); // Trying on could get the account locked.
            }
            return PAUSE_AFTER_FAILURE;
        }
    }

    private FrameFiller survey(long now) throws ClusterException, InterruptedException {
        String typed = prometheus.address().labels();
        Topology current = topology.current();
        Map<Map<String, String>, Prometheus.Series> scraped = new HashMap<>();
        prometheus
                .at("vttablet_uptime{" + typed + "}", now, TIMEOUT)
                .forEach(series -> scraped.put(series.labels(), series));
        ScrapeTargets targets = new ScrapeTargets(current, scraped.keySet(), typed);
        Map<Subject, Long> starts = new HashMap<>();
        targets.present()
                .forEach((labels, tablet) -> requireNonNull(scraped.get(labels))
                        .values()
                        .forEach((time, nanos) -> starts.put(tablet, time - (long) (nanos / 1e6))));
        Map<Subject, FrameFiller.Known> tablets = new HashMap<>();
        List<String> unscraped = new ArrayList<>();
        for (Shard shard : current.shards()) {
            for (Tablet tablet : shard.tablets()) {
                Subject subject = Subject.of(shard).withTablet(tablet.alias());
                boolean shutDown = client.hasVtctld() && tablet.http().isEmpty();
                tablets.put(
                        subject,
                        new FrameFiller.Known(
                                tablet.type(),
                                starts.getOrDefault(subject, shutDown ? Long.MAX_VALUE : Long.MIN_VALUE)));
                if (!shutDown && !starts.containsKey(subject)) {
                    unscraped.add(tablet.alias());
                }
            }
        }
        problem = unscraped.stream()
                .findFirst()
                .map(first -> "Prometheus has nothing of %s, so the time filled from it lacks some totals."
                        .formatted(unscraped.size() == 1 ? first : Words.count(unscraped.size(), "tablet")));
        return new FrameFiller(targets, scrapeMillis(targets, now), tablets, lagIsPolled(current));
    }

    /** The median time between scrapes, of the target that is scraped least often. */
    private long scrapeMillis(ScrapeTargets targets, long now) throws ClusterException, InterruptedException {
        long longest = 0;
        for (Prometheus.Series series :
                prometheus.at("vttablet_uptime{" + targets.matchers() + "}[5m]", now, TIMEOUT)) {
            List<Long> times = List.copyOf(series.values().keySet());
            if (targets.present().containsKey(series.labels())) {
                longest = Math.max(
                        longest,
                        IntStream.range(1, times.size())
                                .mapToLong(i -> times.get(i) - times.get(i - 1))
                                .sorted()
                                .skip(Math.max(0, times.size() - 2) / 2)
                                .findFirst()
                                .orElse(0));
            }
        }
        if (longest == 0) {
            throw new ClusterException("It has not scraped the tablets twice in the last 5 minutes.");
        }
        return Math.ceilDiv(longest - 100, 1000) * 1000;
    }

    /** Only a tablet's flags tell. */
    private boolean lagIsPolled(Topology current) throws InterruptedException {
        for (Tablet tablet : current.shards().stream()
                .flatMap(shard -> shard.replicas().stream())
                .limit(3)
                .toList()) {
            try {
                return client.http()
                        .get(tablet, "/debug/vars", client.tablets().timeout().multipliedBy(5))
                        .json()
                        .path("cmdline")
                        .valueStream()
                        .anyMatch(flag -> flag.asText().matches("--?enable[-_]replication[-_]reporter(=true)?"));
            } catch (ClusterException _) {
                // Another may answer.
            }
        }
        return false;
    }

    private void fill(Interval gap, FrameFiller filler, long now) throws ClusterException, InterruptedException {
        int tablets = Math.max(1, filler.tablets().size());
        long end = gap.end();
        for (Age age : AGES) {
            long start = Math.max(gap.start(), now - age.upTo().toMillis());
            long step = LongStream.of(
                            SHORTEST_STEP_MILLIS,
                            2 * filler.scrapeMillis(),
                            age.step().toMillis(),
                            age.upTo().toSeconds() * tablets / MOST_IN_AN_AGE * 1000)
                    .max()
                    .orElseThrow();
            // A step's mean says little about a stretch that is shorter.
            while (end > start && gap.length() >= step) {
                List<Interval> steps = new ArrayList<>();
                for (; end > start && steps.size() < Math.clamp(MOST_ASKED_AT_ONCE / tablets, 5, 500); end -= step) {
                    steps.addFirst(new Interval(end - step, end));
                }
                history.fill(filler.frames(read(filler.targets(), steps), steps).stream()
                        .map(frame -> new Frame(
                                new Interval(
                                        Math.max(gap.start(), frame.time().start()),
                                        frame.time().end()),
                                frame.subjects()))
                        .toList());
            }
        }
    }

    /** With a step more on either side, which tell whether heartbeats came throughout. */
    private Collection<Scrapes> read(ScrapeTargets targets, List<Interval> steps)
            throws ClusterException, InterruptedException {
        long step = steps.getFirst().length();
        Map<Metric, List<Prometheus.Series>> answers = new EnumMap<>(Metric.class);
        for (Metric metric : Metric.values()) {
            List<Prometheus.Series> series = prometheus.over(
                    metric.query(targets.matchers(), step),
                    steps.getFirst().start() - step,
                    steps.getLast().end() + step,
                    step,
                    TIMEOUT);
            if (metric == Metric.UPTIME && series.isEmpty()) {
                break;
            }
            answers.put(metric, series);
        }
        return Scrapes.of(answers);
    }

    @Override
    public void close() {
        worker.close();
    }
}
