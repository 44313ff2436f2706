package org.shardscope.engine.gateway.protocol;

import java.io.IOException;
import java.io.InputStream;
import org.shardscope.engine.wire.PacketChannel;
import org.shardscope.engine.wire.PayloadWriter;
import org.shardscope.engine.wire.Protocol;

/** A file that a client sends when asked, as packets of which the last is empty. */
final class UploadedFile extends InputStream {
    private final PacketChannel channel;
    private byte[] packet = {};
    private int at;
    private boolean ended;

    UploadedFile(PacketChannel channel, byte[] name) throws IOException {
        this.channel = channel;
        channel.write(new PayloadWriter().int1(Protocol.LOCAL_FILE_HEADER).bytes(name));
        channel.flush();
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? packet[at++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, packet.length - at);
        System.arraycopy(packet, at, into, offset, count);
        at += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        while (hasMore()) {
            at = packet.length;
        }
    }

    private boolean hasMore() throws IOException {
        if (at == packet.length && !ended) {
            packet = channel.read(ClientConnection.MAX_PAYLOAD);
            at = 0;
            ended = packet.length == 0;
        }
        return !ended;
    }
}
