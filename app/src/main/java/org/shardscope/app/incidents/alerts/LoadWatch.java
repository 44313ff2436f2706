package org.shardscope.app.incidents.alerts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.alerts.Alerts;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;

/** Notices a shard, or a plain server, whose active sessions stay far over their usual number. */
final class LoadWatch {
    private static final int RECENT_TICKS = 10;
    /** The usual level is the median of this many stretches of recent ticks: half an hour. */
    private static final int USUAL_STRETCHES = 180;

    private static final int FEWEST_STRETCHES = 3;
    private static final double FACTOR = 4;
    /** A quiet server that runs a few statements at once is in no trouble. */
    private static final double LEAST_RISE = 4;
    /** A throttled job comes in bursts, which are one rise. */
    private static final int CALM_TICKS = 60;

    private static final class Level {
        final Deque<Integer> recent = new ArrayDeque<>();
        final Deque<Double> stretches = new ArrayDeque<>();
        double usual = Double.NaN;
        int ticks;
        int calmTicks;
        boolean told;

        /** The median, which a burst of a few seconds does not move. */
        double add(int active) {
            recent.addLast(active);
            if (recent.size() > RECENT_TICKS) {
                recent.removeFirst();
            }
            if (++ticks % RECENT_TICKS == 0) {
                stretches.addLast(
                        recent.stream().mapToInt(Integer::intValue).average().orElseThrow());
                if (stretches.size() > USUAL_STRETCHES) {
                    stretches.removeFirst();
                }
                usual = stretches.size() < FEWEST_STRETCHES
                        ? Double.NaN
                        : stretches.stream().sorted().toList().get((stretches.size() - 1) / 2);
            }
            return recent.stream().sorted().toList().get((recent.size() - 1) / 2);
        }
    }

    private final Map<Subject, Level> levels = new HashMap<>();

    void watch(ActivityTick tick, Alerts.News news) {
        Map<Subject, Integer> active = new TreeMap<>();
        tick.read().forEach(server -> active.put(unit(server), 0));
        tick.moment().sessions().stream()
                .filter(SeenSession::isActive)
                .forEach(seen -> active.merge(unit(seen.server()), 1, Integer::sum));
        List<Event> risen = new ArrayList<>();
        active.forEach((unit, count) -> {
            Level level = levels.computeIfAbsent(unit, _ -> new Level());
            double now = level.add(count);
            double limit = Math.max(level.usual * FACTOR, level.usual + LEAST_RISE);
            if (!level.told && now >= limit) {
                level.told = true;
                risen.add(new Event(
                        tick.time().end(),
                        unit,
                        Event.Kind.ALERT,
                        "Load on %s is far over its usual level: %s active sessions, against %s."
                                .formatted(unit.name(), Words.number(now, 0), Words.number(level.usual, 1))));
            }
            level.calmTicks = now < (limit + level.usual) / 2 ? level.calmTicks + 1 : 0;
            level.told &= level.calmTicks < CALM_TICKS;
        });
        // A scatter query raises every shard at once.
        if (risen.size() > 1) {
            news.raised()
                    .add(new Event(
                            tick.time().end(),
                            Subject.CLUSTER,
                            Event.Kind.ALERT,
                            "Load is far over its usual level on "
                                    + Words.list(risen.stream()
                                            .map(event -> event.subject().name())
                                            .toList()) + "."));
        } else {
            news.raised().addAll(risen);
        }
    }

    private static Subject unit(Subject server) {
        return server.keyspace().isEmpty() ? server : server.parent();
    }
}
