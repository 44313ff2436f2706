package org.shardscope.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.shardscope.client.topology.Tablet;

/** Reads the HTTP pages of a cluster's tablets and gateway. Thread-safe; a call blocks for at most its timeout. */
public final class ClusterHttp {
    /** Vitess acts on these even when asked with GET. */
    private static final Pattern CHANGING_PAGE = Pattern.compile(".*/(terminate|(un)?throttle-app)/?");

    private final Optional<URI> gateway;
    private final Optional<String> authorization;
    private final BooleanSupplier readOnly;

    // A tablet redirects an unknown path to its status page, which would read as a granted check.
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    ClusterHttp(ClusterAddress address, BooleanSupplier readOnly) {
        gateway = address.gatewayHttp();
        Endpoint account = address.gateway();
        authorization = Optional.of(account.user() + ":" + account.password())
                .filter(_ -> address.kind() == ClusterAddress.Kind.LOCAL)
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        this.readOnly = readOnly;
    }

    /** Gets a page of a tablet, such as {@code /debug/vars}. The path may end in an encoded query. */
    public HttpReply get(Tablet tablet, String path, Duration timeout) throws ClusterException, InterruptedException {
        return get("Tablet " + tablet.alias(), tablet.http(), path, timeout);
    }

    /** Gets a page of vtgate, such as {@code /debug/query_plans}. */
    public HttpReply getFromGateway(String path, Duration timeout) throws ClusterException, InterruptedException {
        return get("vtgate", gateway, path, timeout);
    }

    private HttpReply get(String source, Optional<URI> address, String path, Duration timeout)
            throws ClusterException, InterruptedException {
        URI root = address.orElseThrow(() -> new ClusterException(source + " has no HTTP address."));
        URI page = root.resolve(path);
        if (readOnly.getAsBoolean() && CHANGING_PAGE.matcher(page.getPath()).matches()) {
            throw new ReadOnlyException(page.getPath());
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(page);
        authorization.ifPresent(login -> request.header("Authorization", login));
        // A request's own timeout ends at the headers, and a hung tablet may stall in the body.
        Future<HttpResponse<byte[]>> reply = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        try {
            HttpResponse<byte[]> response = reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new HttpReply(source, response.statusCode(), response.body());
        } catch (TimeoutException e) {
            throw new ClusterException(source + " did not answer within " + timeout.toSeconds() + " s.", e);
        } catch (ExecutionException e) {
            throw new ClusterException(source + " cannot be reached at " + root + ".", e);
        } finally {
            reply.cancel(true);
        }
    }

    void close() {
        http.shutdownNow();
    }
}
