package org.shardscope.app.monitor.sampling;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.TabletClient;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.throttler.ThrottlerReader;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/**
 * What one tablet answered in one round; a request that failed leaves its part empty.
 *
 * @param nanos this machine's clock when the counters arrived
 * @param problem a sentence, or empty
 */
record Poll(
        long nanos,
        Optional<TabletVars> vars,
        Optional<ThrottlerStatus> throttler,
        String problem,
        Optional<ReplicaHealth> replica,
        Optional<Counted> server) {
    /** A server's counters, and this machine's clock when they arrived. */
    record Counted(long nanos, ServerCounters counters) {}

    Poll(long nanos, Optional<TabletVars> vars, Optional<ThrottlerStatus> throttler, String problem) {
        this(nanos, vars, throttler, problem, Optional.empty(), Optional.empty());
    }

    static Poll of(Tablet tablet, TabletClient client, ThrottlerReader throttlers) throws InterruptedException {
        TabletVars vars;
        try {
            vars = client.vars(tablet);
        } catch (ClusterException e) {
            throttlers.forget(tablet.alias());
            return new Poll(System.nanoTime(), Optional.empty(), Optional.empty(), Words.reason(e));
        }
        Poll counted = new Poll(System.nanoTime(), Optional.of(vars), Optional.empty(), "");
        if (TabletState.roleOf(tablet).equals(TabletState.LEARNER)) {
            return counted;
        }
        if (tablet.type() == TabletType.PRIMARY) {
            try {
                return counted.with(Optional.of(throttlers.status(tablet)), "");
            } catch (ClusterException e) {
                // vtctld may be what failed, and the tablet can still give its own values.
                counted = counted.with(Optional.empty(), "Its throttler's status is unknown: " + Words.reason(e));
            }
        }
        try {
            // A check cannot tell a tablet that does not serve from a throttler that is off.
            return counted.with(
                    Optional.of(throttlers.ownValues(tablet))
                            .filter(status -> vars.serving() || status.config().enabled()),
                    counted.problem);
        } catch (ClusterException e) {
            return counted.with(Optional.empty(), "Its throttler cannot be read: " + Words.reason(e));
        }
    }

    Poll with(Optional<ThrottlerStatus> status, String why) {
        return new Poll(nanos, vars, status, why, replica, server);
    }

    Poll with(ReplicaHealth health) {
        return new Poll(nanos, vars, throttler, problem, Optional.of(health), server);
    }

    Poll with(Counted counted) {
        return new Poll(nanos, vars, throttler, problem, replica, Optional.of(counted));
    }

    /** The age in seconds of its newest heartbeat: by its throttler, else by its heartbeat reader, if it has one. */
    Optional<Double> heartbeatAge() {
        return Optional.ofNullable(own(ThrottlerStatus.LAG))
                .or(() -> vars.filter(TabletVars::serving)
                        .map(read -> read.heartbeatLagNanos().orElse(0) / 1e9)
                        .filter(age -> age > 0));
    }

    /** Its own value of a throttler's metric. */
    @Nullable
    Double own(String metric) {
        return throttler.map(status -> status.own().get(metric)).orElse(null);
    }
}
