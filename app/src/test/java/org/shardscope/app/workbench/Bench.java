package org.shardscope.app.workbench;

import static java.util.stream.Collectors.joining;
import static javafx.scene.input.KeyCombination.ModifierValue.DOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ComboBox;
import javafx.scene.control.IndexedCell;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TextInputControl;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Region;
import org.fxmisc.richtext.CodeArea;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ConnectionIdentity;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.testing.ScriptedDialogs;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.run.ResultLimits;
import org.testfx.api.FxRobot;
import org.testfx.util.WaitForAsyncUtils;

/** The Workbench in a real window, and what a user does with it. */
final class Bench implements AutoCloseable {
    final ScreenWindow window;
    final FxRobot robot;
    final Labels labels;
    final ScriptedDialogs dialogs;

    Bench(ClusterConnection connection) throws TimeoutException {
        this(connection, ResultLimits.DEFAULT);
    }

    Bench(ClusterConnection connection, ResultLimits limits) throws TimeoutException {
        this(connection, limits, "#sql");
    }

    /** {@code front} is in the tab that is expected. */
    Bench(ClusterConnection connection, ResultLimits limits, String front) throws TimeoutException {
        window = new ScreenWindow(connection, context -> new WorkbenchScreen(context, limits));
        robot = window.robot();
        labels = window.labels();
        dialogs = window.dialogs();
        labels.await("#transaction", "No transaction");
        await(
                "the keyboard in the editor",
                () -> !front.equals("#sql")
                        ? node(front, Node.class) != null
                        : editor().equals(window.stage().getScene().getFocusOwner()));
    }

    /** The same cluster or server under another identity, which keeps its tabs and history in the folder. */
    static ClusterConnection like(ClusterConnection cluster, Path folder) {
        ConnectionIdentity identity = new ConnectionIdentity("test", cluster.name(), false, folder);
        return new ClusterConnection(
                identity,
                cluster.client(),
                new ClusterConnection.Survey(cluster.topology().current(), Map.of()),
                cluster.local());
    }

