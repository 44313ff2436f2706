package org.shardscope.engine.wire;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Frames payloads as packets over a pair of streams. One thread uses it at a time, so it buffers without locks. */
public final class PacketChannel {
    /** A payload of this length or more is split over several packets. */
    public static final int MAX_FRAME = 0xFF_FFFF;

    private static final int BUFFER_SIZE = 16 * 1024;
    private static final int HEADER_SIZE = 4;

    private final InputStream in;
    private final OutputStream out;
    private final byte[] input = new byte[BUFFER_SIZE];
    private final byte[] output = new byte[BUFFER_SIZE];
    private int inputAt;
    private int inputEnd;
    private int outputEnd;
    private int sequence;

    public PacketChannel(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    /** Sets the number of the next packet written. A command starts at 0; a reply continues from what was read. */
    public void sequence(int next) {
        sequence = next;
    }

    /** Reads one payload. One longer than {@code limit} is refused from its header, and the channel is then spent. */
    public byte[] read(int limit) throws IOException {
        byte[] payload = {};
        int frame;
        do {
            frame = readByte() | readByte() << 8 | readByte() << 16;
            sequence = readByte() + 1;
            int start = payload.length;
            if (frame > limit - start) {
                throw new SqlError(ErrorCode.PACKET_TOO_LARGE, "Got a packet bigger than 'max_allowed_packet' bytes");
            }
            payload = Arrays.copyOf(payload, start + frame);
            readFully(payload, start);
        } while (frame == MAX_FRAME);
        return payload;
    }

    /** Waits until there is input, and leaves it for {@link #read}. */
    public void awaitInput() throws IOException {
        if (inputAt == inputEnd) {
            fill();
        }
    }

    /** Hands over bytes that were read ahead, for a layer such as TLS that takes over the stream. */
    public byte[] takeUnread() {
        byte[] unread = Arrays.copyOfRange(input, inputAt, inputEnd);
        inputAt = inputEnd;
        return unread;
    }

    public void write(PayloadWriter payload) throws IOException {
        write(payload.array(), payload.length());
    }

    public void write(byte[] payload, int length) throws IOException {
        int at = 0;
        int frame;
        do {
            frame = Math.min(length - at, MAX_FRAME);
            if (outputEnd + HEADER_SIZE > BUFFER_SIZE) {
                flush();
            }
            output[outputEnd++] = (byte) frame;
            output[outputEnd++] = (byte) (frame >> 8);
            output[outputEnd++] = (byte) (frame >> 16);
            output[outputEnd++] = (byte) sequence++;
            writeBytes(payload, at, frame);
            at += frame;
        } while (frame == MAX_FRAME);
    }

    public void flush() throws IOException {
        if (outputEnd > 0) {
            out.write(output, 0, outputEnd);
            outputEnd = 0;
        }
    }

    private void writeBytes(byte[] bytes, int offset, int length) throws IOException {
        if (length > BUFFER_SIZE - outputEnd) {
            flush();
            if (length > BUFFER_SIZE) {
                out.write(bytes, offset, length);
                return;
            }
        }
        System.arraycopy(bytes, offset, output, outputEnd, length);
        outputEnd += length;
    }

    private int readByte() throws IOException {
        awaitInput();
        return input[inputAt++] & 0xFF;
    }

    private void readFully(byte[] into, int from) throws IOException {
        int at = from;
        while (at < into.length) {
            awaitInput();
            int count = Math.min(into.length - at, inputEnd - inputAt);
            System.arraycopy(input, inputAt, into, at, count);
            inputAt += count;
            at += count;
        }
    }

    private void fill() throws IOException {
        int count = in.read(input);
        if (count < 0) {
            throw new EOFException("the other side closed the connection");
        }
        inputAt = 0;
        inputEnd = count;
    }
}
