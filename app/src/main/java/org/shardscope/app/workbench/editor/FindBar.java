package org.shardscope.app.workbench.editor;

import atlantafx.base.controls.Spacer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import org.fxmisc.richtext.CodeArea;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** Finds and replaces plain text in the editor, in any case. */
final class FindBar extends HBox {
    private final CodeArea area;
    private final TextField wanted = new TextField();
    private final TextField replacement = new TextField();
    private final Label count = Widgets.muted("");

    FindBar(CodeArea area) {
        this.area = area;
        wanted.setId("find");
        wanted.setPromptText("Find");
        wanted.setOnAction(_ -> select(area.getSelection().getEnd()));
        wanted.textProperty().subscribe((_, _) -> select(area.getSelection().getStart()));
        replacement.setId("replacement");
        replacement.setPromptText("Replace with");
        replacement.setOnAction(_ -> replace());
        count.setId("find-count");
        getChildren()
                .addAll(
                        wanted,
                        replacement,
                        button("Next", () -> select(area.getSelection().getEnd())),
                        button("Replace", this::replace),
                        button("Replace all", this::replaceAll),
                        count,
                        new Spacer(),
                        Widgets.iconButton("Close (Esc)", Feather.X, this::close));
        getStyleClass().addAll("bar", "footer");
        managedProperty().bind(visibleProperty());
        setVisible(false);
        addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                close();
            }
        });
    }

    void open() {
        setVisible(true);
        if (area.getSelection().getLength() > 0 && !area.getSelectedText().contains("\n")) {
            wanted.setText(area.getSelectedText());
        }
        wanted.requestFocus();
        wanted.selectAll();
    }

    private void close() {
        area.requestFocus();
        setVisible(false);
    }

    private Matcher matcher(String text) {
        return Pattern.compile(wanted.getText(), Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                .matcher(text);
    }

    private void select(int from) {
        Matcher matcher = matcher(area.getText());
        int matches = wanted.getText().isEmpty() ? 0 : (int) matcher.results().count();
        count.setText(wanted.getText().isEmpty() ? "" : Words.number(matches, 0) + " found");
        if (matches > 0 && (matcher.find(from) || matcher.find(0))) {
            area.selectRange(matcher.start(), matcher.end());
            area.requestFollowCaret();
        }
    }

    private void replace() {
        if (!wanted.getText().isEmpty() && matcher(area.getSelectedText()).matches()) {
            area.replaceSelection(replacement.getText());
        }
        select(area.getSelection().getEnd());
    }

    private void replaceAll() {
        if (!wanted.getText().isEmpty()) {
            int caret = area.getSelection().getStart();
            area.replaceText(matcher(area.getText()).replaceAll(Matcher.quoteReplacement(replacement.getText())));
            area.moveTo(Math.min(caret, area.getLength()));
            select(area.getCaretPosition());
        }
    }

    private static Button button(String text, Runnable action) {
        Button button = new Button(text);
        button.setId(text.toLowerCase(Locale.ROOT).replace(' ', '-'));
        button.getStyleClass().add("compact");
        button.setMinWidth(USE_PREF_SIZE);
        button.setOnAction(_ -> action.run());
        return button;
    }
}
