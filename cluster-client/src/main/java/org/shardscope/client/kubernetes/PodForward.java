package org.shardscope.client.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.ForwardedSocket;

/**
 * One connection to a pod's port, over a WebSocket. A message's first byte is its channel, data or errors, and each
 * channel's first message only repeats the port.
 */
final class PodForward implements WebSocket.Listener, ForwardedSocket.Carrier {
    private static final byte DATA = 0;
    private static final int MOST_BYTES_IN_A_MESSAGE = 32 << 10;
    private static final int NORMAL_CLOSURE = 1000;
    private static final long PAUSE_NANOS = 200_000;

    private final String pod;
    private final ForwardedSocket socket;
    private final Consumer<PodForward> onClose;
    private final Set<Byte> greeted = ConcurrentHashMap.newKeySet();
    private volatile @Nullable WebSocket web;

    PodForward(String pod, Address address, Consumer<PodForward> onClose) {
        this.pod = pod;
        this.onClose = onClose;
        socket = new ForwardedSocket(address, this);
    }

    ForwardedSocket socket() {
        return socket;
    }

    @Override
    public void onOpen(WebSocket opened) {
        web = opened;
        if (socket.isClosed()) {
            close();
        }
    }

    @Override
    public void onMessage(WebSocket from, ByteBuffer message) {
        if (message.hasRemaining() && !socket.isClosed()) {
            byte channel = message.get();
            if (!greeted.add(channel) && message.hasRemaining()) {
                if (channel == DATA) {
                    socket.deliver(message);
                    return;
                }
                String why = UTF_8.decode(message).toString().strip();
                socket.end(new IOException(new ConnectFailure(
                        ConnectStage.REACH,
                        why.contains("connection refused")
                                ? "Nothing answers on that port of the pod " + pod + "."
                                : "The forward to the pod " + pod + " failed: " + why,
                        null)));
            }
        }
        from.request();
    }

    @Override
    public void onClose(WebSocket from, int code, String reason) {
        socket.end(null);
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
        socket.end(new IOException(failure));
    }

    @Override
    public void send(byte[] bytes, int offset, int length) throws IOException {
        WebSocket to = requireNonNull(web);
        for (int sent = 0; sent < length; sent += MOST_BYTES_IN_A_MESSAGE) {
            int count = Math.min(MOST_BYTES_IN_A_MESSAGE, length - sent);
            if (!to.send(ByteBuffer.allocate(count + 1)
                    .put(DATA)
                    .put(bytes, offset + sent, count)
                    .flip())) {
                throw new IOException("The forward to " + pod + " has ended");
            }
            // The JDK's WebSocket takes one message at a time, and the library does not tell when it has gone.
            while (to.queueSize() > 0 && !socket.isClosed()) {
                if (Thread.currentThread().isVirtual() && Thread.currentThread().isInterrupted()) {
                    socket.close();
                    throw new InterruptedIOException();
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    @Override
    public void taken() {
        requireNonNull(web).request();
    }

    @Override
    public void close() {
        onClose.accept(this);
        if (web instanceof WebSocket open) {
            open.sendClose(NORMAL_CLOSURE, "");
        }
    }
}
