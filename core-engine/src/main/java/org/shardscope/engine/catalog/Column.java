package org.shardscope.engine.catalog;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's column.
 *
 * @param columnType as information_schema's COLUMN_TYPE, such as {@code int(10) unsigned}; empty if unknown
 * @param collation null if the column holds no text, or if it is unknown
 * @param defaultSql the default as an SQL expression, so a string is quoted; null if there is none
 * @param generatedSql the expression of a generated column
 */
public record Column(
        String name,
        String columnType,
        @Nullable String collation,
        @Nullable String defaultSql,
        @Nullable String generatedSql,
        Set<Trait> traits) {

    public enum Trait {
        NOT_NULL,
        AUTO_INCREMENT,
        INVISIBLE,
        ON_UPDATE_NOW
    }

    public Column {
        traits = Set.copyOf(traits);
    }

    /** A column of which only the name is known. */
    public static Column untyped(String name) {
        return new Column(name, "", null, null, null, Set.of());
    }

    public boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    /** As information_schema's DATA_TYPE, such as {@code int}; empty if unknown. */
    public String dataType() {
        int end = 0;
        while (end < columnType.length() && Character.isLetterOrDigit(columnType.charAt(end))) {
            end++;
        }
        return columnType.substring(0, end);
    }

    /** The numbers in the type's brackets: a length, or precision and scale. */
    public List<Integer> typeSizes() {
        int open = columnType.indexOf('(');
        if (open < 0 || !Character.isDigit(columnType.charAt(open + 1))) {
            return List.of();
        }
        return Stream.of(columnType.substring(open + 1, columnType.indexOf(')')).split(",", -1))
                .map(size -> Integer.valueOf(size.strip()))
                .toList();
    }

    public boolean unsigned() {
        return columnType.endsWith(" unsigned") || zerofill();
    }

    public boolean zerofill() {
        return columnType.endsWith(" zerofill");
    }

    public boolean nullable() {
        return !traits.contains(Trait.NOT_NULL);
    }

    public boolean autoIncrement() {
        return traits.contains(Trait.AUTO_INCREMENT);
    }

    public boolean invisible() {
        return traits.contains(Trait.INVISIBLE);
    }

    public boolean generated() {
        return generatedSql != null;
    }
}
