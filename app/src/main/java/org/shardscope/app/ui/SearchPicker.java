package org.shardscope.app.ui;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import javafx.beans.property.Property;
import javafx.collections.FXCollections;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import org.controlsfx.control.SearchableComboBox;

/** A choice from a long list, which typing narrows. The choice changes only when the list closes, and never to nothing. */
public class SearchPicker<T> extends SearchableComboBox<T> {
    private final Property<T> chosen;
    private final Function<T, String> text;

    /** An item is found by any words of its text. */
    public SearchPicker(Property<T> chosen, Function<T, String> text) {
        this.chosen = chosen;
        this.text = text;
        setVisibleRowCount(12);
        setConverter(Choices.worded(text));
        chosen.subscribe(this::setValue);
        valueProperty().subscribe(this::settle);
        showingProperty().subscribe(this::settle);
        skinProperty().subscribe(this::markBestMatch);
    }

    public final void offer(List<T> items) {
        setItems(FXCollections.observableArrayList(items));
        reselect();
    }

    /** The box loses its place in the list whenever that changes. */
    private void reselect() {
        setValue(null);
        setValue(chosen.getValue());
    }

    private void settle() {
        T value = getValue();
        if (!isShowing() && value != null) {
            chosen.setValue(value);
        }
    }

    /** So that Enter takes it. ControlsFX marks none. */
    private void markBestMatch() {
        if (lookup(".combo-box-search") instanceof TextField search
                && lookup("#filtered") instanceof ComboBox<?> matches) {
            search.textProperty().subscribe((_, typed) -> {
                if (!isShowing()) {
                    reselect();
                } else if (!typed.isBlank()) {
                    setValue(getItems().stream()
                            .filter(matches.getItems()::contains)
                            .min(Comparator.comparing(
                                    item -> !(text.apply(item) + " ").startsWith(typed.strip() + " ")))
                            .orElse(null));
                }
            });
        }
    }
}
