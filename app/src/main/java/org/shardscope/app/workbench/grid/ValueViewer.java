package org.shardscope.app.workbench.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TextArea;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.edit.CellValue;
import org.shardscope.app.workbench.edit.RowEdits;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.app.workbench.rows.ValueForm;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.client.sql.ResultColumn;

/** The whole of the value under the grid's cursor, as text, JSON, XML or hex, and the place to change a long one. */
final class ValueViewer extends VBox {
    private static final int SHOWN_CHARS = 100_000;
    private static final int LAID_OUT_BYTES = 4 << 20;
    private static final int HEX_BYTES = 16 << 10;
    private static final int LOADED_BYTES = 16 << 20;

    /** A text area drops these. */
    private static final Pattern UNTYPABLE = Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\x7F]");

    private record Cell(RowSource rows, int row, int column) {}

    /** {@code untouched} is the text at the start, or empty if the value can only be replaced. */
    private record Editing(Cell cell, Optional<String> untouched, String lineEnd) {}

    private record Shown(Optional<byte[]> value, ValueForm form, String text, String note) {}

    private final ResultGrid grid;
    private final RowEdits edits;
    private final ScreenContext context;
    private final ObjectProperty<Optional<Editing>> editing = new SimpleObjectProperty<>(Optional.empty());
    private final BackgroundTask loading;
    private final TextArea text = new TextArea();
    private final Label note = Widgets.muted("");
    private final Map<ValueForm, ToggleButton> forms = new EnumMap<>(ValueForm.class);
    private final ObjectProperty<Optional<byte[]>> value = new SimpleObjectProperty<>(Optional.empty());
    private Optional<Cell> cell = Optional.empty();

    ValueViewer(ResultGrid grid, RowEdits edits, ScreenContext context, Exporter exporter) {
        this.grid = grid;
        this.edits = edits;
        this.context = context;
        loading = context.tasks().newTask();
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
        Button edit = Widgets.iconButton("Change the value", Feather.EDIT_2, this::edit);
        edit.setId("edit-value");
        header.getChildren().addAll(new Spacer(), edit, save);
        Widgets.showWhile(header, editing.map(Optional::isEmpty));
        header.getStyleClass().add("bar");
        text.setId("value");
        text.setEditable(false);
        text.setAccessibleText("The selected value");
        note.setId("value-note");
        getStyleClass().add("value-viewer");
        note.setWrapText(true);
        note.setMinHeight(USE_PREF_SIZE);
        getChildren().addAll(header, editingBar(), Layouts.growing(text), note);
    }

    private Node editingBar() {
        MenuButton set = Widgets.menu(
                "set-value",
                "Set to",
                Widgets.item(
                        "value-null",
                        "NULL",
                        () -> finish(at -> edits.set(
                                List.of(at.rows().original(at.row())), List.of(at.column()), CellValue.NULL))),
                Widgets.item(
                        "value-default",
                        "DEFAULT",
                        () -> finish(at -> edits.set(
                                List.of(at.rows().original(at.row())), List.of(at.column()), CellValue.DEFAULT))),
                Widgets.item("value-file", "A file's contents…", this::loadFile));
        HBox bar = new HBox(
                set,
                new Spacer(),
                Widgets.smallButton("cancel-value", "Cancel", () -> finish(_ -> true)),
                Widgets.mainButton("apply-value", "Apply", this::accept));
        bar.getStyleClass().add("bar");
        Widgets.showWhile(bar, editing.map(Optional::isPresent));
        text.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                finish(_ -> true);
            }
        });
        return bar;
    }

    /** Follows the grid's cursor, once what was typed here has been kept. */
    void show() {
        if (isEditing()) {
            accept();
            return;
        }
        cell = grid.rangeProperty().get().map(cursor -> new Cell(grid.rows(), cursor.row(), cursor.column()));
        note.setText(cell.isEmpty() ? "Select a cell." : "");
        load(Optional.empty());
    }

    boolean isEditing() {
        return editing.get().isPresent();
    }

    /** The value is typed as it is stored, not as it is laid out. */
    void edit() {
        cell.filter(_ -> !isEditing())
                .ifPresent(at -> edits.refusal(at.rows().original(at.row()), at.column())
                        .ifPresentOrElse(
                                edits.problemProperty()::set,
                                () -> loading.run(
                                        () -> at.rows()
                                                .value(at.row(), at.column())
                                                .map(at.rows().columns().get(at.column())::text)
                                                .orElse(""),
                                        whole -> edit(at, whole),
                                        failure -> note.setText(Words.reason(failure)))));
    }

    private void edit(Cell at, String whole) {
        String lineEnd = whole.contains("\r\n") && !whole.replace("\r\n", "").contains("\n") ? "\r\n" : "\n";
        String lines = whole.replace(lineEnd, "\n");
        Optional<String> typable = Optional.of(lines)
                .filter(_ -> lines.length() <= SHOWN_CHARS
                        && !UNTYPABLE.matcher(lines).find());
        editing.set(Optional.of(new Editing(at, typable, lineEnd)));
        text.setWrapText(true);
        text.setEditable(typable.isPresent());
        text.setText(lines.substring(0, Math.min(lines.length(), SHOWN_CHARS)));
        note.setText(
                typable.isPresent()
                        ? Keyboard.text(Keys.RUN) + " applies it."
                        : "This is too long, or holds control characters. Save it, and set it to the changed file.");
        text.requestFocus();
    }

    /** Keeps what was typed. Returns false if the column does not take it. */
    boolean accept() {
        editing.get()
                .ifPresent(now -> finish(at -> now.untouched().stream().allMatch(text.getText()::equals)
                        || edits.type(
                                List.of(at.rows().original(at.row())),
                                List.of(at.column()),
                                text.getText().replace("\n", now.lineEnd()))));
        return !isEditing();
    }

    private void loadFile() {
        context.dialogs()
                .openFile("Set the value to a file's contents")
                .ifPresent(file -> loading.run(
                        () -> {
                            if (Files.size(file) > LOADED_BYTES) {
                                throw new IOException(file.getFileName() + " is larger than 16 MB.");
                            }
                            return Files.readAllBytes(file);
                        },
                        bytes -> finish(at -> edits.load(at.rows().original(at.row()), at.column(), bytes)),
                        failure -> edits.problemProperty().set(Words.reason(failure))));
    }

    private void finish(Predicate<Cell> change) {
        Optional<Editing> now = editing.get();
        if (now.isEmpty()) {
            return;
        }
        editing.set(Optional.empty());
        if (change.test(now.get().cell())) {
            text.setEditable(false);
            grid.requestFocus();
            show();
        } else {
            editing.set(now);
        }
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
        ResultColumn column = at.rows().columns().get(at.column());
        Optional<byte[]> found = at.rows().value(at.row(), at.column());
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
