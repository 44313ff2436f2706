package org.shardscope.client.gtid;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A set of transactions, by their GTIDs. It prints as a server reads it. A server's set fills only one of the maps.
 *
 * @param sources MySQL's numbers, as half-open ranges, by the server's UUID or, from MySQL 8.3, by {@code uuid:tag}
 * @param domains MariaDB's last transaction in each replication domain, which stands for all before it too
 */
public record GtidSet(Map<String, ImmutableRangeSet<Long>> sources, Map<Long, Last> domains) {
    public static final GtidSet NONE = new GtidSet(Map.of(), Map.of());
    private static final Pattern TAG = Pattern.compile("[a-z_]\\w*");

    public record Last(long server, long sequence) {
        private Last orLater(Last other) {
            return sequence > other.sequence ? this : other;
        }
    }

    /** Some transactions, with their GTIDs as the server writes them. */
    public record Transactions(long count, String gtids) {
        public static final Transactions NONE = new Transactions(0, "");

        public boolean isEmpty() {
            return count == 0;
        }
    }

    public GtidSet {
        sources = ImmutableSortedMap.copyOf(sources);
        domains = ImmutableSortedMap.copyOf(domains);
    }

    public static GtidSet ofMySql(String source, long number) {
        return new GtidSet(Map.of(source, ImmutableRangeSet.of(range(number, number))), Map.of());
    }

    public static GtidSet ofMariaDb(long domain, long server, long sequence) {
        return new GtidSet(Map.of(), Map.of(domain, new Last(server, sequence)));
    }

    /** Reads MySQL's {@code uuid:1-5:7:tag:1} or MariaDB's {@code 0-100-5}, or throws IllegalArgumentException. */
    public static GtidSet parse(String text) {
        Map<String, List<Range<Long>>> ranges = new TreeMap<>();
        Map<Long, Last> domains = new TreeMap<>();
        for (String item : Splitter.on(',').trimResults().omitEmptyStrings().split(text.toLowerCase(Locale.ROOT))) {
            List<String> fields = Splitter.on(':').splitToList(item);
            if (fields.size() == 1) {
                List<Long> gtid = numbers(item, 3, 3);
                domains.merge(gtid.get(0), new Last(gtid.get(1), gtid.get(2)), Last::orLater);
            }
            String source = fields.getFirst();
            for (String field : fields.subList(1, fields.size())) {
                if (TAG.matcher(field).matches()) {
                    source = fields.getFirst() + ":" + field;
                } else {
                    List<Long> ends = numbers(field, 1, 2);
                    ranges.computeIfAbsent(source, _ -> new ArrayList<>()).add(range(ends.getFirst(), ends.getLast()));
                }
            }
        }
        return new GtidSet(Maps.transformValues(ranges, ImmutableRangeSet::unionOf), domains);
    }

    private static List<Long> numbers(String text, int fewest, int most) {
        List<Long> numbers =
                Splitter.on('-').splitToStream(text).map(Long::valueOf).toList();
        if (numbers.size() < fewest || numbers.size() > most) {
            throw new IllegalArgumentException("not a GTID: " + text);
        }
        return numbers;
    }

    private static Range<Long> range(long first, long last) {
        if (first < 1 || last < first) {
            throw new IllegalArgumentException("not an interval: " + first + "-" + last);
        }
        return Range.closedOpen(first, last + 1);
    }

