package org.shardscope.app.incidents.view;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.Rows;

/** One of the tables under the load, and the controls that stand beside the tabs while it is shown. */
record DetailPane(Node content, Node controls) {
    /** The table, and under it the whole text and the facts of its selected row. */
    static <T> VBox describing(Rows<T> rows, Function<T, String> text, ObservableValue<String> facts) {
        TextArea whole = Widgets.readable(rows.view().getId() + "-text");
        whole.getStyleClass().add("row-text");
        rows.selectedProperty()
                .subscribe(row -> Widgets.update(whole, row.map(text).orElse("")));
        Label line = Widgets.wholeOnHover(Widgets.label("", "row-facts"));
        line.setId(rows.view().getId() + "-facts");
        line.setWrapText(true);
        line.textProperty().bind(facts);
        Stream.of(whole, line)
                .forEach(part -> Widgets.showWhile(part, rows.selectedProperty().map(Optional::isPresent)));
        return new VBox(Layouts.even(rows.view()), whole, line);
    }

    /** A column of SQL, which takes the spare room. */
    static <T> void addStatement(Rows<T> rows, String title, Function<T, String> sql) {
        rows.wide(title, 300, sql).view().getColumns().getLast().getStyleClass().add("statement");
    }
}
