package org.shardscope.app.advise.workload;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Reader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's lines, one at a time. Interrupting the thread ends the reading. */
final class LogLines {
    /** No server takes a longer statement by default. */
    static final int MAX_STATEMENT_LENGTH = 64 << 20;

    private static final int HEAD_LENGTH = 16 << 10;

    private final BufferedReader reader;
    private long number;
    private long readSinceLine;

    LogLines(Reader text) throws IOException {
        reader = new BufferedReader(new FilterReader(text) {
            @Override
            public int read(char[] into, int offset, int length) throws IOException {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("cancelled");
                }
                requireFits(readSinceLine);
                int count = super.read(into, offset, length);
                readSinceLine += count;
                return count;
            }
        });
        reader.mark(1);
        if (reader.read() != '\uFEFF') {
            reader.reset();
        }
    }

    /** The first lines, which are still to be read afterwards. */
    List<String> head() throws IOException {
        reader.mark(HEAD_LENGTH + 1);
        StringBuilder head = new StringBuilder();
        for (int c; head.length() < HEAD_LENGTH && (c = reader.read()) >= 0; ) {
            head.append((char) c);
        }
        reader.reset();
        return head.toString().lines().toList();
    }

    @Nullable
    String next() throws IOException {
        number++;
        readSinceLine = 0;
        return reader.readLine();
    }

    /** Of the line that {@link #next} gave last, from 1. */
    long number() {
        return number;
    }

    void requireFits(long statementLength) throws IOException {
        if (statementLength > MAX_STATEMENT_LENGTH) {
            throw new IOException("the statement around line " + number + " is longer than 64 MB");
        }
    }
}
