package org.shardscope.app.terminal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.profile.MysqlUrl;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.Tls;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that needs only SQL, and so can also take the address of any server or gateway. */
public final class ServerArguments {
    @Option(
            names = "--host",
            paramLabel = "HOST[:PORT]",
            description = "The address of a server or a gateway, or a mysql:// URL with no password.")
    private @Nullable String host;

    @Option(names = "--port", paramLabel = "PORT", description = "With --host (default: 3306).")
    private @Nullable Integer port;

    @Mixin
    private ConnectionArguments connection = new ConnectionArguments();

    public boolean isGiven() {
        return host != null || port != null || connection.isGiven();
    }

    public boolean hasHost() {
        return host != null;
    }

    /** What the options ask for on a second address. */
    public Tls tlsFor(Address address) {
        return connection.tls(address);
    }

    public Opened open() throws IOException, ClusterException {
        if (host != null) {
            return open(endpoint(host));
        }
        if (port != null) {
            throw new IllegalArgumentException("--port goes with --host.");
        }
        if (!connection.isGiven()) {
            throw new IllegalArgumentException(
                    "Give one of --connection, --dir, --endpoints, --kube-context and --host.");
        }
        return connection.open();
    }

    /** As {@link ConnectionArguments#dataFolder}. An address has none. */
    public Optional<Path> dataFolder(Opened opened) {
        return hasHost() ? Optional.empty() : connection.dataFolder(opened);
    }

    private Endpoint endpoint(String typed) {
        if (MysqlUrl.isOne(typed)) {
            if (port != null) {
                throw new IllegalArgumentException("Give the port in the URL.");
            }
            return connection.account(MysqlUrl.parse(typed));
        }
        if (port != null && typed.matches("(\\[.*]|[^:]*):\\d+")) {
            throw new IllegalArgumentException("Give the port in --host or with --port, but not both.");
        }
        boolean bareIpv6 = typed.matches("[^\\[]*:.*:.*");
        return connection.account(
                bareIpv6 ? "[" + typed + "]" : typed, Objects.requireNonNullElse(port, RemoteProfile.MYSQL_PORT));
    }

    /** A gateway's performance_schema is one shard's, so it matters which the address is. */
    private Opened open(Endpoint endpoint) throws ClusterException {
        Opened opened = connection.open(ClusterAddress.plainServer(endpoint));
        try (SqlSession session = opened.client().openSession("")) {
            try {
                var _ = session.query("SHOW VITESS_SHARDS");
                return opened.at(ClusterAddress.vitess(endpoint));
            } catch (SqlFailure noGateway) {
                return opened;
            }
        } catch (SqlFailure | RuntimeException e) {
            opened.close();
            throw e;
        }
    }
}
