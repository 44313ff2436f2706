package org.shardscope.app.terminal;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.Connector;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.MysqlUrl;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.Tls;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command's options for choosing a cluster. None takes a password, since other users can read a command line. */
public final class ConnectionArguments {
    private static final String PASSWORD_VARIABLE = "SHARDSCOPE_PASSWORD";

    /** A client, what it runs through, such as a tunnel, and the connection if it is a saved one. */
    public record Opened(ClusterClient client, Runnable closer, Optional<ClusterConnection> saved)
            implements AutoCloseable {
        public static Opened of(ClusterAddress address) {
            ClusterClient client = new ClusterClient(address);
            return new Opened(client, client::close, Optional.empty());
        }

        /** Takes this one's place, with other addresses along the same way. */
        public Opened at(ClusterAddress address) {
            ClusterClient other = client.at(address);
            client.close();
            return new Opened(
                    other,
                    () -> {
                        other.close();
                        closer.run();
                    },
                    saved);
        }

        @Override
        public void close() {
            closer.run();
        }
    }

    @Option(names = "--connection", paramLabel = "NAME", description = "A connection saved in the window.")
    private @Nullable String saved;

    @Option(
            names = "--dir",
            paramLabel = "D",
            description = "The folder of a running local cluster, or with --connection, of the window's settings.")
    private @Nullable Path folder;

    @Option(names = "--endpoints", paramLabel = "FILE", description = "A running local cluster's endpoints.json.")
    private @Nullable Path endpoints;

