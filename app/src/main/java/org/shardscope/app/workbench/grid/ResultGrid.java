package org.shardscope.app.workbench.grid;

import atlantafx.base.theme.Styles;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.Tooltip;
import javafx.scene.control.skin.VirtualFlow;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.PickResult;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.rows.CellRange;
import org.shardscope.app.workbench.rows.RowStore;
import org.shardscope.client.sql.ResultColumn;

/** A result's rows in the server's order. It selects a rectangle itself, as the table's own model keeps an object for each cell. */
public final class ResultGrid extends TableView<Integer> {
    private static final PseudoClass NULL = PseudoClass.getPseudoClass("null");
    private static final PseudoClass CHOSEN = PseudoClass.getPseudoClass("chosen");
    private static final PseudoClass CURSOR = PseudoClass.getPseudoClass("cursor");
    private static final int ROW_HEIGHT = 24;
    private static final int ROWS_MEASURED = 100;
    private static final double CHAR_WIDTH = 7.3;
    private static final int NUMBER_COLUMN = -1;

    private final RowStore store;
    private final ShownRows shown;
    private final RowNumbers numbers = new RowNumbers();
    private final Set<ValueCell> cells = Collections.newSetFromMap(new WeakHashMap<>());
    private final ReadOnlyObjectWrapper<Optional<CellRange>> range = new ReadOnlyObjectWrapper<>(Optional.empty());
    private boolean measured;
    private boolean fetchPlanned;

    ResultGrid(RowStore store, Tasks tasks) {
        this.store = store;
        shown = new ShownRows(store, tasks, this::fetched);
        setId("result-grid");
        getStyleClass().addAll(Styles.DENSE, Styles.BORDERED);
        setFixedCellSize(ROW_HEIGHT);
        setItems(numbers);
        getColumns()
                .setAll(IntStream.range(NUMBER_COLUMN, store.columns().size())
                        .mapToObj(this::column)
                        .toList());
        setRowFactory(_ -> {
            TableRow<Integer> row = new TableRow<>();
            row.indexProperty().subscribe(this::planFetch);
            return row;
        });
        range.subscribe((_, _) -> cells.forEach(ValueCell::paint));
        addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        addEventFilter(MouseEvent.MOUSE_PRESSED, this::onMouse);
        addEventFilter(MouseEvent.MOUSE_DRAGGED, this::onMouse);
        addEventFilter(
                MouseEvent.MOUSE_RELEASED,
                event -> cellAt(event.getPickResult())
                        .filter(_ -> event.getTarget() instanceof ValueCell)
                        .ifPresent(_ -> event.consume()));
    }

    /** Takes in the rows that have arrived. */
    void grow() {
        numbers.growTo(store.size());
        getColumns()
                .getFirst()
                .setPrefWidth(Math.max(2, Integer.toString(numbers.size()).length()) * CHAR_WIDTH + 22);
        planFetch();
    }

    ReadOnlyObjectProperty<Optional<CellRange>> rangeProperty() {
        return range.getReadOnlyProperty();
    }

    ReadOnlyStringProperty problemProperty() {
        return shown.problemProperty();
    }

    private void planFetch() {
        if (!fetchPlanned) {
            fetchPlanned = true;
            Platform.runLater(() -> {
                fetchPlanned = false;
                int first = flow().map(VirtualFlow::getFirstVisibleCell)
                        .map(cell -> cell.getIndex())
                        .orElse(0);
                shown.show(first, first + rowsInView() + 2);
            });
        }
    }

    private Optional<VirtualFlow<?>> flow() {
        return lookup(".virtual-flow") instanceof VirtualFlow<?> flow ? Optional.of(flow) : Optional.empty();
    }

    private int rowsInView() {
        return Math.max(1, (int) (getHeight() / ROW_HEIGHT) - 2);
    }

    private void fetched() {
        if (!measured) {
            measured = true;
            IntStream.range(0, store.columns().size())
                    .forEach(index -> getColumns().get(index + 1).setPrefWidth(width(index)));
        }
        cells.forEach(ValueCell::paint);
    }

    private double width(int index) {
        ResultColumn column = store.columns().get(index);
        boolean number = column.kind() == ResultColumn.Kind.NUMBER;
        int widest = IntStream.range(0, ROWS_MEASURED)
                .flatMap(row -> shown.row(row).stream()
                        .mapToInt(values -> values.get(index).orElse("NULL").length()))
                .max()
                .orElse(0);
        // Later rows of an ascending key have more digits than the first.
        int chars = Math.max(column.name().length(), number ? Math.max(widest + 1, 7) : widest + 1);
        return Math.clamp(chars, 4, number ? 70 : 44) * CHAR_WIDTH + 24;
    }

