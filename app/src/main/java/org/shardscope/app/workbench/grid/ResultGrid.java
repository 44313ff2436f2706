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
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.css.PseudoClass;
import javafx.geometry.Orientation;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ScrollBar;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.control.skin.TableColumnHeader;
import javafx.scene.control.skin.VirtualFlow;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.edit.CellValue;
import org.shardscope.app.workbench.edit.PendingRow;
import org.shardscope.app.workbench.edit.RowEdits;
import org.shardscope.app.workbench.rows.CellRange;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.client.sql.ResultColumn;

/**
 * A result's rows with the changes that wait, or one row of them from top to bottom. It selects a rectangle itself, as
 * the table's own model keeps an object for each cell.
 */
public final class ResultGrid extends TableView<Integer> {
    private static final PseudoClass NULL = PseudoClass.getPseudoClass("null");
    private static final PseudoClass CHOSEN = PseudoClass.getPseudoClass("chosen");
    private static final PseudoClass CURSOR = PseudoClass.getPseudoClass("cursor");
    private static final PseudoClass CHANGED = PseudoClass.getPseudoClass("changed");
    private static final PseudoClass TYPING = PseudoClass.getPseudoClass("typing");
    private static final PseudoClass ADDED = PseudoClass.getPseudoClass("added");
    private static final PseudoClass DELETED = PseudoClass.getPseudoClass("deleted");
    private static final int ROW_HEIGHT = 24;
    private static final int ROWS_MEASURED = 100;
    private static final double CHAR_WIDTH = 7.3;
    private static final int NUMBER_COLUMN = -1;

    private final ArrangedResult arranged;
    private final RowEdits edits;
    private final Tasks tasks;
    private final List<ResultColumn> columns;
    private final List<TableColumn<Integer, Integer>> across;
    private final List<TableColumn<Integer, Integer>> down;
    private final RowNumbers lines = new RowNumbers();
    private final ContextMenu menu = new ContextMenu();
    private final Set<ValueCell> cells = Collections.newSetFromMap(new WeakHashMap<>());
    private final ReadOnlyObjectWrapper<Optional<CellRange>> range = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final BooleanProperty vertical = new SimpleBooleanProperty();
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");
    private ShownRows shown;
    private RowSource edited;
    private int rowCount;
    private Optional<Node> editor = Optional.empty();
    private boolean measured;
    private boolean fetchPlanned;

    ResultGrid(ArrangedResult arranged, RowEdits edits, Tasks tasks) {
        this.arranged = arranged;
        this.edits = edits;
        this.tasks = tasks;
        edited = arranged.rowsProperty().get();
        columns = edited.columns();
        shown = newRows();
        across = IntStream.range(NUMBER_COLUMN, columns.size())
                .mapToObj(this::column)
                .toList();
        down = List.of(plainColumn(NUMBER_COLUMN), plainColumn(0));
        down.getFirst().getStyleClass().add("field-name");
        down.getFirst().setText("Column");
        down.getFirst()
                .setPrefWidth(Math.clamp(
                                        columns.stream()
                                                .mapToInt(
                                                        column -> column.name().length())
                                                .max()
                                                .orElse(0),
                                        8,
                                        40)
                                * CHAR_WIDTH
                        + 24);
        down.getLast()
                .prefWidthProperty()
                .bind(widthProperty().subtract(down.getFirst().widthProperty()).subtract(14));
        setId("result-grid");
        setAccessibleText("The result's rows");
        getStyleClass().addAll(Styles.DENSE, Styles.BORDERED);
        setFixedCellSize(ROW_HEIGHT);
        setItems(lines);
        setRowFactory(_ -> {
            TableRow<Integer> row = new TableRow<>();
            row.indexProperty().subscribe(this::planFetch);
            return row;
        });
        vertical.subscribe(on -> {
            getColumns().setAll(on ? down : across);
            update();
            range.get().ifPresent(this::reveal);
        });
        range.subscribe((_, _) -> {
            planFetch();
            paint();
        });
        arranged.rowsProperty().subscribe((_, _) -> {
            shown = newRows();
            update();
        });
        edits.changesProperty().subscribe((_, _) -> update());
        addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        addEventFilter(MouseEvent.MOUSE_PRESSED, this::onMouse);
        addEventFilter(MouseEvent.MOUSE_DRAGGED, this::onMouse);
        addEventFilter(MouseEvent.MOUSE_RELEASED, event -> {
            if (event.getTarget() instanceof ValueCell) {
                event.consume();
            }
        });
        addEventFilter(
                MouseEvent.MOUSE_CLICKED,
                event -> around(event.getTarget(), TableColumnHeader.class)
                        .filter(_ -> event.getButton() == MouseButton.PRIMARY && event.isStillSincePress())
                        .map(TableColumnHeader::getTableColumn)
                        .map(across::indexOf)
                        .filter(index -> index > 0)
                        .ifPresent(index -> {
                            requestFocus();
                            arranged.sortBy(index - 1);
                        }));
    }

