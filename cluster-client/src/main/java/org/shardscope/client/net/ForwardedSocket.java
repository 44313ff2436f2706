package org.shardscope.client.net;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A socket that exists only in this process, and whose bytes a tunnel carries. */
public final class ForwardedSocket extends Socket {
    private static final int PIECE_BYTES = 32 << 10;
    private static final int PIECES_READ_AHEAD = 4;

    /** What carries the bytes. */
    public interface Carrier {
        /** Blocks while the other end is not taking more. */
        void send(byte[] bytes, int offset, int length) throws IOException;

        /** One delivered piece has been taken. A carrier that waits for this keeps a slow reader's backlog small. */
        void taken();

        /** Does not block, and is called once. */
        void close();
    }

    private record Piece(
            ByteBuffer bytes, boolean last, @Nullable IOException failure) {}

    private final BlockingQueue<Piece> arrived = new LinkedBlockingQueue<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Address address;
    private final Carrier carrier;
    private final InputStream in = new Incoming();
    private volatile int timeoutMillis;
    private volatile @Nullable IOException failure;

    public ForwardedSocket(Address address, Carrier carrier) {
        this.address = address;
        this.carrier = carrier;
    }

    /** Over a pair of streams, which have no timeouts of their own. */
    static ForwardedSocket over(Address address, InputStream from, OutputStream to, Runnable closer) {
        Semaphore room = new Semaphore(PIECES_READ_AHEAD);
        ForwardedSocket socket = new ForwardedSocket(address, new Carrier() {
            @Override
            public void send(byte[] bytes, int offset, int length) throws IOException {
                to.write(bytes, offset, length);
                to.flush();
            }

            @Override
            public void taken() {
                room.release();
            }

            @Override
            public void close() {
                room.release();
                closer.run();
            }
        });
        // A read from a process would pin a virtual thread to its carrier.
        Thread.ofPlatform().daemon().name("tunnel to " + address).start(() -> socket.pump(from, room));
        return socket;
    }

    private void pump(InputStream from, Semaphore room) {
        byte[] buffer = new byte[PIECE_BYTES];
        try {
            for (int length = from.read(buffer); length >= 0 && !isClosed(); length = from.read(buffer)) {
                deliver(ByteBuffer.wrap(Arrays.copyOf(buffer, length)));
                room.acquireUninterruptibly();
            }
            end(null);
        } catch (IOException e) {
            end(e);
        }
    }

    /** Keeps the buffer. Does not block. */
    public void deliver(ByteBuffer bytes) {
        arrived.add(new Piece(bytes, false, null));
    }

    /** Nothing more will arrive. What has been delivered is still read first. */
    public void end(@Nullable IOException why) {
        if (failure == null) {
            failure = why;
        }
        arrived.add(new Piece(ByteBuffer.allocate(0), true, why));
    }

    private final class Incoming extends InputStream {
        private volatile Piece current = new Piece(ByteBuffer.allocate(0), false, null);

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (length > 0 && !current.bytes().hasRemaining() && !current.last()) {
                current = next();
                carrier.taken();
            }
            requireOpen();
            if (current.failure() instanceof IOException why) {
                throw why;
            }
            int count = Math.min(length, current.bytes().remaining());
            current.bytes().get(into, offset, count);
            return current.last() ? -1 : count;
        }

        private Piece next() throws IOException {
            try {
                Piece piece = timeoutMillis == 0 ? arrived.take() : arrived.poll(timeoutMillis, TimeUnit.MILLISECONDS);
                if (piece == null) {
                    throw new SocketTimeoutException("Read timed out");
                }
                return piece;
            } catch (InterruptedException _) {
                // As a real socket: an interrupt ends it on a virtual thread, and is only kept on any other.
                try {
                    if (Thread.currentThread().isVirtual()) {
                        close();
                        throw new InterruptedIOException("Closed by interrupt");
                    }
                    return next();
                } finally {
                    Thread.currentThread().interrupt();
                }
            }
        }

        @Override
        public int available() {
            return current.bytes().remaining();
        }

        @Override
        public void close() {
            ForwardedSocket.this.close();
        }
    }

    private void requireOpen() throws SocketException {
        if (isClosed()) {
            throw new SocketException("Socket closed");
        }
    }

    @Override
    public InputStream getInputStream() {
        return in;
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                requireOpen();
                boolean interrupted = !Thread.currentThread().isVirtual() && Thread.interrupted();
                try {
                    carrier.send(bytes, offset, length);
                } catch (IOException e) {
                    throw requireNonNullElse(failure, e);
                } finally {
                    if (interrupted) {
                        Thread.currentThread().interrupt();
                    }
                }
            }

            @Override
            public void close() {
                ForwardedSocket.this.close();
            }
        };
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            end(null);
            carrier.close();
        }
    }

    @Override
    public boolean isClosed() {
        return closed.get();
    }

    @Override
    public boolean isConnected() {
        return true;
    }

    @Override
    public void setSoTimeout(int millis) {
        timeoutMillis = millis;
    }

    @Override
    public int getSoTimeout() {
        return timeoutMillis;
    }

    /** TLS asks on closing, and the inherited method would open a real socket to answer. */
    @Override
    public int getSoLinger() {
        return -1;
    }

    @Override
    public void shutdownInput() {}

    @Override
    public void shutdownOutput() {}

    @Override
    public @Nullable InetAddress getInetAddress() {
        return null;
    }

    @Override
    public int getPort() {
        return address.port();
    }

    @Override
    public SocketAddress getRemoteSocketAddress() {
        return InetSocketAddress.createUnresolved(address.host(), address.port());
    }

    @Override
    public String toString() {
        return "tunnel to " + address;
    }
}
