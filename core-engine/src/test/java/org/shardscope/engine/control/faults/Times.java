package org.shardscope.engine.control.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations by what was timed, for a report. */
final class Times {
    private static final Pattern HELD = Pattern.compile("held for (\\d+) ms");

    private final Map<String, List<Long>> millis = new TreeMap<>();

    synchronized void add(String what, Duration time) {
        millis.computeIfAbsent(what, _ -> new ArrayList<>()).add(time.toMillis());
    }

    /** Takes the time from vtctld's own account of a hold. */
    void addHold(String what, String account) {
        Matcher held = HELD.matcher(account);
        if (held.find()) {
            add(what, Duration.ofMillis(Long.parseLong(held.group(1))));
        }
    }

    @Override
    public synchronized String toString() {
        StringJoiner table = new StringJoiner("\n");
        table.add("%-58s %5s %9s %9s".formatted("", "times", "median", "longest"));
        millis.forEach((what, all) -> {
            List<Long> sorted = all.stream().sorted().toList();
            table.add("%-58s %5d %6d ms %6d ms"
                    .formatted(what, sorted.size(), sorted.get(sorted.size() / 2), sorted.getLast()));
        });
        return table.toString();
    }
}
