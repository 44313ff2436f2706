package org.shardscope.client.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * A session's time zone, as the server itself applies it: its name may be no more than SYSTEM. Moments and local times
 * are both in seconds since 1970.
 */
public final class ServerZone {
    /** The table has a server answer, and not vtgate. */
    private static final String OF_A_SERVER = " FROM information_schema.CHARACTER_SETS LIMIT 1";

    private static final long DAY = 86_400;
    /** No zone has changed its clocks, and changed them back, in less. */
    private static final long STEP = 14 * DAY;

    /** The offset from each moment on. */
    private final NavigableMap<Long, Long> offsets = new TreeMap<>();

    /** Whether the zone's name shows that its clocks never change. */
    public static boolean isFixed(SqlSession session) throws SqlFailure {
        List<String> names = TextRows.read(session, "SELECT @@time_zone, @@system_time_zone" + OF_A_SERVER)
                .getFirst();
        String zone = names.getFirst();
        return zone.contains(":") || (zone.equals("SYSTEM") ? names.getLast() : zone).equals("UTC");
    }

    /** Finds each change of the clocks up to that moment, by halving the weeks in which the offset differs. */
    public ServerZone(SqlSession session, long lastMoment) throws SqlFailure {
        List<Long> asked = isFixed(session)
                ? List.of(1L)
                : LongStream.concat(
                                LongStream.iterate(1, moment -> moment < lastMoment, moment -> moment + STEP),
                                LongStream.of(lastMoment))
                        .boxed()
                        .toList();
        while (!asked.isEmpty()) {
            read(session, asked);
            asked = new ArrayList<>();
            for (Map.Entry<Long, Long> later : offsets.entrySet()) {
                Map.Entry<Long, Long> earlier = offsets.lowerEntry(later.getKey());
                if (earlier != null
                        && !earlier.getValue().equals(later.getValue())
                        && later.getKey() - earlier.getKey() > 1) {
                    asked.add((earlier.getKey() + later.getKey()) / 2);
                }
            }
        }
    }

    private void read(SqlSession session, List<Long> moments) throws SqlFailure {
        String query = moments.stream()
                .map(moment -> "TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(" + moment + "))")
                .collect(joining(", ", "SELECT CONCAT_WS(',', ", ")" + OF_A_SERVER));
        List<String> locals = Splitter.on(',')
                .splitToList(TextRows.read(session, query).getFirst().getFirst());
        for (int i = 0; i < moments.size(); i++) {
            offsets.put(moments.get(i), Long.parseLong(locals.get(i)) - moments.get(i));
        }
    }

    public long localAt(long moment) {
        return moment
                + Objects.requireNonNullElse(offsets.floorEntry(moment), offsets.firstEntry())
                        .getValue();
    }

    /** In order. There is none for a time that the clocks skip, and there are two for one that they repeat. */
    public long[] momentsOf(long local) {
        long before = local - (localAt(local - DAY) - (local - DAY));
        long after = local - (localAt(local + DAY) - (local + DAY));
        return before == after
                ? new long[] {before}
                : LongStream.of(before, after)
                        .filter(moment -> localAt(moment) == local)
                        .toArray();
    }
}
