package org.shardscope.app.ui;

import javafx.scene.Node;
import javafx.scene.TraversalDirection;
import javafx.scene.control.TextArea;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;

/** What a window needs to be used without a mouse. */
public final class Keyboard {
    public static final KeyCombination PALETTE =
            new KeyCodeCombination(KeyCode.P, KeyCombination.SHORTCUT_DOWN, KeyCombination.SHIFT_DOWN);

    private Keyboard() {}

    /** JavaFX writes Enter as an arrow that few recognise. */
    public static String text(KeyCombination keys) {
        return keys.getDisplayText().replace("↵", "Enter");
    }

    /** Shows where the focus is, and keeps text areas from trapping it. The root must be in its scene. */
    public static void support(Pane root) {
        new FocusRing(root);
        root.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getTarget() instanceof TextArea area) {
                leaveOnTab(area, key);
            }
        });
    }

    /** Has Tab and Shift+Tab move the focus on from a control that would take them as text. */
    public static void leaveOnTab(Node control, KeyEvent key) {
        if (key.getCode() == KeyCode.TAB && !key.isControlDown()) {
            control.requestFocusTraversal(key.isShiftDown() ? TraversalDirection.PREVIOUS : TraversalDirection.NEXT);
            key.consume();
        }
    }
}
