package org.shardscope.engine.control.dump;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlText;

/**
 * A file's lines, one at a time. Dumps and logs have raw binary in their strings, so a line is {@link SqlText}, and its
 * reader decides where a byte that is not UTF-8 is a mistake. Interrupting the thread ends the reading.
 */
public final class TextLines {
    /** No server takes a longer statement by default. */
    static final int MAX_STATEMENT_LENGTH = 64 << 20;

    private static final int BLOCK = 64 << 10;

    private final InputStream in;
    private final byte[] block = new byte[BLOCK];
    private final String head;
    private final char lineEnd;
    private Consumer<String> observer = _ -> {};
    private int position;
    private int limit;
    private long number;

    TextLines(InputStream in) throws IOException {
        this.in = in;
        fill();
        String start = SqlText.decode(block, 0, limit);
        if (start.substring(0, Math.min(16, start.length())).contains("\0")) {
            throw new IOException("it is not UTF-8 text. Save it as UTF-8, or unpack it");
        }
        boolean marked = start.startsWith("\uFEFF");
        position = marked ? 3 : 0;
        head = start.substring(marked ? 1 : 0);
        lineEnd = head.indexOf('\n') < 0 && head.indexOf('\r') >= 0 ? '\r' : '\n';
    }

    public static IOException notUtf8(long line) {
        return new IOException("line " + line + " is not UTF-8 text. Save the file as UTF-8");
    }

    /** The start of the file, which is still to be read afterwards. */
    public String head() {
        return head;
    }

    void observe(Consumer<String> eachLine) {
        observer = eachLine;
    }

    public @Nullable String next() throws IOException {
        number++;
        ByteArrayOutputStream earlier = new ByteArrayOutputStream(0);
        while (position < limit || fill()) {
            int start = position;
            int end = start;
            while (end < limit && block[end] != lineEnd) {
                end++;
            }
            position = end + 1;
            if (end < limit && earlier.size() == 0) {
                return seen(SqlText.decode(block, start, end - start));
            }
            earlier.write(block, start, end - start);
            requireFits(earlier.size());
            if (end < limit) {
                break;
            }
        }
        return earlier.size() == 0 ? null : seen(SqlText.decode(earlier.toByteArray()));
    }

    private String seen(String line) {
        observer.accept(line);
        return line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
    }

    private boolean fill() throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("cancelled");
        }
        position = 0;
        limit = in.readNBytes(block, 0, BLOCK);
        return limit > 0;
    }

    /** Of the line that {@link #next} gave last, from 1. */
    public long number() {
        return number;
    }

    public void requireFits(long statementLength) throws IOException {
        if (statementLength > MAX_STATEMENT_LENGTH) {
            throw new IOException("the statement around line " + number + " is longer than 64 MB");
        }
    }
}
