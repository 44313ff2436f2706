package org.shardscope.client.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the first rows of a statement's first result in memory, and counts the rest. */
public final class KeptRows implements ResultSink {
    private final int maxRows;
    private final List<List<@Nullable String>> rows = new ArrayList<>();
    private List<ResultColumn> columns = List.of();
    private int results;
    private long total;
    private long chars;
    private long affected;

    public KeptRows(int maxRows) {
        this.maxRows = maxRows;
    }

    @Override
    public void columns(List<ResultColumn> next) {
        if (++results == 1) {
            columns = next;
        }
    }

    @Override
    public void row(byte[] @Nullable [] values) {
        if (results > 1) {
            return;
        }
        total++;
        if (rows.size() < maxRows && chars < SqlSession.MAX_RESULT_CHARS) {
            List<@Nullable String> row = new ArrayList<>(values.length);
            for (int i = 0; i < values.length; i++) {
                String value = values[i] == null ? null : columns.get(i).text(values[i]);
                chars += value == null ? 0 : value.length();
                row.add(value);
            }
            rows.add(row);
        }
    }

    @Override
    public void affected(long count) {
        affected = count;
    }

    public SqlResult result() {
        return results == 0 ? new SqlResult.Affected(affected) : new SqlResult.Rows(columns, rows, total, results - 1);
    }
}
