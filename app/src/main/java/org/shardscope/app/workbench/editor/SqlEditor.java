package org.shardscope.app.workbench.editor;

import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.IndexRange;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.TwoDimensional.Bias;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.syntax.Highlighter;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;

/** A highlighting editor whose margin marks the statement under the caret, and which underlines the last error. */
public final class SqlEditor extends BorderPane {
    private static final PseudoClass CURRENT = PseudoClass.getPseudoClass("current");

    /** Only this much on either side of the view is coloured, so that a long script stays quick. */
    private static final int COLOURED_CHARS = 15_000;

    private static final CharMatcher VISIBLE = CharMatcher.whitespace().negate();
    private static final Pattern COMMENTED = Pattern.compile("(?m)^([ \\t]*)--(?: |$)");

    private record Lines(int first, int last) {
        static final Lines NONE = new Lines(0, -1);
    }

    private record Scan(
            String text, List<Script.Span> statements, IndexRange coloured, StyleSpans<Collection<String>> spans) {}

    private final QueryTab tab;
    private final Tasks tasks;
    private final CodeArea area = new CodeArea();
    private final CompletionPopup completion;
    private final FindBar find = new FindBar(area);
    private final ObjectProperty<Lines> currentLines = new SimpleObjectProperty<>(Lines.NONE);
    private Optional<Scan> scan = Optional.empty();
    private boolean scanning;
    private boolean stale;
    private boolean closed;

