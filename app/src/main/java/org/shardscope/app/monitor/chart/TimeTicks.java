package org.shardscope.app.monitor.chart;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardscope.app.monitor.series.Interval;

/** Round times of the local clock along an axis. */
record TimeTicks(List<Long> times, String pattern) {
    private static final long DAY = 86_400_000;
    private static final long[] STEP_SECONDS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800, 345_600
    };

    static TimeTicks along(Interval range, int most, ZoneId zone) {
        long step = Arrays.stream(STEP_SECONDS)
                .map(seconds -> seconds * 1000)
                .filter(millis -> millis * Math.max(1, most) >= range.length())
                .findFirst()
                .orElse(7 * DAY);
        long start = range.start() + offset(range.start(), zone);
        List<Long> times = new ArrayList<>();
        for (long local = Math.ceilDiv(start, step) * step;
                local <= start + range.length() + 3_600_000;
                local += step) {
            long time = LocalDateTime.ofEpochSecond(local / 1000, 0, ZoneOffset.UTC)
                    .atZone(zone)
                    .toInstant()
                    .toEpochMilli();
            if (time > range.end()) {
                break;
            }
            times.add(time);
        }
        return new TimeTicks(
                times,
                step >= DAY ? "EEE d" : range.length() > DAY ? "EEE HH:mm" : step >= 60_000 ? "HH:mm" : "HH:mm:ss");
    }

    private static long offset(long time, ZoneId zone) {
        return zone.getRules().getOffset(Instant.ofEpochMilli(time)).getTotalSeconds() * 1000L;
    }
}
