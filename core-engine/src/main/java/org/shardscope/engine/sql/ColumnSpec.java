package org.shardscope.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column as a statement defines it. Its default and its generating expression are as they were written. */
public record ColumnSpec(
        String name,
        DataType type,
        boolean nullable,
        @Nullable String defaultSql,
        boolean autoIncrement,
        @Nullable String generatedSql,
        boolean invisible)
        implements TableElement {

    /**
     * All names are in lower case, and {@code name} has its synonyms resolved: INTEGER is "int", BOOL is "tinyint". {@code
     * arguments} are the length, the precision and scale, or the values of an ENUM or SET. {@code binary} is the
     * attribute that picks the charset's _bin collation.
     */
    public record DataType(
            String name,
            List<String> arguments,
            boolean unsigned,
            @Nullable String charset,
            @Nullable String collation,
            boolean binary) {
        public DataType {
            arguments = List.copyOf(arguments);
        }
    }
}
