package org.shardscope.client.net;

import com.google.common.collect.Streams;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.sshd.agent.SshAgent;
import org.apache.sshd.agent.SshAgentFactory;
import org.apache.sshd.agent.SshAgentServer;
import org.apache.sshd.agent.common.AbstractAgentProxy;
import org.apache.sshd.common.FactoryManager;
import org.apache.sshd.common.channel.ChannelFactory;
import org.apache.sshd.common.session.ConnectionService;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;

/** Has the user's ssh-agent sign. The library's own client needs a native library. The agent is never forwarded. */
final class SshAgentClient extends AbstractAgentProxy {
    private static final int MOST_REPLY_BYTES = 256 << 10;

    private final Path socket;
    private final Predicate<PublicKey> wanted;

    private SshAgentClient(Path socket, Predicate<PublicKey> wanted) {
        super(null);
        this.socket = socket;
        this.wanted = wanted;
    }

    static SshAgentFactory at(Path socket, Predicate<PublicKey> wanted) {
        return new SshAgentFactory() {
            @Override
            public List<ChannelFactory> getChannelForwardingFactories(FactoryManager manager) {
                return List.of();
            }

            @Override
            public SshAgent createClient(Session session, FactoryManager manager) {
                return new SshAgentClient(socket, wanted);
            }

            @Override
            public SshAgentServer createServer(ConnectionService service) throws IOException {
                throw new IOException("The agent is not forwarded");
            }
        };
    }

    /** An agent that has gone has no keys, as for ssh. */
    @Override
    public Iterable<? extends Map.Entry<PublicKey, String>> getIdentities() {
        try {
            return Streams.stream(super.getIdentities())
                    .filter(key -> wanted.test(key.getKey()))
                    .toList();
        } catch (IOException _) {
            return List.of();
        }
    }

    @Override
    protected Buffer request(Buffer request) throws IOException {
        try (ByteChannel agent = socket.toString().startsWith("\\\\")
                ? new RandomAccessFile(socket.toFile(), "rw").getChannel()
                : SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            Channels.newOutputStream(agent).write(request.array(), request.rpos(), request.available());
            DataInputStream in = new DataInputStream(Channels.newInputStream(agent));
            return new ByteArrayBuffer(in.readNBytes(Math.clamp(in.readInt(), 0, MOST_REPLY_BYTES)));
        }
    }

    @Override
    public boolean isOpen() {
        return true;
    }
}
