package org.shardscope.app.monitor.sampling;

import io.grpc.Status;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.VtctldException;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Wire;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.topology.Tablet;

/** Adds to a tablet's poll what only its database server can tell, and asks that as seldom as will do. Thread-safe. */
final class ServerReader {
    /** A server gives its lag in whole seconds, so asking more often tells nothing new. */
    private static final Duration HEALTH_LIFE = Duration.ofMillis(450);

    private static final Duration SHORTEST_COUNTER_PERIOD = Duration.ofSeconds(5);

    private record Asked(ReplicaHealth health, Deadline fresh) {}

    private final ClusterClient client;
    private final Map<String, Asked> healths = new ConcurrentHashMap<>();
    private final Map<String, Deadline> countersDue = new ConcurrentHashMap<>();

    ServerReader(ClusterClient client) {
        this.client = client;
    }

    Poll complete(Poll poll, Tablet tablet, Duration period) {
        if (poll.vars().isEmpty()
                || !client.hasVtctld()
                || TabletState.roleOf(tablet).equals(TabletState.LEARNER)) {
            return poll;
        }
        Poll asked = poll;
        try {
            asked = needsHealth(poll, tablet) ? poll.with(health(tablet)) : poll;
        } catch (ClusterException e) {
            if (!(e instanceof VtctldException refusal && refusal.code() == Status.Code.UNIMPLEMENTED)) {
                return poll.with(poll.throttler(), "Its replication is unknown: " + Wire.innermost(Words.reason(e)));
            }
        }
        return counters(tablet, period).map(asked::with).orElse(asked);
    }

    /** A fresh heartbeat on a replica proves that it replicates. */
    private static boolean needsHealth(Poll poll, Tablet tablet) {
        Double heartbeatAge = poll.own(ThrottlerStatus.LAG);
        return ReplicaHealth.appliesTo(tablet)
                && poll.vars().filter(TabletVars::primary).isEmpty()
                && (heartbeatAge == null || !Heartbeats.isFresh(heartbeatAge));
    }

    private ReplicaHealth health(Tablet tablet) throws ClusterException {
        Asked last = healths.get(tablet.alias());
        if (last != null && !last.fresh().hasPassed()) {
            return last.health();
        }
        Deadline fresh = Deadline.after(HEALTH_LIFE);
        ReplicaHealth health = ReplicaHealth.of(
                new Tablets(client).server(tablet, client.tablets().timeout()));
        healths.put(tablet.alias(), new Asked(health, fresh));
        return health;
    }

    private Optional<Poll.Counted> counters(Tablet tablet, Duration period) {
        Deadline due = countersDue.get(tablet.alias());
        if (due != null && !due.hasPassed()) {
            return Optional.empty();
        }
        countersDue.put(
                tablet.alias(),
                Deadline.after(Collections.max(List.of(SHORTEST_COUNTER_PERIOD, period.multipliedBy(3)))));
        try {
            return new Tablets(client).counters(tablet).map(counters -> new Poll.Counted(System.nanoTime(), counters));
        } catch (ClusterException _) {
            return Optional.empty(); // They run from the server's start, so the next reading makes up for this one.
        }
    }
}
