package org.shardscope.client.tablet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Tablet;

/** Reads tablets' HTTP endpoints. Thread-safe; each call blocks for at most {@link #TIMEOUT}. */
public final class TabletClient implements AutoCloseable {
    public static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** {@code s=true} asks for no heartbeats, so watching makes the cluster write nothing. */
    private static final String PASSIVE_LAG = "?app=shardscope&s=true&m=lag";

    private static final ObjectMapper JSON = JsonMapper.builder().build();

    // A tablet redirects an unknown path to its status page, which would read as a granted check.
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(TIMEOUT)
            .build();

    public TabletVars vars(Tablet tablet) throws ClusterException, InterruptedException {
        HttpResponse<byte[]> reply = get(tablet, "/debug/vars");
        if (reply.statusCode() != 200) {
            throw new ClusterException(
                    "Tablet " + tablet.alias() + " answered HTTP " + reply.statusCode() + " for its counters.");
        }
        return TabletVars.parse(json(tablet, reply))
                .orElseThrow(() -> new ClusterException("Tablet " + tablet.alias() + " reports no query counter."));
    }

    /** Asks a shard's primary whether {@code app} may write now, as a batch job does. */
    public ThrottlerCheck check(Tablet primary, String app) throws ClusterException, InterruptedException {
        return throttler(primary, "/throttler/check?app=" + URLEncoder.encode(app, UTF_8), "default");
    }

    /** Passively reads the lag of the shard's worst replica from its primary. */
    public ThrottlerCheck shardLag(Tablet primary) throws ClusterException, InterruptedException {
        return throttler(primary, "/throttler/check" + PASSIVE_LAG, "lag");
    }

    /** Passively reads one tablet's own lag. */
    public ThrottlerCheck ownLag(Tablet tablet) throws ClusterException, InterruptedException {
        return throttler(tablet, "/throttler/check-self" + PASSIVE_LAG, "lag");
    }

    private ThrottlerCheck throttler(Tablet tablet, String path, String metric)
            throws ClusterException, InterruptedException {
        HttpResponse<byte[]> reply = get(tablet, path);
        if (reply.statusCode() / 100 == 3) {
            return new ThrottlerCheck(ThrottlerCheck.Verdict.UNSUPPORTED, 0, 0, "no such endpoint");
        }
        return ThrottlerCheck.parse(reply.statusCode(), json(tablet, reply), metric);
    }

    private HttpResponse<byte[]> get(Tablet tablet, String path) throws ClusterException, InterruptedException {
        URI root = tablet.http()
                .orElseThrow(() -> new ClusterException("Tablet " + tablet.alias() + " has no HTTP address."));
        // A request's own timeout ends at the headers, and a hung tablet may stall in the body.
        Future<HttpResponse<byte[]>> reply = http.sendAsync(
                HttpRequest.newBuilder(root.resolve(path)).build(), HttpResponse.BodyHandlers.ofByteArray());
        try {
            return reply.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new ClusterException(
                    "Tablet " + tablet.alias() + " did not answer within " + TIMEOUT.toSeconds() + " s.", e);
        } catch (ExecutionException e) {
            throw new ClusterException("Tablet " + tablet.alias() + " cannot be reached at " + root + ".", e);
        } finally {
            reply.cancel(true);
        }
    }

    private static JsonNode json(Tablet tablet, HttpResponse<byte[]> reply) throws ClusterException {
        try {
            return JSON.readTree(reply.body());
        } catch (IOException e) {
            throw new ClusterException(
                    "Tablet " + tablet.alias() + " answered HTTP " + reply.statusCode() + " without JSON.", e);
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
