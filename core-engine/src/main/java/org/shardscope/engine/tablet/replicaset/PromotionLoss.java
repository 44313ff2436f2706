package org.shardscope.engine.tablet.replicaset;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.shardscope.engine.tablet.TabletAlias;

/**
 * What promoting a replica now, without its primary's help, would lose.
 *
 * @param safe whether the replica is sure to have every acknowledged commit, so that no client was told of the rest
 * @param transactions those in the primary's binary log that the replica lacks, other than heartbeats
 * @param tables how many of them change each table
 */
public record PromotionLoss(
        TabletAlias candidate, boolean safe, long transactions, Map<String, Long> tables, Optional<Instant> oldest) {
    public boolean losesCommits() {
        return !safe && transactions > 0;
    }

    /** One or two sentences for the person who must decide. */
    public String describe() {
        if (!losesCommits()) {
            return "Promoting " + candidate + " loses no acknowledged commit.";
        }
        String changes = tables.entrySet().stream()
                .map(table -> table.getKey() + " (" + table.getValue() + ")")
                .collect(joining(", "));
        return "Promoting %s loses %d %s since %s%s. Other shards keep their parts of any that spanned shards."
                .formatted(
                        candidate,
                        transactions,
                        transactions == 1 ? "transaction" : "transactions",
                        oldest.orElseThrow(),
                        changes.isEmpty() ? "" : ", with changes to " + changes);
    }
}
