package org.shardscope.app.workbench.rows;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlSession;

/** INSERT statements that load back as the same rows, whatever the loading session's sql_mode. */
final class InsertRows implements RowWriter {
    private static final int STATEMENT_ROWS = 200;
    private static final int STATEMENT_CHARS = 256 << 10;

    private final Writer out;
    private final List<ResultColumn> columns;
    private final List<Integer> written = new ArrayList<>();
    private final String head;
    private int rows;
    private long chars;

    InsertRows(Writer out, List<ResultColumn> columns, Format.GeneratedColumns generated) throws IOException {
        this.out = out;
        this.columns = columns;
        List<ResultColumn.Origin> origins = columns.stream()
                .flatMap(column -> column.origin().stream())
                .distinct()
                .toList();
        boolean oneTable = origins.size() == columns.size()
                && origins.stream()
                                .map(origin -> List.of(origin.database(), origin.table()))
                                .distinct()
                                .count()
                        == 1
                && !origins.getFirst().database().isEmpty();
        List<String> names =
                oneTable ? origins.stream().map(ResultColumn.Origin::column).toList() : Format.distinctNames(columns);
        Set<String> computed = oneTable
                ? generated.of(origins.getFirst().database(), origins.getFirst().table())
                : Set.of();
        IntStream.range(0, names.size())
                .filter(i -> !computed.contains(names.get(i)))
                .forEach(written::add);
        head = "INSERT INTO %s (%s) VALUES\n"
                .formatted(
                        SqlSession.quoteName(oneTable ? origins.getFirst().table() : "result"),
                        written.stream()
                                .map(names::get)
                                .map(SqlSession::quoteName)
                                .collect(joining(", ")));
        // As in a dump: zero dates and a zero in an AUTO_INCREMENT column must load as they are.
        out.write("""
                SET NAMES utf8mb4;
                SET @saved_sql_mode = @@sql_mode;
                SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,STRICT_ALL_TABLES,ALLOW_INVALID_DATES';

                """);
    }

    @Override
    public void row(byte[] @Nullable [] values) throws IOException {
        StringJoiner row = new StringJoiner(", ", "(", ")");
        if (written.stream()
                .anyMatch(i -> ResultSql.offset(columns.get(i), values[i]).isPresent())) {
            // Only in another zone can the two moments of a repeated hour be told apart.
            written.forEach(i -> row.add(ResultSql.inUtc(columns.get(i), values[i], "@saved_time_zone")));
            endStatement();
            out.write("SET @saved_time_zone = @@time_zone;\nSET time_zone = '+00:00';\n" + head + row
                    + ";\nSET time_zone = @saved_time_zone;\n");
            return;
        }
        for (int i : written) {
            row.add(ResultSql.literal(columns.get(i), values[i]));
        }
        out.write(rows == 0 ? head : ",\n");
        out.write(row.toString());
        chars += row.length();
        if (++rows == STATEMENT_ROWS || chars >= STATEMENT_CHARS) {
            endStatement();
        }
    }

    @Override
    public void finish() throws IOException {
        endStatement();
        out.write("\nSET sql_mode = @saved_sql_mode;\n");
    }

    private void endStatement() throws IOException {
        out.write(rows == 0 ? "" : ";\n");
        rows = 0;
        chars = 0;
    }
}
