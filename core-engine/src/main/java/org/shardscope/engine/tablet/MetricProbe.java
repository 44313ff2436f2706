package org.shardscope.engine.tablet;

import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.shardscope.client.support.Worker;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.tablet.server.ControlConnection;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Keeps measuring one server's throttler metrics other than lag, while its throttler is on. */
final class MetricProbe implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final Duration SHELF_LIFE = Duration.ofSeconds(5);

    /** The query is part of a sample, so that one custom query's value is never judged as another's. */
    private record Sample(String query, MetricReading reading, long takenAt) {}

    private final TabletAlias alias;
    private final Supplier<ThrottlerConfig> configs;
    private final ControlConnection connection;
    private final Map<Metric, Sample> samples = new ConcurrentHashMap<>();
    private final Worker reader;

    /** The address is the one for clients' statements, which gives a custom query no more rights than they have. */
    MetricProbe(TabletAlias alias, ServerAddress server, Supplier<ThrottlerConfig> configs) {
        this.alias = alias;
        this.configs = configs;
        connection = new ControlConnection(server);
        reader = Worker.repeating("metric probe of " + alias, INTERVAL, this::measure);
    }

    MetricReading read(Metric metric) {
        String query = metric == Metric.CUSTOM ? configs.get().customQuery() : "";
        if (metric == Metric.CUSTOM && query.isEmpty()) {
            // As in Vitess, so that a check of all metrics can pass.
            return new MetricReading.Measured(0);
        }
        Sample sample = samples.get(metric);
        if (sample == null || !sample.query().equals(query)) {
            return MetricReading.NOT_COLLECTED;
        }
        return System.nanoTime() - sample.takenAt() <= SHELF_LIFE.toNanos()
                ? sample.reading()
                : new MetricReading.Failed(alias + " does not answer");
    }

    private void measure() {
        ThrottlerConfig config = configs.get();
        if (!config.enabled()) {
            samples.clear();
            return;
        }
        samples.put(Metric.LOADAVG, new Sample("", loadPerProcessor(), System.nanoTime()));
        ask(Metric.THREADS_RUNNING, "", server -> number(server, "SHOW GLOBAL STATUS LIKE 'Threads\\_running'"));
        ask(Metric.HISTORY_LIST_LENGTH, "", MetricProbe::historyListLength);
        if (!config.customQuery().isEmpty()) {
            ask(Metric.CUSTOM, config.customQuery(), server -> CustomQuery.measure(server, config.customQuery()));
        }
    }

    private void ask(Metric metric, String query, Function<ServerConnection, MetricReading> question) {
        MetricReading reading;
        try {
            reading = connection.use(question);
        } catch (SqlError e) {
            reading = new MetricReading.Failed(alias + ": " + e.getMessage());
        }
        samples.put(metric, new Sample(query, reading, System.nanoTime()));
    }

    private static MetricReading historyListLength(ServerConnection server) {
        return number(
                server,
                Dialect.ofVersion(server.serverVersion()).isMariaDb()
                        ? "SHOW GLOBAL STATUS LIKE 'Innodb\\_history\\_list\\_length'"
                        : "SELECT name, count FROM information_schema.innodb_metrics"
                                + " WHERE name = 'trx_rseg_history_len' AND status = 'enabled'");
    }

    private static MetricReading number(ServerConnection server, String sql) {
        List<Row> rows = server.query(sql);
        String text = rows.isEmpty() ? null : rows.getFirst().text(1);
        return text == null
                ? new MetricReading.Failed("the server does not report this metric")
                : new MetricReading.Measured(Double.parseDouble(text));
    }

    private static MetricReading loadPerProcessor() {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        double load = system.getSystemLoadAverage();
        return load < 0
                ? new MetricReading.Failed("this system has no load average")
                : new MetricReading.Measured(load / system.getAvailableProcessors());
    }

    @Override
    public void close() {
        reader.close();
        connection.close();
    }
}
