package org.shardscope.app.shell;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.event.EventType;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.testing.Background;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.ClusterException;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** The whole window on one connection, as a run of the app has it. */
final class AppWindow implements AutoCloseable {
    interface Opener {
        ClusterConnection open() throws ClusterException;
    }

    final WindowServices services;
    final Stage stage;
    final Labels labels;

    private final ExecutorService background = Background.pool();

    AppWindow(Path folder, Opener opener) throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        WaitForAsyncUtils.clearExceptions();
        ClusterSource source = new ClusterSource() {
            @Override
            public ClusterConnection open(Consumer<String> progress) throws ClusterException {
                return opener.open();
            }

            @Override
            public void close() {}
        };
        Tasks tasks = new Tasks(background, Platform::runLater);
        WindowServices real = WindowServices.in(AppData.in(folder), Keychain.NONE, tasks);
        services = new WindowServices(
                new ConnectionList(new ProfileStore(folder), _ -> source, tasks),
                real.connector(),
                real.prompts(),
                real.preferences(),
                tasks);
        stage = onFx(() -> {
            Stage shown = new Stage();
            services.restore();
            Shell.show(shown, services);
            return shown;
        });
        labels = new Labels(stage);
    }

    static <T> T onFx(Callable<T> work) {
        return WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(work));
    }

    static void doOnFx(Runnable work) {
        WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(work));
    }

    /** In this window or one of its dialogs. Call it on the JavaFX thread. */
    static <T> Optional<T> find(String selector, Class<T> type) {
        return Window.getWindows().reversed().stream()
                .flatMap(window -> window.getScene().getRoot().lookupAll(selector).stream())
                .filter(Lifetime::isShown)
                .map(type::cast)
                .findFirst();
    }

    /** Those of the screen's labels and buttons that the user can see. */
    List<String> shownTexts() {
        return onFx(() -> stage.getScene().lookup(".screen-area").lookupAll("*").stream()
                .filter(Lifetime::isShown)
                .flatMap(node -> node instanceof Labeled label ? Stream.ofNullable(label.getText()) : Stream.empty())
                .toList());
    }

    /** Waits until the button can be pressed. */
    void press(String selector) {
        await(selector)
                .atMost(Duration.ofSeconds(60))
                .until(() -> onFx(() -> {
                    Optional<ButtonBase> button =
                            find(selector, ButtonBase.class).filter(found -> !found.isDisabled());
                    button.ifPresent(ButtonBase::fire);
                    return button.isPresent();
                }));
    }

    /** Call it on the JavaFX thread, as the next two. */
    static void chooseSpan(String span) {
        find("#span", MenuButton.class).orElseThrow().getItems().stream()
                .filter(item -> item.getText().equals(span))
                .forEach(MenuItem::fire);
    }

    void chooseSegment(String title) {
        stage.getScene().getRoot().lookupAll(".segments > .button").stream()
                .map(Button.class::cast)
                .filter(button -> button.getText().equals(title))
                .findFirst()
                .orElseThrow()
                .fire();
    }

    /** Drags over the first chart, between two shares of its width. */
    static void drag(double from, double to) {
        Node plot = find("#charts Canvas", Node.class).orElseThrow().getParent();
        mouse(plot, MouseEvent.MOUSE_PRESSED, from);
        mouse(plot, MouseEvent.MOUSE_DRAGGED, to);
        mouse(plot, MouseEvent.MOUSE_RELEASED, to);
    }

    private static void mouse(Node target, EventType<MouseEvent> type, double share) {
        mouse(target, type, target.localToScene(share * target.getLayoutBounds().getWidth(), 20), Point2D.ZERO);
    }

    static void mouse(Node target, EventType<MouseEvent> type, Point2D at, Point2D onScreen) {
        target.fireEvent(new MouseEvent(
                type,
                at.getX(),
                at.getY(),
                onScreen.getX(),
                onScreen.getY(),
                MouseButton.PRIMARY,
                1,
                false,
                false,
                false,
                false,
                true,
                false,
                false,
                false,
                false,
                false,
                null));
    }

    /** Waits for its background work, and fails if anything was thrown on the JavaFX thread. */
    @Override
    public void close() {
        doOnFx(stage::hide);
        WaitForAsyncUtils.waitForFxEvents();
        background.close();
        try {
            WaitForAsyncUtils.checkException();
        } catch (Throwable thrown) {
            throw new AssertionError("The window threw", thrown);
        }
    }
}
