package org.shardscope.app.incidents.alerts;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.alerts.Alerts;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.activity.ServerSession;

/** Watches the ticks. Each trouble is told once, and its alert has the time of the moment that shows it. For one thread. */
public final class IncidentAlerts {
    /** Vitess ends a transaction after 30 s by default, so this must come sooner. */
    public static final Duration LONG_WITH_LOCKS = Duration.ofSeconds(20);

    public static final Duration LONG_WITHOUT_LOCKS = Duration.ofSeconds(60);

    private static final int MOST_AT_ONCE = 5;
    private static final int LONGEST_STATEMENT = 200;

    /**
     * What one tick brought.
     *
     * @param blockings those that go on, as they now stand
     */
    public record Noticed(Alerts.News news, List<Blocking> blockings) {}

    private final BlockerWatch blockers = new BlockerWatch();
    private final LoadWatch load = new LoadWatch();
    private final Map<Subject, List<SeenSession>> longTransactions = new HashMap<>();

    public Noticed next(ActivityTick tick) {
        Alerts.News news = new Alerts.News(new ArrayList<>(), new ArrayList<>());
        List<Blocking> blockings = blockers.watch(tick, news);
        watchTransactions(tick, news);
        load.watch(tick, news);
        List<Event> excess = news.raised()
                .subList(
                        Math.min(MOST_AT_ONCE, news.raised().size()),
                        news.raised().size());
        if (excess.size() > 1) {
            String text = "%,d more alerts at this moment, on %s."
                    .formatted(
                            excess.size(),
                            Words.list(excess.stream()
                                    .map(event -> event.subject().name())
                                    .distinct()
                                    .toList()));
            excess.clear();
            news.raised().add(new Event(tick.time().end(), Subject.CLUSTER, Event.Kind.ALERT, text));
        }
        return new Noticed(news, blockings);
    }

    private void watchTransactions(ActivityTick tick, Alerts.News news) {
        Map<Subject, List<SeenSession>> lasting = tick.moment().sessions().stream()
                .filter(IncidentAlerts::isLong)
                .collect(Collectors.groupingBy(SeenSession::server));
        for (Subject server : new TreeSet<>(tick.fresh())) {
            List<SeenSession> told = longTransactions.getOrDefault(server, List.of());
            List<SeenSession> now = lasting.getOrDefault(server, List.of());
            // One that waits for a lock is long through its blocker's fault.
            now = now.stream()
                    .filter(seen ->
                            !seen.session().state().isLock() || told.stream().anyMatch(seen::continues))
                    .toList();
            for (SeenSession seen : now) {
                if (told.stream().noneMatch(seen::continues)) {
                    news.raised()
                            .add(new Event(
                                    tick.time().end(),
                                    server,
                                    Event.Kind.ALERT,
                                    "Long transaction: %s has had one open for %s. %s"
                                            .formatted(
                                                    seen.name(),
                                                    Words.span(Duration.ofSeconds(
                                                            seen.session().age())),
                                                    doing(seen))
                                            .strip()));
                }
            }
            longTransactions.put(server, now);
        }
    }

    private static boolean isLong(SeenSession seen) {
        ServerSession.OpenTransaction open = seen.session().transaction();
        return open != null
                && open.seconds()
                        >= (open.rowsLocked() + open.rowsChanged() > 0 ? LONG_WITH_LOCKS : LONG_WITHOUT_LOCKS)
                                .toSeconds();
    }

    /** A sentence about its statement. */
    public static String doing(SeenSession seen) {
        Optional<String> text =
                seen.statement().map(statement -> Ascii.truncate(statement.text(), LONGEST_STATEMENT, "…"));
        return seen.isActive()
                ? text.map(sql -> "It runs: " + sql).orElse("")
                : text.map(sql -> "It is idle, after: " + sql).orElse("It is idle.");
    }
}
