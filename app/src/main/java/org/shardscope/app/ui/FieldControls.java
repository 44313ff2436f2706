package org.shardscope.app.ui;

import atlantafx.base.theme.Styles;
import java.util.Optional;
import java.util.Set;
import javafx.collections.FXCollections;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Control;
import javafx.scene.control.TextField;
import javafx.scene.layout.Region;
import org.controlsfx.control.CheckListView;
import org.shardscope.app.ui.form.FormField;

/** Makes the control of a form's field, and keeps the two in step. */
final class FieldControls {
    private FieldControls() {}

    static Region of(FormField<?> field) {
        Region control =
                switch (field) {
                    case FormField.Text text -> text(text);
                    case FormField.Check check -> check(check);
                    case FormField.Choice<?> choice -> choice(choice);
                    case FormField.Several several -> several(several);
                    case FormField.Mapping mapping -> new MappingGrid(mapping);
                };
        control.setId(field.id());
        // A click beside its words must not tick a box.
        control.setMaxWidth(control instanceof CheckBox ? Region.USE_PREF_SIZE : Double.MAX_VALUE);
        return control;
    }

    private static Region text(FormField.Text field) {
        if (field.isSql()) {
            return new SqlBox(field.label(), field.prompt(), field.valueProperty());
        }
        TextField input = new TextField();
        input.setPromptText(field.prompt());
        input.textProperty().bindBidirectional(field.valueProperty());
        return input;
    }

    private static Control check(FormField.Check field) {
        CheckBox box = new CheckBox(field.label());
        box.setMnemonicParsing(false);
        box.selectedProperty().bindBidirectional(field.valueProperty());
        return box;
    }

    private static <C> Control choice(FormField.Choice<C> field) {
        ComboBox<C> box = new ComboBox<>(field.choices());
        box.setConverter(Choices.worded(field::wordsFor));
        field.valueProperty().subscribe(value -> box.setValue(value.orElse(null)));
        box.valueProperty().subscribe((_, value) -> field.set(Optional.ofNullable(value)));
        return box;
    }

    private static Control several(FormField.Several field) {
        CheckListView<String> list = new CheckListView<>();
        list.getStyleClass().add(Styles.DENSE);
        list.setPrefHeight(150);
        Runnable showTicks = () -> {
            Set<String> chosen = Set.copyOf(field.get());
            list.getItems().forEach(name -> list.getItemBooleanProperty(name).set(chosen.contains(name)));
        };
        Runnable showChoices = () -> {
            list.setItems(FXCollections.observableArrayList(field.choices()));
            showTicks.run();
            for (String name : list.getItems()) {
                list.getItemBooleanProperty(name).subscribe((_, ticked) -> tick(field, name, ticked));
            }
        };
        showChoices.run();
        field.choices().subscribe(showChoices);
        field.valueProperty().subscribe((_, _) -> showTicks.run());
        return list;
    }

    private static void tick(FormField.Several field, String name, boolean ticked) {
        Set<String> chosen = Set.copyOf(field.get());
        field.set(field.choices().stream()
                .filter(each -> each.equals(name) ? ticked : chosen.contains(each))
                .toList());
    }
}
