package org.shardscope.client.net;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.sshd.client.channel.ChannelDirectTcpip;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.jspecify.annotations.Nullable;

/** Reaches addresses through an SSH server. A lost session is replaced when it is next needed. */
public final class SshTunnel implements NetworkPath {
    private static final Duration BETWEEN_LOGINS = Duration.ofSeconds(3);

    /** Asks whether to trust a server that has not been seen before. */
    @FunctionalInterface
    public interface NewHost {
        boolean trust(Address server, String fingerprint) throws InterruptedException;
    }

    private final SshDialer dialer;
    private final Lock dialling = new ReentrantLock();
    private volatile ClientSession session;
    private @Nullable ConnectFailure lastLoginFailure;
    private long lastLoginNanos;
    private volatile boolean closed;

    private SshTunnel(SshDialer dialer, ClientSession session) {
        this.dialer = dialer;
        this.session = session;
    }

    /** Blocks until it has logged in, by a path that stays the caller's to close. A server whose key has changed is refused without a question. */
    public static SshTunnel open(SshLogin login, NetworkPath via, KnownHosts knownHosts, NewHost question)
            throws ConnectFailure, InterruptedException {
        SshDialer dialer = new SshDialer(login, via, knownHosts);
        try {
            return new SshTunnel(dialer, dialer.dial(question));
        } catch (ConnectFailure | InterruptedException | RuntimeException e) {
            dialer.close();
            throw e;
        }
    }

    @Override
    public Socket dial(Address address) throws ConnectFailure, InterruptedException {
        ChannelDirectTcpip channel = channelTo(address);
        return ForwardedSocket.over(
                address, channel.getInvertedOut(), channel.getInvertedIn(), () -> channel.close(false));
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
            if (closed) {
                throw new ConnectFailure(ConnectStage.REACH, "The SSH tunnel is closed.", null);
            }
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

    @Override
    public void close() {
        closed = true;
        session.close(true);
        dialer.close();
    }
}
