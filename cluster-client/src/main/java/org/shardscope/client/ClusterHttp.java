package org.shardscope.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.Tls;
import org.shardscope.client.net.TlsMaterial;
import org.shardscope.client.topology.Tablet;

/** Reads the HTTP pages of a cluster's tablets and gateway. Thread-safe; a call blocks for at most its timeout. */
public final class ClusterHttp {
    /** Vitess acts on these even when asked with GET. */
    private static final Pattern CHANGING_PAGE = Pattern.compile(".*/(terminate|(un)?throttle-app)/?");

    private final ClusterAddress cluster;
    private final NetworkPath route;
    private final Optional<String> authorization;
    private final BooleanSupplier readOnly;
    private final HttpClient plain = builder().sslContext(trustingNobody()).build();
    private @Nullable HttpClient secure;

    /** A server's pages. {@code root} is the path that a proxy puts before each. */
    private record Site(String name, Address address, boolean https, String root) {}

    ClusterHttp(ClusterAddress address, NetworkPath route, BooleanSupplier readOnly) {
        cluster = address;
        this.route = route;
        Endpoint account = address.gateway();
        authorization = Optional.of(account.user() + ":" + account.password())
                .filter(_ -> address.capabilities().pagesTakeGatewayAccount())
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        this.readOnly = readOnly;
    }

    /** For plain HTTP. The default context would first read all of Java's certificates, which slows the start. */
    private static SSLContext trustingNobody() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has TLS", e);
        }
    }

    private static HttpClient.Builder builder() {
        // A tablet redirects an unknown path to its status page, which would read as a granted check.
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(Duration.ofSeconds(10));
    }

    /** Gets a page of a tablet, such as {@code /debug/vars}. The path may end in an encoded query. */
    public HttpReply get(Tablet tablet, String path, Duration timeout) throws ClusterException, InterruptedException {
        refuseChange(path);
        return fetch(site(tablet), path, timeout);
    }

    /** Ends a statement that the caller itself sent, which a read-only connection must be able to do. */
    public HttpReply stopOwnQuery(Tablet tablet, long connectionId, Duration timeout)
            throws ClusterException, InterruptedException {
        return fetch(site(tablet), "/livequeryz/terminate?connID=" + connectionId, timeout);
    }

    /** Gets a page of vtgate, such as {@code /debug/query_plans}. */
    public HttpReply getFromGateway(String path, Duration timeout) throws ClusterException, InterruptedException {
        refuseChange(path);
        URI root = cluster.gatewayHttp().orElseThrow(() -> new ClusterException("vtgate has no HTTP address."));
        boolean https = "https".equals(root.getScheme());
        Address address = Address.parse(root.getRawAuthority(), https ? 443 : 80);
        return fetch(new Site("vtgate", address, https, root.getRawPath().replaceFirst("/$", "")), path, timeout);
    }

    private Site site(Tablet tablet) throws ClusterException {
        String name = "Tablet " + tablet.alias();
        Address address = cluster.tablets()
                .locate(tablet)
                .orElseThrow(() -> new ClusterException(name + " has no HTTP address."));
        return new Site(name, address, false, "");
    }

    private void refuseChange(String path) throws ReadOnlyException {
        String page = URI.create(path).getPath();
        if (readOnly.getAsBoolean() && CHANGING_PAGE.matcher(page).matches()) {
            throw new ReadOnlyException(page);
        }
    }

    private HttpReply fetch(Site site, String path, Duration timeout) throws ClusterException, InterruptedException {
        URI page = URI.create(
                (site.https() ? "https://" : "http://") + route.entrance(site.address()) + site.root() + path);
        if (page.getHost() == null) {
            throw new ClusterException(
                    site.name() + " has the address " + site.address() + ", which HTTP does not allow.");
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(page);
        authorization.ifPresent(login -> request.header("Authorization", login));
        // A request's own timeout ends at the headers, and a hung tablet may stall in the body.
        Future<HttpResponse<byte[]>> reply = (site.https() ? secure(site) : plain)
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        try {
            HttpResponse<byte[]> response = reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new HttpReply(site.name(), response.statusCode(), response.body());
        } catch (TimeoutException e) {
            throw new ClusterException(site.name() + " did not answer within " + timeout.toSeconds() + " s.", e);
        } catch (ExecutionException e) {
            ConnectFailure why = route.explain(site.address(), e);
            throw new ClusterException(
                    site.name() + " cannot be reached at " + site.address() + ". " + why.getMessage(), why);
        } finally {
            reply.cancel(true);
        }
    }

    /** vtgate's HTTPS takes the certificates of its MySQL port, and is verified unless that port says otherwise. */
    private synchronized HttpClient secure(Site site) throws ConnectFailure {
        if (secure == null) {
            Tls gateway = cluster.gateway().tls();
            SSLParameters parameters = new SSLParameters();
            String name = site.address().host();
            // Behind a tunnel the request names loopback, so the name to verify is given apart.
            if (!InetAddresses.isInetAddress(name)) {
                parameters.setServerNames(List.of(new SNIHostName(name)));
            }
            secure = builder()
                    .sslContext(TlsMaterial.read(gateway.required() ? gateway : Tls.of(Tls.Mode.VERIFIED))
                            .context())
                    .sslParameters(parameters)
                    .build();
        }
        return secure;
    }

    synchronized void close() {
        plain.shutdownNow();
        if (secure != null) {
            secure.shutdownNow();
        }
    }
}
