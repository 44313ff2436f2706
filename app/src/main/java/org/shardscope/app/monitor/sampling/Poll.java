package org.shardscope.app.monitor.sampling;

import java.util.Optional;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.tablet.TabletClient;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.tablet.ThrottlerCheck;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/**
 * What one tablet answered in one round; a request that failed leaves its part empty.
 *
 * @param nanos this machine's clock when the counters arrived
 * @param shardLag asked of primaries only
 */
record Poll(
        long nanos,
        Optional<TabletVars> vars,
        Optional<ThrottlerCheck> ownLag,
        Optional<ThrottlerCheck> shardLag,
        Optional<String> problem) {
    static Poll of(TabletClient client, Tablet tablet) throws InterruptedException {
        long nanos = System.nanoTime();
        Optional<TabletVars> vars = Optional.empty();
        try {
            vars = Optional.of(client.vars(tablet));
            nanos = System.nanoTime();
            Optional<ThrottlerCheck> shardLag =
                    tablet.type() == TabletType.PRIMARY ? Optional.of(client.shardLag(tablet)) : Optional.empty();
            return new Poll(nanos, vars, Optional.of(client.ownLag(tablet)), shardLag, Optional.empty());
        } catch (ClusterException e) {
            return new Poll(nanos, vars, Optional.empty(), Optional.empty(), Optional.of(Words.reason(e)));
        }
    }
}
