package org.shardscope.app.workbench.keys;

import static javafx.scene.input.KeyCombination.CONTROL_DOWN;
import static javafx.scene.input.KeyCombination.SHIFT_DOWN;
import static javafx.scene.input.KeyCombination.SHORTCUT_DOWN;

import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;

/** The shortcut key is Ctrl, or Command on macOS. Where macOS takes the Command form, it is Ctrl everywhere. */
public final class Keys {
    public static final KeyCombination RUN = new KeyCodeCombination(KeyCode.ENTER, SHORTCUT_DOWN);
    public static final KeyCombination RUN_SCRIPT = new KeyCodeCombination(KeyCode.ENTER, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination CANCEL = new KeyCodeCombination(KeyCode.ESCAPE);
    public static final KeyCombination EXPLAIN = new KeyCodeCombination(KeyCode.E, SHORTCUT_DOWN);
    public static final KeyCombination ANALYZE = new KeyCodeCombination(KeyCode.E, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination NEW_TAB = new KeyCodeCombination(KeyCode.T, SHORTCUT_DOWN);
    public static final KeyCombination CLOSE_TAB = new KeyCodeCombination(KeyCode.W, SHORTCUT_DOWN);
    public static final KeyCombination NEXT_TAB = new KeyCodeCombination(KeyCode.TAB, CONTROL_DOWN);
    public static final KeyCombination PREVIOUS_TAB = new KeyCodeCombination(KeyCode.TAB, CONTROL_DOWN, SHIFT_DOWN);
    public static final KeyCombination OPEN = new KeyCodeCombination(KeyCode.O, SHORTCUT_DOWN);
    public static final KeyCombination SAVE = new KeyCodeCombination(KeyCode.S, SHORTCUT_DOWN);
    public static final KeyCombination SAVE_AS = new KeyCodeCombination(KeyCode.S, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination FIND = new KeyCodeCombination(KeyCode.F, SHORTCUT_DOWN);
    public static final KeyCombination FIND_TABLE = new KeyCodeCombination(KeyCode.P, SHORTCUT_DOWN);
    public static final KeyCombination HISTORY = new KeyCodeCombination(KeyCode.H, CONTROL_DOWN);
    public static final KeyCombination COMPLETE = new KeyCodeCombination(KeyCode.SPACE, CONTROL_DOWN);
    public static final KeyCombination COMMENT = new KeyCodeCombination(KeyCode.SLASH, SHORTCUT_DOWN);
    public static final KeyCombination SWITCH_FOCUS = new KeyCodeCombination(KeyCode.F6);

    private Keys() {}
}
