package org.shardscope.client.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.shardscope.client.ClusterException;
import org.shardscope.client.ClusterHttp;
import org.shardscope.client.HttpReply;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;

/** The queries that a cluster has run and is running. Calls block. */
public final class QueryActivity {
    private static final Duration STATISTICS_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration TABLET_TIMEOUT = Duration.ofSeconds(5);

    /** The running statements, longest first, and why some tablets' are missing. */
    public record Live(List<LiveQuery> queries, List<String> problems) {}

    private final ClusterHttp http;

    public QueryActivity(ClusterHttp http) {
        this.http = http;
    }

    /** The statements in the plan caches of all gateways, summed, the most time first. A sum that lacks one is refused. */
    public List<QueryStatistic> recent() throws ClusterException, InterruptedException {
        List<ClusterHttp.Site> gateways = http.gateways();
        FanOut<ClusterHttp.Site, List<QueryStatistic>> pages = FanOut.ask(
                gateways,
                gateway -> QueryStatistic.listOf(requireOk(
                                http.get(gateway, "/debug/query_plans", STATISTICS_TIMEOUT),
                                gateways.size() == 1 ? "The gateway" : gateway.name())
                        .json()));
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        for (Throwable failure : pages.failures().values()) {
            throw new ClusterException(String.valueOf(failure.getMessage()), failure);
        }
        return QueryStatistic.sum(pages.answers().values()).stream()
                .sorted(Comparator.comparing(QueryStatistic::time).reversed())
                .toList();
    }

    /** Asks all tablets at once. */
    public Live live(Topology topology) throws InterruptedException {
        Map<Tablet, String> shards = new LinkedHashMap<>();
        topology.shards().forEach(shard -> shard.tablets().forEach(tablet -> shards.put(tablet, shard.id())));
        FanOut<Map.Entry<Tablet, String>, List<LiveQuery>> replies =
                FanOut.askAtOnce(shards.entrySet(), each -> runningOn(each.getValue(), each.getKey()));
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        List<LiveQuery> queries = new ArrayList<>();
        replies.answers().values().forEach(queries::addAll);
        List<String> problems = replies.failures().values().stream()
                .map(failure -> String.valueOf(failure.getMessage()))
                .toList();
        queries.sort(Comparator.comparing(LiveQuery::running).reversed());
        return new Live(List.copyOf(queries), List.copyOf(problems));
    }

    /**
     * Has the tablet stop the statement, which also rolls back its transaction. A tablet kills by connection, and its
     * pool may since have lent that to another client, so this first looks whether the same statement still runs.
     *
     * @return false if it had ended, and nothing was killed
     */
    public boolean kill(LiveQuery query) throws ClusterException, InterruptedException {
        if (runningOn(query.shard(), query.tablet()).stream().noneMatch(query::isSameRunAs)) {
            return false;
        }
        requireOk(
                http.get(query.tablet(), "/livequeryz/terminate?connID=" + query.connectionId(), TABLET_TIMEOUT),
                "Tablet " + query.tablet().alias());
        return true;
    }

    /** The statements of one tablet, whose shard is given as {@code keyspace/shard}. */
    public List<LiveQuery> runningOn(String shard, Tablet tablet) throws ClusterException, InterruptedException {
        JsonNode page = requireOk(
                        http.get(tablet, "/livequeryz/?format=json", TABLET_TIMEOUT), "Tablet " + tablet.alias())
                .json();
        return page.valueStream()
                .map(row -> new LiveQuery(
                        shard,
                        tablet,
                        row.path("ConnID").asLong(),
                        row.path("Start").asText(),
                        Duration.ofNanos(row.path("Duration").asLong()),
                        row.path("Query").asText()))
                .toList();
    }

    private static HttpReply requireOk(HttpReply reply, String source) throws ClusterException {
        return switch (reply.status()) {
            case HttpURLConnection.HTTP_OK -> reply;
            case HttpURLConnection.HTTP_FORBIDDEN ->
                throw new ClusterException(source + " refused: its security policy does not allow this.");
            default -> throw new ClusterException(source + " answered HTTP " + reply.status() + ".");
        };
    }
}
