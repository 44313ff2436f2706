package org.shardscope.engine.service;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The numbers of a /debug/vars in Prometheus's text format, under the names that Vitess gives them. */
public final class MetricsPage {
    private static final Map<String, List<String>> LABELS = Map.of(
            "Queries", List.of("plan_type"),
            "Errors", List.of("error_code"),
            "TabletServerState", List.of("name", "type", "keyspace", "shard"),
            "VtgateApi", List.of("operation", "keyspace", "db_type"),
            "VtgateApiErrorCounts", List.of("operation", "keyspace", "db_type", "code"));

    private final StringBuilder text = new StringBuilder();

    private MetricsPage() {}

    /** {@code program} is vttablet or vtgate. */
    public static StatusServer.Page of(String program, Map<String, Object> variables) {
        MetricsPage page = new MetricsPage();
        variables.forEach((key, value) -> {
            String words = key.replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_")
                    .toLowerCase(Locale.ROOT);
            String name = words.startsWith(program + "_") ? words : program + "_" + words;
            if (value instanceof Number) {
                page.line(name, "", value);
            } else if (value instanceof Map<?, ?> parts && LABELS.get(key) instanceof List<String> labels) {
                if (parts.get("Histograms") instanceof Map<?, ?> histograms) {
                    page.text.append("# TYPE ").append(name).append(" histogram\n");
                    histograms.forEach(
                            (part, buckets) -> page.histogram(name, labelled(labels, part), (Map<?, ?>) buckets));
                } else {
                    parts.forEach((part, count) -> page.line(name, labelled(labels, part), count));
                }
            }
        });
        return StatusServer.Page.ok(page.text.toString());
    }

    /** A key has its labels' values with dots between. */
    private static String labelled(List<String> labels, Object key) {
        String[] values = key.toString().split("\\.", labels.size());
        return IntStream.range(0, values.length)
                .mapToObj(i -> labels.get(i) + "=\""
                        + values[i].replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"")
                .collect(joining(","));
    }

    /** Its buckets are in order, each named by its limit in nanoseconds, and count only what lies above the one before. */
    private void histogram(String name, String labels, Map<?, ?> buckets) {
        long below = 0;
        for (Map.Entry<?, ?> bucket : buckets.entrySet()) {
            long value = ((Number) bucket.getValue()).longValue();
            switch (bucket.getKey().toString()) {
                case "Count" -> line(name + "_count", labels, value);
                case "Time" -> line(name + "_sum", labels, value / 1e9);
                case String limit -> {
                    below += value;
                    String seconds = limit.equals("inf")
                            ? "+Inf"
                            : BigDecimal.valueOf(Long.parseLong(limit), 9)
                                    .stripTrailingZeros()
                                    .toPlainString();
                    line(name + "_bucket", labels + ",le=\"" + seconds + "\"", below);
                }
            }
        }
    }

    private void line(String name, String labels, Object value) {
        text.append(name)
                .append(labels.isEmpty() ? "" : "{" + labels + "}")
                .append(' ')
                .append(value)
                .append('\n');
    }
}
