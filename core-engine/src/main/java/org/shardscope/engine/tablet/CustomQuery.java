package org.shardscope.engine.tablet;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/**
 * The query behind the metric {@code custom}. It runs on every tablet several times a second, so it must change
 * nothing: its text is checked, and a read-only transaction stops what the text does not show, such as a function that
 * writes.
 */
public final class CustomQuery {
    private static final int MAX_LENGTH = 4096;
    private static final int TIME_LIMIT_SECONDS = 2;
    private static final Set<String> CHANGING_FUNCTIONS = Set.of("get_lock", "nextval", "setval");

    private CustomQuery() {}

    /** Throws a {@link SqlError} that says why the text cannot be a custom query. */
    public static void validate(String sql, Dialect dialect) {
        var _ = valueColumn(sql, dialect);
    }

    static Reading measure(ServerConnection server, String sql) {
        Dialect dialect = Dialect.ofVersion(server.serverVersion());
        int column = valueColumn(sql, dialect);
        server.update("SET sql_select_limit = 2, "
                + (dialect.isMariaDb()
                        ? "max_statement_time = " + TIME_LIMIT_SECONDS
                        : "max_execution_time = " + TIME_LIMIT_SECONDS * 1000));
        server.update("START TRANSACTION READ ONLY");
        List<Row> rows = server.query(sql);
        server.update("ROLLBACK");
        if (rows.size() != 1) {
            return new Reading.Failed("the custom query gave " + (rows.isEmpty() ? "no row" : "more than one row"));
        }
        try {
            double value = new BigDecimal(String.valueOf(rows.getFirst().text(column))).doubleValue();
            return Double.isFinite(value) ? new Reading.Measured(value) : notANumber();
        } catch (NumberFormatException e) {
            return notANumber();
        }
    }

    /** Leaves the value out, since anyone on this machine may read the reason. */
    private static Reading notANumber() {
        return new Reading.Failed("the custom query did not give a number");
    }

    private static int valueColumn(String sql, Dialect dialect) {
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
