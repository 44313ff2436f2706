package org.shardscope.client.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;

/**
 * The way from this machine to a cluster's addresses. SQL, gRPC and HTTP all get their sockets here. No way listens on a
 * port, so no other process can use it.
 */
public interface NetworkPath extends AutoCloseable {
    NetworkPath DIRECT = NetworkPath::dialDirectly;

    Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);

    /** Blocks. A way that learns of a failure only later reports it as the cause of the first read's. */
    Socket dial(Address address) throws ConnectFailure, InterruptedException;

    /** The processes that share an address, where this way can tell them apart. May block. */
    default List<Address> behind(Address address) throws ConnectFailure, InterruptedException {
        return List.of(address);
    }

    /** Ends the sockets that depend on it. */
    @Override
    default void close() {}

    private static Socket dialDirectly(Address address) throws ConnectFailure {
        IOException failure = new UnknownHostException(address.host());
        try {
            for (InetAddress each : InetAddress.getAllByName(address.host())) {
                Socket socket = new Socket();
                try {
                    socket.setTcpNoDelay(true);
                    socket.setKeepAlive(true);
                    socket.connect(new InetSocketAddress(each, address.port()), (int) CONNECT_TIMEOUT.toMillis());
                    return socket;
                } catch (IOException e) {
                    socket.close();
                    failure = e;
                }
            }
        } catch (IOException e) {
            failure = e;
        }
        throw ConnectFailure.explaining(address, failure);
    }
}
