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
    public static final KeyCombination FORMAT = new KeyCodeCombination(KeyCode.F, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination FIND_TABLE = new KeyCodeCombination(KeyCode.P, SHORTCUT_DOWN);
    public static final KeyCombination HISTORY = new KeyCodeCombination(KeyCode.H, CONTROL_DOWN);
    public static final KeyCombination COMPLETE = new KeyCodeCombination(KeyCode.SPACE, CONTROL_DOWN);
    public static final KeyCombination COMMENT = new KeyCodeCombination(KeyCode.SLASH, SHORTCUT_DOWN);
    public static final KeyCombination SWITCH_FOCUS = new KeyCodeCombination(KeyCode.F6);

    public static final KeyCombination REFRESH = new KeyCodeCombination(KeyCode.F5);
    public static final KeyCombination FILTER = new KeyCodeCombination(KeyCode.L, SHORTCUT_DOWN);
    public static final KeyCombination FILTER_BY_COLUMN = new KeyCodeCombination(KeyCode.L, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination NEXT_PAGE = new KeyCodeCombination(KeyCode.PAGE_DOWN, SHORTCUT_DOWN);
    public static final KeyCombination PREVIOUS_PAGE = new KeyCodeCombination(KeyCode.PAGE_UP, SHORTCUT_DOWN);
    public static final KeyCombination SAVE_QUERY = new KeyCodeCombination(KeyCode.B, SHORTCUT_DOWN);
    public static final KeyCombination SAVED_QUERIES = new KeyCodeCombination(KeyCode.B, SHORTCUT_DOWN, SHIFT_DOWN);

    public static final KeyCombination VIEW_VALUE = new KeyCodeCombination(KeyCode.ENTER);
    public static final KeyCombination VIEW_ROW = new KeyCodeCombination(KeyCode.R, SHORTCUT_DOWN);
    public static final KeyCombination SORT = new KeyCodeCombination(KeyCode.O, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination FOLLOW = new KeyCodeCombination(KeyCode.G, SHORTCUT_DOWN);
    public static final KeyCombination COPY = new KeyCodeCombination(KeyCode.C, SHORTCUT_DOWN);
    public static final KeyCombination PASTE = new KeyCodeCombination(KeyCode.V, SHORTCUT_DOWN);
    public static final KeyCombination UNDO = new KeyCodeCombination(KeyCode.Z, SHORTCUT_DOWN);
    public static final KeyCombination EDIT = new KeyCodeCombination(KeyCode.F2);
    public static final KeyCombination SET_NULL = new KeyCodeCombination(KeyCode.N, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination SET_DEFAULT = new KeyCodeCombination(KeyCode.D, SHORTCUT_DOWN, SHIFT_DOWN);
    public static final KeyCombination ADD_ROW = new KeyCodeCombination(KeyCode.I, SHORTCUT_DOWN);
    public static final KeyCombination DUPLICATE = new KeyCodeCombination(KeyCode.D, SHORTCUT_DOWN);
    public static final KeyCombination DELETE = new KeyCodeCombination(KeyCode.DELETE);

    private Keys() {}
}
