package org.shardscope.app.ui.table;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** A table whose rows are replaced at each poll, while the selection stays with the same thing. */
public final class Rows<T> {
    private static final double ROW_HEIGHT = 28;

    private final TableView<T> table = new TableView<>();
    private final Function<T, Object> key;
    private final ReadOnlyObjectWrapper<Optional<T>> selected = new ReadOnlyObjectWrapper<>(Optional.empty());
    private Optional<Object> wanted = Optional.empty();
    private boolean updating;

    /** A bar, if the share is known, with a text beside it. */
    public record Progress(OptionalDouble share, String text) {}

    public Rows(String id, Function<T, Object> key) {
        this.key = key;
        Widgets.named(id, table);
        table.getStyleClass().add(Styles.DENSE);
        table.setFixedCellSize(ROW_HEIGHT);
        table.setMinSize(0, 0);
        table.setPlaceholder(new Region());
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.getSelectionModel().selectedItemProperty().subscribe(item -> {
            if (!updating) {
                selected.set(Optional.ofNullable(item));
                wanted = selected.get().map(key);
            }
        });
    }

    public TableView<T> view() {
        return table;
    }

    /** A column that keeps about this width. Text that does not fit has a tooltip. */
    public Rows<T> text(String title, double width, Function<T, String> text) {
        textColumn(title, width, text).setMaxWidth(width * 1.5);
        return this;
    }

    /** A column that takes the spare room. */
    public Rows<T> wide(String title, double width, Function<T, String> text) {
        textColumn(title, width, text);
        return this;
    }

    public Rows<T> number(String title, double width, Function<T, String> text) {
        text(title, width, text).table.getColumns().getLast().getStyleClass().add("numeric");
        return this;
    }

    public Rows<T> count(String title, double width, ToLongFunction<T> count) {
        return number(title, width, row -> Words.whole(count.applyAsLong(row)));
    }

    public Rows<T> status(String title, double width, Function<T, Status> status) {
        column(title, width, status, (cell, value) -> {
                    cell.setText(value.text());
                    cell.setGraphic(Widgets.dot(value.tone()));
                })
                .setMaxWidth(width * 1.5);
        return this;
    }

    public Rows<T> progress(String title, double width, Function<T, Progress> progress) {
        column(title, width, progress, (cell, value) -> {
                    cell.setText(value.text());
                    value.share().ifPresent(share -> cell.setGraphic(new ProgressBar(share)));
                })
                .setMaxWidth(width * 1.5);
        return this;
    }

    private TableColumn<T, String> textColumn(String title, double width, Function<T, String> text) {
        return column(title, width, text, (cell, value) -> cell.setText(Words.oneLine(value)));
    }

    private <V> TableColumn<T, V> column(
            String title, double width, Function<T, V> value, BiConsumer<TableCell<T, V>, V> paint) {
        TableColumn<T, V> column = TableColumns.painted(title, width, value, paint);

        table.getColumns().add(column);
        return column;
    }

    /** Selects the first row if the one that was selected is gone. */
    public void show(List<T> rows) {
        updating = true;
        List<Object> keys = rows.stream().map(key).toList();
        if (keys.equals(table.getItems().stream().map(key).toList())) {
            for (int i = 0; i < rows.size(); i++) {
                if (!rows.get(i).equals(table.getItems().get(i))) {
                    table.getItems().set(i, rows.get(i));
                }
            }
        } else {
            table.getItems().setAll(rows);
        }
        int index = Math.max(0, wanted.map(keys::indexOf).orElse(0));
        if (!rows.isEmpty()) {
            table.getSelectionModel().select(index);
            wanted = wanted.or(() -> Optional.of(keys.getFirst()));
        }
        updating = false;
        selected.set(rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(index)));
    }

    /** Shows what a poll has read, or in its place that it is being read, could not be, or is nothing. */
    public <V> void follow(Polled<V> polled, Function<V, List<T>> rows, Node whenEmpty) {
        follow(polled.stateProperty(), rows, _ -> whenEmpty);
    }

    public <V> void follow(
            ObservableValue<Polled.State<V>> reading, Function<V, List<T>> rows, Function<V, Node> whenEmpty) {
        reading.subscribe(state -> {
            table.setPlaceholder(
                    state.value().isPresent() ? whenEmpty.apply(state.value().get()) : StateView.awaiting(state));
            show(state.value().map(rows).orElse(List.of()));
        });
    }

    /** What Enter and a double click do to a row. */
    public void onOpen(Consumer<T> action) {
        table.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                selected().ifPresent(action);
            }
        });
        table.setRowFactory(_ -> {
            TableRow<T> row = new TableRow<>();
            row.setOnMouseClicked(click -> {
                if (click.getClickCount() == 2 && !row.isEmpty()) {
                    action.accept(row.getItem());
                }
            });
            return row;
        });
    }

    /** Selects the row with this key, now or once it appears. */
    public void select(Object rowKey) {
        wanted = Optional.of(rowKey);
        show(List.copyOf(table.getItems()));
    }

    public ReadOnlyObjectProperty<Optional<T>> selectedProperty() {
        return selected.getReadOnlyProperty();
    }

    public Optional<T> selected() {
        return selected.get();
    }

    /** A button for the selected row, which works while that row allows it. */
    public Button button(String id, String text, Predicate<T> allowed, Consumer<T> action) {
        Button button = Widgets.smallButton(id, text, () -> selected().ifPresent(action));
        button.disableProperty().bind(selected.map(row -> row.filter(allowed).isEmpty()));
        return button;
    }

    public MenuItem item(String id, String text, Predicate<T> allowed, Consumer<T> action) {
        MenuItem item = Widgets.item(id, text, () -> selected().ifPresent(action));
        item.disableProperty().bind(selected.map(row -> row.filter(allowed).isEmpty()));
        return item;
    }
}