    private TableColumn<Integer, Integer> column(int index) {
        TableColumn<Integer, Integer> column = new TableColumn<>();
        column.setCellFactory(_ -> new ValueCell(index));
        // Sorting rows as Java strings would contradict the collation.
        column.setSortable(false);
        column.setReorderable(false);
        if (index == NUMBER_COLUMN) {
            column.getStyleClass().addAll("numeric", "row-number");
            column.setResizable(false);
            return column;
        }
        ResultColumn definition = store.columns().get(index);
        Label header = Widgets.label(definition.name());
        header.setTooltip(new Tooltip(definition.name() + "  " + definition.type()));
        column.setGraphic(header);
        column.setPrefWidth(width(index));
        if (definition.kind() == ResultColumn.Kind.NUMBER) {
            column.getStyleClass().add("numeric");
        }
        return column;
    }

    private static Optional<ValueCell> cellAt(PickResult pick) {
        return Stream.iterate(pick.getIntersectedNode(), Objects::nonNull, Node::getParent)
                .filter(ValueCell.class::isInstance)
                .map(ValueCell.class::cast)
                .findFirst();
    }

    private void onMouse(MouseEvent event) {
        boolean inRows = event.getTarget() instanceof Node target
                && Stream.iterate(target, Objects::nonNull, Node::getParent).anyMatch(TableRow.class::isInstance);
        if (!inRows) {
            return;
        }
        event.consume();
        requestFocus();
        cellAt(event.getPickResult())
                .filter(cell -> cell.getIndex() >= 0 && cell.getIndex() < numbers.size())
                .ifPresent(cell -> {
                    int row = cell.getIndex();
                    boolean extend = event.isShiftDown() || event.getEventType() == MouseEvent.MOUSE_DRAGGED;
                    if (event.getButton() == MouseButton.SECONDARY
                            && range.get()
                                    .filter(old -> old.contains(row, cell.column))
                                    .isPresent()) {
                        return;
                    }
                    if (cell.column == NUMBER_COLUMN) {
                        int anchor = range.get()
                                .filter(_ -> extend)
                                .map(CellRange::anchorRow)
                                .orElse(row);
                        range.set(Optional.of(
                                new CellRange(anchor, store.columns().size() - 1, row, 0)));
                    } else {
                        moveTo(row, cell.column, extend);
                    }
                });
    }

    private void onKey(KeyEvent event) {
        if (numbers.isEmpty()) {
            return;
        }
        int row = range.get().map(CellRange::row).orElse(-1);
        int column = range.get().map(CellRange::column).orElse(0);
        boolean far = event.isShortcutDown();
        int last = Integer.MAX_VALUE;
        switch (event.getCode()) {
            case UP -> row = far ? 0 : row - 1;
            case DOWN -> row = far ? last : row + 1;
            case LEFT -> column = far ? 0 : column - 1;
            case RIGHT -> column = far ? last : column + 1;
            case PAGE_UP -> row -= rowsInView();
            case PAGE_DOWN -> row += rowsInView();
            case HOME -> {
                row = far ? 0 : row;
                column = 0;
            }
            case END -> {
                row = far ? last : row;
                column = far ? column : last;
            }
            default -> {
                if (far && event.getCode() == KeyCode.A) {
                    range.set(Optional.of(CellRange.all(store)));
                    event.consume();
                }
                return;
            }
        }
        int toRow = Math.clamp(row, 0, numbers.size() - 1);
        int toColumn = Math.clamp(column, 0, store.columns().size() - 1);
        moveTo(toRow, toColumn, event.isShiftDown());
        flow().ifPresent(flow -> flow.scrollTo(toRow));
        scrollToColumnIndex(toColumn == 0 ? 0 : toColumn + 1);
        event.consume();
    }

    private void moveTo(int row, int column, boolean extend) {
        range.set(range.get()
                .filter(_ -> extend)
                .map(old -> old.extendedTo(row, column))
                .or(() -> Optional.of(CellRange.of(row, column))));
    }

    private final class ValueCell extends TableCell<Integer, Integer> {
        private final int column;

        ValueCell(int column) {
            this.column = column;
            cells.add(this);
        }

        @Override
        public void updateIndex(int index) {
            super.updateIndex(index);
            paint();
        }

        void paint() {
            int row = getIndex();
            boolean exists = row >= 0 && row < numbers.size();
            if (column == NUMBER_COLUMN) {
                setText(exists ? Integer.toString(row + 1) : null);
                return;
            }
            Optional<List<Optional<String>>> values = shown.row(row);
            setText(values.map(all -> all.get(column).orElse("NULL")).orElse(exists ? "…" : null));
            pseudoClassStateChanged(
                    NULL, values.map(all -> all.get(column).isEmpty()).orElse(exists));
            pseudoClassStateChanged(
                    CHOSEN,
                    range.get().filter(chosen -> chosen.contains(row, column)).isPresent());
            pseudoClassStateChanged(
                    CURSOR,
                    range.get()
                            .filter(chosen -> chosen.row() == row && chosen.column() == column)
                            .isPresent());
        }
    }
}
