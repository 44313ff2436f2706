package org.shardscope.app.workbench.keys;

import java.util.Objects;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.IndexedCell;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;

/** What a double click does. */
public final class Activation {
    private Activation() {}

    /** The second click of a double click would run a quick write twice, or press the button that took this one's place. */
    public static void once(Button button) {
        button.addEventFilter(MouseEvent.MOUSE_PRESSED, event -> {
            if (event.getClickCount() > 1) {
                event.consume();
            }
        });
    }

    /** Opens the selected line of a list, as Enter also does. */
    public static void on(Node list, Runnable action) {
        list.addEventHandler(MouseEvent.MOUSE_CLICKED, event -> {
            boolean onLine = event.getTarget() instanceof Node target
                    && Stream.iterate(target, Objects::nonNull, Node::getParent)
                            .takeWhile(node -> !node.getStyleClass().contains("tree-disclosure-node"))
                            .anyMatch(node -> node instanceof IndexedCell<?> cell && !cell.isEmpty());
            if (onLine && event.getButton() == MouseButton.PRIMARY && event.getClickCount() == 2) {
                action.run();
            }
        });
        list.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER) {
                event.consume();
                action.run();
            }
        });
    }
}
