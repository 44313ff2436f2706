package org.shardscope.client.admin.activity;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.WatchQuery;

/** Reads InnoDB's gauges, and its report of the latest deadlock when their count has risen. */
public final class GaugeReader {
    /** A gauge that is not known is left out. */
    public record Gauges(Map<InnoDbGauge, Double> values, List<DeadlockSide> deadlock) {}

    private final ServerChannel channel;
    private Map<InnoDbGauge, Long> totals = Map.of();
    private long readAt;

    GaugeReader(ServerChannel channel) {
        this.channel = channel;
    }

    Gauges read(ServerFacts facts) throws ClusterException {
        List<List<String>> rows = new ArrayList<>(channel.read(WatchQuery.STATUS));
        long now = System.nanoTime();
        if (!facts.mariaDb()) {
            ServerFacts.ifAllowed(channel, WatchQuery.METRICS).ifPresent(rows::addAll);
        }
        Map<InnoDbGauge, Long> read = new EnumMap<>(InnoDbGauge.class);
        Map<InnoDbGauge, Double> values = new EnumMap<>(InnoDbGauge.class);
        for (InnoDbGauge gauge : InnoDbGauge.values()) {
            rows.stream()
                    .filter(row -> gauge.isNamed(row.get(0)))
                    .findFirst()
                    .map(row -> SessionDraft.number(row.get(1)))
                    .ifPresent(total -> {
                        read.put(gauge, total);
                        Long before = totals.get(gauge);
                        if (!gauge.isRate()) {
                            values.put(gauge, (double) Math.max(0, total));
                        } else if (before != null && before <= total) {
                            values.put(gauge, (total - before) * 1e9 / (now - readAt));
                        }
                    });
        }
        totals = read;
        readAt = now;
        List<List<String>> status = values.getOrDefault(InnoDbGauge.DEADLOCKS, 0.0) > 0
                ? ServerFacts.ifAllowed(channel, WatchQuery.INNODB_STATUS).orElse(List.of())
                : List.of();
        return new Gauges(
                values,
                status.isEmpty() ? List.of() : DeadlockSide.in(status.getFirst().getLast()));
    }

    void forget() {
        totals = Map.of();
    }
}
