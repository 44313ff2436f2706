package org.shardscope.app.collation.controls;

import atlantafx.base.controls.CustomTextField;
import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.beans.property.StringProperty;
import javafx.collections.ObservableList;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.TextFormatter;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;

/** Small parts that several tabs use. */
public final class ExplorerParts {
    public static final double ROW_HEIGHT = 26;
    public static final String STYLESHEET = Look.resource(ExplorerParts.class, "collation.css");

    private ExplorerParts() {}

    /** A field that turns pasted invisible characters into escapes. A plain one would drop tabs and line ends. */
    public static CustomTextField escapedField(String id, String name, StringProperty text) {
        CustomTextField field = new CustomTextField();
        field.setId(id);
        field.setLeft(Widgets.label(name, "string-name"));
        field.setAccessibleText("String " + name);
        field.setPromptText("Empty string");
        field.getStyleClass().add("escaped-field");
        field.setTextFormatter(new TextFormatter<String>(change -> {
            String escaped = Escapes.escapeInvisible(change.getText());
            if (!escaped.equals(change.getText())) {
                change.setText(escaped);
                int caret = change.getRangeStart() + escaped.length();
                change.selectRange(caret, caret);
            }
            return change;
        }));
        field.textProperty().bindBidirectional(text);
        return Layouts.growing(field);
    }

    /** A panel with no title. */
    public static VBox card(Node... rows) {
        VBox card = new VBox(rows);
        card.getStyleClass().addAll("panel", "control-card");
        card.setMinHeight(Region.USE_PREF_SIZE);
        return card;
    }

    /** A panel that takes the rest of a tab to show a state. */
    public static VBox filling(StateView state) {
        VBox panel = new VBox(Layouts.growing(state));
        panel.getStyleClass().add("panel");
        return Layouts.growing(panel);
    }

    public static HBox labelled(String name, Control control) {
        Label label = Widgets.unclipped(name, "row-name");
        label.setLabelFor(control);
        HBox row = Layouts.row(label, control);
        row.getStyleClass().add("labelled");
        return row;
    }

    /** A large sign, lines of text beside it, and a button at the far end. */
    public static HBox answer(Label sign, List<Label> lines, Button action) {
        sign.getStyleClass().add("verdict-sign");
        VBox text = new VBox(2);
        text.getChildren().addAll(lines);
        text.setAlignment(Pos.CENTER_LEFT);
        HBox answer = Layouts.row(sign, Layouts.growing(text), action);
        answer.getStyleClass().add("answer");
        return answer;
    }

    public static <T> ListView<T> list(ObservableList<T> items) {
        ListView<T> list = new ListView<>(items);
        list.getStyleClass().add(Styles.DENSE);
        list.setFixedCellSize(ROW_HEIGHT);
        return list;
    }
}
