package org.shardscope.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Literal;

/**
 * LOAD DATA LOCAL.
 *
 * @param charset null for the database's
 * @param fields a column or a user variable for each field of a line; empty for all columns
 */
public record LoadData(
        String file,
        boolean replace,
        TableExpression.Table table,
        @Nullable String charset,
        Format format,
        long ignoredLines,
        List<Expression> fields,
        List<Assignment> assignments,
        String text)
        implements Statement {
    /** Each is a string, hex or bit literal, and an empty one means that there is none. */
    public record Format(Literal fieldEnd, Literal quote, Literal escape, Literal lineStart, Literal lineEnd) {}

    public LoadData {
        fields = List.copyOf(fields);
        assignments = List.copyOf(assignments);
    }
}
