package org.shardscope.app.workbench;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.beans.property.SimpleObjectProperty;
import javafx.css.PseudoClass;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TablePosition;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.sql.Column;
import org.shardscope.client.sql.SqlResult;

/** A result's rows in the server's order. Its items are row numbers. */
final class ResultGrid extends TableView<Integer> {
    private static final PseudoClass NULL = PseudoClass.getPseudoClass("null");
    private static final KeyCombination COPY = new KeyCodeCombination(KeyCode.C, KeyCombination.SHORTCUT_DOWN);
    private static final int SHOWN_CHARS = 500;
    private static final int ROWS_MEASURED = 200;
    private static final double CHAR_WIDTH = 7.3;

    private final SqlResult.Rows result;

    ResultGrid(SqlResult.Rows result) {
        this.result = result;
        setId("result-grid");
        getStyleClass().addAll(Styles.DENSE, Styles.BORDERED);
        setFixedCellSize(25);
        setPlaceholder(Widgets.muted("No rows"));
        getSelectionModel().setCellSelectionEnabled(true);
        getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        getColumns()
                .setAll(IntStream.range(0, result.columns().size())
                        .mapToObj(this::column)
                        .toList());
        getItems().setAll(indexes(result.rows().size()));
        MenuItem copy = new MenuItem("Copy");
        copy.setOnAction(_ -> copySelection());
        MenuItem copyAll = new MenuItem("Copy all with header");
        copyAll.setOnAction(_ -> copyAll());
        setContextMenu(new ContextMenu(copy, copyAll));
        addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (COPY.match(event)) {
                copySelection();
                event.consume();
            }
        });
    }

    void copyAll() {
        Widgets.copyToClipboard(
                ClipboardText.of(result, getItems(), indexes(getColumns().size()), true));
    }

    private void copySelection() {
        var cells = getSelectionModel().getSelectedCells();
        if (!cells.isEmpty()) {
            List<Integer> rows = cells.stream()
                    .map(TablePosition::getRow)
                    .distinct()
                    .sorted()
                    .toList();
            List<Integer> columns = cells.stream()
                    .map(TablePosition::getColumn)
                    .distinct()
                    .sorted()
                    .toList();
            Widgets.copyToClipboard(ClipboardText.of(result, rows, columns, false));
        }
    }

    private static List<Integer> indexes(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    private TableColumn<Integer, Optional<String>> column(int index) {
        Column definition = result.columns().get(index);
        TableColumn<Integer, Optional<String>> column = new TableColumn<>(definition.name());
        column.setCellValueFactory(cell -> new SimpleObjectProperty<>(
                Optional.ofNullable(result.rows().get(cell.getValue()).get(index))));
        column.setCellFactory(_ -> new ValueCell());
        // Sorting the kept rows as Java strings would contradict both the collation and the rows left out.
        column.setSortable(false);
        column.setReorderable(false);
        if (definition.kind() == Column.Kind.NUMBER) {
            column.getStyleClass().add("numeric");
        }
        int widest = result.rows().stream()
                .limit(ROWS_MEASURED)
                .mapToInt(row ->
                        Objects.requireNonNullElse(row.get(index), "NULL").length())
                .reduce(definition.name().length(), Math::max);
        column.setPrefWidth(Math.clamp(widest, 4, definition.kind() == Column.Kind.NUMBER ? 70 : 40) * CHAR_WIDTH + 26);
        return column;
    }

    /** One line for a cell, with line breaks and tabs made visible. */
    private static String oneLine(String value) {
        String shown = value.length() > SHOWN_CHARS ? value.substring(0, SHOWN_CHARS) + "…" : value;
        return shown.replace('\n', '↵').replace('\r', '␍').replace('\t', '⇥').replace('\0', '␀');
    }

    private static final class ValueCell extends TableCell<Integer, Optional<String>> {
        @Override
        protected void updateItem(Optional<String> value, boolean empty) {
            super.updateItem(value, empty);
            setText(empty ? null : value.map(ResultGrid::oneLine).orElse("NULL"));
            pseudoClassStateChanged(NULL, !empty && value.isEmpty());
        }
    }
}
