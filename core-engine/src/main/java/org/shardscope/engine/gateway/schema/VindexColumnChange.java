package org.shardscope.engine.gateway.schema;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.LookupColumns;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.NumberValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.DeclaredColumns;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.value.SqlError;

/** Lets an ALTER TABLE redefine a vindex's column only if each value keeps its keyspace id, and equals what it did. */
record VindexColumnChange(Catalog catalog, Table table, DdlDetail.AlterTable alter) {
    private static final int MAX_BYTES_PER_CHARACTER = 4;

    void check() {
        for (ColumnVindex vindex : table.vindexes()) {
            for (int i = 0; i < vindex.columns().size(); i++) {
                Column before = table.findColumn(vindex.columns().get(i));
                if (before == null) {
                    continue;
                }
                Column after = redefined(before);
                if (after == null || !(after.equals(before) || keepsValues(before, after))) {
                    throw SqlError.unsupported(
                            "this change to '%s', as a vindex finds rows by that column. It can only be widened"
                                    .formatted(before.name()));
                }
                if (vindex.vindex() instanceof LookupVindex lookup
                        && !lookup.digestsValues()
                        && i < lookup.from().size()) {
                    checkLookup(lookup, lookup.from().get(i), before, after);
                }
            }
        }
    }

    /** Null if no column of that name is left. */
    private @Nullable Column redefined(Column column) {
        if (alter.dropped().stream().anyMatch(column::isNamed)
                || alter.renamed().entrySet().stream()
                        .anyMatch(name -> column.isNamed(name.getKey()) && !column.isNamed(name.getValue()))) {
            return null;
        }
        TableSchema schema = table.schema();
        DeclaredColumns declared = new DeclaredColumns(catalog.server(), schema == null ? null : schema.collation())
                .under(alter.options());
        Column changed = alter.changed().entrySet().stream()
                .filter(change -> column.isNamed(change.getKey()))
                .findFirst()
                .map(change -> declared.column(change.getValue(), false))
                .orElse(column);
        return alter.convertsCharset() && changed.collation() != null
                ? new Column(
                        changed.name(),
                        changed.columnType(),
                        declared.tableCollation(),
                        changed.defaultSql(),
                        changed.generatedSql(),
                        changed.traits())
                : changed;
    }

    private void checkLookup(LookupVindex lookup, String from, Column before, Column after) {
        Table backing = catalog.resolve(lookup.table(), table.keyspace());
        Column copy = backing.findColumn(from);
        if (copy != null
                && !after.equals(before)
                && LookupColumns.holdsValuesOf(before, copy)
                && !LookupColumns.holdsValuesOf(after, copy)) {
            throw SqlError.unsupported("widening '%s' beyond its lookup. Change %s.%s in the same way first"
                    .formatted(before.name(), backing.name(), copy.name()));
        }
    }

    private static boolean keepsValues(Column before, Column after) {
        if (before.generated() || after.generated() || !comparesAlike(before.collation(), after.collation())) {
            return false;
        }
        TypeFamily family = TypeFamily.of(before);
        TypeFamily changed = TypeFamily.of(after);
        return switch (family) {
            case INTEGER, DECIMAL ->
                (family == TypeFamily.INTEGER && changed == family)
                        || ((changed == TypeFamily.INTEGER || changed == TypeFamily.DECIMAL)
                                && holds(NumberValues.of(after), NumberValues.of(before)));
            case TEXT, BINARY -> changed == family && holdsStrings(after, before);
            case ENUM -> changed == family && after.labels().containsAll(before.labels());
            case DATE, DATETIME, FLOATING, OTHER ->
                after.columnType().replace("(0)", "").equals(before.columnType());
            case UNKNOWN -> false;
        };
    }

    /** A vindex sees text as UTF-8. Under another collation, keys on different shards could become equal. */
    private static boolean comparesAlike(@Nullable String before, @Nullable String after) {
        return Objects.equals(before, after)
                || (before != null && before.replace("utf8mb3_", "utf8mb4_").equals(after));
    }

    private static boolean holds(NumberValues wide, NumberValues narrow) {
        return wide.scale() == narrow.scale()
                && wide.min().compareTo(narrow.min()) <= 0
                && wide.max().compareTo(narrow.max()) >= 0;
    }

    private static boolean holdsStrings(Column wide, Column narrow) {
        // BINARY pads its values, and CHAR strips them.
        return switch (wide.dataType()) {
            case "binary" -> narrow.dataType().equals("binary") && length(wide) == length(narrow);
            case "char" -> narrow.dataType().equals("char") && length(wide) >= length(narrow);
            default ->
                length(wide)
                        >= length(narrow)
                                * (wide.dataType().endsWith("text")
                                                && narrow.dataType().endsWith("char")
                                        ? MAX_BYTES_PER_CHARACTER
                                        : 1);
        };
    }

    /** In characters for CHAR and VARCHAR, and else in bytes. */
    private static long length(Column column) {
        return switch (column.dataType()) {
            case "tinytext", "tinyblob" -> 0xFF;
            case "text", "blob" -> column.typeSizes().stream().findFirst().orElse(0xFFFF);
            case "mediumtext", "mediumblob" -> 0xFF_FFFF;
            case "longtext", "longblob" -> 0xFFFF_FFFFL;
            default -> column.typeSizes().stream().findFirst().orElse(1);
        };
    }
}
