package org.shardscope.app.workbench.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.workbench.rows.RowWriter;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;

/** Writes a query's rows as they arrive. */
final class FileSink implements ResultSink {
    interface Opener {
        RowWriter open(List<ResultColumn> columns) throws IOException;
    }

    private final Opener opener;
    private @Nullable RowWriter writer;
    private long rows;

    FileSink(Opener opener) {
        this.opener = opener;
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        try {
            writer = opener.open(columns);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void row(byte[] @Nullable [] values) {
        try {
            requireNonNull(writer).row(values);
            rows++;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns how many rows were written. */
    long finish() throws IOException {
        if (writer == null) {
            throw new IOException("The statement gave no result.");
        }
        writer.finish();
        return rows;
    }
}
