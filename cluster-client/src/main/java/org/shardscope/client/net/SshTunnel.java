package org.shardscope.client.net;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.sshd.client.channel.ChannelDirectTcpip;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Worker;

/**
 * Reaches addresses through an SSH server, as {@code ssh -L} does: each gets a port on loopback. A lost session is
 * replaced when it is next needed, behind the same ports.
 */
public final class SshTunnel implements NetworkPath, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SshTunnel.class.getName());
    private static final Duration BETWEEN_LOGINS = Duration.ofSeconds(3);

    /** Asks whether to trust a server that has not been seen before. */
    @FunctionalInterface
    public interface NewHost {
        boolean trust(Address server, String fingerprint) throws InterruptedException;
    }

    private final SshDialer dialer;
    private final List<Worker> acceptors = new ArrayList<>();
    private final Map<Address, ServerSocket> entrances = new HashMap<>();
    private final Map<Address, ConnectFailure> failures = new ConcurrentHashMap<>();
    private final Lock dialling = new ReentrantLock();
    private ClientSession session;
    private @Nullable ConnectFailure lastLoginFailure;
    private long lastLoginNanos;
    private boolean closed;

    private SshTunnel(SshDialer dialer, ClientSession session) {
        this.dialer = dialer;
        this.session = session;
    }

    /** Blocks until it has logged in. A server whose key has changed is refused without a question. */
    public static SshTunnel open(SshLogin login, KnownHosts knownHosts, NewHost question)
            throws ConnectFailure, InterruptedException {
        SshDialer dialer = new SshDialer(login, knownHosts);
        try {
            return new SshTunnel(dialer, dialer.dial(question));
        } catch (ConnectFailure | InterruptedException | RuntimeException e) {
            dialer.close();
            throw e;
        }
    }

    @Override
    public synchronized Address entrance(Address address) throws ConnectFailure {
        if (closed) {
            throw new ConnectFailure(ConnectStage.REACH, "The SSH tunnel is closed.", null);
        }
        ServerSocket listener = entrances.get(address);
        if (listener == null) {
            listener = listen(address);
            entrances.put(address, listener);
        }
        return new Address(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    @Override
    public ConnectFailure explain(Address address, Throwable failure) {
        ConnectFailure own = failures.get(address);
        return own == null ? NetworkPath.super.explain(address, failure) : own;
    }

    private ServerSocket listen(Address target) throws ConnectFailure {
        try {
            ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
            acceptors.add(Worker.looping("tunnel to " + target, Duration.ofSeconds(1), () -> {
                Socket socket = listener.accept();
                Thread.ofVirtual().start(() -> relay(socket, target));
                return Duration.ZERO;
            }));
            return listener;
        } catch (IOException e) {
            throw new ConnectFailure(ConnectStage.REACH, "The SSH tunnel cannot open a port on this machine.", e);
        }
    }

    private void relay(Socket socket, Address target) {
        // The failure is noted before the socket closes, which is what makes its user ask for it.
        try (socket) {
            ChannelDirectTcpip channel;
            try {
                channel = channelTo(target);
                failures.remove(target);
            } catch (ConnectFailure e) {
                failures.put(target, e);
                return;
            }
            socket.setTcpNoDelay(true);
            InputStream requests = socket.getInputStream();
            Thread.ofVirtual().start(() -> {
                copy(requests, channel.getInvertedIn());
                channel.close(false);
            });
            copy(channel.getInvertedOut(), socket.getOutputStream());
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.DEBUG, "A tunnelled connection ended", e);
        }
    }

    private ChannelDirectTcpip channelTo(Address target) throws ConnectFailure, InterruptedException {
        ClientSession current = session();
        try {
            ChannelDirectTcpip channel = current.createDirectTcpipChannel(
                    SshdSocketAddress.LOCALHOST_ADDRESS, new SshdSocketAddress(target.host(), target.port()));
            try {
                channel.open().verify(SshDialer.TIMEOUT);
            } catch (IOException e) {
                channel.close(true);
                throw e;
            }
            return channel;
        } catch (IOException | IllegalStateException e) {
            throw new ConnectFailure(
                    ConnectStage.REACH, "The SSH server cannot reach it, or does not allow forwarding.", e);
        }
    }

    private ClientSession session() throws ConnectFailure, InterruptedException {
        dialling.lockInterruptibly();
        try {
            if (session.isOpen()) {
                return session;
            }
            // Repeating a refused login would get the account locked.
            if (lastLoginFailure != null
                    && (lastLoginFailure.stage() == ConnectStage.LOGIN
                            || System.nanoTime() - lastLoginNanos < BETWEEN_LOGINS.toNanos())) {
                throw new ConnectFailure(ConnectStage.REACH, String.valueOf(lastLoginFailure.getMessage()), null);
            }
            try {
                session = dialer.dial((_, _) -> false);
                lastLoginFailure = null;
                return session;
            } catch (ConnectFailure e) {
                lastLoginFailure = e;
                lastLoginNanos = System.nanoTime();
                throw new ConnectFailure(ConnectStage.REACH, String.valueOf(e.getMessage()), e);
            }
        } finally {
            dialling.unlock();
        }
    }

    /** Flushes each piece, since a channel holds back what does not fill a packet. */
    private static void copy(InputStream from, OutputStream to) {
        byte[] buffer = new byte[16 << 10];
        try {
            for (int length = from.read(buffer); length >= 0; length = from.read(buffer)) {
                to.write(buffer, 0, length);
                to.flush();
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "A tunnelled connection ended", e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        acceptors.forEach(Worker::stop);
        for (ServerSocket listener : entrances.values()) {
            try {
                listener.close();
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "A tunnel's port did not close", e);
            }
        }
        dialer.close();
    }
}
