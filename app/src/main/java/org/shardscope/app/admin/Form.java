package org.shardscope.app.admin;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.geometry.HPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Control;
import javafx.scene.control.Dialog;
import javafx.scene.control.DialogPane;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import javafx.util.StringConverter;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.WindowDialogs;

/** A dialog that collects an action's details. The action's own question follows it. */
public final class Form {
    private final Window owner;
    private final String title;
    private final GridPane grid = new GridPane(12, 8);
    private final Label note = Widgets.wrapped("", Styles.TEXT_MUTED);
    private final Label problem = Widgets.notice("form-problem", Tone.WARNING);
    private final List<ObservableValue<?>> inputs = new ArrayList<>();
    private Supplier<String> explanation = () -> "";

    /** Why the entries cannot be used, as a sentence; or with no text, that something is yet to be entered. */
    public static final class Problem extends Exception {
        private static final long serialVersionUID = 1;

        public Problem(String reason) {
            super(reason);
        }
    }

    @FunctionalInterface
    public interface Reader<T> {
        T read() throws Problem;
    }

    /** It opens over the window of {@code anchor}. */
    public Form(Node anchor, String title) {
        owner = anchor.getScene().getWindow();
        this.title = title;
        ColumnConstraints names = new ColumnConstraints();
        names.setMinWidth(Region.USE_PREF_SIZE);
        ColumnConstraints values = new ColumnConstraints(0, 200, Double.MAX_VALUE, Priority.ALWAYS, HPos.LEFT, true);
        grid.getColumnConstraints().addAll(names, values);
    }

    public static void require(boolean condition, String reason) throws Problem {
        if (!condition) {
            throw new Problem(reason);
        }
    }

    /** The field's text, if it can name a keyspace, a workflow or a vindex. */
    public static String name(TextField field) throws Problem {
        String name = field.getText().strip();
        require(!name.isEmpty(), "");
        require(name.matches("[A-Za-z0-9_]{1,56}"), "A name has up to 56 letters, digits and underscores.");
        return name;
    }

    public static <T> T chosen(ComboBox<T> choice) throws Problem {
        return Optional.ofNullable(choice.getValue()).orElseThrow(() -> new Problem(""));
    }

    /** Replaces the choices of a box that depends on another entry, and chooses the first. */
    public static <T> void offer(ComboBox<T> choice, List<T> choices) {
        choice.getItems().setAll(choices);
        choice.setValue(choices.isEmpty() ? null : choices.getFirst());
    }

    public TextField text(String id, String name, String initial) {
        TextField field = new TextField(initial);
        return add(id, name, field, field.textProperty());
    }

    public TextArea lines(String id, String name, String prompt) {
        TextArea area = new TextArea();
        area.setPromptText(prompt);
        area.setPrefRowCount(6);
        area.setWrapText(true);
        area.getStyleClass().add("mono");
        return add(id, name, area, area.textProperty());
    }

    /** The first is chosen. */
    public <T> ComboBox<T> choice(String id, String name, List<T> choices, Function<T, String> label) {
        ComboBox<T> choice = new ComboBox<>(FXCollections.observableArrayList(choices));
        choice.setConverter(new StringConverter<>() {
            @Override
            public String toString(@Nullable T value) {
                return value == null ? "" : label.apply(value);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException("The box is not editable");
            }
        });
        choice.getSelectionModel().selectFirst();
        return add(id, name, choice, choice.valueProperty());
    }

    /** A list of which several can be selected. */
    public ListView<String> several(String id, String name, List<String> choices) {
        ListView<String> list = new ListView<>(FXCollections.observableArrayList(choices));
        list.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        list.getStyleClass().add(Styles.DENSE);
        list.setPrefHeight(170);
        return add(id, name, list, Bindings.size(list.getSelectionModel().getSelectedItems()));
    }

    public CheckBox check(String id, String text, boolean initial) {
        CheckBox box = new CheckBox(text);
        box.setSelected(initial);
        return add(id, "", box, box.selectedProperty());
    }

    /** The entries are read again whenever {@code value} changes. */
    private <C extends Control> C add(String id, String name, C control, ObservableValue<?> value) {
        Label label = Widgets.label(name);
        label.setLabelFor(control);
        control.setId(id);
        control.setMaxWidth(Double.MAX_VALUE);
        grid.addRow(grid.getRowCount(), label, control);
        inputs.add(value);
        return control;
    }

    /** A paragraph below the fields, which follows their entries. */
    public void explain(Supplier<String> text) {
        explanation = text;
    }

    /** Waits for the user. The button works only while {@code reader} finds no problem. */
    public <T> Optional<T> ask(Reader<T> reader) {
        ButtonType proceed = new ButtonType("Continue", ButtonBar.ButtonData.OK_DONE);
        note.setId("form-note");
        Widgets.showWhile(note, note.textProperty().isNotEmpty());
        Dialog<ButtonType> dialog =
                new WindowDialogs(owner).dialog(title, new VBox(10, grid, note, problem), proceed, ButtonType.CANCEL);
        DialogPane pane = dialog.getDialogPane();
        pane.getStylesheets().add(AdminScreen.STYLESHEET);
        pane.getStyleClass().add("admin-form");
        pane.lookupButton(ButtonType.CANCEL).setId("form-cancel");
        Button button = (Button) pane.lookupButton(proceed);
        // A check box would take Enter for Space, and a list would keep it.
        grid.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER
                    && (key.getTarget() instanceof CheckBox || key.getTarget() instanceof ListView)) {
                key.consume();
                button.fire();
            }
        });
        button.setId("form-proceed");
        Runnable update = () -> {
            List<String> before = List.of(note.getText(), problem.getText());
            button.setDisable(read(reader).isEmpty());
            note.setText(explanation.get());
            if (dialog.isShowing() && !before.equals(List.of(note.getText(), problem.getText()))) {
                pane.getScene().getWindow().sizeToScene();
            }
        };
        inputs.forEach(input -> input.subscribe((_, _) -> update.run()));
        update.run();
        dialog.setOnShown(_ -> Platform.runLater(grid.getChildren().get(1)::requestFocus));
        return dialog.showAndWait().filter(proceed::equals).flatMap(_ -> read(reader));
    }

    private <T> Optional<T> read(Reader<T> reader) {
        try {
            T value = reader.read();
            problem.setText("");
            return Optional.of(value);
        } catch (Problem e) {
            problem.setText(e.getMessage());
            return Optional.empty();
        }
    }
}
