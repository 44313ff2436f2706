package org.shardscope.app.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Labeled;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.control.TextInputControl;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.controlsfx.control.CheckListView;
import org.fxmisc.richtext.CodeArea;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.table.Rows;
import org.testfx.util.WaitForAsyncUtils;

/** Works an administration screen as a user would, and agrees to every question. Each step waits for what it needs. */
public final class AdminDriver implements AutoCloseable {
    /** Only ends a test that has already failed. */
    private static final int LIMIT_SECONDS = 180;

    private static final AtomicInteger PRESSES = new AtomicInteger();

    private final ScreenWindow window;
    private final Map<String, String> faults = new LinkedHashMap<>();

    public AdminDriver(ClusterConnection connection, Function<ScreenContext, Screen> screen) throws TimeoutException {
        window = new ScreenWindow(connection, screen);
        window.dialogs().answer(true);
    }

    public ScreenWindow window() {
        return window;
    }

    public static <T> T onFx(Callable<T> call) {
        return WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(call));
    }

    /** This window and its dialogs. */
    private List<Window> windows() {
        return Window.getWindows().stream()
                .filter(each -> each.equals(window.stage())
                        || (each instanceof Stage dialog && window.stage().equals(dialog.getOwner())))
                .toList();
    }

    private <T> Stream<T> all(String selector, Class<T> type) {
        return windows().stream()
                .flatMap(each -> each.getScene().getRoot().lookupAll(selector).stream())
                .filter(type::isInstance)
                .map(type::cast);
    }

    /** Asks on the JavaFX thread until there is an answer. */
    public <T> T await(String what, Callable<Optional<T>> answer) {
        AtomicReference<Optional<T>> found = new AtomicReference<>(Optional.empty());
        try {
            WaitForAsyncUtils.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS, () -> {
                found.set(onFx(answer));
                assertThat(window.dialogs().errors()).isEmpty();
                return found.get().isPresent();
            });
        } catch (TimeoutException e) {
            throw new AssertionError(
                    "Never saw " + what + " in " + onFx(() -> texts(".label, .table-cell, .readable")), e);
        }
        return found.get().orElseThrow();
    }

    private List<String> texts(String selector) {
        return Stream.of(selector.split(", ", -1))
                .flatMap(each -> all(each, Node.class))
                .flatMap(node -> Stream.ofNullable(
                        node instanceof Labeled label
                                ? label.getText()
                                : node instanceof TextInputControl input
                                        ? input.getText()
                                        : node instanceof CodeArea area ? area.getText() : null))
                .toList();
    }

    /** The text of a label or a field, once it matches. */
    public String text(String selector, String pattern) {
        return await(
                selector + " as " + pattern,
                () -> texts(selector).stream()
                        .filter(text -> text.matches("(?s)" + pattern))
                        .findFirst());
    }

    public List<String> rows(String table) {
        return onFx(() -> rowsOf(table));
    }

    private List<String> rowsOf(String table) {
        return all("#" + table, TableView.class)
                .flatMap(view -> lines((TableView<?>) view))
                .toList();
    }

    /** Each row as its cells with " | " between them. */
    private static Stream<String> lines(TableView<?> table) {
        return IntStream.range(0, table.getItems().size())
                .mapToObj(row -> table.getColumns().stream()
                        .map(column -> switch ((Object) column.getCellData(row)) {
                            case Status status -> status.text();
                            case Rows.Progress progress -> progress.text();
                            case Object other -> other.toString();
                        })
                        .collect(Collectors.joining(" | ")));
    }

    /** Selects the first row that matches, once there is one, and returns it. */
    public String row(String table, String pattern) {
        return await("a row " + pattern + " of " + table, () -> {
            List<String> rows = rowsOf(table);
            Optional<String> found =
                    rows.stream().filter(row -> row.matches("(?s)" + pattern)).findFirst();
            found.ifPresent(row -> all("#" + table, TableView.class)
                    .forEach(view -> view.getSelectionModel().select(rows.indexOf(row))));
            return found;
        });
    }

    /** Fires a button or a menu's item once it is enabled. It does not wait for the dialog that this may open. */
    public void press(String id) {
        await("an enabled " + id, () -> enabled(id));
        inspect(id);
        AtomicBoolean fired = new AtomicBoolean();
        AtomicBoolean pending = new AtomicBoolean();
        await("an enabled " + id, () -> {
            if (!fired.get() && !pending.getAndSet(true)) {
                Platform.runLater(() -> {
                    enabled(id).ifPresent(fire -> {
                        fired.set(true);
                        fire.run();
                    });
                    pending.set(false);
                });
            }
            return Optional.of(id).filter(_ -> fired.get());
        });
    }

    /** The screen and its dialogs are looked at before each press, when they hold real figures. */
    public void inspect(String id) {
        for (Window each : onFx(this::windows)) {
            LayoutFaults.in(each.getScene()).forEach(fault -> faults.putIfAbsent(fault, id));
            LayoutFaults.photograph(
                    each.getScene(), (each.equals(window.stage()) ? "before " : "form of ") + id + " " + PRESSES);
        }
        PRESSES.incrementAndGet();
    }

    public boolean isEnabled(String id) {
        return onFx(() -> enabled(id).isPresent());
    }

    private Optional<Runnable> enabled(String id) {
        return Stream.concat(
                        all("#" + id, ButtonBase.class)
                                .filter(button -> !button.isDisabled())
                                .<Runnable>map(button -> button::fire),
                        all(".menu-button", MenuButton.class)
                                .filter(menu -> !menu.isDisabled())
                                .flatMap(menu -> menu.getItems().stream())
                                .filter(item -> id.equals(item.getId()) && !item.isDisable())
                                .<Runnable>map(item -> item::fire))
                .findFirst();
    }

    /** Does something to a control once it is there. */
    public <T> void with(String selector, Class<T> type, Consumer<T> change) {
        await(selector, () -> {
            Optional<T> control = all(selector, type).findFirst();
            control.ifPresent(change);
            return control;
        });
    }

    public void type(String id, String text) {
        with("#" + id, Node.class, field -> {
            if (field instanceof TextInputControl input) {
                input.setText(text);
            } else {
                ((CodeArea) field.lookup(".sql-text")).replaceText(text);
            }
        });
    }

    public void tick(String id) {
        with("#" + id, CheckBox.class, box -> box.setSelected(true));
    }

    /** Chooses the first entry of a box that begins with this text. */
    public void choose(String id, String start) {
        await(
                start + " in " + id,
                () -> all("#" + id, ComboBox.class).findFirst().flatMap(box -> select((ComboBox<?>) box, start)));
    }

    private static <T> Optional<T> select(ComboBox<T> box, String start) {
        Optional<T> entry = box.getItems().stream()
                .filter(item -> box.getConverter().toString(item).startsWith(start))
                .findFirst();
        entry.ifPresent(box::setValue);
        return entry;
    }

    /** Selects an entry of a list, once it is there. */
    public void pick(String id, String entry) {
        await(
                entry + " in " + id,
                () -> all("#" + id, ListView.class)
                        .filter(list -> list.getItems().contains(entry))
                        .findFirst()
                        .map(list -> {
                            int index = list.getItems().indexOf(entry);
                            list.getSelectionModel().select(index);
                            if (list instanceof CheckListView<?> ticks) {
                                ticks.getItemBooleanProperty(index).set(true);
                            }
                            return list;
                        }));
    }

    public void tab(String title) {
        with(
                ".admin-tabs",
                TabPane.class,
                tabs -> tabs.getTabs().stream()
                        .filter(tab -> tab.getText().equals(title))
                        .forEach(tabs.getSelectionModel()::select));
    }

    /** Waits for the action that is under way, dismisses it, and returns its outcome as "Done: message". */
    public String outcome() {
        return await("an outcome", () -> {
            Optional<String> ended = texts(".activity-state").stream()
                    .filter(state -> !state.equals("Running") && !state.equals("Paused"))
                    .findFirst()
                    .map(state -> state + ": " + texts(".activity-message").getFirst());
            if (ended.isPresent()) {
                all(".activity .icon-button", Button.class).toList().forEach(Button::fire);
            }
            return ended;
        });
    }

    /** Presses the buttons in turn, and expects the action that they begin to succeed. */
    public void perform(String... ids) {
        Stream.of(ids).forEach(this::press);
        assertThat(outcome()).matches("(?s)(Done|Started): .*");
    }

    /** What the last question said would happen. */
    public String asked() {
        return window.dialogs().questions().getLast().detail();
    }

    @Override
    public void close() {
        window.robot()
                .interact(() -> windows().stream()
                        .filter(each -> !each.equals(window.stage()))
                        .forEach(Window::hide));
        window.close();
        assertThat(faults).as("faults of layout, with the button pressed next").isEmpty();
    }
}