    private ShownRows newRows() {
        ShownRows rows = new ShownRows(arranged.rowsProperty().get(), tasks, this::fetched);
        problem.bind(rows.problemProperty());
        return rows;
    }

    /** Takes in the rows that have arrived, and the changes. */
    void update() {
        edited = edits.over(arranged.rowsProperty().get());
        rowCount = edited.size();
        lines.resize(!vertical.get() ? rowCount : rowCount == 0 ? 0 : columns.size());
        across.getFirst().setPrefWidth(Math.max(2, Integer.toString(rowCount).length()) * CHAR_WIDTH + 22);
        for (int index = 0; index < columns.size(); index++) {
            int column = index;
            ((Label) across.get(index + 1).getGraphic())
                    .setGraphic(arranged.sort()
                            .filter(sort -> sort.column() == column)
                            .map(sort -> new FontIcon(sort.descending() ? Feather.ARROW_DOWN : Feather.ARROW_UP))
                            .orElse(null));
        }
        if (range.get().map(chosen -> chosen.bottom() >= rowCount).orElse(vertical.get())) {
            range.set(Optional.of(CellRange.of(Math.min(cursorRow(), rowCount - 1), cursorColumn()))
                    .filter(_ -> rowCount > 0));
        }
        planFetch();
        paint();
    }

    /** Takes over the columns' widths of a grid for the same columns. */
    void resemble(ResultGrid earlier) {
        measured = earlier.measured && earlier.rowCount >= ROWS_MEASURED;
        IntStream.range(1, across.size())
                .forEach(index ->
                        across.get(index).setPrefWidth(earlier.across.get(index).getWidth()));
        vertical.set(earlier.vertical.get());
    }

    /** The cursor, the first line in view, and how far the view is scrolled to the right. */
    record Place(Optional<CellRange> cursor, int top, double left) {}

    /** For other rows, only the column counts. */
    Place place(boolean sameRows) {
        return new Place(
                range.get().map(cursor -> CellRange.of(sameRows ? cursor.row() : 0, cursor.column())),
                sameRows || vertical.get() ? firstLine() : 0,
                sideways().map(ScrollBar::getValue).orElse(0.0));
    }

    void resume(Place place) {
        place.cursor()
                .filter(_ -> rowCount > 0)
                .ifPresent(cursor -> select(Math.min(cursor.row(), rowCount - 1), cursor.column(), false));
        flow().ifPresent(flow -> flow.scrollToTop(place.top()));
        sideways().ifPresent(bar -> bar.setValue(place.left()));
    }

    private int firstLine() {
        return flow().map(VirtualFlow::getFirstVisibleCell)
                .map(cell -> cell.getIndex())
                .orElse(0);
    }

    private Optional<ScrollBar> sideways() {
        return flow().stream()
                .flatMap(flow -> flow.getChildrenUnmodifiable().stream())
                .flatMap(node -> node instanceof ScrollBar bar && bar.getOrientation() == Orientation.HORIZONTAL
                        ? Stream.of(bar)
                        : Stream.<ScrollBar>empty())
                .findFirst();
    }

