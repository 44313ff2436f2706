package org.shardscope.engine.exec.read;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;

/** Rows that do not fit in memory, in a private temporary file that is gone once closed. */
final class SpillFile implements Cursor {
    private static final int BUFFER_BYTES = 32 << 10;

    private final FileChannel file;
    private final DataInputStream in;
    private int columns;
    private long unread;

    private SpillFile() throws IOException {
        file = FileChannel.open(Files.createTempFile("shardscope-rows", null), READ, WRITE, DELETE_ON_CLOSE);
        in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file), BUFFER_BYTES));
    }

    /** Writes out the remaining rows, and returns a cursor that reads them back. */
    static SpillFile of(Cursor rows) {
        try {
            SpillFile spill = new SpillFile();
            try {
                spill.write(rows);
                return spill;
            } catch (IOException | RuntimeException failure) {
                spill.close();
                throw failure;
            }
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    private void write(Cursor rows) throws IOException {
        var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
        for (Row row = rows.next(); row != null; row = rows.next()) {
            out.writeInt(row.payload().length);
            out.write(row.payload());
            columns = row.size();
            unread++;
        }
        out.flush();
        file.position(0);
    }

    @Override
    public @Nullable Row next() {
        if (unread == 0) {
            return null;
        }
        unread--;
        try {
            byte[] payload = new byte[in.readInt()];
            in.readFully(payload);
            return new Row(payload, columns);
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    private static SqlError failed(IOException cause) {
        return new SqlError(
                ErrorCode.CANNOT_WRITE_FILE, "Cannot use a temporary file for rows that exceed memory: " + cause);
    }
}
