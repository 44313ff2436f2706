package org.shardscope.engine.catalog;

import org.jspecify.annotations.Nullable;

/** What is known of a value that a vindex would see. */
public sealed interface Match {
    record Value(VindexValue value) implements Match {}

    enum Unmatched implements Match {
        /** No value of the column equals the literal. */
        NO_ROW,
        /** Only a server can tell, or values with different keyspace ids could match. */
        CANNOT_TELL
    }

    static Match of(@Nullable VindexValue value) {
        return value == null ? Unmatched.CANNOT_TELL : new Value(value);
    }
}
