package org.shardscope.collations.table;

/** How a collation applies its tables. */
public enum Scheme {
    /** Each level's weights follow the last's. */
    PLAIN,
    /** As {@link #PLAIN}, with a zero weight between levels: MySQL's 0900 family. */
    SEPARATED,
    /** The table weighs bytes, not characters. */
    BYTES
}
