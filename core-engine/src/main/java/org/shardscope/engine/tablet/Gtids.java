package org.shardscope.engine.tablet;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A set of transactions, for telling how far servers have come. It reads MySQL's {@code uuid:1-5:7}, and MariaDB's
 * {@code 0-100-5}, which stands for all of domain 0 up to 5.
 */
final class Gtids {
    static final Gtids NONE = parse("");

    private final Map<String, RangeSet<Long>> numbers = new TreeMap<>();

    private Gtids() {}

    static Gtids parse(String text) {
        Gtids set = new Gtids();
        for (String part : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
            List<String> fields = Splitter.on(':').splitToList(part);
            if (fields.size() == 1) {
                List<String> gtid = Splitter.on('-').splitToList(part);
                set.add(gtid.getFirst(), "1", gtid.getLast());
            }
            for (String run : fields.subList(1, fields.size())) {
                List<String> ends = Splitter.on('-').splitToList(run);
                set.add(fields.getFirst(), ends.getFirst(), ends.getLast());
            }
        }
        return set;
    }

    private void add(String source, String first, String last) {
        of(source).add(Range.closedOpen(Long.parseLong(first), Long.parseLong(last) + 1));
    }

    private RangeSet<Long> of(String source) {
        return numbers.computeIfAbsent(source, _ -> TreeRangeSet.create());
    }

    Gtids plus(Gtids other) {
        Gtids sum = new Gtids();
        Stream.of(this, other)
                .forEach(set ->
                        set.numbers.forEach((source, runs) -> sum.of(source).addAll(runs)));
        return sum;
    }

    boolean contains(Gtids other) {
        return other.numbers.entrySet().stream().allMatch(theirs -> {
            RangeSet<Long> ours = numbers.get(theirs.getKey());
            return ours != null && ours.enclosesAll(theirs.getValue());
        });
    }

    /** {@code source} is a MySQL server's UUID or a MariaDB domain. */
    boolean contains(String source, long number) {
        RangeSet<Long> ours = numbers.get(source);
        return ours != null && ours.contains(number);
    }

    String inMysqlText() {
        StringJoiner text = new StringJoiner(",");
        numbers.forEach((source, runs) -> text.add(runs.asRanges().stream()
                .map(run -> ":" + run.lowerEndpoint() + "-" + (run.upperEndpoint() - 1))
                .collect(joining("", source, ""))));
        return text.toString();
    }

    long size() {
        return numbers.values().stream()
                .flatMap(runs -> runs.asRanges().stream())
                .mapToLong(run -> run.upperEndpoint() - run.lowerEndpoint())
                .sum();
    }
}
