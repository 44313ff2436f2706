package org.shardscope.engine.catalog;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.literal.NumberValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;

/** The columns of a lookup table, beside those whose values it holds. */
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

    /** The statement that makes a vindex's table, for these columns of its owner. */
    public static String createTable(LookupVindex vindex, String table, List<Column> columns) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (!vindex.digestsValues() && Stream.of("text", "blob", "json").anyMatch(column.dataType()::endsWith)) {
                throw SqlError.unsupported(
                        "a lookup on %s, whose type %s cannot be a key".formatted(column.name(), column.dataType()));
            }
            String type = vindex.digestsValues()
                    ? "BIGINT UNSIGNED"
                    : column.columnType() + (column.collation() == null ? "" : " COLLATE " + column.collation());
            lines.add(Printer.identifier(vindex.from().get(i)) + " " + type + " NOT NULL");
        }
        lines.add(Printer.identifier(vindex.to())
                + (vindex.type().contains("_hash") ? " BIGINT UNSIGNED" : " VARBINARY(128)") + " NOT NULL");
        lines.add(Stream.concat(vindex.from().stream(), Stream.of(vindex.to()).filter(_ -> !vindex.unique()))
                .map(Printer::identifier)
                .collect(joining(", ", "PRIMARY KEY (", ")")));
        return "CREATE TABLE IF NOT EXISTS %s (%s)".formatted(Printer.identifier(table), String.join(", ", lines));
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
