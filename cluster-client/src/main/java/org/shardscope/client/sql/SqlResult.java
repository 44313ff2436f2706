package org.shardscope.client.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement gave. */
public sealed interface SqlResult {
    /**
     * Values are the server's own text, and null for SQL NULL.
     *
     * @param total how many rows the statement gave, kept or not
     * @param furtherResults how many more result sets a procedure gave, which are not kept
     */
    record Rows(List<ResultColumn> columns, List<List<@Nullable String>> rows, long total, int furtherResults)
            implements SqlResult {
        public Rows(List<ResultColumn> columns, List<List<@Nullable String>> rows, long total) {
            this(columns, rows, total, 0);
        }

        public boolean truncated() {
            return total > rows.size();
        }

        /** One column's values, without its NULLs. */
        public List<String> column(int index) {
            List<String> values = new ArrayList<>();
            for (List<@Nullable String> row : rows) {
                String value = row.get(index);
                if (value != null) {
                    values.add(value);
                }
            }
            return values;
        }
    }

    /** How many rows changed, as the {@code mysql} client counts them */
    record Affected(long count) implements SqlResult {}
}
