package org.shardscope.engine.catalog.literal;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Expression.Literal;

/**
 * Turns a literal into the value that a vindex sees, as one column would store or compare it. It answers only where
 * every server and every sql_mode agree. Text is seen as UTF-8, whatever the column's character set.
 */
public sealed interface ColumnValues permits NumberValues, StringValues, FormattedValues, UntypedValues {
    static ColumnValues of(Column column) {
        return switch (TypeFamily.of(column)) {
            case UNKNOWN -> new UntypedValues();
            case INTEGER, DECIMAL -> NumberValues.of(column);
            case TEXT, BINARY -> new StringValues(column);
            case FLOATING, ENUM, DATE, DATETIME, OTHER -> new FormattedValues(column);
        };
    }

    /** Whether values that the column finds equal always get one keyspace id. It is one of the vindex's columns. */
    static boolean keepsEqualTogether(ColumnVindex vindex, Column column) {
        return !(vindex.vindex() instanceof ComputedVindex computed)
                || of(column).equalValuesAgree(computed.function().input(vindex.indexOf(column.name())));
    }

    /** What the column holds once it is given this literal, which is not NULL; null if only a server can tell. */
    @Nullable
    VindexValue stored(Literal literal);

    /** A value with the keyspace id of every row where {@code column = literal}, for a vindex that reads so much. */
    default ValueMatch compared(Literal literal, KeyFunction.Input input) {
        return literal.kind() == Literal.Kind.NULL ? ValueMatch.Unmatched.NO_ROW : comparedNotNull(literal, input);
    }

    /** As {@link #compared}, for a literal that is not NULL. */
    ValueMatch comparedNotNull(Literal literal, KeyFunction.Input input);

    /** Whether values of the column that compare equal always look alike to a vindex that reads so much. */
    boolean equalValuesAgree(KeyFunction.Input input);

    /** Refuses to store a value that {@link #compared} would send a search past. */
    default void requireFindable(VindexValue value, KeyFunction.Input input) {}

    static VindexValue ofCell(Column column, byte @Nullable [] cell) {
        return cell == null ? VindexValue.NULL : of(column).ofCell(cell);
    }

    /** The value of a cell that a server sent for the column, with any text converted to UTF-8. */
    default VindexValue ofCell(byte[] cell) {
        return VindexValue.ofBytes(cell);
    }
}
