package org.shardscope.app.operations.workflow;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.engine.catalog.vindex.KeyRange;

/** Checks that a reshard's targets can take the place of its sources. */
final class ReshardLayout {
    private static final Comparator<KeyRange> BY_START = (a, b) -> Arrays.compareUnsigned(a.start(), b.start());

    private ReshardLayout() {}

    static List<String> names(String text) {
        return Pattern.compile("[,\\s]+")
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    static boolean overlaps(String shard, List<String> others) {
        return others.stream().map(KeyRange::parse).anyMatch(KeyRange.parse(shard)::intersects);
    }

    /** The two halves of a shard's range. */
    static List<String> halves(String shard) {
        KeyRange range = KeyRange.parse(shard);
        int width = Math.max(range.start().length, range.end().length) + 1;
        BigInteger start = new BigInteger(1, Arrays.copyOf(range.start(), width));
        BigInteger end = range.end().length == 0
                ? BigInteger.ONE.shiftLeft(8 * width)
                : new BigInteger(1, Arrays.copyOf(range.end(), width));
        String middle =
                ("%0" + 2 * width + "x").formatted(start.add(end).shiftRight(1)).replaceFirst("(00)+$", "");
        HexFormat hex = HexFormat.of();
        return List.of(hex.formatHex(range.start()) + "-" + middle, middle + "-" + hex.formatHex(range.end()));
    }

    /** {@code targetsMustExist} holds where the cluster cannot start tablets by itself. */
    static void check(Keyspace keyspace, List<String> sources, List<String> targets, boolean targetsMustExist)
            throws InvalidEntry {
        InvalidEntry.unless(!sources.isEmpty() && !targets.isEmpty(), "");
        List<String> serving =
                keyspace.servingShards().stream().map(Shard::name).toList();
        for (String source : sources) {
            InvalidEntry.unless(
                    serving.contains(source), source + " is not a serving shard of " + keyspace.name() + ".");
        }
        for (String target : targets) {
            InvalidEntry.unless(!serving.contains(target), target + " is serving already, so it cannot be a target.");
        }
        KeyRange from = span(sources, "sources");
        KeyRange to = span(targets, "targets");
        InvalidEntry.unless(from.equals(to), "The sources cover " + from + ", but the targets " + to + ".");
        List<String> unready = new ArrayList<>(targets);
        keyspace.shards().stream()
                .filter(shard -> shard.primary().isPresent())
                .map(Shard::name)
                .forEach(unready::remove);
        InvalidEntry.unless(
                !targetsMustExist || unready.isEmpty(),
                "Start tablets for " + Words.list(unready) + " first, and give each shard a primary.");
    }

    private static KeyRange span(List<String> shards, String role) throws InvalidEntry {
        List<KeyRange> ranges;
        try {
            ranges = shards.stream().map(KeyRange::parse).sorted(BY_START).toList();
        } catch (IllegalArgumentException e) {
            throw new InvalidEntry(Words.reason(e));
        }
        for (int i = 1; i < ranges.size(); i++) {
            byte[] reached = ranges.get(i - 1).end();
            byte[] open = {};
            InvalidEntry.unless(
                    reached.length > 0
                            && new KeyRange(reached, open)
                                    .equals(new KeyRange(ranges.get(i).start(), open)),
                    "The " + role + " " + ranges.get(i - 1) + " and " + ranges.get(i) + " overlap or leave a gap.");
        }
        return new KeyRange(ranges.getFirst().start(), ranges.getLast().end());
    }
}
