package org.shardscope.engine.tablet.query;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/** Counts and latency histograms by category, in the shape of Vitess's Timings. */
public final class Timings {
    private static final long[] BUCKET_LIMITS = {
        500_000,
        1_000_000,
        5_000_000,
        10_000_000,
        50_000_000,
        100_000_000,
        500_000_000,
        1_000_000_000,
        5_000_000_000L,
        10_000_000_000L
    };
    private static final int BUCKETS = BUCKET_LIMITS.length + 1;

    /** Each category's bucket counts, followed by its total time. */
    private final Map<String, AtomicLongArray> histograms = new ConcurrentHashMap<>();

    public void record(String category, long nanos) {
        int bucket = 0;
        while (bucket < BUCKET_LIMITS.length && nanos > BUCKET_LIMITS[bucket]) {
            bucket++;
        }
        AtomicLongArray histogram = histograms.computeIfAbsent(category, _ -> new AtomicLongArray(BUCKETS + 1));
        histogram.incrementAndGet(bucket);
        histogram.addAndGet(BUCKETS, nanos);
    }

    /** How many were recorded in each category. */
    public Map<String, Long> counts() {
        Map<String, Long> counts = new TreeMap<>();
        histograms.forEach((category, histogram) -> {
            for (int bucket = 0; bucket < BUCKETS; bucket++) {
                counts.merge(category, histogram.get(bucket), Long::sum);
            }
        });
        return counts;
    }

    /** The value for /debug/vars. Its totals are the sums of its parts, even while others record. */
    public Map<String, Object> snapshot() {
        Map<String, Map<String, Long>> categories = new TreeMap<>();
        long totalCount = 0;
        long totalTime = 0;
        for (Map.Entry<String, AtomicLongArray> entry : histograms.entrySet()) {
            Map<String, Long> histogram = new LinkedHashMap<>();
            long count = 0;
            for (int bucket = 0; bucket < BUCKETS; bucket++) {
                long inBucket = entry.getValue().get(bucket);
                histogram.put(bucket < BUCKET_LIMITS.length ? Long.toString(BUCKET_LIMITS[bucket]) : "inf", inBucket);
                count += inBucket;
            }
            long time = entry.getValue().get(BUCKETS);
            histogram.put("Count", count);
            histogram.put("Time", time);
            categories.put(entry.getKey(), histogram);
            totalCount += count;
            totalTime += time;
        }
        return Map.of("TotalCount", totalCount, "TotalTime", totalTime, "Histograms", categories);
    }
}
