package org.shardscope.client.admin.replication;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.gtid.GtidSet.Transactions;

/**
 * What a forced promotion of one replica puts at stake.
 *
 * @param lacking for each tablet that has more, what the candidate has neither applied nor received
 * @param unknown the tablets whose transactions could not be read, and which may have more
 */
public record PromotionRisk(List<Lack> lacking, List<String> unknown) {
    public record Lack(String holder, Transactions transactions) {}

    public static PromotionRisk of(ShardStatus shard, TabletStatus candidate) {
        Optional<GtidSet> received = candidate.server().flatMap(ServerStatus::received);
        List<Lack> lacking = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (TabletStatus other : shard.tablets()) {
            String alias = other.tablet().alias();
            if (!alias.equals(candidate.tablet().alias()) && !other.tablet().isLearner()) {
                other.server()
                        .flatMap(ServerStatus::received)
                        .flatMap(theirs -> received.flatMap(theirs::beyond))
                        .ifPresentOrElse(extra -> lacking.add(new Lack(alias, extra)), () -> unknown.add(alias));
            }
        }
        lacking.removeIf(lack -> lack.transactions().isEmpty());
        return new PromotionRisk(List.copyOf(lacking), List.copyOf(unknown));
    }

    /** The most transactions that the candidate lacks of any one tablet. */
    public long largestLack() {
        return lacking.stream()
                .mapToLong(lack -> lack.transactions().count())
                .max()
                .orElse(0);
    }
}
