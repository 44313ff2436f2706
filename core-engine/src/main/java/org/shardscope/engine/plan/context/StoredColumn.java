package org.shardscope.engine.plan.context;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.engine.catalog.schema.Column;

/** A column as the column store holds it, given by its type and collation on the server. */
public record StoredColumn(
        String name, String columnType, @Nullable String collation) {
    private static final int BIGINT_DIGITS = 18;
    private static final int HUGEINT_DIGITS = 38;

    /** A server groups longer strings by a prefix of their weights. */
    private static final int MOST_KEYED_CHARACTERS = 255;

    /** Every string of these survives the way to UTF-8 and back. */
    private static final Set<String> TEXT_CHARSETS = Set.of("utf8mb4", "utf8mb3", "latin1", "ascii");

    public static StoredColumn of(Column column) {
        return new StoredColumn(column.name(), column.asStored().columnType(), column.collation());
    }

    /** Its name in the column store's SQL. */
    public String sql() {
        return quote(name);
    }

    /** The name of the column beside it that holds its collation's equality key. */
    public String keySql() {
        return quote(name + "#key");
    }

    public static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public Column definition() {
        return new Column(name, columnType, collation, null, null, Set.of());
    }

    public ColumnEncoding encoding(Collations collations) {
        Column column = definition();
        List<Integer> sizes = column.typeSizes();
        return switch (column.dataType()) {
            case "tinyint", "smallint", "mediumint", "int" -> new ColumnEncoding.Scaled(0, false);
            case "bigint" -> new ColumnEncoding.Scaled(0, column.unsigned());
            case "decimal" ->
                sizes.getFirst() > HUGEINT_DIGITS
                        ? ColumnEncoding.Plain.BYTES
                        : new ColumnEncoding.Scaled(sizes.getLast(), sizes.getFirst() > BIGINT_DIGITS);
            case "float", "double" -> ColumnEncoding.Plain.DOUBLE;
            case "date" -> ColumnEncoding.Plain.DATE;
            case "datetime", "timestamp" -> new ColumnEncoding.DateTime(sizes.isEmpty() ? 0 : sizes.getFirst());
            case "char", "varchar" -> text(collations, sizes.getFirst() <= MOST_KEYED_CHARACTERS);
            case "enum" -> text(collations, true);
            case "tinytext", "text", "mediumtext", "longtext" -> text(collations, false);
            default -> ColumnEncoding.Plain.BYTES;
        };
    }

    private ColumnEncoding text(Collations collations, boolean keyed) {
        return Optional.ofNullable(collation)
                .flatMap(collations::byName)
                .filter(StoredColumn::holdsText)
                .<ColumnEncoding>map(known -> new ColumnEncoding.Text(known, keyed))
                .orElse(ColumnEncoding.Plain.BYTES);
    }

    public static boolean holdsText(Collation collation) {
        return TEXT_CHARSETS.contains(collation.characterSet().name());
    }
}
