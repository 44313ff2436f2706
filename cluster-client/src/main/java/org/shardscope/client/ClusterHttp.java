package org.shardscope.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.HttpConnections;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.Tls;
import org.shardscope.client.topology.Tablet;

/** Reads the HTTP pages of a cluster's tablets and gateways. Thread-safe; a call blocks for at most its timeout. */
public final class ClusterHttp {

    /** Vitess acts on these even when asked with GET. */
    private static final Pattern CHANGING_PAGE = Pattern.compile(".*/(terminate|(un)?throttle-app)/?");

    private final ClusterAddress cluster;
    private final NetworkPath route;
    private final Optional<String> authorization;
    private final BooleanSupplier readOnly;
    private final HttpConnections connections;

    /** A server's pages. {@code root} is the path that a proxy puts before each. */
    public record Site(String name, HttpConnections.Origin origin, String root) {
        /** The TLS is for an https address. */
        public static Site at(String name, URI root, Tls tls) {
            boolean https = "https".equals(root.getScheme());
            Address address = Address.parse(root.getRawAuthority(), https ? 443 : 80);
            return new Site(
                    name,
                    new HttpConnections.Origin(address, Optional.of(tls).filter(_ -> https)),
                    root.getRawPath().replaceFirst("/$", ""));
        }
    }

    ClusterHttp(ClusterAddress address, NetworkPath route, BooleanSupplier readOnly) {
        cluster = address;
        this.route = route;
        Endpoint account = address.gateway();
        authorization = Optional.of(basic(account.user(), account.password()))
                .filter(_ -> address.capabilities().pagesTakeGatewayAccount());
        this.readOnly = readOnly;
        connections = new HttpConnections(route);
    }

    /** The value of an Authorization header. */
    public static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    /** Gets a page of a tablet, such as {@code /debug/vars}. The path may end in an encoded query. */
    public HttpReply get(Tablet tablet, String path, Duration timeout) throws ClusterException, InterruptedException {
        refuseChange(path);
        return fetch(site(tablet), path, authorization, timeout);
    }

    /** Gets a page of one of the {@link #gateways}, such as {@code /debug/query_plans}. */
    public HttpReply get(Site site, String path, Duration timeout) throws ClusterException, InterruptedException {
        refuseChange(path);
        return fetch(site, path, authorization, timeout);
    }

    private void refuseChange(String path) throws ReadOnlyException {
        String page = URI.create(path).getPath();
        if (readOnly.getAsBoolean() && CHANGING_PAGE.matcher(page).matches()) {
            throw new ReadOnlyException(page);
        }
    }

    /** Gets a page of another service that is reached the same way as the cluster. It is sent no account. */
    public HttpReply get(String name, URI page, Duration timeout) throws ClusterException, InterruptedException {
        return fetch(
                Site.at(name, page.resolve("/"), Tls.of(Tls.Mode.VERIFIED)),
                page.getRawPath() + (page.getRawQuery() == null ? "" : "?" + page.getRawQuery()),
                Optional.empty(),
                timeout);
    }

    /** Ends a statement that the caller itself sent, which a read-only connection must be able to do. */
    public HttpReply stopOwnQuery(Tablet tablet, long connectionId, Duration timeout)
            throws ClusterException, InterruptedException {
        return fetch(site(tablet), "/livequeryz/terminate?connID=" + connectionId, authorization, timeout);
    }

    /** The vtgates as they are now, of which there is at least one. */
    public List<Site> gateways() throws ClusterException, InterruptedException {
        // HTTPS takes the certificates of the MySQL port, and is verified unless that port says otherwise.
        Tls tls = cluster.gateway().tls().required() ? cluster.gateway().tls() : Tls.of(Tls.Mode.VERIFIED);
        List<Site> sites = new ArrayList<>();
        for (URI root : cluster.gatewayHttp()) {
            Site shared = Site.at("vtgate", root, tls);
            for (Address each : route.behind(shared.origin().address())) {
                sites.add(new Site(
                        shared.name(),
                        new HttpConnections.Origin(each, shared.origin().tls()),
                        shared.root()));
            }
        }
        if (sites.isEmpty()) {
            throw new ClusterException("vtgate has no HTTP address.");
        }
        return sites.size() == 1
                ? sites
                : sites.stream()
                        .map(site ->
                                new Site("vtgate " + site.origin().address() + site.root(), site.origin(), site.root()))
                        .toList();
    }

    private Site site(Tablet tablet) throws ClusterException {
        String name = "Tablet " + tablet.alias();
        Address address = cluster.tablets()
                .locate(tablet)
                .orElseThrow(() -> new ClusterException(name + " has no HTTP address."));
        return new Site(name, new HttpConnections.Origin(address, Optional.empty()), "");
    }

    /** For a service with an account of its own. */
    public HttpReply fetch(Site site, String path, Optional<String> login, Duration timeout)
            throws ClusterException, InterruptedException {
        try {
            HttpConnections.Answer answer = connections.get(site.origin(), site.root() + path, login, timeout);
            return new HttpReply(site.name(), answer.status(), answer.body());
        } catch (TimeoutException e) {
            throw new ClusterException(site.name() + " did not answer within " + timeout.toSeconds() + " s.", e);
        } catch (ConnectFailure why) {
            String address = site.origin().address().toString();
            throw new ClusterException(
                    site.name() + " cannot be reached" + (site.name().contains(address) ? "" : " at " + address) + ". "
                            + why.getMessage(),
                    why);
        }
    }

    void close() {
        connections.close();
    }
}
