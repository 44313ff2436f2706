package org.shardscope.client.admin.replication;

import java.util.Optional;
import org.shardscope.client.admin.replication.Position.Transactions;
import org.shardscope.client.topology.Tablet;

/**
 * A tablet and what it answered.
 *
 * @param server empty if it gave no answer
 * @param failure why it gave none
 * @param errant the transactions that it has and the primary never had; empty if that is not known
 */
public record TabletStatus(
        Tablet tablet, Optional<ServerStatus> server, String failure, Optional<Transactions> errant) {
    /** A tablet that has not been asked yet. */
    public static TabletStatus unread(Tablet tablet) {
        return new TabletStatus(tablet, Optional.empty(), "", Optional.empty());
    }

    public boolean hasErrant() {
        return errant.filter(extra -> !extra.isEmpty()).isPresent();
    }

    TabletStatus comparedWith(Optional<ServerStatus> primary) {
        return new TabletStatus(tablet, server, failure, server.flatMap(own -> primary.flatMap(own::errantAgainst)));
    }
}
