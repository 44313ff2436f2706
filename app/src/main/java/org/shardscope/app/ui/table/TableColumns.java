package org.shardscope.app.ui.table;

import java.util.function.BiConsumer;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.Tooltip;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Widgets;

/** Columns for any table. Text that does not fit has a tooltip. */
public final class TableColumns {
    private TableColumns() {}

    public static <R> TableColumn<R, String> text(String title, double width, Function<R, String> text) {
        return painted(title, width, text, TableCell::setText);
    }

    /** Aligned to the right. Made {@link #sortable}, it sorts by the value, the greatest first. */
    public static <R, V> TableColumn<R, V> figure(
            String title, double width, Function<R, V> value, Function<V, String> text) {
        TableColumn<R, V> column = painted(title, width, value, (cell, item) -> cell.setText(text.apply(item)));
        column.getStyleClass().add("numeric");
        column.setSortType(TableColumn.SortType.DESCENDING);
        return column;
    }

    /** {@code paint} gets a cell that has no text and no graphic. */
    public static <R, V> TableColumn<R, V> painted(
            String title, double width, Function<R, V> value, BiConsumer<TableCell<R, V>, V> paint) {
        TableColumn<R, V> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setSortable(false);
        column.setReorderable(false);
        column.setCellValueFactory(row -> new ReadOnlyObjectWrapper<>(value.apply(row.getValue())));
        column.setCellFactory(_ -> new PaintedCell<>(paint));
        return column;
    }

    public static <R, V> TableColumn<R, V> sortable(TableColumn<R, V> column) {
        column.setSortable(true);
        return column;
    }

    /** Keeps the column at its width, so that the others share the spare room. */
    public static <R, V> TableColumn<R, V> fixed(TableColumn<R, V> column) {
        column.setMinWidth(column.getPrefWidth());
        column.setMaxWidth(column.getPrefWidth());
        return column;
    }

    private static final class PaintedCell<R, V> extends TableCell<R, V> {
        private final BiConsumer<TableCell<R, V>, V> paint;

        PaintedCell(BiConsumer<TableCell<R, V>, V> paint) {
            this.paint = paint;
            setOnMouseEntered(_ -> setTooltip(isTextTruncated() ? wholeText() : null));
        }

        private Tooltip wholeText() {
            Tooltip tooltip = Widgets.longTooltip("");
            tooltip.textProperty().bind(textProperty());
            return tooltip;
        }

        @Override
        protected void updateItem(@Nullable V value, boolean empty) {
            super.updateItem(value, empty);
            setText(null);
            setGraphic(null);
            if (!empty && value != null) {
                paint.accept(this, value);
            }
        }
    }
}
