package org.shardscope.app.ui;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.StringProperty;
import javafx.geometry.HPos;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.Spinner;
import javafx.scene.control.TextField;
import javafx.scene.control.TextInputControl;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.kordamp.ikonli.feather.Feather;

/** Labelled rows of fields, in one column or in several side by side. */
public final class FormGrid extends GridPane {
    private static final int LABEL_WIDTH = 124;

    private final List<Node> laterColumns = new ArrayList<>();
    private final int columns;

    /** The grid's own count leaves out a last row that is hidden. */
    private int rows;

    public FormGrid(int columns) {
        this.columns = columns;
        getStyleClass().add("form");
        getColumnConstraints().add(new ColumnConstraints(0));
        for (int i = 0; i < columns; i++) {
            getColumnConstraints().add(new ColumnConstraints(120, 520, 520, Priority.ALWAYS, HPos.LEFT, true));
        }
    }

    /** Tab goes down a column before the next, so an address is followed by its user and password. */
    public FormGrid row(String title, Node... fields) {
        if (!title.isEmpty()) {
            // A form of check boxes alone needs no room for labels.
            getColumnConstraints().set(0, new ColumnConstraints(LABEL_WIDTH));
        }
        Label label = Widgets.muted(title);
        Widgets.labelFor(label, fields[0]);
        Stream.of(fields).skip(1).forEach(field -> Widgets.labelFor(new Label(title), field));
        addRow(rows, label);
        addRow(rows++, fields);
        laterColumns.addAll(List.of(fields).subList(1, fields.length));
        laterColumns.forEach(Node::toFront);
        return this;
    }

    /** A row whose one field spans the columns. */
    public FormGrid wide(String title, Node field) {
        laterColumns.clear();
        row(title, field);
        setColumnSpan(field, columns);
        return this;
    }

    public FormGrid hint(String text) {
        return wide("", Widgets.wrapped(text, "hint"));
    }

    public static <T extends TextInputControl> T bound(T field, String id, StringProperty value, String prompt) {
        field.setId(id);
        field.setPromptText(prompt);
        field.textProperty().bindBidirectional(value);
        return field;
    }

    public static TextField text(String id, StringProperty value, String prompt) {
        return bound(new TextField(), id, value, prompt);
    }

    public static PasswordField secret(String id, StringProperty value) {
        return bound(new PasswordField(), id, value, "As saved, or asked for");
    }

    public static CheckBox check(String id, String text, BooleanProperty value) {
        CheckBox box = new CheckBox(text);
        box.setId(id);
        box.selectedProperty().bindBidirectional(value);
        return box;
    }

    public static HBox path(String id, StringProperty value, String prompt, Supplier<Optional<Path>> chooser) {
        return beside(
                text(id, value, prompt),
                Widgets.iconButton(
                        "Choose", Feather.FOLDER, () -> chooser.get().ifPresent(path -> value.set(path.toString()))));
    }

    public static Spinner<Integer> count(ObjectProperty<Integer> value, int least, int most) {
        Spinner<Integer> spinner = new Spinner<>(least, most, value.get());
        spinner.valueProperty().addListener((_, _, count) -> value.set(count));
        spinner.setMaxWidth(100);
        return spinner;
    }

    public static HBox beside(Node field, Node extra) {
        HBox row = new HBox(field, extra);
        row.getStyleClass().add("field-row");
        HBox.setHgrow(field, Priority.ALWAYS);
        return row;
    }
}
