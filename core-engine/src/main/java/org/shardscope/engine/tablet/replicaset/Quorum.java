package org.shardscope.engine.tablet.replicaset;

import java.util.List;
import java.util.Map;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.tablet.LocalTablet;

/**
 * Which replicas acknowledge a shard's commits, and how many of them each commit waits for.
 *
 * @param voters none if the shard replicates asynchronously
 */
public record Quorum(List<LocalTablet> voters) {
    /** A majority of two tablets is both, and the loss of either would stop the shard. So one replica gets no vote. */
    static final int FEWEST_VOTERS = 2;

    static Quorum of(Map<LocalTablet, TabletType> roles, int mostVoters) {
        List<LocalTablet> voters = roles.keySet().stream()
                .filter(tablet -> roles.get(tablet) == TabletType.REPLICA)
                .limit(mostVoters)
                .toList();
        return new Quorum(voters.size() < FEWEST_VOTERS ? List.of() : voters);
    }

    public boolean isSemiSync() {
        return !voters.isEmpty();
    }

    /** With the primary itself, these make a majority. */
    public int acknowledgements() {
        return (voters.size() + 1) / 2;
    }

    /** Any this many voters include one that has each acknowledged commit. */
    int witnesses() {
        return voters.size() - acknowledgements() + 1;
    }
}
