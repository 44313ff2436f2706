package org.shardscope.app.ui.table;

import java.util.function.BiConsumer;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.Tooltip;
import javafx.scene.text.Font;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Widgets;

/** Columns for any table. They widen for a short text, such as an alias or a time. A long one that is cut has a tooltip. */
public final class TableColumns {
    private static final int LONG_TEXT = 25;
    private static final double HEADER_MARGINS = 18;
    private static final double SCROLL_BAR = 12;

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
        column.setMinWidth(Math.max(
                Math.min(width / 2, 90), Widgets.widthOf(title, Font.font("Inter Semi Bold", 12)) + HEADER_MARGINS));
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
        private String measured = "";

        PaintedCell(BiConsumer<TableCell<R, V>, V> paint) {
            this.paint = paint;
            setOnMouseEntered(_ -> setTooltip(isTextTruncated() ? wholeText() : null));
        }

        @Override
        protected void layoutChildren() {
            super.layoutChildren();
            if (getText() != null
                    && getText().length() < LONG_TEXT
                    && !getText().equals(measured)) {
                measured = getText();
                double graphic = getGraphic() == null
                        ? 0
                        : getGraphic().getLayoutBounds().getWidth() + getGraphicTextGap();
                widen(snappedLeftInset() + graphic + Widgets.widthOf(getText(), getFont()) + snappedRightInset() + 1);
            }
        }

        /** Never so far that another column would be pushed out of the table. */
        private void widen(double needed) {
            TableView<R> table = getTableView();
            TableColumn<R, V> column = getTableColumn();
            double spare = table.getWidth()
                    - SCROLL_BAR
                    - table.getVisibleLeafColumns().stream()
                            .mapToDouble(TableColumn::getMinWidth)
                            .sum();
            if (needed > column.getMinWidth() && needed - column.getMinWidth() <= spare) {
                column.setMaxWidth(Math.max(needed, column.getMaxWidth()));
                column.setMinWidth(needed);
                // In the middle of a layout, the other cells would not follow.
                Platform.runLater(
                        () -> table.getColumnResizePolicy().call(new TableView.ResizeFeatures<>(table, null, 0.0)));
            }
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
