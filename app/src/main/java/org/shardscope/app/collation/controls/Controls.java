package org.shardscope.app.collation.controls;

import atlantafx.base.controls.CustomTextField;
import atlantafx.base.theme.Styles;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextFormatter;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Widgets;

/** Small parts that several tabs use. */
public final class Controls {
    public static final String STYLESHEET = Look.resource(Controls.class, "collation.css");

    private Controls() {}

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
        return growing(field);
    }

    public static CustomTextField searchField(String prompt) {
        CustomTextField field = new CustomTextField();
        field.setLeft(new FontIcon(Feather.SEARCH));
        field.setPromptText(prompt);
        field.setAccessibleText(prompt);
        return field;
    }

    /** A label that takes as many lines as it needs. */
    public static Label paragraph(String text, String... styleClasses) {
        Label label = Widgets.label(text, styleClasses);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    public static HBox row(Node... nodes) {
        HBox row = new HBox(nodes);
        row.getStyleClass().add("control-row");
        return row;
    }

    /** A panel with no title. */
    public static VBox card(Node... rows) {
        VBox card = new VBox(rows);
        card.getStyleClass().addAll("panel", "control-card");
        card.setMinHeight(Region.USE_PREF_SIZE);
        return card;
    }

    /** Lets the node take the spare room of its row or column. */
    public static <T extends Node> T growing(T node) {
        HBox.setHgrow(node, Priority.ALWAYS);
        VBox.setVgrow(node, Priority.ALWAYS);
        return node;
    }

    public static <R> TableView<R> table(String id) {
        TableView<R> table = new TableView<>();
        table.setId(id);
        table.getStyleClass().add(Styles.DENSE);
        table.setFixedCellSize(26);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        return table;
    }

    public static <R, T> TableColumn<R, T> addColumn(
            TableView<R> table, String title, double width, Function<R, T> value) {
        TableColumn<R, T> column = new TableColumn<>(title);
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(value.apply(cell.getValue())));
        column.setPrefWidth(width);
        column.setSortable(false);
        column.setReorderable(false);
        table.getColumns().add(column);
        return column;
    }
}
