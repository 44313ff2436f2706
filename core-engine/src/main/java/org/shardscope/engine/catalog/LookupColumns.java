package org.shardscope.engine.catalog;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.literal.NumberValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;

/** Compares the columns of a lookup table with those whose values it holds. */
public final class LookupColumns {
    private LookupColumns() {}

    /** Why the table could miss a row that the column of {@code user} would match, or null if it could not. */
    public static @Nullable String mismatch(LookupVindex lookup, Table user, ColumnVindex vindex, Table backing) {
        for (int i = 0; i < Math.min(lookup.from().size(), vindex.columns().size()) && backing.columnsComplete(); i++) {
            Column own = user.column(vindex.columns().get(i));
            Column copy = backing.findColumn(lookup.from().get(i));
            if (copy == null) {
                return "the lookup table %s has no column %s"
                        .formatted(backing.name(), lookup.from().get(i));
            }
            if (!holdsValuesOf(own, copy) && !lookup.digestsValues()) {
                return "the lookup column %s.%s must have the type and collation of %s.%s: %s %s"
                        .formatted(
                                backing.name(),
                                copy.name(),
                                user.name(),
                                own.name(),
                                own.columnType(),
                                Objects.toString(own.collation(), ""))
                        .strip();
            }
        }
        return null;
    }

    public static boolean holdsValuesOf(Column own, Column copy) {
        TypeFamily family = TypeFamily.of(own);
        if (family == TypeFamily.UNKNOWN
                || (own.columnType().equals(copy.columnType()) && Objects.equals(own.collation(), copy.collation()))) {
            return true;
        }
        return family == TypeFamily.of(copy)
                && switch (family) {
                    case INTEGER ->
                        NumberValues.of(copy)
                                                .max()
                                                .compareTo(NumberValues.of(own).max())
                                        >= 0
                                && (own.unsigned() || !copy.unsigned());
                    case TEXT, BINARY ->
                        Objects.equals(own.collation(), copy.collation())
                                && copy.dataType().startsWith("var")
                                && (own.typeSizes().isEmpty()
                                        || copy.typeSizes().isEmpty()
                                        || copy.typeSizes().getFirst()
                                                >= own.typeSizes().getFirst());
                    default -> false;
                };
    }
}
