package org.shardscope.client.admin.replication;

import java.time.Duration;
import java.util.Optional;
import org.shardscope.client.gtid.GtidSet.Transactions;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.topology.Tablet;

/**
 * A tablet and what it answered.
 *
 * @param server empty if it gave no answer
 * @param failure why it gave none
 * @param errant the transactions that it has and the primary never had; empty if that is not known
 * @param learner what a learner answered, which has no database server
 */
public record TabletStatus(
        Tablet tablet,
        Optional<ServerStatus> server,
        String failure,
        Optional<Transactions> errant,
        Optional<TabletVars> learner) {
    /** A tablet that has not been asked yet. */
    public static TabletStatus unread(Tablet tablet) {
        return new TabletStatus(tablet, Optional.empty(), "", Optional.empty(), Optional.empty());
    }

    /** Known only for a replica that is receiving and applying, and for a learner that follows its shard. */
    public Optional<Duration> lag() {
        return server.flatMap(ServerStatus::lag)
                .or(() -> learner.flatMap(vars -> vars.heartbeatLagNanos().stream()
                        .mapToObj(Duration::ofNanos)
                        .findFirst()));
    }

    public boolean hasErrant() {
        return errant.filter(extra -> !extra.isEmpty()).isPresent();
    }

    TabletStatus comparedWith(Optional<ServerStatus> primary) {
        return new TabletStatus(
                tablet, server, failure, server.flatMap(own -> primary.flatMap(own::errantAgainst)), learner);
    }
}