    static <T> T fx(Callable<T> read) {
        return WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(read));
    }

    static void act(Runnable action) {
        WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(action));
    }

    /** The limit only ends a test that has already failed. */
    static void eventually(String what, Callable<Boolean> condition) {
        try {
            WaitForAsyncUtils.waitFor(120, TimeUnit.SECONDS, condition);
        } catch (TimeoutException e) {
            throw new AssertionError("Never saw " + what, e);
        }
    }

    void await(String what, Callable<Boolean> onFxThread) {
        eventually(what, () -> fx(onFxThread));
    }

    /** Call it on the JavaFX thread. Gives null if there is no such node yet. */
    <T extends Node> T node(String selector, Class<T> type) {
        Node root = window.stage().getScene().getRoot();
        root.applyCss();
        ((Region) root).layout();
        return root.lookupAll(selector).stream()
                .filter(node ->
                        Stream.iterate(node, Objects::nonNull, Node::getParent).allMatch(Node::isVisible))
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }

    CodeArea editor() {
        return node("#sql", CodeArea.class);
    }

    String text() {
        return fx(() -> editor().getText());
    }

    void type(String sql) {
        act(() -> {
            editor().replaceText(sql);
            editor().requestFocus();
        });
    }

    void fill(String field, String text) {
        act(() -> node(field, TextInputControl.class).setText(text));
    }

    /** Presses a button without the pointer, which takes a while to travel. */
    void press(String button) {
        await(
                button + " enabled",
                () -> node(button, Node.class) != null
                        && !node(button, Node.class).isDisabled());
        act(() -> node(button, ButtonBase.class).fire());
    }

    /** Sends keys such as "Shortcut+E" to where the focus is. A robot's key would repeat when the machine is busy. */
    void push(String... combinations) {
        for (String combination : combinations) {
            KeyCodeCombination keys = (KeyCodeCombination) KeyCombination.valueOf(combination);
            boolean shortcut = keys.getShortcut() == DOWN;
            boolean mac = System.getProperty("os.name").startsWith("Mac");
            for (var type : List.of(KeyEvent.KEY_PRESSED, KeyEvent.KEY_RELEASED)) {
                KeyEvent event = new KeyEvent(
                        type,
                        "",
                        "",
                        keys.getCode(),
                        keys.getShift() == DOWN,
                        keys.getControl() == DOWN || (shortcut && !mac),
                        false,
                        shortcut && mac);
                act(() -> window.stage().getScene().getFocusOwner().fireEvent(event));
            }
        }
    }

    void start(String script) {
        type(script);
        press("#run-script");
    }

    /** Runs a script to its end, and returns what the results' panel says. */
    String run(String script) {
        start(script);
        return said();
    }

    String said() {
        await("the run to end", () -> node("#cancel", Node.class).isDisabled());
        return fx(() -> Stream.of(
                        "#result-cut",
                        "#result-summary",
                        "#messages .state-title",
                        "#messages .state-detail",
                        "#log-detail",
                        "#progress")
                .map(selector -> node(selector, Label.class))
                .filter(label -> label != null && !label.getText().isEmpty())
                .map(Label::getText)
                .collect(joining(" | ")));
    }

    void choose(String picker, String value) {
        await(value + " on offer", () -> node(picker, ComboBox.class).getItems().contains(value));
        act(() -> node(picker, ComboBox.class)
                .getSelectionModel()
                .select(node(picker, ComboBox.class).getItems().indexOf(value)));
        said();
    }

    /** What the picker shows, which need not be its value. */
    String chosen(String picker) {
        return fx(() -> node(picker, ComboBox.class).getChildrenUnmodifiable().stream()
                .filter(Labeled.class::isInstance)
                .map(cell -> ((Labeled) cell).getText())
                .collect(joining()));
    }

    /** Takes production's offer to run an ALTER online, and returns the migration's id. */
    String runOnline(String alter) {
        int offers = dialogs.forms().size();
        start(alter);
        await("the offer", () -> dialogs.forms().size() > offers);
        act(() -> dialogs.forms().getLast().proceed("Orders"));
        assertThat(said()).startsWith("1 row");
        return row(0).getFirst();
    }

    void command(String words) {
        window.robot()
                .interact(() -> window.screen().commands().stream()
                        .filter(command -> command.available().getAsBoolean()
                                && Stream.of(words.split(" "))
                                        .allMatch(command.title().toLowerCase(Locale.ROOT)::contains))
                        .findFirst()
                        .orElseThrow()
                        .action()
                        .run());
    }

    /** What the grid shows in a row that is in view, once it has been fetched. NULL is given as ∅. */
    List<String> row(int index) {
        Callable<List<String>> read = () -> Stream.ofNullable(node("#result-grid", Node.class))
                .flatMap(grid -> grid.lookupAll(".table-row-cell").stream())
                .filter(row -> row.isVisible() && ((IndexedCell<?>) row).getIndex() == index)
                .limit(1)
                .flatMap(row ->
                        ((TableRow<?>) row).getTableView().getColumns().stream().skip(1))
                .map(column -> cell(column, index))
                .map(cell -> "NULL".equals(cell.getText())
                                && cell.getPseudoClassStates().contains(PseudoClass.getPseudoClass("null"))
                        ? "∅"
                        : cell.getText())
                .toList();
        await("row " + index, () -> !read.call().isEmpty() && !read.call().contains("…"));
        return fx(read);
    }

    /** A row has cells only for the columns in view. */
    private static <S, T> TableCell<S, T> cell(TableColumn<S, T> column, int index) {
        TableCell<S, T> cell = column.getCellFactory().call(column);
        cell.updateTableColumn(column);
        cell.updateIndex(index);
        return cell;
    }

    String value(String sql) {
        assertThat(run(sql)).startsWith("1 row");
        return row(0).getFirst();
    }

    String underlined() {
        Callable<String> read = () -> IntStream.range(0, editor().getLength())
                .filter(index -> editor().getStyleOfChar(index).contains("sql-error"))
                .mapToObj(index -> editor().getText(index, index + 1))
                .collect(joining());
        await("an underline", () -> !read.call().isEmpty());
        return fx(read);
    }

    void export(Format format, Path file) {
        dialogs.choose(file);
        act(() -> node("#export", MenuButton.class).getItems().stream()
                .filter(item -> item.getText().startsWith(format.label()))
                .forEach(MenuItem::fire));
    }

    /** The line of the schema tree that these names lead to, which is opened along with those above it. */
    TreeItem<?> unfold(String... path) {
        TreeItem<?> item = fx(() -> node("#schema", TreeView.class).getRoot());
        for (String name : path) {
            TreeItem<?> parent = item;
            Callable<Optional<? extends TreeItem<?>>> child = () -> parent.getChildren().stream()
                    .filter(each -> each.getValue().toString().contains("name=" + name + ","))
                    .findFirst();
            await(name + " in the tree", () -> child.call().isPresent());
            item = fx(() -> child.call().orElseThrow());
            TreeItem<?> found = item;
            act(() -> found.setExpanded(true));
        }
        return item;
    }

    String describe(String... path) {
        return unfold(path).getValue().toString();
    }

    @Override
    public void close() {
        window.close();
    }
}
