package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.tablet.QueryStats;
import org.shardscope.engine.tablet.Timings;
import org.shardscope.engine.value.SqlError;

/** The statements that clients ran, under vtgate's names. */
public final class GatewayStats {
    private final long startedAt = System.nanoTime();
    private final Timings statements = new Timings();
    private final Map<String, LongAdder> rowsReturned = new ConcurrentHashMap<>();
    private final Map<String, LongAdder> rowsAffected = new ConcurrentHashMap<>();
    private final Map<String, LongAdder> errors = new ConcurrentHashMap<>();

    /** The text that answers COM_STATISTICS. */
    public String summary(int sessions) {
        long seconds = Duration.ofNanos(System.nanoTime() - startedAt).toSeconds();
        long questions =
                statements.counts().values().stream().mapToLong(Long::longValue).sum();
        return "Uptime: " + seconds + "  Threads: " + sessions + "  Questions: " + questions;
    }

    static String label(Target target) {
        return "Execute." + requireNonNullElse(target.keyspace(), "").replace('.', '_') + "."
                + target.tabletType().lowerCase();
    }

    void recordRows(String label, long nanos, long returned) {
        statements.record(label, nanos);
        add(rowsReturned, label, returned);
    }

    void recordOk(String label, long nanos, long affected) {
        statements.record(label, nanos);
        add(rowsAffected, label, affected);
    }

    void recordError(String label, long nanos, SqlError error) {
        statements.record(label, nanos);
        add(errors, label + "." + QueryStats.errorClass(error), 1);
    }

    Map<String, Object> snapshot() {
        return Map.of(
                "VtgateApi", statements.snapshot(),
                "VtgateApiRowsReturned", sums(rowsReturned),
                "VtgateApiRowsAffected", sums(rowsAffected),
                "VtgateApiErrorCounts", sums(errors));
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
