package org.shardscope.engine.catalog.literal;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.vindex.VindexValue;

/** What is known of a value that a vindex would see. */
public sealed interface ValueMatch {
    record Value(VindexValue value) implements ValueMatch {}

    enum Unmatched implements ValueMatch {
        /** No value of the column equals the literal. */
        NO_ROW,
        /** Only a server can tell, or values with different keyspace ids could match. */
        CANNOT_TELL
    }

    static ValueMatch of(@Nullable VindexValue value) {
        return value == null ? Unmatched.CANNOT_TELL : new Value(value);
    }
}
