package org.shardscope.app.workbench.rows;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.CsvWriter;
import org.shardscope.client.sql.ResultColumn;

/** Cells of a result as text for the clipboard. Calls block. */
public final class ClipboardText {
    private static final int MAX_CHARS = 16_000_000;
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\t\r\n\"]|^NULL$");

    private ClipboardText() {}

    /** Tab-separated text that a spreadsheet reads back as the same cells. One cell alone is copied exactly as it is. */
    public static String of(RowSource rows, CellRange range, boolean withHeader) throws IOException {
        if (!withHeader && range.equals(CellRange.of(range.row(), range.column()))) {
            return rows.value(range.row(), range.column())
                    .map(rows.columns().get(range.column())::text)
                    .orElse("NULL");
        }
        List<ResultColumn> columns = rows.columns().subList(range.left(), range.right() + 1);
        StringJoiner lines = new StringJoiner("\n");
        if (withHeader) {
            lines.add(columns.stream().map(column -> text(column.name())).collect(joining("\t")));
        }
        rows.forEach(range.top(), range.bottom() + 1, row -> {
            lines.add(IntStream.range(0, columns.size())
                    .mapToObj(i -> cell(row[range.left() + i], columns.get(i)))
                    .collect(joining("\t")));
            requireRoom(lines.length());
        });
        return lines.toString();
    }

    public static String as(Format format, RowSource rows, CellRange range, Format.GeneratedColumns generated)
            throws IOException {
        StringWriter out = new StringWriter();
        RowWriter writer = format.open(out, rows.columns().subList(range.left(), range.right() + 1), generated);
        rows.forEach(range.top(), range.bottom() + 1, row -> {
            writer.row(Arrays.copyOfRange(row, range.left(), range.right() + 1));
            requireRoom(out.getBuffer().length());
        });
        writer.finish();
        return out.toString();
    }

    private static void requireRoom(int chars) throws IOException {
        if (chars > MAX_CHARS) {
            throw new IOException(
                    "The clipboard takes up to 16 million characters. Select less, or export the result.");
        }
    }

    private static String cell(byte @Nullable [] value, ResultColumn column) {
        if (value == null) {
            return "NULL";
        }
        return column.kind() == ResultColumn.Kind.NUMBER
                ? CsvWriter.whole(column.text(value))
                : text(column.text(value));
    }

    private static String text(String value) {
        String inert = CsvWriter.inert(value);
        return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }
}
