package org.shardscope.app.throttle;

import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.control.TextInputControl;

/** A field that follows a setting, but for while the user has typed something else into it. */
final class SettingField<T extends TextInputControl> {
    private final T control;
    private final StringProperty stored = new SimpleStringProperty("");
    private final BooleanBinding edited;

    SettingField(T control, String id, String description) {
        this.control = control;
        control.setId(id);
        control.setAccessibleText(description);
        edited = control.textProperty().isNotEqualTo(stored);
    }

    T control() {
        return control;
    }

    String text() {
        return control.getText();
    }

    BooleanBinding edited() {
        return edited;
    }

    /** A setting that has changed replaces what was typed, which is how "1.50" becomes "1.5" once it is applied. */
    void follow(String setting) {
        if (!setting.equals(stored.get())) {
            stored.set(setting);
            control.setText(setting);
        }
    }

    void forget() {
        stored.set("");
        control.setText("");
    }
}
