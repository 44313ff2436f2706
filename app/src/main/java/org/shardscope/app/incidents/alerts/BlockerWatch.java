package org.shardscope.app.incidents.alerts;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.alerts.Alerts;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.ui.Words;

/** Follows each root blocker from one reading to the next. One that is seen only once is ordinary contention. */
final class BlockerWatch {
    /** A server that has not answered for this long may have restarted. */
    private static final long FORGOTTEN_AFTER = 60_000;
    /** A waiter that gives up and tries again belongs to the same blocking. */
    private static final long LONGEST_LULL = 1500;

    private record Followed(Blocking blocking, boolean told) {}

    private final List<Followed> followed = new ArrayList<>();

    /** Returns the blockings that have lasted and were seen again. */
    List<Blocking> watch(ActivityTick tick, Alerts.News news) {
        long now = tick.time().end();
        List<Blocking> changed = new ArrayList<>();
        List<Followed> next = new ArrayList<>();
        for (LockNode root : tick.moment().lockTree()) {
            if (!tick.fresh().contains(root.seen().server())) {
                continue;
            }
            Optional<Followed> before = followed.stream()
                    .filter(each -> root.seen().continues(each.blocking().blocker()))
                    .findFirst();
            before.ifPresent(followed::remove);
            Blocking blocking =
                    before.map(each -> continued(each.blocking(), root, now)).orElseGet(() -> begun(root, now));
            // The server counts whole seconds, so two mean that more than one has passed.
            boolean lasts = before.isPresent() || blocking.time().length() >= 2000;
            if (lasts && before.filter(Followed::told).isEmpty()) {
                news.raised().add(new Event(now, root.seen().server(), Event.Kind.ALERT, describe(root)));
            }
            if (lasts) {
                changed.add(blocking);
            }
            next.add(new Followed(blocking, lasts));
        }
        for (Followed unseen : followed) {
            SeenSession blocker = unseen.blocking().blocker();
            long since = now - unseen.blocking().time().end();
            if (!tick.fresh().contains(blocker.server())
                    ? since < FORGOTTEN_AFTER
                    : unseen.told() && since <= LONGEST_LULL) {
                next.add(unseen);
            }
        }
        followed.clear();
        followed.addAll(next);
        return changed;
    }

    private static Blocking begun(LockNode root, long now) {
        long longestWait = root.waiters().stream()
                .mapToLong(waiter -> waiter.seen().session().seconds())
                .max()
                .orElse(0);
        long seconds = Math.min(longestWait, root.seen().session().age());
        return new Blocking(
                root.seen(), new Interval(now - seconds * 1000, now), root.waiterCount(), now, root.inferred());
    }

    private static Blocking continued(Blocking before, LockNode root, long now) {
        boolean worse = root.waiterCount() > before.waiters();
        return new Blocking(
                root.seen(),
                new Interval(before.time().start(), now),
                worse ? root.waiterCount() : before.waiters(),
                worse ? now : before.worstAt(),
                before.inferred() && root.inferred());
    }

    private static String describe(LockNode root) {
        SeenSession seen = root.seen();
        return "Blocker: %s %s %s. %s"
                .formatted(
                        seen.name(),
                        root.inferred() ? "probably blocks" : "blocks",
                        Words.count(root.waiterCount(), "session"),
                        IncidentAlerts.doing(seen))
                .strip();
    }
}
