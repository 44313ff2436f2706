package org.shardscope.engine.tablet.query;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.shardscope.client.support.Worker;

/** Counters as rates per second over the last 15 minutes, in the shape of Vitess's {@code QPS}. */
public final class CounterRates implements AutoCloseable {
    private static final Duration SPAN = Duration.ofMinutes(15);

    private record Sample(long nanos, Map<String, Long> counts) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private final long steps;
    private final Worker sampler;

    public CounterRates(Supplier<Map<String, Long>> counters) {
        this(Duration.ofSeconds(5), counters);
    }

    public CounterRates(Duration step, Supplier<Map<String, Long>> counters) {
        steps = SPAN.dividedBy(step);
        sampler = Worker.repeating("rates", step, () -> add(counters.get()));
    }

    private synchronized void add(Map<String, Long> counters) {
        Map<String, Long> counts = new HashMap<>(counters);
        counts.put("All", counters.values().stream().mapToLong(Long::longValue).sum());
        samples.addLast(new Sample(System.nanoTime(), counts));
        if (samples.size() > steps + 1) {
            samples.removeFirst();
        }
    }

    /** For each category and for {@code All}, the rates with the oldest first. Empty until two samples exist. */
    public synchronized Map<String, List<Double>> snapshot() {
        Map<String, List<Double>> rates = new TreeMap<>();
        Sample before = null;
        for (Sample sample : samples) {
            if (before != null) {
                double seconds = (sample.nanos() - before.nanos()) / 1e9;
                for (String category : samples.getLast().counts().keySet()) {
                    long change = sample.counts().getOrDefault(category, 0L)
                            - before.counts().getOrDefault(category, 0L);
                    rates.computeIfAbsent(category, _ -> new ArrayList<>()).add(change / seconds);
                }
            }
            before = sample;
        }
        return rates;
    }

    @Override
    public void close() {
        sampler.close();
    }
}
