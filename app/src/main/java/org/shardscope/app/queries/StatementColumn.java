package org.shardscope.app.queries;

import java.util.function.Function;
import javafx.scene.control.TableColumn;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.table.TableColumns;
import org.shardscope.app.workbench.text.SqlStatement;

/** The first column of both tables, which takes the room that the others leave. */
final class StatementColumn {
    private static final int SHOWN_CHARS = 1_000;

    private StatementColumn() {}

    static <R> TableColumn<R, String> of(Function<R, String> sql) {
        TableColumn<R, String> column = TableColumns.painted(
                "Statement",
                80,
                sql,
                (cell, text) -> cell.setText(Placeholders.withoutTypes(SqlStatement.summary(text, SHOWN_CHARS))));
        column.getStyleClass().add("statement");
        return TableColumns.sortable(column);
    }
}
