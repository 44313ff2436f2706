package org.shardscope.app.collation.command;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.server.Sessions;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.Tls;
import org.shardscope.client.sql.JdbcSession;
import picocli.CommandLine.Option;

/** Says which server or gateway to ask. No option takes the password, since other users can read a command line. */
final class ConnectionOptions {
    private static final String PASSWORD_VARIABLE = "SHARDSCOPE_PASSWORD";
    private static final int MYSQL_PORT = 3306;
    private static final int LAST_PORT = 65_535;

    @Option(names = "--dir", paramLabel = "D", description = "The folder of a running local cluster.")
    private @Nullable Path folder;

    @Option(names = "--endpoints", paramLabel = "FILE", description = "A cluster's endpoints.json.")
    private @Nullable Path endpoints;

    @Option(names = "--host", paramLabel = "HOST", description = "A server or a gateway.")
    private @Nullable String host;

    @Option(names = "--port", paramLabel = "PORT", description = "With --host. The default is 3306.")
    private @Nullable Integer port;

    @Option(
            names = "--user",
            paramLabel = "USER",
            description = "With --host. The password comes from " + PASSWORD_VARIABLE + ", or else a prompt.")
    private @Nullable String user;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "Verify the server by the PEM certificates in FILE, in place of Java's own.")
    private @Nullable Path authorities;

    @Option(
            names = "--insecure",
            description = "Do not require verified TLS, which is the default for a host that is not loopback.")
    private boolean insecure;

    Sessions sessions() throws IOException {
        if (Stream.of(folder, endpoints, host).filter(Objects::nonNull).count() != 1) {
            throw new IllegalArgumentException("Give one of --dir, --endpoints and --host.");
        }
        if (insecure && authorities != null) {
            throw new IllegalArgumentException("--insecure and --tls-ca contradict each other.");
        }
        Endpoint endpoint = host != null ? typed(host) : listed();
        // Anything else could add options to the driver's URL.
        if (!endpoint.host().matches("[\\w.:-]+") || endpoint.port() < 1 || endpoint.port() > LAST_PORT) {
            throw new IllegalArgumentException("'" + endpoint.address() + "' is not a host and a port.");
        }
        Tls tls = insecure
                ? Tls.of(Tls.Mode.IF_OFFERED)
                : authorities != null ? Tls.verifiedBy(authorities) : Tls.defaultFor(endpoint.host());
        return database -> JdbcSession.open(endpoint.with(tls), database);
    }

    private Endpoint typed(String address) {
        if (user == null) {
            throw new IllegalArgumentException("--host needs --user.");
        }
        if (address.matches("[^:]*:\\d+")) {
            throw new IllegalArgumentException("Give the port with --port, not in --host.");
        }
        return new Endpoint(address, Objects.requireNonNullElse(port, MYSQL_PORT), user, password(user, address));
    }

    private static String password(String account, String address) {
        String password = System.getenv(PASSWORD_VARIABLE);
        if (password != null) {
            return password;
        }
        return Optional.ofNullable(System.console())
                .map(console -> console.readPassword("Password for %s@%s: ", account, address))
                .map(String::new)
                .orElseThrow(() -> new IllegalArgumentException("There is no terminal to ask for a password. Set "
                        + PASSWORD_VARIABLE + ", empty if there is none."));
    }

    private Endpoint listed() throws IOException {
        if (user != null || port != null) {
            throw new IllegalArgumentException("--user and --port go with --host.");
        }
        Path file = folder != null ? folder.resolve("endpoints.json") : Objects.requireNonNull(endpoints);
        if (!Files.exists(file)) {
            throw new IOException("There is no " + file + ". A cluster has that file only while it runs.");
        }
        JsonNode login;
        try {
            login = new ObjectMapper().readTree(file.toFile()).path("mysql");
        } catch (JacksonException e) {
            // The parser's message could quote the password.
            throw new IllegalArgumentException(file + " is not valid JSON.", e);
        }
        if (!login.has("host") || !login.has("port") || !login.has("user")) {
            throw new IllegalArgumentException(file + " has no \"mysql\" entry with a host, a port and a user.");
        }
        return new Endpoint(
                login.path("host").asText(),
                login.path("port").asInt(),
                login.path("user").asText(),
                login.path("password").asText());
    }
}
