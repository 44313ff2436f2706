package org.shardscope.engine.catalog.vindex;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arithmetic of a computed vindex. */
public interface KeyFunction {
    /** What a function reads of a value, and so which values it cannot tell apart. */
    enum Input {
        /** An unsigned decimal number. */
        NUMBER,
        BYTES,
        /** UTF-8 text, without regard to case, accents and trailing spaces. */
        LOOSE_TEXT,
        NOTHING
    }

    int cost();

    default int columnCount() {
        return 1;
    }

    Input input(int column);

    /** The keyspace id, or null if the values have none. */
    byte @Nullable [] apply(List<VindexValue> values);

    /** The bytes that begin every id whose first columns have these values, or null if there is no such id. */
    default byte @Nullable [] prefix(List<VindexValue> leading) {
        return new byte[0];
    }
}