    /** What is on show, with the changes that wait. */
    RowSource rows() {
        return edited;
    }

    int cursorRow() {
        return range.get().map(CellRange::row).orElse(0);
    }

    int cursorColumn() {
        return range.get().map(CellRange::column).orElse(0);
    }

    ReadOnlyObjectProperty<Optional<CellRange>> rangeProperty() {
        return range.getReadOnlyProperty();
    }

    BooleanProperty verticalProperty() {
        return vertical;
    }

    ReadOnlyStringProperty problemProperty() {
        return problem.getReadOnlyProperty();
    }

    boolean hasKeyboard() {
        return getScene() != null && equals(getScene().getFocusOwner());
    }

    /** Puts a control in the place of the cursor's cell, or with none takes it away. */
    void showEditor(Optional<Node> control) {
        editor = control;
        paint();
        if (control.isPresent()) {
            range.get().ifPresent(this::reveal);
            layout();
            paint();
            applyCss();
        }
    }

    /** Opens a menu under the cursor's cell. */
    void showMenu(Stream<MenuItem> items) {
        range.get().ifPresent(this::reveal);
        layout();
        Node anchor = cells.stream()
                .filter(cell -> cell.getScene() != null
                        && cell.getPseudoClassStates().contains(CURSOR)
                        && Lifetime.isShown(cell))
                .<Node>map(cell -> cell)
                .findFirst()
                .orElse(this);
        Point2D corner = anchor.localToScreen(0, ROW_HEIGHT);
        showMenu(items, corner.getX(), corner.getY());
    }

    void showMenu(Stream<MenuItem> items, double x, double y) {
        menu.hide();
        menu.getItems().setAll(items.toList());
        menu.show(this, x, y);
    }

    boolean isOnValue(MouseEvent event) {
        return around(event.getTarget(), ValueCell.class)
                .filter(cell -> cell.exists() && cell.getGraphic() == null)
                .isPresent();
    }

    /** Moves the cursor as the arrow keys would. */
    void step(int downwards, int sideways, boolean extend) {
        long row = (long) range.get().map(CellRange::row).orElse(-1) + (vertical.get() ? sideways : downwards);
        long column = (long) cursorColumn() + (vertical.get() ? downwards : sideways);
        moveTo(row, column, extend);
    }

    void moveTo(long row, long column, boolean extend) {
        if (rowCount > 0) {
            select(Math.clamp(row, 0, rowCount - 1), Math.clamp(column, 0, columns.size() - 1), extend);
            range.get().ifPresent(this::reveal);
        }
    }

    private void select(int row, int column, boolean extend) {
        range.set(range.get()
                .filter(old -> extend && (!vertical.get() || old.row() == row))
                .map(old -> old.extendedTo(row, column))
                .or(() -> Optional.of(CellRange.of(row, column))));
    }

    private void reveal(CellRange cursor) {
        int line = vertical.get() ? cursor.column() : cursor.row();
        flow().ifPresentOrElse(
                        flow -> {
                            // A far jump can land a line short.
                            flow.scrollTo(line);
                            flow.layout();
                            flow.scrollTo(line);
                        },
                        () -> scrollTo(Math.max(0, line - 3)));
        scrollToColumnIndex(vertical.get() || cursor.column() == 0 ? 0 : cursor.column() + 1);
    }

    private void planFetch() {
        if (!fetchPlanned) {
            fetchPlanned = true;
            Platform.runLater(() -> {
                fetchPlanned = false;
                int first = vertical.get() ? cursorRow() : firstLine();
                shown.show(first, first + linesInView() + 2);
            });
        }
    }

    private Optional<VirtualFlow<?>> flow() {
        return lookup(".virtual-flow") instanceof VirtualFlow<?> flow ? Optional.of(flow) : Optional.empty();
    }

    private int linesInView() {
        return Math.max(1, (int) (getHeight() / ROW_HEIGHT) - 2);
    }

