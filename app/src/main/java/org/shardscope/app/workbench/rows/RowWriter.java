package org.shardscope.app.workbench.rows;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes a result in some format, a row at a time. */
public interface RowWriter {
    void row(byte[] @Nullable [] values) throws IOException;

    /** Ends the text, and leaves its writer open. */
    default void finish() throws IOException {}
}
