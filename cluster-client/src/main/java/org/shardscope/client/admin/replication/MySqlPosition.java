package org.shardscope.client.admin.replication;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.client.admin.Transactions;

/**
 * A MySQL GTID set.
 *
 * @param intervals in rising order, by the server's UUID or, from MySQL 8.3, by {@code uuid:tag}
 */
record MySqlPosition(SortedMap<String, List<Interval>> intervals) implements Position {
    record Interval(long first, long last) {
        Interval {
            if (first < 1 || last < first) {
                throw new IllegalArgumentException("not an interval: " + first + "-" + last);
            }
        }

        @Override
        public String toString() {
            return first == last ? Long.toString(first) : first + "-" + last;
        }
    }

    static MySqlPosition parse(String text) {
        SortedMap<String, List<Interval>> intervals = new TreeMap<>();
        for (String set : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            String[] parts = set.strip().split(":", -1);
            if (parts.length == 1 && !set.isBlank()) {
                throw new IllegalArgumentException("not a GTID set: " + set);
            }
            String source = parts[0];
            for (int i = 1; i < parts.length; i++) {
                if (parts[i].matches("[a-z_]\\w*")) {
                    source = parts[0] + ":" + parts[i];
                } else {
                    String[] ends = parts[i].split("-", 2);
                    intervals
                            .computeIfAbsent(source, _ -> new ArrayList<>())
                            .add(new Interval(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])));
                }
            }
        }
        intervals.values().forEach(list -> list.sort(Comparator.comparingLong(Interval::first)));
        return new MySqlPosition(intervals);
    }

    MySqlPosition withoutServer(String uuid) {
        SortedMap<String, List<Interval>> rest = new TreeMap<>(intervals);
        rest.keySet().removeIf(source -> source.split(":", 2)[0].equalsIgnoreCase(uuid));
        return new MySqlPosition(rest);
    }

    @Override
    public Optional<Transactions> beyond(Position other) {
        if (!(other instanceof MySqlPosition theirs)) {
            return Optional.empty();
        }
        SortedMap<String, List<Interval>> extra = new TreeMap<>();
        intervals.forEach((source, mine) -> {
            List<Interval> taken = theirs.intervals.getOrDefault(source, List.of());
            List<Interval> left = mine.stream()
                    .flatMap(interval -> subtract(interval, taken).stream())
                    .toList();
            if (!left.isEmpty()) {
                extra.put(source, left);
            }
        });
        long count = extra.values().stream()
                .flatMap(List::stream)
                .mapToLong(interval -> interval.last() - interval.first() + 1)
                .sum();
        return Optional.of(new Transactions(count, new MySqlPosition(extra).toString()));
    }

    private static List<Interval> subtract(Interval interval, List<Interval> taken) {
        List<Interval> left = new ArrayList<>();
        long next = interval.first();
        for (Interval cut : taken) {
            if (cut.last() >= next && cut.first() <= interval.last()) {
                if (cut.first() > next) {
                    left.add(new Interval(next, cut.first() - 1));
                }
                if (cut.last() >= interval.last()) {
                    return left;
                }
                next = cut.last() + 1;
            }
        }
        left.add(new Interval(next, interval.last()));
        return left;
    }

    @Override
    public String toString() {
        return intervals.entrySet().stream()
                .map(set -> set.getKey()
                        + set.getValue().stream().map(each -> ":" + each).collect(Collectors.joining()))
                .collect(Collectors.joining(","));
    }
}
