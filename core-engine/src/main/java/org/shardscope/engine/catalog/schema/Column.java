package org.shardscope.engine.catalog.schema;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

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
        ON_UPDATE_NOW,
        /** Generated, and not stored. */
        VIRTUAL
    }

    public Column {
        traits = Set.copyOf(traits);
    }

    /** A column of which only the name is known. */
    public static Column untyped(String name) {
        return new Column(name, "", null, null, null, Set.of());
    }

    /** Stands for an expression in a key, so that it can be read and searched like a column. */
    public static Column ofExpression(String sql) {
        return new Column(sql, "", null, null, sql, Set.of(Trait.VIRTUAL));
    }

    public boolean isExpression() {
        return name.equals(generatedSql);
    }

    public boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    /** As information_schema's DATA_TYPE, such as {@code int}; empty if unknown. */
    public String dataType() {
        return dataTypeOf(columnType);
    }

    public static String dataTypeOf(String columnType) {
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

    /** An ENUM or a SET. Such a value is its position in arithmetic and its name elsewhere, which no literal can be. */
    public boolean isEnumerated() {
        return columnType.startsWith("enum") || columnType.startsWith("set");
    }

    /** The labels of an ENUM or a SET. */
    public List<String> labels() {
        return Lexeme.scan(columnType, Dialect.DEFAULT).stream()
                .filter(word -> word.kind() == Lexeme.Kind.STRING)
                .map(Lexeme::value)
                .toList();
    }

    /** Null where {@link #collation} is. */
    public @Nullable String charset() {
        return collation == null ? null : collation.split("_", 2)[0];
    }

    /** With the type in which the server stores it: MariaDB's JSON is text with a constraint. */
    public Column asStored() {
        return dataType().equals("json") && collation != null
                ? new Column(name, "longtext", collation, defaultSql, generatedSql, traits)
                : this;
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

    public boolean virtual() {
        return traits.contains(Trait.VIRTUAL);
    }

    public boolean generated() {
        return generatedSql != null;
    }
}
