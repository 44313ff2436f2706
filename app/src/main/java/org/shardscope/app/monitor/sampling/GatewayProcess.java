package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;

/** Tells the vtgates behind one HTTP address apart by the moment of their start, as nothing else in their counters does. */
final class GatewayProcess {
    /** Two machines' clocks may drift apart by this much between polls. */
    private static final long DRIFT = Duration.ofMillis(20).toNanos();

    private static final int POLLS_REMEMBERED = 20;

    enum Identity {
        SAME,
        RESTARTED,
        OTHER
    }

    /** The process read its uptime at some time between the question and the answer. */
    private record Sighting(long askedAt, long earliestStart, long latestStart) {
        boolean sameStart(Sighting other) {
            return earliestStart <= other.latestStart + DRIFT && other.earliestStart <= latestStart + DRIFT;
        }
    }

    private final Deque<Sighting> recent = new ArrayDeque<>();
    private int pollsSinceReturn = POLLS_REMEMBERED;

    /** Compares with the poll before. The times are this machine's, in nanoseconds. */
    Identity identify(long askedAt, long answeredAt, long uptime) {
        Sighting now = new Sighting(askedAt, askedAt - uptime, answeredAt - uptime);
        Sighting last = Objects.requireNonNullElse(recent.peekLast(), now);
        boolean same = now.sameStart(last);
        pollsSinceReturn = !same && recent.stream().anyMatch(now::sameStart)
                ? 0
                : Math.min(pollsSinceReturn + 1, POLLS_REMEMBERED);
        recent.addLast(now);
        if (recent.size() > POLLS_REMEMBERED) {
            recent.removeFirst();
        }
        return same ? Identity.SAME : now.latestStart() > last.askedAt() ? Identity.RESTARTED : Identity.OTHER;
    }

    /** Whether a process has lately come back after another. */
    boolean isOneOfSeveral() {
        return pollsSinceReturn < POLLS_REMEMBERED;
    }
}