    /** Reads Vitess's {@code Flavor/text}. Empty for a flavor that has no GTIDs, and for text that cannot be read. */
    public static Optional<GtidSet> decode(String encoded) {
        try {
            return encoded.startsWith("MySQL56/") || encoded.startsWith("MariaDB/")
                    ? Optional.of(parse(encoded.substring(encoded.indexOf('/') + 1)))
                    : Optional.empty();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    public GtidSet plus(GtidSet other) {
        Map<String, ImmutableRangeSet<Long>> allSources = new TreeMap<>(sources);
        other.sources.forEach((source, numbers) -> allSources.merge(source, numbers, ImmutableRangeSet::union));
        Map<Long, Last> allDomains = new TreeMap<>(domains);
        other.domains.forEach((domain, last) -> allDomains.merge(domain, last, Last::orLater));
        return new GtidSet(allSources, allDomains);
    }

    /** On MariaDB this compares sequence numbers, so both must come from one line of history. */
    public boolean includes(GtidSet other) {
        return other.sources.entrySet().stream()
                        .allMatch(theirs -> numbersOf(theirs.getKey()).enclosesAll(theirs.getValue()))
                && other.domains.entrySet().stream()
                        .allMatch(theirs -> lastOf(theirs.getKey()).sequence >= theirs.getValue().sequence);
    }

    /** Whether two MariaDB sets end at one sequence number with different servers' transactions. */
    public boolean contradicts(GtidSet other) {
        return other.domains.entrySet().stream().anyMatch(theirs -> {
            Last ours = lastOf(theirs.getKey());
            return ours.sequence == theirs.getValue().sequence && ours.server != theirs.getValue().server;
        });
    }

    public long size() {
        return sources.values().stream()
                        .flatMap(numbers -> numbers.asRanges().stream())
                        .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
                        .sum()
                + domains.values().stream().mapToLong(Last::sequence).sum();
    }

    /**
     * What this has and the other lacks. Empty if they are of different kinds of server. Where two MariaDB servers gave
     * one number to different transactions, only that last one can be named.
     */
    public Optional<Transactions> beyond(GtidSet other) {
        GtidSet both = plus(other);
        if (!both.sources.isEmpty() && !both.domains.isEmpty()) {
            return Optional.empty();
        }
        if (domains.isEmpty()) {
            Map<String, ImmutableRangeSet<Long>> left =
                    Maps.transformEntries(sources, (source, mine) -> mine.difference(other.numbersOf(source)));
            GtidSet extra = new GtidSet(Maps.filterValues(left, numbers -> !numbers.isEmpty()), Map.of());
            return Optional.of(new Transactions(extra.size(), extra.toString()));
        }
        long count = 0;
        StringJoiner extra = new StringJoiner(",");
        for (Map.Entry<Long, Last> mine : domains.entrySet()) {
            GtidSet last = new GtidSet(Map.of(), Map.ofEntries(mine));
            long ahead = mine.getValue().sequence - other.lastOf(mine.getKey()).sequence;
            if (ahead > 0 || last.contradicts(other)) {
                count += Math.max(ahead, 1);
                extra.add((ahead > 1 ? "up to " : "") + last);
            }
        }
        return Optional.of(new Transactions(count, extra.toString()));
    }

    /** Without what one server wrote, which MySQL knows by its UUID and MariaDB by its id. */
    public GtidSet withoutServer(String uuid, long serverId) {
        return new GtidSet(
                Maps.filterKeys(sources, source -> !source.split(":", 2)[0].equalsIgnoreCase(uuid)),
                Maps.filterValues(domains, last -> last.server != serverId));
    }

    /** Never so on MySQL, whose sets have no last transaction. */
    public boolean endsWithWriteOf(long serverId) {
        return domains.values().stream().anyMatch(last -> last.server == serverId);
    }

    private ImmutableRangeSet<Long> numbersOf(String source) {
        return sources.getOrDefault(source, ImmutableRangeSet.of());
    }

    private Last lastOf(long domain) {
        return domains.getOrDefault(domain, new Last(0, 0));
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        sources.forEach((source, numbers) -> {
            StringBuilder set = new StringBuilder(source);
            for (Range<Long> range : numbers.asRanges()) {
                long last = range.upperEndpoint() - 1;
                set.append(':').append(range.lowerEndpoint()).append(last > range.lowerEndpoint() ? "-" + last : "");
            }
            text.add(set);
        });
        domains.forEach((domain, last) -> text.add(domain + "-" + last.server + "-" + last.sequence));
        return text.toString();
    }
}