    public SqlEditor(QueryTab tab, WorkbenchServices workspace) {
        this.tab = tab;
        tasks = workspace.context().tasks();
        area.setId("sql");
        area.getStyleClass().add("sql-text");
        area.setAccessibleText("SQL editor");
        area.setParagraphGraphicFactory(this::lineNumber);
        area.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.isShiftDown()) {
                Keyboard.leaveOnTab(area, key);
            }
        });
        area.replaceText(tab.textProperty().get());
        area.getUndoManager().forgetHistory();
        area.moveTo(area.getParagraphs().size() > 8 ? 0 : area.getLength());
        area.multiPlainChanges().subscribe(_ -> {
            tab.textProperty().set(area.getText());
            rescan();
        });
        area.selectionProperty().subscribe(selection -> tab.selectionProperty().set(selection));
        tab.selectionProperty().subscribe((_, _) -> markCurrent());
        area.estimatedScrollYProperty().subscribe((_, _) -> Platform.runLater(this::colourView));
        tab.errorProperty().subscribe((_, error) -> {
            error.ifPresent(place -> area.showParagraphInViewport(line(place.start())));
            rescan();
        });
        tab.session().dialectProperty().subscribe(_ -> rescan());
        completion = new CompletionPopup(area, tab, workspace);
        area.addEventFilter(KeyEvent.KEY_PRESSED, this::keepIndent);
        setCenter(new VirtualizedScrollPane<>(area));
        setBottom(find);
        setMinSize(0, 0);
    }

    public void focus() {
        area.requestFocus();
    }

    public boolean hasKeyboard() {
        return getScene() != null && area.equals(getScene().getFocusOwner());
    }

    public void complete() {
        focus();
        completion.request();
    }

    public void find() {
        find.open();
    }

    /** Puts text in place of the selection. */
    public void insert(String text) {
        area.replaceSelection(text);
        focus();
    }

    /** Comments the selected lines out, or back in. */
    public void toggleComment() {
        IndexRange selection = area.getSelection();
        int last = line(selection.getLength() > 0 ? selection.getEnd() - 1 : selection.getEnd());
        int start = area.getAbsolutePosition(line(selection.getStart()), 0);
        int end = area.getAbsolutePosition(last, area.getParagraphLength(last));
        String lines = area.getText(start, end);
        boolean commented = !lines.isBlank()
                && lines.lines()
                        .allMatch(text ->
                                text.isBlank() || COMMENTED.matcher(text).lookingAt());
        String toggled = commented ? COMMENTED.matcher(lines).replaceAll("$1") : "-- " + lines.replace("\n", "\n-- ");
        area.replaceText(start, end, toggled);
        if (selection.getLength() > 0) {
            area.selectRange(start, start + toggled.length());
        }
    }

    /** Formats the selected statements, or else all. One undo takes it back. */
    public void format() {
        String text = area.getText();
        Dialect dialect = tab.dialect();
        IndexRange range = area.getSelection().getLength() > 0 ? area.getSelection() : new IndexRange(0, text.length());
        tasks.run(
                () -> SqlFormatter.format(text, dialect, range.getStart(), range.getEnd()),
                formatted -> {
                    if (!closed && area.getText().equals(text) && !formatted.equals(text)) {
                        // The caret stays before the same character, and so in the statement that Run would take.
                        int visible = VISIBLE.countIn(text.substring(0, area.getCaretPosition()));
                        int caret = 0;
                        for (; visible > 0; caret++) {
                            visible -= VISIBLE.matches(formatted.charAt(caret)) ? 1 : 0;
                        }
                        boolean afterSpace = area.getCaretPosition() > 0
                                && !VISIBLE.matches(text.charAt(area.getCaretPosition() - 1));
                        area.getUndoManager().preventMerge();
                        area.replaceText(formatted);
                        area.moveTo(afterSpace ? Math.max(caret, VISIBLE.indexIn(formatted, caret)) : caret);
                        area.requestFollowCaret();
                    }
                },
                failure -> {
                    throw new IllegalStateException("Any text can be formatted", failure);
                });
    }

    public void close() {
        closed = true;
        completion.hide();
        area.dispose();
    }

    private void keepIndent(KeyEvent event) {
        if (event.getCode() == KeyCode.ENTER && !event.isConsumed() && !event.isShortcutDown()) {
            String before = area.getText(area.getCurrentParagraph()).substring(0, area.getCaretColumn());
            area.replaceSelection("\n"
                    + before.substring(
                            0, before.length() - before.stripLeading().length()));
            area.requestFollowCaret();
            event.consume();
        }
    }

    private int topOfView() {
        if (area.getScene() == null || area.getVisibleParagraphs().isEmpty()) {
            return 0;
        }
        return area.hit(0, 0).getInsertionIndex();
    }

    private void colourView() {
        int top = scan.filter(done -> done.coloured().getLength() < done.text().length())
                        .isPresent()
                ? topOfView()
                : -1;
        if (top >= 0
                && scan.filter(done -> top < done.coloured().getStart()
                                || Math.min(top + COLOURED_CHARS / 2, area.getLength())
                                        > done.coloured().getEnd())
                        .isPresent()) {
            rescan();
        }
    }

    /** One scan at a time, of the newest text. */
    private void rescan() {
        stale = scanning;
        if (scanning) {
            return;
        }
        scanning = true;
        String text = tab.textProperty().get();
        Dialect dialect = tab.dialect();
        int top = text.length() > COLOURED_CHARS ? Math.min(topOfView(), text.length()) : 0;
        IndexRange range =
                new IndexRange(Math.max(0, top - COLOURED_CHARS), Math.min(text.length(), top + COLOURED_CHARS));
        tasks.run(
                () -> {
                    List<Script.Span> statements = Script.locate(text, dialect, ";");
                    return new Scan(text, statements, range, Highlighter.spans(text, statements, dialect, range));
                },
                this::scanned,
                failure -> {
                    throw new IllegalStateException("Any text can be scanned", failure);
                });
    }

    private void scanned(Scan done) {
        scanning = false;
        if (closed) {
            return;
        }
        if (stale) {
            rescan();
            return;
        }
        scan = Optional.of(done);
        area.setStyleSpans(done.coloured().getStart(), done.spans());
        tab.errorProperty().get().ifPresent(place -> {
            int start = Math.max(place.start(), done.coloured().getStart());
            int end = Math.min(place.end(), done.coloured().getEnd());
            if (start < end) {
                area.setStyleSpans(
                        start,
                        area.getStyleSpans(start, end)
                                .mapStyles(styles -> Stream.concat(styles.stream(), Stream.of("sql-error"))
                                        .toList()));
            }
        });
        markCurrent();
    }

    private void markCurrent() {
        IndexRange selection = tab.selectionProperty().get();
        scan.filter(done -> done.text().length() == area.getLength() && selection.getEnd() <= area.getLength())
                .ifPresent(done ->
                        currentLines.set(SqlStatement.at(done.text(), done.statements(), selection.getStart())
                                .filter(_ -> selection.getLength() == 0)
                                .map(statement -> new Lines(line(statement.start()), line(statement.next())))
                                .orElse(Lines.NONE)));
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
