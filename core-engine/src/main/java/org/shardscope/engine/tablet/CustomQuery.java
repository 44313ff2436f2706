package org.shardscope.engine.tablet;

import java.math.BigDecimal;
import java.util.List;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.MetricQuery;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/**
 * The query behind the metric {@code custom}. It runs on every tablet several times a second, so it must change
 * nothing: its text is checked, and a read-only transaction stops what the text does not show, such as a function that
 * writes.
 */
public final class CustomQuery {

    private static final int TIME_LIMIT_SECONDS = 2;

    private CustomQuery() {}

    static MetricReading measure(ServerConnection server, String sql) {
        Dialect dialect = Dialect.ofVersion(server.serverVersion());
        int column = MetricQuery.valueColumn(sql, dialect);
        server.update("SET sql_select_limit = 2, "
                + (dialect.isMariaDb()
                        ? "max_statement_time = " + TIME_LIMIT_SECONDS
                        : "max_execution_time = " + TIME_LIMIT_SECONDS * 1000));
        server.update("START TRANSACTION READ ONLY");
        List<Row> rows = server.query(sql);
        server.update("ROLLBACK");
        if (rows.size() != 1) {
            return new MetricReading.Failed(
                    "the custom query gave " + (rows.isEmpty() ? "no row" : "more than one row"));
        }
        try {
            double value = new BigDecimal(String.valueOf(rows.getFirst().text(column))).doubleValue();
            return Double.isFinite(value) ? new MetricReading.Measured(value) : notANumber();
        } catch (NumberFormatException e) {
            return notANumber();
        }
    }

    /** Leaves the value out, since anyone on this machine may read the reason. */
    private static MetricReading notANumber() {
        return new MetricReading.Failed("the custom query did not give a number");
    }
}
