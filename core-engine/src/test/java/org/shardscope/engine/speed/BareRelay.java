package org.shardscope.engine.speed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.wire.ServerAddress;

/** Only copies bytes between clients and one server, which is the least that any gateway could cost. */
final class BareRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ServerAddress server;
    private final Worker acceptor;

    BareRelay(ServerAddress server) throws IOException {
        this.server = server;
        acceptor = Worker.repeating("relay", Duration.ZERO, () -> {
            Socket client = listener.accept();
            Socket backend = new Socket(server.host(), server.port());
            copy(client, backend);
            copy(backend, client);
        });
    }

    ServerAddress address() {
        return new ServerAddress(
                server.host(), listener.getLocalPort(), server.user(), server.password(), server.database());
    }

    private static void copy(Socket from, Socket to) {
        Worker.once(
                "relay",
                () -> {
                    try (from;
                            to) {
                        to.setTcpNoDelay(true);
                        from.getInputStream().transferTo(to.getOutputStream());
                    }
                },
                _ -> {});
    }

    @Override
    public void close() throws IOException {
        acceptor.close();
        listener.close();
    }
}
