package org.shardscope.engine.service;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** The only address that the engine listens on. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    /** Opens a listener, or throws if the port is taken. */
    @FunctionalInterface
    public interface Binder<T> {
        T bind(InetSocketAddress address) throws IOException;
    }

    private Loopback() {}

    public static InetSocketAddress address(int port) {
        return new InetSocketAddress(InetAddress.ofLiteral(HOST), port);
    }

    /** Listens on the preferred port, or on any free one if that is taken. */
    public static <T> T listen(int preferredPort, Binder<T> binder) throws IOException {
        try {
            return binder.bind(address(preferredPort));
        } catch (IOException taken) {
            // Not every library reports a taken port as a BindException, and any other fault will show again.
            return binder.bind(address(0));
        }
    }

    /** A port that was free a moment ago, for another process to listen on. */
    public static int freePort(int preferredPort) throws IOException {
        return listen(preferredPort, address -> {
            try (ServerSocket socket = new ServerSocket(address.getPort(), 1, address.getAddress())) {
                return socket.getLocalPort();
            }
        });
    }
}
