package org.shardscope.app.balance.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.balance.scheduler.Distribution.HeavyKey;
import org.shardscope.app.balance.scheduler.Distribution.Split;
import org.shardscope.app.ui.Words;
import org.shardscope.client.topology.Shard;

/**
 * What the scheduler would do with a shard.
 *
 * @param measure what was weighed: "rows" or "load"
 * @param split empty if none would help
 * @param notes how it was sampled, and what the sample lacks
 */
public record SplitProposal(
        Shard shard,
        String measure,
        Distribution distribution,
        Optional<Split> split,
        String finding,
        List<String> notes) {
    /** A split that leaves more than this on one side costs a shard and relieves nothing. */
    private static final double FUTILE = 0.8;

    private static final double NOTABLE_KEY = 0.2;

    static SplitProposal of(Shard shard, String measure, Distribution distribution, List<String> notes) {
        Optional<Split> split = distribution.split().filter(found -> found.largerShare() <= FUTILE);
        Optional<HeavyKey> heavy = distribution.heaviest().filter(key -> key.share() >= NOTABLE_KEY);
        List<String> sentences = new ArrayList<>();
        split.ifPresent(found -> sentences.add("The first would get %s of the %s, and the second %s."
                .formatted(percent(found.firstShare()), measure, percent(1 - found.firstShare()))));
        heavy.ifPresent(key -> sentences.add("One key, %s, has %s of the %s, and a key cannot be divided."
                .formatted(key.label(), percent(key.share()), measure)));
        if (distribution.isEmpty()) {
            sentences.add("No sharding key was found on this shard.");
        } else if (split.isEmpty()) {
            sentences.add("Only a finer sharding key, or a change in the application, can spread that.");
        }
        return new SplitProposal(shard, measure, distribution, split, String.join(" ", sentences), List.copyOf(notes));
    }

    public String title() {
        return split.map(found -> "Split %s into %s and %s".formatted(shard.name(), found.first(), found.second()))
                .orElse((distribution.isEmpty() ? "Nothing to split in " : "No split can help ") + shard.name());
    }

    /** Unique among the workflows that a keyspace can have at once. */
    String workflowName() {
        return "split_at_" + split.orElseThrow().point();
    }

    /** For Vitess, once the two new shards have their tablets. */
    public String command() {
        Split found = split.orElseThrow();
        return "vtctldclient Reshard --target-keyspace='%s' --workflow=%s create --source-shards=%s --target-shards=%s,%s"
                .formatted(
                        shard.keyspace().replace("'", "'\\''"),
                        workflowName(),
                        shard.name(),
                        found.first(),
                        found.second());
    }

    private static String percent(double share) {
        return Words.number(share * 100, 0) + "%";
    }
}
