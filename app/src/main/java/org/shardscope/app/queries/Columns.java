package org.shardscope.app.queries;

import java.time.Duration;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.Tooltip;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.Words;

/** The columns of both tables. A figure sorts by its value, not by its text. */
final class Columns {
    private static final int SHOWN_CHARS = 1_000;

    private Columns() {}

    static <R, V> TableColumn<R, V> figure(String title, double width, Function<R, V> value, Function<V, String> text) {
        TableColumn<R, V> column = fixed(title, width, value, text);
        column.getStyleClass().add("numeric");
        column.setSortType(TableColumn.SortType.DESCENDING);
        return column;
    }

    static <R, V> TableColumn<R, V> fixed(String title, double width, Function<R, V> value, Function<V, String> text) {
        TableColumn<R, V> column = new TableColumn<>(title);
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(value.apply(cell.getValue())));
        column.setCellFactory(_ -> new TableCell<>() {
            @Override
            protected void updateItem(@Nullable V item, boolean empty) {
                super.updateItem(item, empty);
                setText(item == null ? null : text.apply(item));
            }
        });
        column.setMinWidth(width);
        column.setPrefWidth(width);
        column.setMaxWidth(width);
        return column;
    }

    /** Takes the room that the others leave, and shows the rest of a long statement in a tooltip. */
    static <R> TableColumn<R, String> sql(Function<R, String> sql) {
        TableColumn<R, String> column = new TableColumn<>("Statement");
        column.getStyleClass().add("statement");
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(sql.apply(cell.getValue())));
        column.setCellFactory(_ -> new TableCell<>() {
            private final Tooltip whole = new Tooltip();

            @Override
            protected void updateItem(@Nullable String item, boolean empty) {
                super.updateItem(item, empty);
                setText(item == null ? null : oneLine(item));
                whole.setText(getText());
                whole.setWrapText(true);
                whole.setMaxWidth(640);
                setTooltip(item == null ? null : whole);
            }
        });
        return column;
    }

    private static String oneLine(String sql) {
        return Placeholders.withoutTypes(sql.length() > SHOWN_CHARS ? sql.substring(0, SHOWN_CHARS) + "…" : sql)
                .replaceAll("\\s+", " ");
    }

    static String whole(long count) {
        return Words.number((double) count, 0);
    }

    static String time(Duration time) {
        double milliseconds = time.toNanos() / 1e6;
        if (milliseconds < 1_000) {
            return Words.number(milliseconds, milliseconds < 10 ? 2 : 0) + " ms";
        }
        if (time.toMinutes() < 10) {
            return Words.number(milliseconds / 1_000, 1) + " s";
        }
        return time.toHours() < 10 ? time.toMinutes() + " min" : whole(time.toHours()) + " h";
    }
}
