package org.shardscope.app.workbench.grid;

import java.util.List;
import java.util.Optional;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.edit.RowEdits;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.client.schema.TableStructure;

/** Typing in the grid's cells. What does not fit on a line goes to the viewer. */
final class CellEditor {
    private static final int LINE_CHARS = 1000;
    private static final int LISTED_MEMBERS = 25;

    private final ResultGrid grid;
    private final RowEdits edits;
    private final BackgroundTask loading;
    private final Runnable editInViewer;
    private final TextField field = new TextField();

    /** {@code untouched} is the text that would change nothing. */
    private record Typing(int row, int column, Optional<String> untouched) {}

    private Optional<Typing> typing = Optional.empty();

    CellEditor(ResultGrid grid, RowEdits edits, Tasks tasks, Runnable editInViewer) {
        this.grid = grid;
        this.edits = edits;
        this.editInViewer = editInViewer;
        loading = tasks.newTask();
        field.setId("cell-editor");
        field.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        field.addEventHandler(KeyEvent.ANY, KeyEvent::consume);
        field.focusedProperty().subscribe((_, focused) -> {
            // Going to another window, perhaps to copy a value, leaves it open.
            if (!focused
                    && (field.getScene() == null
                            || !field.equals(field.getScene().getFocusOwner()))
                    && !accept()) {
                close();
            }
        });
        grid.rangeProperty().subscribe((_, _) -> {
            loading.cancel();
            if (!accept()) {
                close();
            }
        });
        grid.addEventHandler(KeyEvent.KEY_TYPED, event -> {
            String typed = event.getCharacter();
            // Windows reports AltGr as Ctrl and Alt.
            boolean plain = !event.isMetaDown() && (!event.isControlDown() || event.isAltDown());
            if (plain
                    && !typed.isEmpty()
                    && (typed.equals("\b") || !Character.isISOControl(typed.charAt(0)))
                    && typing.isEmpty()
                    && editable()) {
                open(typed.equals("\b") ? "" : typed, Optional.empty());
                event.consume();
            }
        });
    }

    boolean isOpen() {
        return typing.isPresent();
    }

    /** Says why not, if the cursor's cell cannot be changed. */
    private boolean editable() {
        if (grid.rangeProperty().get().isEmpty()) {
            return false;
        }
        Optional<String> refusal = edits.refusal(grid.rows().original(grid.cursorRow()), grid.cursorColumn());
        edits.problemProperty().set(refusal.orElse(""));
        return refusal.isEmpty();
    }

    /** Starts from the whole value, of which the cell may show only a part. */
    void begin() {
        if (!editable()) {
            return;
        }
        RowSource rows = grid.rows();
        int row = grid.cursorRow();
        int column = grid.cursorColumn();
        List<String> members = edits.tableProperty()
                .get()
                .flatMap(table -> table.columns().get(column))
                .filter(known -> known.type().equals("enum"))
                .map(TableStructure.Column::members)
                .orElse(List.of());
        if (!members.isEmpty() && members.size() <= LISTED_MEMBERS) {
            grid.showMenu(members.stream()
                    .map(member -> GridCommands.item(Command.of(
                            member, () -> edits.type(List.of(rows.original(row)), List.of(column), member)))));
            return;
        }
        loading.run(
                () -> rows.value(row, column)
                        .map(rows.columns().get(column)::text)
                        .orElse(""),
                text -> {
                    if (text.length() > LINE_CHARS || text.chars().anyMatch(Character::isISOControl)) {
                        editInViewer.run();
                    } else {
                        open(text, Optional.of(text));
                        field.selectAll();
                    }
                },
                failure -> edits.problemProperty().set(Words.reason(failure)));
    }

    private void open(String text, Optional<String> untouched) {
        loading.cancel();
        field.setText(text);
        field.setAccessibleText(
                "New value of " + grid.rows().columns().get(grid.cursorColumn()).name());
        grid.showEditor(Optional.of(field));
        typing = Optional.of(new Typing(grid.rows().original(grid.cursorRow()), grid.cursorColumn(), untouched));
        field.requestFocus();
        field.end();
    }

    /** Keeps what was typed. Returns false, and stays open, if the column does not take it. */
    boolean accept() {
        Optional<Typing> now = typing;
        typing = Optional.empty();
        if (now.isEmpty()) {
            return true;
        }
        Typing at = now.get();
        if (!at.untouched().equals(Optional.of(field.getText()))
                && !edits.type(List.of(at.row()), List.of(at.column()), field.getText())) {
            typing = now;
            return false;
        }
        close();
        return true;
    }

    private void close() {
        typing = Optional.empty();
        if (field.getScene() != null && field.equals(field.getScene().getFocusOwner())) {
            grid.requestFocus();
        }
        grid.showEditor(Optional.empty());
    }

    private void onKey(KeyEvent event) {
        int forwards = event.isShiftDown() ? -1 : 1;
        switch (event.getCode()) {
            case ESCAPE -> {
                edits.problemProperty().set("");
                close();
            }
            case ENTER -> accept();
            case TAB -> {
                if (accept()) {
                    grid.moveTo(grid.cursorRow(), grid.cursorColumn() + forwards, false);
                }
            }
            case UP, DOWN -> {
                if (accept()) {
                    grid.step(event.getCode() == KeyCode.UP ? -1 : 1, 0, false);
                }
            }
            default -> {
                return;
            }
        }
        event.consume();
    }
}
