package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.Proposal;

/** What a user does in the grid and its dialogs. */
record GridUser(Bench bench) {
    /** Opens a table's tab, and waits for its rows. */
    void browse(String keyspace, String table) {
        after(() -> Bench.act(() -> ((WorkbenchScreen) bench.window.screen()).openTable(keyspace, table)));
    }

    void query(String sql) {
        after(() -> bench.start(sql));
    }

    void filter(String condition) {
        bench.fill("#table-filter", condition);
        after(() -> Bench.act(() -> bench.node("#table-filter", Node.class).fireEvent(new ActionEvent())));
    }

    /** Waits for the new result that the action leads to, and for what is known of its table. */
    void after(Runnable action) {
        Node before = Bench.fx(this::grid);
        action.run();
        bench.await("another result", () -> {
            failOnProblem("#messages .error .state-detail", "#table-problem");
            Button locked = bench.node("#why-not-editable", Button.class);
            return grid() != null
                    && grid() != before
                    && bench.node("#cancel", Node.class).isDisabled()
                    && (locked == null || !locked.getTooltip().getText().contains("still"));
        });
    }

    private void failOnProblem(String... selectors) {
        for (String selector : selectors) {
            Label problem = bench.node(selector, Label.class);
            assertThat(problem == null ? "" : problem.getText()).matches("|There are more rows.*");
        }
    }

    private Node grid() {
        return bench.node("#result-grid", Node.class);
    }

    void goTo(int row, int column) {
        Bench.act(() -> {
            Node grid = grid();
            grid.requestFocus();
            grid.fireEvent(key(KeyCode.HOME, true));
            IntStream.range(0, row).forEach(_ -> grid.fireEvent(key(KeyCode.DOWN, false)));
            IntStream.range(0, column).forEach(_ -> grid.fireEvent(key(KeyCode.RIGHT, false)));
        });
    }

    private static KeyEvent key(KeyCode code, boolean shortcut) {
        return new KeyEvent(KeyEvent.KEY_PRESSED, "", "", code, false, shortcut, false, shortcut);
    }

    /** Starts with a key, as typing over a cell does. */
    void type(int row, int column, String text) {
        goTo(row, column);
        Bench.act(() -> {
            grid().fireEvent(new KeyEvent(KeyEvent.KEY_TYPED, "x", "", KeyCode.UNDEFINED, false, false, false, false));
            if (grid().getScene().getFocusOwner() instanceof TextField field) {
                field.setText(text);
                field.fireEvent(key(KeyCode.ENTER, false));
            }
        });
    }

    /** Through the viewer. */
    void load(int row, int column, Path file) {
        goTo(row, column);
        bench.push("Enter");
        bench.press("#edit-value");
        bench.await("the viewer's editor", () -> bench.node("#set-value", Node.class) != null);
        bench.dialogs.choose(file);
        Bench.act(() ->
                bench.node("#set-value", MenuButton.class).getItems().getLast().fire());
        bench.await("the value taken", () -> bench.node("#set-value", Node.class) == null);
        bench.push("Enter");
    }

    void duplicate(int row) {
        int before = Bench.fx(() -> ((TableView<?>) grid()).getItems().size());
        goTo(row, 0);
        bench.push("Shortcut+D");
        bench.await("the copy", () -> ((TableView<?>) grid()).getItems().size() > before);
    }

    /** Returns what the review said. */
    String commit() {
        bench.dialogs.answer(true);
        Node before = Bench.fx(this::grid);
        after(() -> {
            bench.push("Shortcut+S");
            bench.await("the commit", () -> {
                failOnProblem("#edit-problem");
                return grid() != before;
            });
        });
        return bench.dialogs.questions().getLast().detail();
    }

    /** Returns why, and discards the changes. */
    String failToCommit() {
        bench.dialogs.answer(true);
        bench.push("Shortcut+S");
        bench.labels.await("#edit-problem", "(?s).+");
        String problem = problem();
        bench.press("#discard-changes");
        return problem;
    }

    String problem() {
        return Bench.fx(() -> Optional.ofNullable(bench.node("#edit-problem", Label.class))
                .map(Label::getText)
                .orElse(""));
    }

    String whyNot(String sql) {
        query(sql);
        bench.press("#why-not-editable");
        return problem();
    }

    void clickHeader(String column) {
        Bench.act(() -> grid().lookupAll(".column-header .label").stream()
                .filter(label -> column.equals(((Label) label).getText()))
                .findFirst()
                .orElseThrow()
                .fireEvent(new MouseEvent(
                        MouseEvent.MOUSE_CLICKED,
                        0,
                        0,
                        0,
                        0,
                        MouseButton.PRIMARY,
                        1,
                        false,
                        false,
                        false,
                        false,
                        false,
                        false,
                        false,
                        false,
                        false,
                        true,
                        null)));
    }

    /** All that is on show of the first column. */
    List<String> firstColumn() {
        bench.await(
                "the rows arranged",
                () -> !bench.node("#result-summary", Label.class).getText().contains("…"));
        Bench.act(() -> Widgets.copyToClipboard("nothing yet"));
        bench.press("#copy-all");
        bench.await(
                "the copy",
                () -> !"nothing yet".equals(Clipboard.getSystemClipboard().getString()));
        return Bench.fx(() -> Clipboard.getSystemClipboard().getString())
                .lines()
                .skip(1)
                .map(line -> line.split("\t", -1)[0])
                .toList();
    }

    List<String> everyPage() {
        List<String> all = new ArrayList<>(firstColumn());
        while (!Bench.fx(() -> bench.node("#next-page", Node.class).isDisabled())) {
            after(() -> bench.press("#next-page"));
            all.addAll(firstColumn());
        }
        return all;
    }

    /** Waits for the form that the action opens. */
    Proposal form(Runnable action) {
        int before = bench.dialogs.forms().size();
        action.run();
        bench.await("a form", () -> bench.dialogs.forms().size() > before);
        return bench.dialogs.forms().getLast();
    }

    /** Fills the form's text fields in order, and returns its preview. */
    String answer(Proposal form, String... texts) {
        return Bench.fx(() -> {
            Iterator<String> each = List.of(texts).iterator();
            form.form().fields().forEach(field -> {
                if (field instanceof FormField.Text text && each.hasNext()) {
                    text.set(each.next());
                }
            });
            String preview = form.stateProperty().get().preview().details();
            form.proceed("");
            return preview;
        });
    }
}
