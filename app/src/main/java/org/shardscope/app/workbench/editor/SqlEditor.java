package org.shardscope.app.workbench.editor;

import java.util.Collection;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.TwoDimensional.Bias;
import org.shardscope.app.ui.LatestTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;

/** A highlighting editor whose margin marks the statement under the caret. */
public final class SqlEditor extends StackPane {
    private static final PseudoClass CURRENT = PseudoClass.getPseudoClass("current");

    private record Lines(int first, int last) {
        static final Lines NONE = new Lines(0, -1);
    }

    private final CodeArea area = new CodeArea();
    private final ObjectProperty<Lines> currentLines = new SimpleObjectProperty<>(Lines.NONE);
    private final LatestTask highlighting;
    private String scanned = "";
    private List<SqlStatement> scannedStatements = List.of();

    public SqlEditor(String text, Tasks tasks) {
        highlighting = tasks.latest();
        area.setId("sql");
        area.setAccessibleText("SQL editor");

        area.setParagraphGraphicFactory(this::lineNumber);
        area.multiPlainChanges().subscribe(_ -> rescan());
        area.caretPositionProperty().addListener((_, _, _) -> markCurrent());
        area.selectionProperty().addListener((_, _, _) -> markCurrent());
        area.replaceText(text);
        area.getUndoManager().forgetHistory();
        getChildren().add(new VirtualizedScrollPane<>(area));
    }

    /** The statements of the selection, or without one the statement under the caret. */
    public List<SqlStatement> chosenStatements() {
        if (area.getSelection().getLength() > 0) {
            return SqlStatement.split(area.getSelectedText());
        }
        String text = area.getText();
        return SqlStatement.at(text, SqlStatement.split(text), area.getCaretPosition()).stream()
                .toList();
    }

    /** Adds a statement below all that is there, and puts the caret in it. */
    public void append(String sql) {
        String text = area.getText();
        List<SqlStatement> statements = SqlStatement.split(text);
        if (!statements.isEmpty() && text.charAt(statements.getLast().end() - 1) != ';') {
            area.insertText(statements.getLast().end(), ";");
        }
        area.appendText((text.isBlank() ? "" : text.endsWith("\n") ? "\n" : "\n\n") + sql);
        area.moveTo(area.getLength());
        area.requestFollowCaret();
        focus();
    }

    public void focus() {
        area.requestFocus();
    }

    private void rescan() {
        record Scan(StyleSpans<Collection<String>> spans, List<SqlStatement> statements) {}
        String text = area.getText();
        highlighting.run(
                () -> new Scan(Highlighter.spans(text), SqlStatement.split(text)),
                scan -> {
                    area.setStyleSpans(0, scan.spans());
                    scanned = text;
                    scannedStatements = scan.statements();
                    markCurrent();
                },
                failure -> {
                    throw new IllegalStateException("Any text can be scanned", failure);
                });
    }

    private void markCurrent() {
        if (scanned.length() != area.getLength()) {
            return; // A scan is under way, and will call again.
        }
        currentLines.set(SqlStatement.at(scanned, scannedStatements, area.getCaretPosition())
                .filter(_ -> area.getSelection().getLength() == 0)
                .map(statement -> new Lines(line(statement.start()), line(statement.end())))
                .orElse(Lines.NONE));
    }

    private int line(int offset) {
        return area.offsetToPosition(offset, Bias.Forward).getMajor();
    }

    private Node lineNumber(int line) {
        Label number = Widgets.label(Integer.toString(line + 1), "line-number");
        // Listens only while on screen, since the editor drops and makes these as it scrolls.
        currentLines
                .when(number.sceneProperty().isNotNull())
                .subscribe(lines ->
                        number.pseudoClassStateChanged(CURRENT, line >= lines.first() && line <= lines.last()));
        return number;
    }
}
