package org.shardscope.app.ui;

import atlantafx.base.controls.CustomTextField;
import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextArea;
import javafx.scene.control.Tooltip;
import javafx.scene.input.Clipboard;
import javafx.scene.input.ClipboardContent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.text.Font;
import javafx.scene.text.Text;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Small controls in the app's style. */
public final class Widgets {

    private Widgets() {}

    public static Label label(String text, String... styleClasses) {
        Label label = new Label(text);
        label.getStyleClass().addAll(styleClasses);
        return label;
    }

    /** A label that keeps its whole text when its row runs short of room. */
    public static Label unclipped(String text, String styleClass) {
        Label label = label(text, styleClass);
        label.setMinWidth(Region.USE_PREF_SIZE);
        return label;
    }

    /** A label for a long text of second rank. It gives way to its neighbours, and then has the whole in a tooltip. */
    public static Label elided(String text, String... styleClasses) {
        Label label = wholeOnHover(label(text, styleClasses));
        label.setMinWidth(0);
        label.setPrefWidth(0);
        label.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(label, Priority.ALWAYS);
        return label;
    }

    /** While the label's text is cut, a tooltip has all of it. */
    public static Label wholeOnHover(Label label) {
        Tooltip whole = longTooltip("");
        whole.textProperty().bind(label.textProperty());
        label.tooltipProperty().bind(label.textTruncatedProperty().map(cut -> cut ? whole : null));
        return label;
    }

    public static double widthOf(String words, Font font) {
        Text text = new Text(words);
        text.setFont(font);
        return Math.ceil(text.getLayoutBounds().getWidth());
    }

    /** Gives the node an id, and its words as the name that a screen reader speaks. */
    public static <T extends Node> T named(String id, T node) {
        node.setId(id);
        node.setAccessibleText(id.replace('-', ' '));
        return node;
    }

    /** Makes the label the spoken name of the control, or of the first control in the pane. */
    public static void labelFor(Label label, Node node) {
        if (node instanceof Pane pane && !pane.getChildren().isEmpty()) {
            labelFor(label, pane.getChildren().getFirst());
        } else {
            label.setLabelFor(node);
        }
    }

    /** A label that takes as many lines as its text needs. */
    public static Label wrapped(String text, String... styleClasses) {
        Label label = label(text, styleClasses);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    /** A paragraph that takes room only while it has text. */
    public static Label message(String... styleClasses) {
        Label message = wrapped("", styleClasses);
        showWhile(message, message.textProperty().isNotEmpty());
        return message;
    }

    public static Label muted(String text) {
        return label(text, Styles.TEXT_MUTED);
    }

    public static Label badge(String text, Tone tone) {
        Label badge = unclipped(text, "badge");
        tone.applyTo(badge);
        return badge;
    }

    public static Region dot(Tone tone) {
        Region dot = new Region();
        dot.getStyleClass().add("status-dot");
        tone.applyTo(dot);
        return dot;
    }

    public static Button button(String text, Ikon icon, Runnable action) {
        Button button = new Button(text, new FontIcon(icon));
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.setOnAction(_ -> action.run());
        return button;
    }

    /** A flat button whose tooltip, which screen readers also speak, says what it does. */
    public static Button iconButton(String description, Ikon icon, Runnable action) {
        Button button = button("", icon, action);
        button.getStyleClass().addAll(Styles.BUTTON_ICON, Styles.FLAT, "icon-button");
        button.setTooltip(new Tooltip(description));
        button.setAccessibleText(description);
        return button;
    }

    public static Tooltip longTooltip(String text) {
        Tooltip tooltip = new Tooltip(text);
        tooltip.setWrapText(true);
        tooltip.setMaxWidth(560);
        return tooltip;
    }

    /** Shows the node, and gives it room, only while the condition holds. */
    public static void showWhile(Node node, ObservableValue<Boolean> condition) {
        node.visibleProperty().bind(condition);
        node.managedProperty().bind(condition);
    }

    public static void copyToClipboard(String text) {
        ClipboardContent content = new ClipboardContent();
        content.putString(text);
        Clipboard.getSystemClipboard().setContent(content);
    }

    /** A button that fits a panel's header. */
    public static Button smallButton(String id, String text, Runnable action) {
        Button button = new Button(text);
        button.setId(id);
        button.getStyleClass().add("small-button");
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.setOnAction(_ -> action.run());
        return button;
    }

    public static Button mainButton(String id, String text, Runnable action) {
        Button button = smallButton(id, text, action);
        button.getStyleClass().add(Styles.ACCENT);
        return button;
    }

    public static MenuButton menu(String id, String text, MenuItem... items) {
        MenuButton menu = new MenuButton(text, null, items);
        menu.setId(id);
        menu.getStyleClass().add("small-button");
        menu.setMinWidth(Region.USE_PREF_SIZE);
        return menu;
    }

    public static MenuItem item(String id, String text, Runnable action) {
        MenuItem item = new MenuItem(text);
        item.setId(id);
        item.setOnAction(_ -> action.run());
        return item;
    }

    /** Text to read and copy. */
    public static TextArea readable(String id) {
        TextArea text = named(id, new TextArea());
        text.setEditable(false);
        text.setWrapText(true);
        text.setMinHeight(0);
        text.getStyleClass().add("readable");
        return text;
    }

    /** Keeps the reader's selection and place if the text is the same. */
    public static void update(TextArea area, String text) {
        if (!text.equals(area.getText())) {
            area.setText(text);
        }
    }

    /** A coloured paragraph that takes room only while it has text. */
    public static Label notice(String id, Tone tone) {
        Label notice = message("callout");
        notice.setId(id);
        notice.setMaxWidth(Double.MAX_VALUE);
        tone.applyTo(notice);

        return notice;
    }

    public static CustomTextField searchField(String prompt) {
        CustomTextField field = new CustomTextField();
        field.setLeft(new FontIcon(Feather.SEARCH));
        field.setPromptText(prompt);
        field.setAccessibleText(prompt);
        return field;
    }

    /** Shows a problem until the user dismisses it, which empties the property. */
    public static HBox dismissible(String id, StringProperty problem) {
        Label text = wrapped("");
        text.setId(id);
        text.textProperty().bind(problem);
        HBox bar = new HBox(text, new Spacer(), iconButton("Dismiss", Feather.X, () -> problem.set("")));
        bar.getStyleClass().add("notice");
        showWhile(bar, problem.isNotEmpty());
        return bar;
    }
}
