package org.shardscope.client.sql;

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
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.Route;
import org.shardscope.client.net.Stage;
import org.shardscope.client.net.Tls;
import org.shardscope.client.net.TlsMaterial;

/**
 * Does Connector/J's TLS for it. The driver would want the client's key in a file of its own, and would check the
 * certificate against a tunnel's entrance. It is public only because the driver creates it by name.
 */
public final class RoutedSockets extends StandardSocketFactory {
    private static final int TIMEOUT_MILLIS = 15_000;
    private static final int ACCESS_DENIED = 1045;
    private static final ScopedValue<Endpoint> TARGET = ScopedValue.newInstance();

    private final Endpoint target = TARGET.get();

    static Connection connect(Endpoint endpoint, Route route, Properties options) throws SQLException, ConnectFailure {
        Tls tls = endpoint.tls();
        if (tls.required()) {
            // A file's faults are named before anything is sent.
            var _ = TlsMaterial.read(tls);
        }
        options.setProperty("socketFactory", RoutedSockets.class.getName());
        options.setProperty("connectTimeout", Integer.toString(TIMEOUT_MILLIS));
        options.setProperty(
                "sslMode", tls.required() ? "REQUIRED" : tls.mode() == Tls.Mode.OFF ? "DISABLED" : "PREFERRED");
        // Without TLS, MySQL's default login needs the server's key, which is as unverified as the server.
        options.setProperty("allowPublicKeyRetrieval", Boolean.toString(!tls.required()));
        Address entrance = route.entrance(endpoint.place());
        return ScopedValue.where(TARGET, endpoint)
                .call(() -> new NonRegisteringDriver().connect("jdbc:mysql://" + entrance + "/", options));
    }

    static ConnectFailure explain(Endpoint endpoint, Route route, SQLException failure) {
        if (failure.getErrorCode() != 0) {
            Stage stage = failure.getErrorCode() == ACCESS_DENIED ? Stage.LOGIN : Stage.SESSION;
            return new ConnectFailure(stage, String.valueOf(failure.getMessage()), failure);
        }
        if (failure.getCause() instanceof UnableToConnectException unable) {
            return String.valueOf(unable.getMessage()).contains("not provided by server")
                    ? new ConnectFailure(Stage.HANDSHAKE, "TLS failed: the server does not offer it.", failure)
                    : new ConnectFailure(Stage.SESSION, String.valueOf(unable.getMessage()), failure);
        }
        return route.explain(endpoint.place(), failure);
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
        TlsMaterial material;
        try {
            material = TlsMaterial.read(target.tls());
        } catch (ConnectFailure e) {
            throw new IOException(e);
        }
        SSLSocket secured = (SSLSocket)
                material.context().getSocketFactory().createSocket(rawSocket, target.serverName(), target.port(), true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);
        secured.startHandshake();
        sslSocket = secured;
        return (T) secured;
    }
}
