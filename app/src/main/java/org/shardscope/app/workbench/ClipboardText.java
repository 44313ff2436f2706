package org.shardscope.app.workbench;

import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.Column;
import org.shardscope.client.sql.SqlResult;

/** Cells of a result as tab-separated text that a spreadsheet reads back as the same cells. */
final class ClipboardText {
    private static final Pattern FORMULA_START = Pattern.compile("\\s*[=+\\-@]");
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\t\r\n\"]|^NULL$");

    private ClipboardText() {}

    /** One cell alone is copied exactly as it is. */
    static String of(SqlResult.Rows result, List<Integer> rows, List<Integer> columns, boolean withHeader) {
        if (!withHeader && rows.size() == 1 && columns.size() == 1) {
            return Objects.requireNonNullElse(result.rows().get(rows.getFirst()).get(columns.getFirst()), "NULL");
        }
        StringJoiner lines = new StringJoiner("\n");
        if (withHeader) {
            lines.add(columns.stream()
                    .map(column -> text(result.columns().get(column).name()))
                    .collect(Collectors.joining("\t")));
        }
        for (int row : rows) {
            lines.add(columns.stream()
                    .map(column -> cell(
                            result.rows().get(row).get(column), result.columns().get(column)))
                    .collect(Collectors.joining("\t")));
        }
        return lines.toString();
    }

    private static String cell(@Nullable String value, Column column) {
        if (value == null) {
            return "NULL";
        }
        return column.kind() == Column.Kind.NUMBER ? value : text(value);
    }

    private static String text(String value) {
        String inert = FORMULA_START.matcher(value).lookingAt() ? "'" + value : value;
        return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }
}
