package org.shardscope.app.balance.scheduler;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.shardscope.app.ui.Words;

/**
 * How a shard stands among those of its keyspace.
 *
 * @param excess how many times its limit, or a usual shard, it has
 */
public record Condition(ShardLoad load, Kind kind, double excess, String reason) {
    /** Vitess's advice for a shard that is still quick to back up and restore. */
    private static final double LARGEST_BYTES = 250e9;

    private static final double UNEVEN = 2;
    /** Below these, a difference between shards is not worth more servers. */
    private static final double NOTABLE_BYTES = 64e6;

    private static final double NOTABLE_QUERIES_PER_SECOND = 100;

    public enum Kind {
        FINE,
        UNKNOWN,
        OVERSIZED,
        HOT
    }

    public static List<Condition> of(List<ShardLoad> shards) {
        return shards.stream().map(shard -> of(shard, shards)).toList();
    }

    /** The one to split first: a hot shard before a large one. */
    public static Optional<Condition> worst(List<Condition> conditions) {
        return conditions.stream()
                .filter(Condition::needsSplit)
                .max(Comparator.comparing(Condition::kind).thenComparingDouble(Condition::excess));
    }

    public boolean needsSplit() {
        return kind == Kind.HOT || kind == Kind.OVERSIZED;
    }

    private static Condition of(ShardLoad shard, List<ShardLoad> all) {
        double rate = shard.queriesPerSecond().orElse(0.0);
        Optional<Double> usualRate = usual(shard, all, ShardLoad::queriesPerSecond);
        if (rate >= NOTABLE_QUERIES_PER_SECOND && usualRate.isPresent() && rate >= UNEVEN * usualRate.get()) {
            return new Condition(
                    shard,
                    Kind.HOT,
                    rate / Math.max(1, usualRate.get()),
                    "Its primary runs %s queries a second, and a usual other one %s."
                            .formatted(Words.number(rate, 0), Words.number(usualRate.get(), 0)));
        }
        double bytes = bytes(shard).orElse(0.0);
        if (bytes > LARGEST_BYTES) {
            return new Condition(
                    shard,
                    Kind.OVERSIZED,
                    bytes / LARGEST_BYTES,
                    "It holds %s, and a shard should stay under %s.".formatted(size(bytes), size(LARGEST_BYTES)));
        }
        Optional<Double> usualBytes = usual(shard, all, Condition::bytes);
        if (bytes >= NOTABLE_BYTES && usualBytes.isPresent() && bytes >= UNEVEN * usualBytes.get()) {
            return new Condition(
                    shard,
                    Kind.OVERSIZED,
                    bytes / Math.max(1, usualBytes.get()),
                    "It holds %s, and a usual other shard %s.".formatted(size(bytes), size(usualBytes.get())));
        }
        return shard.size().isPresent() && shard.queriesPerSecond().isPresent()
                ? new Condition(shard, Kind.FINE, 0, "Neither its load nor its size calls for a split.")
                : new Condition(
                        shard,
                        Kind.UNKNOWN,
                        0,
                        shard.problem().isEmpty() ? "Its load is being measured." : shard.problem());
    }

    private static Optional<Double> bytes(ShardLoad shard) {
        return shard.size().map(size -> (double) size.bytes());
    }

    /** The median of the other shards. */
    private static Optional<Double> usual(
            ShardLoad shard, List<ShardLoad> all, Function<ShardLoad, Optional<Double>> measure) {
        List<Double> others = all.stream()
                .filter(other -> !other.shard().name().equals(shard.shard().name()))
                .flatMap(other -> measure.apply(other).stream())
                .sorted()
                .toList();
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of((others.get((others.size() - 1) / 2) + others.get(others.size() / 2)) / 2);
    }

    public static String size(double bytes) {
        return bytes >= 1e9
                ? Words.number(bytes / 1e9, 1) + " GB"
                : Words.number(bytes / 1e6, bytes < 1e7 ? 1 : 0) + " MB";
    }
}