    @Option(
            names = "--user",
            paramLabel = "USER",
            description = "With an address. The password comes from " + PASSWORD_VARIABLE + ", or else a prompt.")
    private @Nullable String user;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "With an address: verify it by these PEM certificates.")
    private @Nullable Path authorities;

    @Option(
            names = "--insecure",
            description = "With an address: do not require verified TLS, which is the default unless it is loopback.")
    private boolean insecure;

    @Mixin
    private RouteArguments route = new RouteArguments();

    /** The running local cluster in a folder, for a command that can use no other. */
    public static Opened local(Path folder) throws IOException, ClusterException {
        ConnectionArguments arguments = new ConnectionArguments();
        arguments.folder = folder;
        return arguments.open();
    }

    public boolean isGiven() {
        return saved != null || folder != null || endpoints != null || route.namesCluster();
    }

    /** Addresses that the command has options of its own for, through the tunnel if one is asked for. */
    public Opened open(ClusterAddress address) throws ClusterException {
        if (route.tunnel().isEmpty()) {
            return Opened.of(address);
        }
        try {
            NetworkPath tunnel = Connector.forTerminal(AppData.standard())
                    .tunnel(route.tunnel().get());
            ClusterClient client = new ClusterClient(address, tunnel);
            return new Opened(
                    client,
                    () -> {
                        client.close();
                        tunnel.close();
                    },
                    Optional.empty());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("Connecting was cancelled.", e);
        }
    }

    private Opened openKubernetes() throws ClusterException {
        if (saved != null || folder != null || endpoints != null || authorities != null || insecure) {
            throw new IllegalArgumentException(
                    "--kube-context goes with no other way to a cluster, and with no TLS option.");
        }
        RemoteProfile profile = route.profile(Objects.requireNonNullElse(user, ""));
        Connector connector = Connector.forTerminal(AppData.standard());
        Optional.ofNullable(System.getenv(PASSWORD_VARIABLE))
                .ifPresent(password -> connector.vault().keep(profile.password(profile.sql()), password, false));
        ClusterSource source = connector.source(profile);
        return new Opened(source.open(_ -> {}).client(), source::close, Optional.empty());
    }

    /** The service at an address that the command has an option of its own for. */
    public Endpoint endpoint(String typed, int usualPort) {
        if (isGiven()) {
            throw new IllegalArgumentException(
                    "Give an address, or --connection, --dir, --endpoints or --kube-context, but not both.");
        }
        Address address = Address.parse(typed, usualPort);
        Tls tls = tls(address);
        return user == null
                ? new Endpoint(address.host(), address.port(), "", "", tls)
                : new Endpoint(address.host(), address.port(), user, password(user + "@" + address), tls);
    }

    /** The same, for a service that lets nobody in without a name. */
    Endpoint account(String typed, int usualPort) {
        if (user == null && !isGiven()) {
            throw new IllegalArgumentException("--host needs --user.");
        }
        return endpoint(typed, usualPort);
    }

    /** The options overrule the URL. */
    Endpoint account(MysqlUrl url) {
        if (!url.password().isEmpty()) {
            throw new IllegalArgumentException(
                    "Other users can read a command line. Leave the password out of the URL, and set "
                            + PASSWORD_VARIABLE + ".");
        }
        if (user == null && !url.user().isEmpty()) {
            user = url.user();
        }
        if (authorities == null && !insecure && !url.authorities().isEmpty()) {
            authorities = Path.of(url.authorities());
        }
        Endpoint endpoint = account(url.address().toString(), 0);
        return url.tls()
                .filter(_ -> !insecure && authorities == null)
                .map(Tls::of)
                .map(endpoint::with)
                .orElse(endpoint);
    }

    Tls tls(Address address) {
        if (insecure && authorities != null) {
            throw new IllegalArgumentException("--insecure and --tls-ca contradict each other.");
        }
        return insecure
                ? Tls.of(Tls.Mode.IF_OFFERED)
                : authorities != null ? Tls.verifiedBy(authorities) : Tls.defaultFor(address.host());
    }

    private static String password(String account) {
        return Optional.ofNullable(System.getenv(PASSWORD_VARIABLE))
                .or(() -> Optional.ofNullable(System.console())
                        .map(console -> console.readPassword("Password for %s: ", account))
                        .map(String::new))
                .orElse("");
    }

    /** With no option given, the window's own local cluster. */
    public Opened open() throws IOException, ClusterException {
        if (route.tunnel().isPresent()) {
            throw new IllegalArgumentException("--ssh and --tunnel-command go with an address.");
        }
        if (route.namesCluster()) {
            return openKubernetes();
        }
        if (endpoints != null && (saved != null || folder != null)) {
            throw new IllegalArgumentException("--endpoints goes with neither --connection nor --dir.");
        }
        if (user != null || (saved != null && (authorities != null || insecure))) {
            throw new IllegalArgumentException("--user, --tls-ca and --insecure go with an address.");
        }
        AppData data = appData();
        if (saved == null) {
            return Opened.of(listedIn(
                    Objects.requireNonNullElse(endpoints, data.localCluster().resolve("endpoints.json"))));
        }
        ClusterSource source = Connector.forTerminal(data).saved(saved);
        ClusterConnection connection = source.open(_ -> {});
        return new Opened(connection.client(), source::close, Optional.of(connection));
    }

    /** Where the window keeps what it knows of the cluster that these options have opened, if it can have anything. */
    public Optional<Path> dataFolder(Opened opened) {
        return opened.saved()
                .map(ClusterConnection::dataFolder)
                .or(() -> endpoints == null
                        ? Optional.of(appData().dataFolder(LocalProfile.BUILT_IN))
                        : Optional.empty());
    }

    private AppData appData() {
        return folder == null ? AppData.standard() : AppData.in(folder);
    }

    private ClusterAddress listedIn(Path file) throws IOException {
        if (!Files.exists(file)) {
            throw new IOException("There is no " + file + ". A local cluster has that file only while it runs.");
        }
        JsonNode json;
        try {
            json = new ObjectMapper().readTree(file.toFile());
        } catch (JacksonException e) {
            // The parser's message could quote the password.
            throw new IOException(file + " is not valid JSON.", e);
        }
        if (!json.at("/mysql/port").isValueNode()) {
            throw new IOException(file + " is not a local cluster's endpoints.json.");
        }
        ClusterAddress address = ClusterAddress.local(login(json.path("mysql")));
        if (json.has("vtctld")) {
            address = address.withVtctld(login(json.path("vtctld")));
        }
        return json.has("gateway")
                ? address.withGatewayHttp(URI.create(json.at("/gateway/http").asText()))
                : address;
    }

    private Endpoint login(JsonNode entry) {
        // Parsing it again refuses a host that would add options to the driver's URL.
        Address address = Address.parse(
                new Address(entry.path("host").asText(), entry.path("port").asInt()).toString(), 0);
        return new Endpoint(
                address.host(),
                address.port(),
                entry.path("user").asText(),
                entry.path("password").asText(),
                tls(address));
    }
}
