package org.shardscope.app.schema.vschema;

import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.StringProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;

/** An editor for JSON, whose margin can mark one line. */
final class JsonEditor extends StackPane {
    private static final PseudoClass MISTAKEN = PseudoClass.getPseudoClass("mistaken");
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:[^\"\\\\\\n]++|\\\\.)*+\"(?<key>\\s*:)?|(?<word>\\b(?:true|false|null)\\b)");

    private final CodeArea area = new CodeArea();
    private final IntegerProperty markedLine = new SimpleIntegerProperty();

    JsonEditor(StringProperty text, Tasks tasks) {
        BackgroundTask highlighting = tasks.newTask();
        area.setId("vschema");
        area.setAccessibleText("VSchema editor");
        area.setParagraphGraphicFactory(this::lineNumber);
        area.addEventFilter(KeyEvent.KEY_PRESSED, key -> Keyboard.leaveOnTab(area, key));
        area.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && area.getCurrentParagraph() > 0) {
                area.insertText(
                        area.getCaretPosition(),
                        area.getText(area.getCurrentParagraph() - 1).replaceFirst("\\S.*", ""));
            }
        });
        area.multiPlainChanges().subscribe(_ -> {
            String entered = area.getText();
            text.set(entered);
            highlighting.run(
                    () -> spans(entered),
                    spans -> area.setStyleSpans(0, spans),
                    _ -> area.clearStyle(0, area.getLength()));
        });
        text.subscribe(given -> {
            if (!given.equals(area.getText())) {
                int caret = area.getCaretPosition();
                area.replaceText(given);
                area.moveTo(Math.min(caret, area.getLength()));
                area.requestFollowCaret();
                area.getUndoManager().forgetHistory();
            }
        });
        getChildren().add(new VirtualizedScrollPane<>(area));
    }

    /** Counted from 1; 0 marks none. */
    void mark(int line) {
        markedLine.set(line);
    }

    void goToMark() {
        area.moveTo(Math.clamp(markedLine.get() - 1L, 0, area.getParagraphs().size() - 1), 0);
        area.requestFollowCaret();
        focus();
    }

    void focus() {
        area.requestFocus();
    }

    private static StyleSpans<Collection<String>> spans(String text) {
        StyleSpansBuilder<Collection<String>> spans = new StyleSpansBuilder<>();
        int end = 0;
        for (Matcher token = TOKEN.matcher(text); token.find(); end = token.end()) {
            String style =
                    token.group("key") != null ? "json-key" : token.group("word") != null ? "json-word" : "json-text";
            spans.add(List.of(), token.start() - end);
            spans.add(List.of(style), token.end() - token.start());
        }
        return spans.add(List.of(), text.length() - end).create();
    }

    private Node lineNumber(int index) {
        Label number = Widgets.label(Integer.toString(index + 1), "line-number");
        markedLine
                .when(number.sceneProperty().isNotNull())
                .subscribe(line -> number.pseudoClassStateChanged(MISTAKEN, line.intValue() == index + 1));
        return number;
    }
}
