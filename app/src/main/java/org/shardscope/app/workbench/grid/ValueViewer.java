package org.shardscope.app.workbench.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.CellRange;
import org.shardscope.app.workbench.rows.RowStore;
import org.shardscope.app.workbench.rows.ValueForm;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.client.sql.ResultColumn;

/** The whole of the value under the grid's cursor, as text, JSON, XML or hex. */
final class ValueViewer extends VBox {
    private static final int SHOWN_CHARS = 100_000;
    private static final int LAID_OUT_BYTES = 4 << 20;
    private static final int HEX_BYTES = 16 << 10;

    private record Cell(int row, int column) {}

    private record Shown(Optional<byte[]> value, ValueForm form, String text, String note) {}

    private final RowStore rows;
    private final BackgroundTask loading;
    private final TextArea text = new TextArea();
    private final Label note = Widgets.muted("");
    private final Map<ValueForm, ToggleButton> forms = new EnumMap<>(ValueForm.class);
    private final ObjectProperty<Optional<byte[]>> value = new SimpleObjectProperty<>(Optional.empty());
    private Optional<Cell> cell = Optional.empty();

    ValueViewer(RowStore rows, Tasks tasks, Exporter exporter) {
        this.rows = rows;
        loading = tasks.newTask();
        HBox header = new HBox();
        ToggleGroup group = new ToggleGroup();
        for (ValueForm form : ValueForm.values()) {
            ToggleButton button = new ToggleButton(form.label());
            button.setToggleGroup(group);
            button.setMinWidth(USE_PREF_SIZE);
            button.getStyleClass().addAll(Styles.FLAT, "compact");
            button.setOnAction(_ -> load(Optional.of(form)));
            forms.put(form, button);
            header.getChildren().add(button);
        }
        Button save = Widgets.iconButton(
                "Save the value to a file",
                Feather.DOWNLOAD,
                () -> value.get().ifPresent(bytes -> exporter.saveValue(bytes, "value")));
        save.setId("save-value");
        save.disableProperty().bind(value.map(Optional::isEmpty));
        header.getChildren().addAll(new Spacer(), save);
        header.getStyleClass().add("bar");
        text.setId("value");
        text.setEditable(false);
        text.setAccessibleText("The selected value");
        note.setId("value-note");
        getStyleClass().add("value-viewer");
        getChildren().addAll(header, Layouts.growing(text), note);
    }

    void show(Optional<CellRange> range) {
        cell = range.map(cursor -> new Cell(cursor.row(), cursor.column()));
        note.setText(cell.isEmpty() ? "Select a cell." : "");
        load(Optional.empty());
    }

    private void load(Optional<ValueForm> chosen) {
        cell.ifPresent(at -> loading.run(
                () -> read(at, chosen),
                shown -> {
                    value.set(shown.value());
                    forms.forEach((form, button) -> button.setSelected(form == shown.form()));
                    text.setWrapText(shown.form() == ValueForm.TEXT);
                    text.setText(shown.text());
                    note.setText(shown.note());
                },
                failure -> {
                    text.clear();
                    note.setText(Words.reason(failure));
                }));
    }

    private Shown read(Cell at, Optional<ValueForm> chosen) throws IOException {
        ResultColumn column = rows.columns().get(at.column());
        Optional<byte[]> found = rows.value(at.row(), at.column());
        if (found.isEmpty()) {
            return new Shown(found, ValueForm.TEXT, "", "NULL  ·  " + column.type());
        }
        byte[] whole = found.get();
        byte[] start = Arrays.copyOf(whole, Math.min(whole.length, LAID_OUT_BYTES));
        ValueForm form = chosen.orElseGet(() -> ValueForm.of(column, start));
        byte[] bytes = form == ValueForm.HEX ? Arrays.copyOf(start, Math.min(start.length, HEX_BYTES)) : start;
        Optional<String> laidOut = form.layOut(bytes);
        String all = laidOut.orElseGet(() -> new String(bytes, UTF_8));
        boolean cut = bytes.length < whole.length || all.length() > SHOWN_CHARS;
        String remark = cut
                ? "only the start is shown"
                : laidOut.isEmpty() ? "not shown as " + form.label() + ": it does not parse" : column.type();
        return new Shown(
                found,
                form,
                all.substring(0, Math.min(all.length(), SHOWN_CHARS)),
                Words.count(whole.length, "byte") + "  ·  " + remark);
    }
}
