package org.shardscope.app.balance.scheduler;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;

/** How the rows or the load of one shard lie in its key range. */
public final class Distribution {
    /** A shard's name has at most 64 characters, for two bounds and a dash. */
    private static final int LONGEST_BOUND = 15;
    /** A shorter name is worth this much evenness, which is about the error of a sample anyway. */
    private static final double TOLERANCE = 0.02;

    /** Two shards in the place of one, and the share that would go to the first. */
    public record Split(KeyspaceId point, String first, String second, double firstShare) {
        double largerShare() {
            return Math.max(firstShare, 1 - firstShare);
        }
    }

    /** One keyspace id, which no split can divide. */
    public record HeavyKey(String label, double share) {}

    private final KeyRange range;
    private final List<KeyWeight> keys;
    private final double total;

    /** Keys outside the range, which the gateway could never reach, are left out. */
    Distribution(KeyRange range, List<KeyWeight> sample) {
        this.range = range;
        TreeMap<BigInteger, KeyWeight> byId = new TreeMap<>();
        sample.stream()
                .filter(key -> range.contains(key.id()))
                .forEach(key -> byId.merge(
                        number(key.id()), key, (a, b) -> new KeyWeight(a.id(), a.weight() + b.weight(), a.label())));
        keys = List.copyOf(byId.values());
        total = keys.stream().mapToDouble(KeyWeight::weight).sum();
    }

    public boolean isEmpty() {
        return keys.isEmpty();
    }

    Optional<HeavyKey> heaviest() {
        return keys.stream()
                .max(Comparator.comparingDouble(KeyWeight::weight))
                .map(key -> new HeavyKey(key.label(), key.weight() / total));
    }

    /** The shortest bound that divides the weight about as evenly as any can. Empty with fewer than two keys. */
    Optional<Split> split() {
        if (keys.size() < 2) {
            return Optional.empty();
        }
        byte[] median = median().bytes();
        List<Split> candidates = new ArrayList<>();
        for (int length = 1; length <= LONGEST_BOUND; length++) {
            byte[] prefix = Arrays.copyOf(median, length);
            Stream.of(prefix, KeyRange.startingWith(prefix).end())
                    .map(this::splitAt)
                    .filter(split -> split.largerShare() < 1 - 1e-9)
                    .sorted(Comparator.comparingDouble(Split::largerShare))
                    .forEach(candidates::add);
        }
        double best = candidates.stream().mapToDouble(Split::largerShare).min().orElse(1);
        return candidates.stream()
                .filter(split -> split.largerShare() <= best + TOLERANCE)
                .findFirst();
    }

    private KeyspaceId median() {
        double below = 0;
        for (KeyWeight key : keys) {
            below += key.weight();
            if (below >= total / 2) {
                return key.id();
            }
        }
        return keys.getLast().id();
    }

    private Split splitAt(byte[] bound) {
        KeyspaceId point = new KeyspaceId(bound);
        BigInteger limit = number(point);
        double below = keys.stream()
                .filter(key -> number(key.id()).compareTo(limit) < 0)
                .mapToDouble(KeyWeight::weight)
                .sum();
        return new Split(
                point,
                new KeyRange(range.start(), bound).toString(),
                new KeyRange(bound, range.end()).toString(),
                below / total);
    }

    public KeyspaceId lowest() {
        return keys.getFirst().id();
    }

    public KeyspaceId highest() {
        return keys.getLast().id();
    }

    /** Where an id lies between the lowest and the highest sampled, from 0 to 1. */
    public double position(KeyspaceId id) {
        BigInteger span = number(highest()).subtract(number(lowest()));
        return span.signum() == 0 ? 0.5 : number(id).subtract(number(lowest())).doubleValue() / span.doubleValue();
    }

    /** The share of the weight in each of some equal steps from the lowest id to the highest. */
    public double[] histogram(int steps) {
        double[] shares = new double[steps];
        keys.forEach(key -> shares[Math.min(steps - 1, (int) (position(key.id()) * steps))] += key.weight() / total);
        return shares;
    }

    /** Ids that a bound cannot tell apart get the same number. */
    private static BigInteger number(KeyspaceId id) {
        return new BigInteger(1, Arrays.copyOf(id.bytes(), LONGEST_BOUND));
    }
}