    private void fetched() {
        if (!measured) {
            measured = true;
            IntStream.range(0, columns.size())
                    .forEach(index -> across.get(index + 1).setPrefWidth(width(index)));
        }
        paint();
    }

    private void paint() {
        down.getLast().setText("Row " + Words.whole(cursorRow() + 1) + " of " + Words.whole(rowCount));
        cells.forEach(ValueCell::paint);
    }

    private double width(int index) {
        ResultColumn column = columns.get(index);
        boolean number = column.kind() == ResultColumn.Kind.NUMBER;
        int widest = IntStream.range(0, ROWS_MEASURED)
                .flatMap(row -> shown.row(row).stream()
                        .mapToInt(values -> values.get(index).orElse("NULL").length()))
                .max()
                .orElse(0);
        // Later rows of an ascending key have more digits than the first. A header needs room for its arrow.
        int chars = Math.max(column.name().length() + 2, number ? Math.max(widest + 1, 7) : widest + 1);
        return Math.clamp(chars, 6, number ? 70 : 44) * CHAR_WIDTH + 24;
    }

    private TableColumn<Integer, Integer> plainColumn(int index) {
        TableColumn<Integer, Integer> column = new TableColumn<>();
        column.setCellFactory(_ -> new ValueCell(index));
        // The table's own sorting would need every row in memory.
        column.setSortable(false);
        column.setReorderable(false);
        return column;
    }

    private TableColumn<Integer, Integer> column(int index) {
        TableColumn<Integer, Integer> column = plainColumn(index);
        if (index == NUMBER_COLUMN) {
            column.getStyleClass().addAll("numeric", "row-number");
            column.setResizable(false);
            return column;
        }
        ResultColumn definition = columns.get(index);
        Label header = Widgets.label(definition.name());
        header.setContentDisplay(ContentDisplay.RIGHT);
        header.setTooltip(new Tooltip(definition.name() + "  " + definition.type() + "\nClick to sort"));
        column.setGraphic(header);
        column.setPrefWidth(width(index));
        if (definition.kind() == ResultColumn.Kind.NUMBER) {
            column.getStyleClass().add("numeric");
        }
        return column;
    }

    private static <T> Optional<T> around(@Nullable Object target, Class<T> type) {
        return Stream.iterate(target instanceof Node node ? node : null, Objects::nonNull, Node::getParent)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }

    private void onMouse(MouseEvent event) {
        menu.hide();
        if (around(event.getTarget(), TableRow.class).isEmpty()
                || around(event.getTarget(), TextField.class).isPresent()) {
            return;
        }
        event.consume();
        requestFocus();
        around(event.getPickResult().getIntersectedNode(), ValueCell.class)
                .filter(ValueCell::exists)
                .ifPresent(cell -> {
                    int row = cell.row();
                    boolean extend = event.isShiftDown() || event.getEventType() == MouseEvent.MOUSE_DRAGGED;
                    if (event.getButton() == MouseButton.SECONDARY
                            && range.get()
                                    .filter(old -> old.contains(row, cell.column()))
                                    .isPresent()) {
                        return;
                    }
                    if (cell.column() == NUMBER_COLUMN) {
                        int anchor = range.get()
                                .filter(_ -> extend)
                                .map(CellRange::anchorRow)
                                .orElse(row);
                        range.set(Optional.of(new CellRange(anchor, columns.size() - 1, row, 0)));
                    } else {
                        select(row, cell.column(), extend);
                    }
                });
    }

