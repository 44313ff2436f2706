package org.shardscope.app.workbench;

import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;

/** The Workbench's keys. The shortcut key is Ctrl, or Command on macOS. */
final class Shortcuts {
    static final KeyCombination RUN = new KeyCodeCombination(KeyCode.ENTER, KeyCombination.SHORTCUT_DOWN);
    static final KeyCombination EXPLAIN = new KeyCodeCombination(KeyCode.E, KeyCombination.SHORTCUT_DOWN);
    static final KeyCombination CANCEL = new KeyCodeCombination(KeyCode.ESCAPE);

    /** JavaFX writes Enter as an arrow that few recognise. */
    static final String RUN_TEXT = EXPLAIN.getDisplayText().replace("E", "Enter");

    private Shortcuts() {}
}
