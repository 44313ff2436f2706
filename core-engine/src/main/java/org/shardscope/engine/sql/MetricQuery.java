package org.shardscope.engine.sql;

import java.util.List;
import java.util.Set;
import org.shardscope.engine.value.SqlError;

/** What a throttler's custom query may be. It runs on every tablet several times a second, so it must change nothing. */
public final class MetricQuery {
    private static final int MAX_LENGTH = 4096;
    private static final Set<String> CHANGING_FUNCTIONS = Set.of("get_lock", "nextval", "setval");

    private MetricQuery() {}

    /** Throws a {@link SqlError} that says why the text cannot be a custom query. */
    public static void validate(String sql, Dialect dialect) {
        var _ = valueColumn(sql, dialect);
    }

    /** The column that has the number. Throws as {@link #validate} does. */
    public static int valueColumn(String sql, Dialect dialect) {
        if (sql.length() > MAX_LENGTH) {
            throw SqlError.general("The custom query can have " + MAX_LENGTH + " characters");
        }
        Statement statement = Parser.parse(sql, dialect);
        if (statement instanceof Statement.Show show
                && show.modifiers().equals(List.of("global"))
                && Set.of("status", "variables").contains(show.kind())) {
            return 1;
        }
        if (!(statement instanceof Query)) {
            throw SqlError.general("The custom query must be a SELECT, SHOW GLOBAL STATUS or SHOW GLOBAL VARIABLES");
        }
        Rewriter.walk(statement, node -> {
            boolean changes =
                    switch (node) {
                        case Query.Select select -> select.into() != null || select.lock() != null;
                        case Expression.Assign _ -> true;
                        case Expression.Call call -> CHANGING_FUNCTIONS.contains(call.name());
                        default -> false;
                    };
            if (changes) {
                throw SqlError.general("The custom query may only read: it cannot take locks or store values");
            }
        });
        return 0;
    }
}
