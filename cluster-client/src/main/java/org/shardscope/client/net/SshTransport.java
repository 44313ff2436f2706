package org.shardscope.client.net;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.client.session.SessionFactory;
import org.apache.sshd.common.io.AbstractIoWriteFuture;
import org.apache.sshd.common.io.IoService;
import org.apache.sshd.common.io.IoSession;
import org.apache.sshd.common.io.IoWriteFuture;
import org.apache.sshd.common.session.helpers.AbstractSession;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.common.util.closeable.AbstractCloseable;
import org.jspecify.annotations.Nullable;

/** Runs an SSH session over any socket. The library would reach a jump host's target through a listening port. */
final class SshTransport extends AbstractCloseable implements IoSession {
    private final Socket socket;
    private final Map<Object, Object> attributes = new ConcurrentHashMap<>();
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofVirtual().name("ssh writer").factory());

    private SshTransport(Socket socket) {
        this.socket = socket;
    }

    /** Nothing that the server sends is read before {@code prepare} has run. */
    static ClientSession start(SshClient client, Socket socket, Consumer<ClientSession> prepare) throws IOException {
        SshTransport transport = new SshTransport(socket);
        SessionFactory handler = client.getSessionFactory();
        try {
            handler.sessionCreated(transport);
        } catch (Exception e) {
            transport.close(true);
            throw new IOException(e);
        }
        ClientSession session = (ClientSession) AbstractSession.getSession(transport);
        prepare.accept(session);
        Thread.ofPlatform().daemon().name("ssh reader").start(() -> transport.read(handler, session));
        return session;
    }

    private void read(SessionFactory handler, ClientSession session) {
        byte[] buffer = new byte[32 << 10];
        try {
            InputStream in = socket.getInputStream();
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                handler.messageReceived(this, new ByteArrayBuffer(buffer, 0, length));
            }
        } catch (Exception e) {
            session.exceptionCaught(e);
        } finally {
            session.close(true);
        }
    }

    @Override
    public IoWriteFuture writeBuffer(Buffer buffer) throws IOException {
        byte[] bytes = buffer.getCompactData();
        AbstractIoWriteFuture written = new AbstractIoWriteFuture(socket, null) {};
        try {
            writer.execute(() -> {
                try {
                    socket.getOutputStream().write(bytes);
                    written.setValue(true);
                } catch (IOException e) {
                    written.setValue(e);
                }
            });
        } catch (RejectedExecutionException e) {
            throw new IOException("The SSH session is closed", e);
        }
        return written;
    }

    @Override
    protected void doCloseImmediately() {
        writer.shutdown();
        try {
            socket.close();
        } catch (IOException _) {
            // It is of no more use either way.
        }
        super.doCloseImmediately();
    }

    @Override
    public long getId() {
        return System.identityHashCode(this);
    }

    @Override
    public SocketAddress getRemoteAddress() {
        return socket.getRemoteSocketAddress();
    }

    @Override
    public SocketAddress getLocalAddress() {
        return InetSocketAddress.createUnresolved("localhost", 0);
    }

    @Override
    public @Nullable SocketAddress getAcceptanceAddress() {
        return null;
    }

    @Override
    public @Nullable IoService getService() {
        return null;
    }

    @Override
    public @Nullable Object getAttribute(Object key) {
        return attributes.get(key);
    }

    @Override
    public @Nullable Object setAttribute(Object key, Object value) {
        return attributes.put(key, value);
    }

    @Override
    public @Nullable Object setAttributeIfAbsent(Object key, Object value) {
        return attributes.putIfAbsent(key, value);
    }

    @Override
    public @Nullable Object removeAttribute(Object key) {
        return attributes.remove(key);
    }

    @Override
    public void shutdownOutputStream() {}

    @Override
    public void suspendRead() {}

    @Override
    public void resumeRead() {}
}
