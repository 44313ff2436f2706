package org.shardscope.engine.plan.context;

import org.shardscope.collations.Collation;

/**
 * How values are held in the column store. It has only integers and strings to compute with, so none of its own rules
 * for decimals, dates or collations can reach a result.
 */
public sealed interface ColumnEncoding {
    /** An integer or decimal, times ten to its scale, in 64 bits or, if {@code wide}, in 128. */
    record Scaled(int scale, boolean wide) implements ColumnEncoding {}

    /** A {@link Plain#DATE} shifted left by {@link PackedTimes#CLOCK_BITS}, over the time of day. */
    record DateTime(int fractionDigits) implements ColumnEncoding {}

    /** UTF-8 text. If {@code keyed}, a second column holds bytes that are equal just when the collation says so. */
    record Text(Collation collation, boolean keyed) implements ColumnEncoding {}

    enum Plain implements ColumnEncoding {
        /** As {@link PackedTimes} packs it, which keeps zero and invalid dates and their order. */
        DATE,
        DOUBLE,
        /** As the server sent them. */
        BYTES
    }

    default String sqlType() {
        return switch (this) {
            case Scaled number -> number.wide ? "HUGEINT" : "BIGINT";
            case DateTime _ -> "BIGINT";
            case Text _ -> "VARCHAR";
            case Plain.DATE -> "INTEGER";
            case Plain.DOUBLE -> "DOUBLE";
            case Plain.BYTES -> "BLOB";
        };
    }
}