    private void onKey(KeyEvent event) {
        if (lines.isEmpty() || editor.isPresent()) {
            return;
        }
        boolean far = event.isShortcutDown();
        boolean extend = event.isShiftDown();
        int all = Integer.MAX_VALUE;
        int stride = far ? all : 1;
        switch (event.getCode()) {
            case UP -> step(-stride, 0, extend);
            case DOWN -> step(stride, 0, extend);
            case LEFT -> step(0, -stride, extend);
            case RIGHT -> step(0, stride, extend);
            case TAB -> {
                // It leaves the grid unless rows are being filled in.
                int next = cursorColumn() + (extend ? -1 : 1);
                if (edits.changesProperty().get().isEmpty() || far || next < 0 || next == columns.size()) {
                    return;
                }
                moveTo(cursorRow(), next, false);
            }
            case PAGE_UP -> step(-linesInView(), 0, extend);
            case PAGE_DOWN -> step(linesInView(), 0, extend);
            case HOME -> moveTo(far ? 0 : cursorRow(), 0, extend);
            case END -> moveTo(far ? all : cursorRow(), far ? cursorColumn() : all, extend);
            default -> {
                if (!far || event.getCode() != KeyCode.A) {
                    return;
                }
                range.set(Optional.of(
                        vertical.get()
                                ? new CellRange(cursorRow(), columns.size() - 1, cursorRow(), 0)
                                : CellRange.all(edited)));
            }
        }
        event.consume();
    }

    private final class ValueCell extends TableCell<Integer, Integer> {
        private final int position;

        ValueCell(int position) {
            this.position = position;
            cells.add(this);
        }

        boolean exists() {
            return getIndex() >= 0
                    && getIndex() < lines.size()
                    && (vertical.get() ? down : across).contains(getTableColumn());
        }

        int row() {
            return vertical.get() ? cursorRow() : getIndex();
        }

        int column() {
            return vertical.get() ? getIndex() : position;
        }

        @Override
        public void updateIndex(int index) {
            super.updateIndex(index);
            paint();
        }

        void paint() {
            int row = row();
            int column = column();
            boolean exists = exists() && row < rowCount;
            boolean value = exists && position != NUMBER_COLUMN;
            Optional<PendingRow> change = exists
                    ? Optional.ofNullable(edits.changesProperty().get().get(edited.original(row)))
                    : Optional.empty();
            Optional<CellValue> typed = change.filter(_ -> value).flatMap(known -> known.cell(column));
            PendingRow.Kind kind = change.map(PendingRow::kind).orElse(null);
            Optional<String> text = !value
                    ? Optional.empty()
                    : typed.isPresent()
                            ? typed.get().shown().map(bytes -> ShownRows.oneLine(columns.get(column), bytes))
                            : shown.row(row).flatMap(values -> values.get(column));
            boolean cursor = value
                    && range.get()
                            .filter(chosen -> chosen.row() == row && chosen.column() == column)
                            .isPresent();
            if (value) {
                setText(text.orElseGet(
                        () -> typed.map(CellValue::sql).orElse(shown.row(row).isPresent() ? "NULL" : "…")));
            } else {
                setText(
                        !exists
                                ? null
                                : vertical.get()
                                        ? columns.get(column).name()
                                        : kind == PendingRow.Kind.INSERT ? "+" : Integer.toString(row + 1));
            }
            // The table keeps a row out of sight for its measurements, which must not take the editor.
            Node control = cursor
                            && flow().filter(flow -> Objects.equals(flow.getVisibleCell(getIndex()), getTableRow()))
                                    .isPresent()
                    ? editor.orElse(null)
                    : null;
            setGraphic(control);
            setContentDisplay(control == null ? ContentDisplay.LEFT : ContentDisplay.GRAPHIC_ONLY);
            pseudoClassStateChanged(NULL, value && text.isEmpty());
            pseudoClassStateChanged(
                    CHOSEN,
                    value
                            && range.get()
                                    .filter(chosen -> chosen.contains(row, column))
                                    .isPresent());
            pseudoClassStateChanged(CURSOR, cursor);
            pseudoClassStateChanged(TYPING, control != null);
            pseudoClassStateChanged(
                    CHANGED, kind == PendingRow.Kind.UPDATE && (typed.isPresent() || (!value && !vertical.get())));
            pseudoClassStateChanged(ADDED, kind == PendingRow.Kind.INSERT);
            pseudoClassStateChanged(DELETED, kind == PendingRow.Kind.DELETE);
        }
    }
}
