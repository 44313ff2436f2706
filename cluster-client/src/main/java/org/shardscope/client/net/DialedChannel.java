package org.shardscope.client.net;

import static java.util.Objects.requireNonNull;

import io.grpc.ChannelCredentials;
import io.grpc.ManagedChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.buffer.ByteBufUtil;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.AbstractChannel;
import io.grpc.netty.shaded.io.netty.channel.ChannelConfig;
import io.grpc.netty.shaded.io.netty.channel.ChannelMetadata;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.ChannelOutboundBuffer;
import io.grpc.netty.shaded.io.netty.channel.ChannelPromise;
import io.grpc.netty.shaded.io.netty.channel.DefaultChannelConfig;
import io.grpc.netty.shaded.io.netty.channel.DefaultEventLoop;
import io.grpc.netty.shaded.io.netty.channel.EventLoop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Carries gRPC over a {@link NetworkPath}'s socket. HTTP/2's own flow control bounds what waits in either direction. */
public final class DialedChannel extends AbstractChannel {
    private static final ChannelMetadata METADATA = new ChannelMetadata(false);
    private static final EventLoop LOOP =
            new DefaultEventLoop(Thread.ofPlatform().name("grpc").daemon().factory());

    private final NetworkPath path;
    private final Address address;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofVirtual().name("grpc writer").factory());
    private final ChannelConfig config = new DefaultChannelConfig(this) {
        /** Netty would warn of each socket option that it cannot set. */
        @Override
        public <T> boolean setOption(ChannelOption<T> option, T value) {
            var _ = super.setOption(option, value);
            return true;
        }
    };
    private volatile @Nullable Socket socket;
    private volatile boolean active;
    private volatile boolean closed;

    private DialedChannel(NetworkPath path, Address address) {
        super(null);
        this.path = path;
        this.address = address;
    }

    public static ManagedChannelBuilder<?> builder(NetworkPath path, Address address, ChannelCredentials credentials) {
        return NettyChannelBuilder.forAddress(unresolved(address), credentials)
                .channelFactory(() -> new DialedChannel(path, address), InetSocketAddress.class)
                .eventLoopGroup(LOOP);
    }

    private static SocketAddress unresolved(Address address) {
        return InetSocketAddress.createUnresolved(address.host(), address.port());
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new AbstractUnsafe() {
            @Override
            public void connect(SocketAddress remote, SocketAddress local, ChannelPromise connected) {
                Thread.ofVirtual().name("grpc reader").start(() -> dialAndRead(connected));
            }
        };
    }

    private void dialAndRead(ChannelPromise connected) {
        try (Socket dialed = path.dial(address)) {
            socket = dialed;
            LOOP.execute(() -> {
                active = true;
                if (connected.trySuccess()) {
                    pipeline().fireChannelActive();
                }
            });
            byte[] buffer = new byte[32 << 10];
            InputStream in = dialed.getInputStream();
            for (int length = 0; length >= 0 && !closed; length = in.read(buffer)) {
                if (length > 0) {
                    ByteBuf piece = Unpooled.wrappedBuffer(Arrays.copyOf(buffer, length));
                    LOOP.execute(() -> pipeline().fireChannelRead(piece).fireChannelReadComplete());
                }
            }
        } catch (ConnectFailure | IOException | InterruptedException | RuntimeException e) {
            LOOP.execute(() -> {
                if (!connected.tryFailure(e) && !closed) {
                    pipeline().fireExceptionCaught(e);
                }
            });
        } finally {
            LOOP.execute(() -> unsafe().close(unsafe().voidPromise()));
        }
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer pending) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (pending.current() instanceof ByteBuf piece) {
            bytes.writeBytes(ByteBufUtil.getBytes(piece));
            pending.remove();
        }
        Socket open = requireNonNull(socket);
        writer.execute(() -> {
            try {
                open.getOutputStream().write(bytes.toByteArray());
            } catch (IOException _) {
                // The reader finds the connection broken too, and may learn why.
            }
        });
    }

    @Override
    protected void doClose() throws IOException {
        closed = true;
        writer.shutdownNow();
        if (socket instanceof Socket open) {
            open.close();
        }
    }

    @Override
    protected void doDisconnect() throws IOException {
        doClose();
    }

    @Override
    protected void doBind(SocketAddress local) {
        throw new UnsupportedOperationException("It has no address of its own");
    }

    @Override
    protected void doBeginRead() {}

    @Override
    protected boolean isCompatible(EventLoop loop) {
        return true;
    }

    @Override
    protected SocketAddress localAddress0() {
        return unresolved(new Address("localhost", 0));
    }

    @Override
    protected SocketAddress remoteAddress0() {
        return unresolved(address);
    }

    @Override
    public ChannelConfig config() {
        return config;
    }

    @Override
    public boolean isOpen() {
        return !closed;
    }

    @Override
    public boolean isActive() {
        return active && !closed;
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }
}
