package org.shardscope.engine.tablet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A set of transactions, as either family of server writes it: MySQL's {@code uuid:1-5:7}, or MariaDB's
 * {@code 0-100-5}, which stands for all of domain 0 up to 5.
 */
final class Position {
    static final Position NONE = parse("");

    private record Run(long first, long last) {}

    private final String text;
    private final Map<String, List<Run>> runs = new HashMap<>();

    private Position(String text) {
        this.text = text.replaceAll("\\s", "");
        for (String part : this.text.split(",", -1)) {
            if (part.contains(":")) {
                String[] fields = part.split(":", -1);
                for (int i = 1; i < fields.length; i++) {
                    String[] ends = fields[i].split("-", -1);
                    add(fields[0].toLowerCase(Locale.ROOT), Long.parseLong(ends[0]), ends[ends.length - 1]);
                }
            } else if (!part.isEmpty()) {
                add(part.substring(0, part.indexOf('-')), 1, part.substring(part.lastIndexOf('-') + 1));
            }
        }
    }

    static Position parse(String text) {
        return new Position(text);
    }

    private void add(String source, long first, String last) {
        runs.computeIfAbsent(source, _ -> new ArrayList<>()).add(new Run(first, Long.parseLong(last)));
    }

    boolean contains(Position other) {
        return other.countMissingFrom(this) == 0;
    }

    /** How many of these transactions the other position lacks. */
    long countMissingFrom(Position other) {
        long missing = 0;
        for (Map.Entry<String, List<Run>> source : runs.entrySet()) {
            for (Run run : source.getValue()) {
                missing += run.last() - run.first() + 1;
                for (Run theirs : other.runs.getOrDefault(source.getKey(), List.of())) {
                    missing -= Math.max(
                            0, Math.min(run.last(), theirs.last()) - Math.max(run.first(), theirs.first()) + 1);
                }
            }
        }
        return missing;
    }

    @Override
    public String toString() {
        return text;
    }
}
