package org.shardscope.engine.gateway.protocol;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.PacketChannel;
import org.shardscope.engine.wire.PayloadWriter;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Sockets;

/** Accepts MySQL clients, and gives each a platform thread. */
public final class Listener implements AutoCloseable {
    /** A client uses at most two connections to a server, which allows 2,600. */
    public static final int MAX_CONNECTIONS = 1_200;

    private static final System.Logger LOG = System.getLogger(Listener.class.getName());
    private static final Duration ACCEPT_RETRY_PAUSE = Duration.ofMillis(50);
    private static final long STACK_SIZE = 16L << 20;

    private final ServerSocket serverSocket;
    private final ClientAdmission door;
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final ThreadFactory threads;
    private final Worker acceptor;
    private final AtomicLong accepted = new AtomicLong();
    private final AtomicLong refused = new AtomicLong();

    public Listener(InetSocketAddress address, ClientAdmission door) throws IOException {
        this(
                address,
                door,
                Thread.ofPlatform()
                        .daemon()
                        .stackSize(STACK_SIZE)
                        .name("gateway-client-", 1)
                        .factory());
    }

    Listener(InetSocketAddress address, ClientAdmission door, ThreadFactory threads) throws IOException {
        if (address.isUnresolved() || !address.getAddress().isLoopbackAddress()) {
            throw new IllegalArgumentException("the gateway listens on loopback only, not on " + address);
        }
        this.door = door;
        serverSocket = new ServerSocket(address.getPort(), MAX_CONNECTIONS, address.getAddress());
        this.threads = threads;
        acceptor = Worker.looping("gateway-listener", ACCEPT_RETRY_PAUSE, () -> {
            admit(serverSocket.accept());
            return Duration.ZERO;
        });
    }

    public int port() {
        return serverSocket.getLocalPort();
    }

    public Map<String, Object> debugVars() {
        return Map.of(
                "MysqlServerConnCount", clients.size(),
                "MysqlServerConnAccepted", accepted.get(),
                "MysqlServerConnRefused", refused.get());
    }

    @Override
    public void close() {
        acceptor.stop();
        Sockets.close(serverSocket);
        clients.forEach(Sockets::close);
    }

    private void admit(Socket socket) throws IOException {
        if (clients.size() >= MAX_CONNECTIONS) {
            refused.incrementAndGet();
            try (socket) {
                // Before the handshake an error carries no SQL state.
                PacketChannel channel = new PacketChannel(socket.getInputStream(), socket.getOutputStream());
                channel.write(new PayloadWriter()
                        .int1(Protocol.ERROR_HEADER)
                        .int2(ErrorCode.TOO_MANY_CONNECTIONS.number())
                        .bytes(SqlText.encode("Too many connections")));
                channel.flush();
            }
            return;
        }
        clients.add(socket);
        accepted.incrementAndGet();
        try {
            threads.newThread(() -> serve(socket)).start();
        } catch (OutOfMemoryError noThread) {
            clients.remove(socket);
            Sockets.close(socket);
            throw noThread;
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            if (!serverSocket.isClosed()) {
                new ClientConnection(socket, door).serve();
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "a client's connection broke", e);
        } finally {
            clients.remove(socket);
        }
    }
}
