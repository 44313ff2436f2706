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
import org.shardscope.app.monitor.series.Subject;

/** Watches samples for lag that stays over its threshold, and for tablets that go away. Each spell is told once. */
public final class Alerts {
    public static final Duration LAG_PATIENCE = Duration.ofSeconds(30);
    public static final Duration TABLET_PATIENCE = Duration.ofSeconds(10);

    /** Roles that a tablet is given on purpose, and in which it does not serve. */
    private static final Set<String> RESTING = Set.of("backup", "restore", "drained", "spare");

    /** What began, which is worth a notification, and what ended. */
    public record News(List<Event> raised, List<Event> cleared) {}

    private record Spell(long since, long lastSeen, boolean told) {}

    private final Map<Subject, Spell> lagging = new HashMap<>();
    private final Map<Subject, Spell> away = new HashMap<>();
    private final Set<Subject> served = new HashSet<>();

    public News next(Sample sample) {
        News news = new News(new ArrayList<>(), new ArrayList<>());
        watchLag(sample, news);
        watchTablets(sample, news);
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
            double threshold = frame.threshold(shard, Measure.LAG);
            if (lag > threshold) {
                if (lasts(lagging, shard, sample, LAG_PATIENCE)) {
                    news.raised()
                            .add(alert(
                                    sample,
                                    shard,
                                    "Lag on %s has been over %s for %s, and is %s."
                                            .formatted(
                                                    shard.name(),
                                                    Figures.round(Measure.LAG, threshold),
                                                    Figures.duration(LAG_PATIENCE.toMillis()),
                                                    Figures.text(Measure.LAG, lag))));
                }
            } else if (frame.figure(shard, Measure.LAG).high() <= threshold && ends(lagging, shard)) {
                news.cleared()
                        .add(alert(sample, shard, "Lag on %s is within its threshold again.".formatted(shard.name())));
            }
        });
        // A replica that catches up while heartbeats are idle is never seen under the threshold.
        lagging.values().removeIf(spell -> sample.time() - spell.lastSeen() > 10 * LAG_PATIENCE.toMillis());
    }

    private void watchTablets(Sample sample, News news) {
        Map<Subject, TabletState> states = new HashMap<>();
        for (TabletState tablet : sample.tablets()) {
            Subject subject = tablet.subject();
            states.put(subject, tablet);
            if (tablet.condition() == Condition.SERVING) {
                served.add(subject);
                if (ends(away, subject)) {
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
            if (trouble.isPresent() && lasts(away, subject, sample, TABLET_PATIENCE)) {
                news.raised().add(alert(sample, subject, name(subject) + " " + trouble.get() + "."));
                served.remove(subject);
            }
        }
        away.keySet().removeIf(subject -> !served.contains(subject) && !states.containsKey(subject));
    }

    private static Optional<String> trouble(Condition condition) {
        return switch (condition) {
            case SERVING, UNKNOWN -> Optional.empty();
            case NOT_SERVING -> Optional.of("has stopped serving");
            case UNREACHABLE -> Optional.of("does not answer");
            case SHUT_DOWN -> Optional.of("has shut down");
        };
    }

    /** Notes that the trouble goes on, and says whether now is the time to tell. Time in which it was not seen does not count. */
    private static boolean lasts(Map<Subject, Spell> spells, Subject subject, Sample sample, Duration patience) {
        long now = sample.time();
        Spell spell = spells.get(subject);
        long longestBreak = Math.max(5000, 3 * sample.period().toMillis());
        if (spell == null || (!spell.told() && Math.abs(now - spell.lastSeen()) > longestBreak)) {
            spell = new Spell(now, now, false);
        }
        boolean due = !spell.told() && now - spell.since() >= patience.toMillis();
        spells.put(subject, new Spell(spell.since(), now, spell.told() || due));
        return due;
    }

    /** Says whether the spell that ends had been told. */
    private static boolean ends(Map<Subject, Spell> spells, Subject subject) {
        Spell spell = spells.remove(subject);
        return spell != null && spell.told();
    }

    private static String name(Subject tablet) {
        return tablet.equals(Subject.CLUSTER)
                ? "The server"
                : tablet.tablet() + " of " + tablet.parent().name();
    }

    private static Event alert(Sample sample, Subject subject, String text) {
        return new Event(sample.time(), subject, Event.Kind.ALERT, text);
    }
}
