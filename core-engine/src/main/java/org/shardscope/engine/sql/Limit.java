package org.shardscope.engine.sql;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Literal;

/** A LIMIT clause. Each part is an integer literal (up to 2^64 - 1), a parameter or an argument. */
public record Limit(@Nullable Expression offset, Expression count) {
    public static Limit of(long count) {
        return new Limit(null, Literal.of(count));
    }
}
