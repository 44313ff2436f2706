package org.shardscope.engine.gateway.session.show;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.tablet.query.CounterRates;
import org.shardscope.engine.tablet.query.QueryStats;
import org.shardscope.engine.tablet.query.Timings;
import org.shardscope.engine.value.SqlError;

/** The statements that clients ran, under vtgate's names. */
public final class GatewayStats implements AutoCloseable {
    /** The parts of a label, in order. Only an error's has the last. */
    private static final List<String> LABEL_PARTS = List.of("Operation", "Keyspace", "DbType", "Code");

    private final long startedAt = System.nanoTime();
    private final Timings statements = new Timings();
    private final Map<String, LongAdder> rowsReturned = new ConcurrentHashMap<>();
    private final Map<String, LongAdder> rowsAffected = new ConcurrentHashMap<>();
    private final Map<String, LongAdder> errors = new ConcurrentHashMap<>();

    private final Map<String, CounterRates> rates = new ConcurrentHashMap<>();

    /** Starts the threads that {@link #close} ends. */
    public void startRates() {
        for (String name : LABEL_PARTS) {
            int part = LABEL_PARTS.indexOf(name);
            rates.put("ErrorsBy" + name, new CounterRates(Duration.ofMinutes(1), () -> byPart(sums(errors), part)));
            if (!name.equals("Code")) {
                Duration step = Duration.ofSeconds(name.equals("DbType") ? 5 : 60);
                rates.put("QPSBy" + name, new CounterRates(step, () -> byPart(statements.counts(), part)));
            }
        }
    }

    /** The text that answers COM_STATISTICS. */
    public String summary(int sessions) {
        long seconds = Duration.ofNanos(System.nanoTime() - startedAt).toSeconds();
        long questions =
                statements.counts().values().stream().mapToLong(Long::longValue).sum();
        return "Uptime: " + seconds + "  Threads: " + sessions + "  Questions: " + questions;
    }

    public static String label(Target target) {
        return "Execute." + requireNonNullElse(target.keyspace(), "").replace('.', '_') + "."
                + target.tabletType().lowerCase();
    }

    public void recordRows(String label, long nanos, long returned) {
        statements.record(label, nanos);
        add(rowsReturned, label, returned);
    }

    public void recordOk(String label, long nanos, long affected) {
        statements.record(label, nanos);
        add(rowsAffected, label, affected);
    }

    public void recordError(String label, long nanos, SqlError error) {
        statements.record(label, nanos);
        add(errors, label + "." + QueryStats.errorClass(error), 1);
    }

    /** Sums counters by one part of their labels. */
    private static Map<String, Long> byPart(Map<String, Long> counts, int part) {
        Map<String, Long> sums = new TreeMap<>();
        counts.forEach((label, count) -> sums.merge(label.split("\\.", -1)[part], count, Long::sum));
        return sums;
    }

    public Map<String, Object> snapshot() {
        Map<String, Object> variables = new TreeMap<>(Map.of(
                "VtgateApi", statements.snapshot(),
                "VtgateApiRowsReturned", sums(rowsReturned),
                "VtgateApiRowsAffected", sums(rowsAffected),
                "VtgateApiErrorCounts", sums(errors)));
        rates.forEach((name, rate) -> variables.put(name, rate.snapshot()));
        return variables;
    }

    @Override
    public void close() {
        rates.values().forEach(CounterRates::close);
    }

    private static void add(Map<String, LongAdder> counters, String label, long amount) {
        counters.computeIfAbsent(label, _ -> new LongAdder()).add(amount);
    }

    private static Map<String, Long> sums(Map<String, LongAdder> counters) {
        Map<String, Long> sums = new TreeMap<>();
        counters.forEach((label, counter) -> sums.put(label, counter.sum()));
        return sums;
    }
}
