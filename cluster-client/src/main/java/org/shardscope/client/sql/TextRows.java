package org.shardscope.client.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** Reads a small result as text, even the columns that a server marks as binary. NULL is the empty string. */
public final class TextRows {
    /** Ends a query, so that a server's {@code sql_select_limit} cannot cut it short unnoticed. */
    public static final String NO_LIMIT = " LIMIT " + Long.MAX_VALUE;

    private TextRows() {}

    public static List<List<String>> read(SqlSession session, String sql) throws SqlFailure {
        List<List<String>> rows = new ArrayList<>();
        session.stream(sql, cells -> {
            List<String> row = new ArrayList<>();
            for (byte[] cell : cells) {
                row.add(cell == null ? "" : new String(cell, UTF_8));
            }
            rows.add(row);
        });
        return rows;
    }
}
