package org.shardscope.client.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes what a statement gives, as it arrives. A procedure may give several results. */
public interface ResultSink {
    /** A result begins. */
    default void columns(List<ResultColumn> columns) {}

    /** The bytes that the server sent, with text in UTF-8, and null for SQL NULL. */
    void row(byte[] @Nullable [] values);

    /** The statement gave no result. The count is of changed rows, as the {@code mysql} client has it. */
    default void affected(long count) {}

    /** The statement has ended without an error. */
    default void warnings(int count) {}
}
