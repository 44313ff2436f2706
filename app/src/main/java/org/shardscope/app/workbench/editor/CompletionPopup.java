package org.shardscope.app.workbench.editor;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javafx.application.Platform;
import javafx.css.PseudoClass;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;
import org.fxmisc.richtext.CodeArea;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.editor.Completer.Suggestion;
import org.shardscope.app.workbench.editor.Completer.Suggestions;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;
import org.shardscope.engine.sql.Dialect;

/** The list of suggestions below the caret. It never takes the keyboard from the editor. */
final class CompletionPopup {
    private static final PseudoClass CHOSEN = PseudoClass.getPseudoClass("chosen");
    private static final int LINES = 8;

    private final CodeArea area;
    private final QueryTab tab;
    private final WorkbenchServices workspace;
    private final BackgroundTask lookup;
    private final Popup popup = new Popup();
    private final VBox lines = new VBox();
    private Suggestions suggestions = new Suggestions("", List.of());
    private int chosen;

    /** Whether the user asked for the list or has moved in it. Until then Enter ends the line, as it may follow an alias. */
    private boolean deliberate;

    CompletionPopup(CodeArea area, QueryTab tab, WorkbenchServices workspace) {
        this.area = area;
        this.tab = tab;
        this.workspace = workspace;
        lookup = workspace.context().tasks().newTask();
        lines.setId("completions");
        lines.getStylesheets().add(Look.resource(CompletionPopup.class, "completion.css"));
        popup.getContent().add(lines);
        popup.setHideOnEscape(false);
        area.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        area.addEventFilter(KeyEvent.KEY_TYPED, event -> {
            if (!event.isShortcutDown() && event.getCharacter().matches("[\\p{L}\\p{N}_.]")) {
                Platform.runLater(() -> suggest(false));
            } else if (!event.isControlDown() && !event.getCharacter().matches("\\p{Cntrl}?")) {
                hide();
            }
        });
        area.addEventFilter(MouseEvent.MOUSE_PRESSED, _ -> hide());
        area.focusedProperty().subscribe((_, _) -> hide());
        area.estimatedScrollYProperty().subscribe((_, _) -> popup.hide());
        tab.working().subscribe((_, _) -> hide());
    }

    void request() {
        suggest(true);
    }

    void hide() {
        lookup.cancel();
        popup.hide();
    }

    private void suggest(boolean asked) {
        String text = tab.textProperty().get();
        int caret = area.getCaretPosition();
        Dialect dialect = tab.dialect();
        boolean sharded = workspace.context().connection().capabilities().sharded();
        Completer completer = new Completer(
                workspace.schema(),
                TargetParts.parse(tab.target().getValue(), sharded).keyspace());
        lookup.run(
                () -> completer.at(text, caret, dialect),
                found -> {
                    boolean current = area.getCaretPosition() == caret
                            && tab.textProperty().get().equals(text);
                    boolean afterDot =
                            text.startsWith(".", caret - found.typed().length() - 1);
                    // A word that is whole needs no list, which would take the Enter that ends its line.
                    boolean wanted = (afterDot || found.typed().length() >= 2)
                            && found.list().stream()
                                    .noneMatch(suggestion -> suggestion
                                            .name()
                                            .toLowerCase(Locale.ROOT)
                                            .matches(Pattern.quote(found.typed().toLowerCase(Locale.ROOT)) + "( .*)?"));
                    if (current && !found.list().isEmpty() && (asked || wanted)) {
                        show(found, asked);
                    } else {
                        popup.hide();
                    }
                },
                _ -> popup.hide());
    }

    private void show(Suggestions found, boolean asked) {
        suggestions = found;
        deliberate = asked;
        choose(0);
        area.layout();
        area.getCaretBounds()
                .ifPresent(caret ->
                        popup.show(area, caret.getMinX() - found.typed().length() * 7.8 - 9, caret.getMaxY() + 2));
    }

    private void choose(int index) {
        List<Suggestion> all = suggestions.list();
        chosen = Math.floorMod(index, all.size());
        int first = Math.max(0, chosen - LINES + 1);
        lines.getChildren().clear();
        for (int i = first; i < Math.min(all.size(), first + LINES); i++) {
            Suggestion suggestion = all.get(i);
            HBox line = new HBox(
                    Widgets.unclipped(suggestion.name(), "suggestion"),
                    new Spacer(),
                    Widgets.label(suggestion.detail(), "detail"));
            line.pseudoClassStateChanged(CHOSEN, i == chosen);
            line.setOnMousePressed(_ -> accept(suggestion));
            lines.getChildren().add(line);
        }
        lines.getChildren()
                .add(Widgets.label(
                        (all.size() > LINES ? chosen + 1 + " of " + all.size() + "  ·  " : "") + "Tab completes",
                        "hint"));
    }

    private void onKey(KeyEvent event) {
        if (event.getCode().isModifierKey()) {
            return;
        }
        KeyCode code = event.getCode();
        if (!popup.isShowing()) {
            lookup.cancel();
        } else if (code == KeyCode.DOWN || code == KeyCode.UP) {
            deliberate = true;
            choose(chosen + (code == KeyCode.DOWN ? 1 : -1));
            event.consume();
        } else if (code == KeyCode.TAB || (code == KeyCode.ENTER && deliberate)) {
            accept(suggestions.list().get(chosen));
            event.consume();
        } else if (code == KeyCode.BACK_SPACE) {
            Platform.runLater(() -> suggest(false));
        } else if (event.isShortcutDown()
                || code.isNavigationKey()
                || code == KeyCode.ESCAPE
                || code == KeyCode.ENTER
                || code == KeyCode.DELETE) {
            hide();
        }
    }

    /** The list may be some keystrokes behind the text, and its choice no longer fit what has been typed. */
    private void accept(Suggestion choice) {
        hide();
        int caret = area.getCaretPosition();
        int start = Completer.wordStart(tab.textProperty().get(), caret);
        Completer.fitting(choice, suggestions.list(), area.getText(start, caret))
                .ifPresent(suggestion -> area.replaceText(start, caret, suggestion.text()));
    }
}
