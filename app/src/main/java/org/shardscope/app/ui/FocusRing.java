package org.shardscope.app.ui;

import javafx.application.Platform;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.DialogPane;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import org.fxmisc.richtext.CodeArea;
import org.jspecify.annotations.Nullable;

/** Outlines the control that the keyboard has reached. The theme marks no list, table, tab or coloured button. */
final class FocusRing extends Region {
    private static final double GAP = 3;

    private final Pane root;
    private boolean keyboardInUse;

    FocusRing(Pane root) {
        this.root = root;
        getStyleClass().add("focus-ring");
        setManaged(false);
        setMouseTransparent(true);
        setVisible(false);
        setViewOrder(-1);
        // A dialog puts the focus where Enter does no harm, and shows that from the start.
        keyboardInUse = root instanceof DialogPane;
        root.addEventFilter(
                KeyEvent.KEY_PRESSED, key -> use(keyboardInUse || !key.getCode().isModifierKey()));
        root.addEventFilter(MouseEvent.MOUSE_PRESSED, _ -> use(false));
        root.getChildren().add(this);
        root.getScene().addPostLayoutPulseListener(this::follow);
    }

    private void use(boolean keyboard) {
        keyboardInUse = keyboard;
        Platform.requestNextPulse();
    }

    private void follow() {
        Node marked = keyboardInUse ? marked(root.getScene().getFocusOwner()) : null;
        setVisible(marked != null);
        if (marked != null) {
            Bounds box = root.sceneToLocal(marked.localToScene(marked.getLayoutBounds()));
            resizeRelocate(
                    box.getMinX() - GAP, box.getMinY() - GAP, box.getWidth() + 2 * GAP, box.getHeight() + 2 * GAP);
        }
    }

    /** Where there is a caret, that is mark enough. */
    private static @Nullable Node marked(@Nullable Node owner) {
        return switch (owner) {
            case null -> null;
            case Node node when !node.isFocused() -> null;
            case TextInputControl text when text.isEditable() -> null;
            case CodeArea _ -> null;
            case CheckBox check -> check.lookup(".box");
            case TabPane tabs -> tabs.lookup(".tab:selected");
            default -> owner;
        };
    }
}
