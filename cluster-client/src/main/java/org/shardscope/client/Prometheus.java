package org.shardscope.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.Tls;

/** Asks a cluster's Prometheus, or anything with its query API. Times are in milliseconds. Calls block. */
public record Prometheus(ClusterHttp http, PrometheusAddress address) {

    /** One series of an answer. */
    public record Series(Map<String, String> labels, NavigableMap<Long, Double> values) {}

    public static Optional<Prometheus> of(ClusterClient client) {
        return client.address().prometheus().map(address -> new Prometheus(client.http(), address));
    }

    /** The query's value at a moment. A selector with a range gives the samples as they were scraped. */
    public List<Series> at(String query, long time, Duration timeout) throws ClusterException, InterruptedException {
        return ask("query?time=" + seconds(time), query, timeout);
    }

    /** Its values at {@code first}, and after every step up to {@code last}. */
    public List<Series> over(String query, long first, long last, long step, Duration timeout)
            throws ClusterException, InterruptedException {
        return ask(
                "query_range?start=" + seconds(first) + "&end=" + seconds(last) + "&step=" + seconds(step),
                query,
                timeout);
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }

    private List<Series> ask(String call, String query, Duration timeout)
            throws ClusterException, InterruptedException {
        HttpReply reply = http.fetch(
                ClusterHttp.Site.at("Prometheus", address.root(), Tls.of(Tls.Mode.VERIFIED)),
                "/api/v1/" + call + "&query=" + URLEncoder.encode(query, UTF_8),
                address.authorization(),
                timeout);
        if (reply.status() == 401 || reply.status() == 403) {
            throw new ConnectFailure(
                    ConnectStage.LOGIN,
                    address.authorization().isEmpty()
                            ? "Prometheus asks for a login."
                            : "Prometheus refused the login.",
                    null);
        }
        JsonNode answer = reply.json();
        if (!answer.path("status").asText().equals("success")) {
            throw new ClusterException("Prometheus answered HTTP " + reply.status() + ": "
                    + answer.path("error").asText("no reason") + ".");
        }
        // Thanos and VictoriaMetrics go on without a store that is down, and a counter that is left out would read as
        // zero.
        if (!answer.path("warnings").isEmpty() || answer.path("isPartial").asBoolean()) {
            throw new ClusterException(("Prometheus's answer may be incomplete. "
                            + answer.at("/warnings/0").asText())
                    .strip());
        }
        return answer.at("/data/result").valueStream().map(Prometheus::series).toList();
    }

    private static Series series(JsonNode json) {
        Map<String, String> labels = new HashMap<>();
        json.path("metric").forEachEntry((name, value) -> labels.put(name, value.asText()));
        labels.remove("__name__");
        NavigableMap<Long, Double> values = new TreeMap<>();
        for (JsonNode point : json.has("value") ? List.of(json.path("value")) : json.path("values")) {
            double value = point.path(1).asDouble(Double.NaN);
            if (Double.isFinite(value)) {
                values.put(Math.round(point.path(0).asDouble() * 1000), value);
            }
        }
        return new Series(labels, values);
    }
}
