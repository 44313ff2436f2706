package org.shardscope.client;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.exceptions.UnableToConnectException;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import com.mysql.cj.log.Log;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.SocketConnection;
import com.mysql.cj.protocol.StandardSocketFactory;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.Tls;
import org.shardscope.client.net.TlsMaterial;

/**
 * Gives Connector/J its socket, and does its TLS, for which the driver would want the client's key in a file of its own.
 * It is public only because the driver creates it by name.
 */
public final class RoutedSockets extends StandardSocketFactory {
    private static final int TIMEOUT_MILLIS = 15_000;
    private static final int ACCESS_DENIED = 1045;
    private static final int TRIES = 4;
    private static final Pattern UNKNOWN_PLUGIN = Pattern.compile("Unable to load authentication plugin '(\\w+)'");
    private static final ScopedValue<Attempt> ATTEMPT = ScopedValue.newInstance();

    private record Attempt(Endpoint endpoint, NetworkPath route, TlsMaterial material, AtomicBoolean tlsBegan) {}

    private final Attempt attempt = ATTEMPT.get();

    static Connection connect(Endpoint endpoint, NetworkPath route, Properties options) throws ConnectFailure {
        Tls tls = endpoint.tls();
        Attempt attempt = new Attempt(endpoint, route, TlsMaterial.read(tls), new AtomicBoolean());
        options.setProperty("socketFactory", RoutedSockets.class.getName());

        options.setProperty(
                "sslMode", tls.required() ? "REQUIRED" : tls.mode() == Tls.Mode.OFF ? "DISABLED" : "PREFERRED");
        // Without TLS, MySQL's default login needs the server's key, which is as unverified as the server.
        options.setProperty("allowPublicKeyRetrieval", Boolean.toString(!tls.required()));
        String url = "jdbc:mysql://" + endpoint.place() + "/";
        for (int tries = 1; ; tries++) {
            try {
                return ScopedValue.where(ATTEMPT, attempt).call(() -> new NonRegisteringDriver().connect(url, options));
            } catch (SQLException e) {
                // vtgate sends the driver's first query to any shard, so one that is down need not keep the user out.
                if (tries == TRIES || !String.valueOf(e.getMessage()).contains("no healthy tablet")) {
                    throw explain(attempt, e);
                }
            }
        }
    }

    private static ConnectFailure explain(Attempt attempt, SQLException failure) {
        Matcher plugin = UNKNOWN_PLUGIN.matcher(String.valueOf(failure.getMessage()));
        if (plugin.find()) {
            return new ConnectFailure(
                    ConnectStage.SESSION,
                    "The account logs in by %s, which Shardscope's driver lacks. Use an account with mysql_native_password or caching_sha2_password."
                            .formatted(plugin.group(1)),
                    failure);
        }
        if (failure.getErrorCode() != 0) {
            String message = String.valueOf(failure.getMessage());
            if (message.contains("insecure")) {
                return new ConnectFailure(ConnectStage.HANDSHAKE, "The server accepts only TLS.", failure);
            }
            return new ConnectFailure(
                    failure.getErrorCode() == ACCESS_DENIED ? ConnectStage.LOGIN : ConnectStage.SESSION,
                    message,
                    failure);
        }
        if (failure.getCause() instanceof UnableToConnectException unable) {
            return String.valueOf(unable.getMessage()).contains("not provided by server")
                    ? new ConnectFailure(ConnectStage.HANDSHAKE, "TLS failed: the server does not offer it.", failure)
                    : new ConnectFailure(ConnectStage.SESSION, String.valueOf(unable.getMessage()), failure);
        }
        ConnectFailure why = ConnectFailure.explaining(attempt.endpoint().place(), failure);
        // In TLS 1.3 the client has finished its handshake before the server judges its certificate.
        return why.stage() == ConnectStage.REACH && attempt.tlsBegan().get()
                ? new ConnectFailure(
                        ConnectStage.HANDSHAKE,
                        "TLS failed: the server broke off. It may want a client certificate from an authority that it trusts.",
                        failure)
                : why;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The driver's signature.
    public <T extends Closeable> T connect(String host, int port, PropertySet options, int timeout) throws IOException {
        try {
            rawSocket = attempt.route().dial(attempt.endpoint().place());
            sslSocket = rawSocket;
            return (T) rawSocket;
        } catch (ConnectFailure e) {
            throw new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }

    /** A port that speaks another protocol would never send the greeting. The driver lifts the limit after login. */
    @Override
    public void beforeHandshake() throws IOException {
        super.beforeHandshake();
        rawSocket.setSoTimeout(TIMEOUT_MILLIS);
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The driver's signature.
    public <T extends Closeable> T performTlsHandshake(SocketConnection connection, ServerSession session, Log log)
            throws IOException {
        Endpoint target = attempt.endpoint();
        attempt.tlsBegan().set(true);
        sslSocket = attempt.material().secure(rawSocket, target.serverName(), target.port());
        return (T) sslSocket;
    }
}
