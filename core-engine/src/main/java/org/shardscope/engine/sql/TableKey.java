package org.shardscope.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index. One that its statement leaves unnamed has the name that a server would give it. */
public record TableKey(String name, Kind kind, List<Part> parts) implements TableElement {
    public static final String PRIMARY_NAME = "PRIMARY";

    public enum Kind {
        PRIMARY,
        UNIQUE,
        INDEX,
        FULLTEXT,
        SPATIAL,
        VECTOR
    }

    /**
     * One column or expression of a key.
     *
     * @param column empty if the part is an expression
     * @param prefix how many characters or bytes of the column count; 0 for all
     */
    public record Part(String column, int prefix, @Nullable String expressionSql) {
        public static Part of(String column) {
            return new Part(column, 0, null);
        }
    }

    public TableKey {
        parts = List.copyOf(parts);
    }

    /** Has "" for a part that is an expression. */
    public List<String> columns() {
        return parts.stream().map(Part::column).toList();
    }

    public boolean primary() {
        return kind == Kind.PRIMARY;
    }

    public boolean unique() {
        return kind == Kind.PRIMARY || kind == Kind.UNIQUE;
    }

    /** Whether no part is a prefix or an expression. */
    public boolean whole() {
        return parts.stream().allMatch(part -> part.prefix() == 0 && part.expressionSql() == null);
    }
}
