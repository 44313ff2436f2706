package org.shardscope.app.workbench.history;

import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.Property;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;

/** Two-line entries, below a search field and one button. */
abstract class SearchedList<T> extends VBox {
    final ListView<T> list = new ListView<>();
    final TextField search = Widgets.searchField("Search");

    SearchedList(Property<String> query, ObservableValue<String> whyEmpty, Button button, String buttonId) {
        button.setId(buttonId);
        list.setFixedCellSize(42);
        Label placeholder = Widgets.wrapped("", "state-detail");
        placeholder.textProperty().bind(whyEmpty);
        list.setPlaceholder(placeholder);
        search.textProperty().bindBidirectional(query);
        search.setOnAction(_ -> {
            list.requestFocus();
            list.getSelectionModel().selectFirst();
        });
        HBox bar = new HBox(Layouts.growing(search), button);
        bar.getStyleClass().add("bar");
        getChildren().addAll(bar, Layouts.growing(list));
    }

    public final void focus() {
        search.requestFocus();
        search.selectAll();
    }

    final Runnable onSelected(Consumer<T> action) {
        return () ->
                Optional.ofNullable(list.getSelectionModel().getSelectedItem()).ifPresent(action);
    }
}
