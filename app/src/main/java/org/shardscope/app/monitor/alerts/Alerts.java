package org.shardscope.app.monitor.alerts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.sampling.TabletState.Condition;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;

/** Watches samples for lasting lag, stalled replication, tablets that go away and a rise in errors. Each spell is told once. */
public final class Alerts {
    public static final Duration LAG_PATIENCE = Duration.ofSeconds(30);
    public static final Duration TABLET_PATIENCE = Duration.ofSeconds(10);

    /** A reparent stops replication for a moment. The time to the first sighting counts towards this. */
    private static final Duration STALL_PATIENCE = Duration.ofSeconds(5);

    /** Roles that a tablet is given on purpose, and in which it does not serve. */
    private static final Set<String> RESTING = Set.of("backup", "restore", "drained", "spare");

    /** What began, which is worth a notification, and what ended. */
    public record News(List<Event> raised, List<Event> cleared) {}

    private final Spells lagging = new Spells();
    private final Spells away = new Spells();
    private final Spells stalled = new Spells();
    private final ErrorRise errors = new ErrorRise();
    private final Set<Subject> served = new HashSet<>();

    public News next(Sample sample) {
        News news = new News(new ArrayList<>(), new ArrayList<>());
        watchLag(sample, news);
        watchReplication(sample, news);
        watchTablets(sample, news);
        errors.watch(sample, news);
        return news;
    }

    private void watchLag(Sample sample, News news) {
        Frame frame = sample.frame();
        // A shard's lag is unknown while one replica is out of sight, but another may be known to be behind.
        Map<Subject, Double> worst = new TreeMap<>();
        for (TabletState tablet : sample.tablets()) {
            Subject shard = tablet.subject().upTo(Subject.Depth.SHARD);
            Stream.of(shard, tablet.role().equals(TabletState.REPLICA) ? tablet.subject() : shard)
                    .map(subject -> frame.figure(subject, Measure.LAG))
                    .filter(Figure::known)
                    .forEach(lag -> worst.merge(shard, lag.high(), Math::max));
        }
        worst.forEach((shard, lag) -> {
            double threshold = frame.lagLimit(shard);
            if (lag > threshold) {
                if (lagging.lasts(shard, sample, LAG_PATIENCE)) {
                    news.raised()
                            .add(alert(
                                    sample,
                                    shard,
                                    "Lag on %s has been over %s for %s, and is %s."
                                            .formatted(
                                                    shardName(shard),
                                                    Figures.round(Measure.LAG, threshold),
                                                    Words.period(LAG_PATIENCE),
                                                    Figures.text(Measure.LAG, lag))));
                }
            } else if (frame.figure(shard, Measure.LAG).high() <= threshold && lagging.ends(shard)) {
                news.cleared()
                        .add(alert(
                                sample, shard, "Lag on %s is within its threshold again.".formatted(shardName(shard))));
            }
        });
        // A replica that catches up while heartbeats are idle is never seen under the threshold.
        lagging.forgetUnseenSince(sample.time() - 10 * LAG_PATIENCE.toMillis());
    }

    private void watchReplication(Sample sample, News news) {
        Map<Subject, Reason.Stall> stalls = sample.frame().stalls(Subject.CLUSTER);
        stalls.forEach((replica, stall) -> {
            if (stalled.lasts(replica, sample, STALL_PATIENCE.minus(sample.period()))) {
                news.raised()
                        .add(alert(
                                sample,
                                replica,
                                stall.explaining("Replication %s on %s"
                                        .formatted(stall.kind().predicate(), stall.place(replica.withTablet(""))))));
            }
        });
        for (Subject replica : stalled.subjects()) {
            if (!stalls.containsKey(replica)
                    && sample.frame().figure(replica, Measure.LAG).known()
                    && stalled.ends(replica)) {
                news.cleared()
                        .add(alert(
                                sample,
                                replica,
                                "Replication runs again on %s."
                                        .formatted(replica.tablet().isEmpty() ? shardName(replica) : name(replica))));
            }
        }
        // One that is promoted, or loses its source, has no lag to show that it is well.
        stalled.forgetIf(replica -> !sample.frame().has(replica, Measure.LAG)
                && sample.frame().figure(replica, Measure.QPS).known());
    }

    private void watchTablets(Sample sample, News news) {
        Map<Subject, TabletState> states = new HashMap<>();
        for (TabletState tablet : sample.tablets()) {
            Subject subject = tablet.subject();
            states.put(subject, tablet);
            if (tablet.condition() == Condition.SERVING) {
                served.add(subject);
                if (away.ends(subject)) {
                    news.cleared().add(alert(sample, subject, name(subject) + " serves again."));
                }
            } else if (RESTING.contains(tablet.role())) {
                served.remove(subject);
            }
        }
        served.removeIf(tablet -> sample.retired().contains(tablet.parent()));
        for (Subject subject : new TreeSet<>(served)) {
            Optional<Condition> condition =
                    Optional.ofNullable(states.get(subject)).map(TabletState::condition);
            Optional<String> trouble = condition.map(Alerts::trouble).orElse(Optional.of("has left the topology"));
            if (trouble.isPresent() && away.lasts(subject, sample, TABLET_PATIENCE)) {
                news.raised().add(alert(sample, subject, name(subject) + " " + trouble.get() + "."));
                served.remove(subject);
            }
        }
        away.forgetIf(subject -> !served.contains(subject) && !states.containsKey(subject));
    }

    private static Optional<String> trouble(Condition condition) {
        return switch (condition) {
            case SERVING, UNKNOWN -> Optional.empty();
            case NOT_SERVING -> Optional.of("has stopped serving");
            case UNREACHABLE -> Optional.of("does not answer");
            case SHUT_DOWN -> Optional.of("has shut down");
        };
    }

    private static String shardName(Subject shard) {
        return shard.equals(Subject.CLUSTER) ? "this server or a replica of it" : shard.name();
    }

    private static String name(Subject tablet) {
        if (tablet.keyspace().isEmpty()) {
            return tablet.tablet().isEmpty() ? "The server" : tablet.tablet();
        }
        return tablet.tablet() + " of " + tablet.parent().name();
    }

    static Event alert(Sample sample, Subject subject, String text) {
        return new Event(sample.time(), subject, Event.Kind.ALERT, text);
    }
}
