package org.shardscope.app.workbench.rows;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;

/** An array with one object a line. Numbers keep all their digits. */
final class JsonRows implements RowWriter {
    /** JSON has no leading zeros, which ZEROFILL adds. */
    private static final Pattern PADDING = Pattern.compile("^0+(?=\\d)");

    private final Writer out;
    private final List<ResultColumn> columns;
    private final List<String> keys;
    private boolean empty = true;

    JsonRows(Writer out, List<ResultColumn> columns) throws IOException {
        this.out = out;
        this.columns = columns;
        keys = Format.distinctNames(columns).stream()
                .map(name -> quoted(name) + ": ")
                .toList();
        out.write('[');
    }

    @Override
    public void row(byte[] @Nullable [] values) throws IOException {
        out.write(empty ? "\n  {" : ",\n  {");
        empty = false;
        for (int i = 0; i < values.length; i++) {
            out.write(i == 0 ? "" : ", ");
            out.write(keys.get(i));
            out.write(values[i] == null ? "null" : value(columns.get(i), values[i]));
        }
        out.write('}');
    }

    @Override
    public void finish() throws IOException {
        out.write("\n]\n");
    }

    private static String value(ResultColumn column, byte[] bytes) {
        String text = column.text(bytes);
        return column.kind() == ResultColumn.Kind.NUMBER ? PADDING.matcher(text).replaceFirst("") : quoted(text);
    }

    private static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
