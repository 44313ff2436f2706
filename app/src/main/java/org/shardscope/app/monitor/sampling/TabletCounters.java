package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.shardscope.client.tablet.TabletClient;
import org.shardscope.client.tablet.TabletVars;

/** Follows one tablet's counters from poll to poll. */
final class TabletCounters {
    /** Two polls can be answered almost together. One query in a millisecond is not 1,000 a second. */
    private static final long SHORTEST_INTERVAL = Sampler.PERIOD.toNanos() / 2;

    /** Vitess writes a heartbeat at least once a second while it writes them at all. */
    private static final long HEARTBEAT_SILENCE = Duration.ofMillis(2500).toNanos();

    private static final int KEPT_READINGS = 16;

    private record Reading(long nanos, long queries) {}

    private final Deque<Reading> newestFirst = new ArrayDeque<>();
    private OptionalLong heartbeats = OptionalLong.empty();
    private OptionalLong lastHeartbeatNanos = OptionalLong.empty();
    private long polledNanos;

    /** Takes the next poll, and returns the queries per second since the one before. */
    OptionalDouble advance(Poll poll) {
        if (poll.vars().isEmpty()) {
            newestFirst.clear();
            return OptionalDouble.empty();
        }
        TabletVars vars = poll.vars().get();
        followHeartbeats(vars.heartbeatWrites(), poll.nanos());
        // The tablet's own clock leaves out the time that its answer spent on the way.
        Reading now = new Reading(vars.uptimeNanos().orElse(poll.nanos()), vars.queries());
        Reading last = newestFirst.peekFirst();
        if (last != null && now.nanos() < last.nanos() && last.nanos() - now.nanos() < TabletClient.TIMEOUT.toNanos()) {
            newestFirst.removeIf(overtaken -> overtaken.nanos() > now.nanos());
            last = newestFirst.peekFirst();
        }
        if (last != null && (now.nanos() < last.nanos() || now.queries() < last.queries())) {
            newestFirst.clear(); // The tablet has restarted.
        }
        OptionalDouble qps = newestFirst.stream()
                .filter(before -> now.nanos() - before.nanos() >= SHORTEST_INTERVAL)
                .mapToDouble(before -> (now.queries() - before.queries()) * 1e9 / (now.nanos() - before.nanos()))
                .findFirst();
        newestFirst.addFirst(now);
        if (newestFirst.size() > KEPT_READINGS) {
            newestFirst.removeLast();
        }
        return qps;
    }

    private void followHeartbeats(OptionalLong writes, long nanos) {
        if (heartbeats.isPresent() && writes.orElse(0) > heartbeats.getAsLong()) {
            lastHeartbeatNanos = OptionalLong.of(nanos);
        }
        heartbeats = writes;
        polledNanos = nanos;
    }

    /** Whether this tablet has been seen to write a heartbeat lately, or does not count them. */
    boolean heartbeatsFlow() {
        return heartbeats.isEmpty()
                || (lastHeartbeatNanos.isPresent() && polledNanos - lastHeartbeatNanos.getAsLong() < HEARTBEAT_SILENCE);
    }
}
