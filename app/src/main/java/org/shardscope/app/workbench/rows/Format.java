package org.shardscope.app.workbench.rows;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.shardscope.app.ui.CsvWriter;
import org.shardscope.client.sql.ResultColumn;

/** The forms in which a result can be exported. */
public enum Format {
    CSV("CSV for a spreadsheet", "csv"),
    EXACT_CSV("CSV for a program", "csv"),
    JSON("JSON", "json"),
    SQL("SQL", "sql");

    private final String label;
    private final String extension;

    Format(String label, String extension) {
        this.label = label;
        this.extension = extension;
    }

    /** Tells which columns of a table the server computes, and so refuses in an INSERT. It may block. */
    public interface GeneratedColumns {
        Set<String> of(String database, String table) throws IOException;
    }

    public String label() {
        return label;
    }

    public String extension() {
        return extension;
    }

    public RowWriter open(Writer out, List<ResultColumn> columns, GeneratedColumns generated) throws IOException {
        List<String> names = columns.stream().map(ResultColumn::name).toList();
        return switch (this) {
            case CSV -> csv(new CsvWriter(out, names), columns);
            case EXACT_CSV -> csv(CsvWriter.exact(out, names), columns);
            case JSON -> new JsonRows(out, columns);
            case SQL -> new InsertRows(out, columns, generated);
        };
    }

    private static RowWriter csv(CsvWriter csv, List<ResultColumn> columns) {
        return values -> {
            for (int i = 0; i < values.length; i++) {
                ResultColumn column = columns.get(i);
                String text = values[i] == null ? null : column.text(values[i]);
                if (column.kind() == ResultColumn.Kind.NUMBER) {
                    csv.number(text);
                } else {
                    csv.text(text);
                }
            }
            csv.endRow();
        };
    }

    /** The columns' labels, with a number after any that is repeated. */
    static List<String> distinctNames(List<ResultColumn> columns) {
        Set<String> taken = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (ResultColumn column : columns) {
            String name = column.name();
            for (int copy = 2; !taken.add(name.toLowerCase(Locale.ROOT)); copy++) {
                name = column.name() + "_" + copy;
            }
            names.add(name);
        }
        return names;
    }
}
