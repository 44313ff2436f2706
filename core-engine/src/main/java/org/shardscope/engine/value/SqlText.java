package org.shardscope.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * SQL as a string that loses no byte. Drivers and dumps put raw binary inside quotes, so a byte that is not UTF-8
 * is kept as the lone surrogate U+DC00 + byte, and turns back into that byte on its way to a server.
 */
public final class SqlText {
    private static final int RAW_BYTE_BASE = 0xDC00;

    private SqlText() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (RAW_BYTE_BASE + (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    /** As {@link #decode}, but nothing beyond ASCII is taken for a character. */
    public static String raw(byte[] bytes) {
        StringBuilder text = new StringBuilder(bytes.length);
        for (byte b : bytes) {
            text.append((char) (b >= 0 ? b : RAW_BYTE_BASE + (b & 0xFF)));
        }
        return text.toString();
    }

    public static byte[] encode(String text) {
        int raw = nextRawByte(text, 0);
        if (raw < 0) {
            return text.getBytes(UTF_8);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(text.length());
        int start = 0;
        for (; raw >= 0; start = raw + 1, raw = nextRawByte(text, start)) {
            out.writeBytes(text.substring(start, raw).getBytes(UTF_8));
            out.write(text.charAt(raw) - RAW_BYTE_BASE);
        }
        out.writeBytes(text.substring(start).getBytes(UTF_8));
        return out.toByteArray();
    }

    public static boolean hasRawBytes(String text) {
        return nextRawByte(text, 0) >= 0;
    }

    private static int nextRawByte(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            if (Character.isLowSurrogate(text.charAt(i))
                    && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) {
                return i;
            }
        }
        return -1;
    }
}
