package org.shardscope.app.ui;

import java.util.List;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.css.PseudoClass;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;

/** A row of buttons of which one is chosen. */
public final class Segments<T> extends HBox {
    public Segments(List<T> choices, Function<T, String> name, ObjectProperty<T> chosen) {
        getStyleClass().add("segments");
        setMaxHeight(USE_PREF_SIZE);
        for (T choice : choices) {
            Button button = new Button(name.apply(choice));
            button.setMinWidth(USE_PREF_SIZE);
            button.setOnAction(_ -> chosen.set(choice));
            chosen.subscribe(
                    now -> button.pseudoClassStateChanged(PseudoClass.getPseudoClass("selected"), choice.equals(now)));
            getChildren().add(button);
        }
    }
}
