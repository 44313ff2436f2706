package org.shardscope.app.testing;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.collections.FXCollections;
import javafx.scene.Scene;
import javafx.scene.control.ButtonBase;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.WindowDialogs;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** One screen in a real window, with the room that it has in a 1100x650 app. */
public final class ScreenWindow implements AutoCloseable {
    private final FxRobot robot = new FxRobot();
    private final ExecutorService background = Background.pool();
    private final ScriptedDialogs dialogs = new ScriptedDialogs();
    private final Visits visits = new Visits();
    private final Lifetime lifetime = new Lifetime();
    private Stage stage;
    private Screen screen;

    public ScreenWindow(ClusterConnection connection, Function<ScreenContext, Screen> factory) throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        // TestFX keeps what any thread has thrown, also in an earlier test.
        WaitForAsyncUtils.clearExceptions();

        Tasks tasks = new Tasks(background, Platform::runLater);
        robot.interact(() -> {
            Look.loadFonts();
            screen = factory.apply(new ScreenContext(
                    connection, tasks, dialogs, visits, FXCollections.observableArrayList(connection), lifetime));
            StackPane root = new StackPane();
            root.getStyleClass().add("screen-area");
            stage = new Stage();
            dialogs.showFormsIn(new WindowDialogs(stage));
            stage.setScene(new Scene(root, 932, 622));
            Look.apply(stage.getScene(), Boolean.getBoolean("dark"));
            // An editor styles itself as it joins a scene, so the theme must be there first.
            root.getChildren().add(screen.view());
            stage.show();
            screen.shown();
        });
        robot.targetWindow(stage);
    }

    public FxRobot robot() {
        return robot;
    }

    /** Presses a button without the pointer, which misses one that the layout moves meanwhile. */
    public void press(String query) {
        labels().settle();
        robot.interact(() -> robot.from(stage.getScene().getRoot())
                .lookup(query)
                .match(ButtonBase.class::isInstance)
                .queryAs(ButtonBase.class)
                .fire());
    }

    public Stage stage() {
        return stage;
    }

    public Screen screen() {
        return screen;
    }

    public Labels labels() {
        return new Labels(stage);
    }

    public ScriptedDialogs dialogs() {
        return dialogs;
    }

    /** The titles of the screens that this one has sent the user to. */
    public List<Destination> visits() {
        return visits.places();
    }

    /** Closes the screen, waits for its background work, and fails if anything was thrown on the JavaFX thread. */
    @Override
    public void close() {
        robot.interact(() -> {
            screen.close();
            lifetime.close();
            stage.hide();
        });
        // Results that are on their way to the JavaFX thread may start more work.
        WaitForAsyncUtils.waitForFxEvents();
        background.close();
        try {
            WaitForAsyncUtils.checkException();
        } catch (Throwable thrown) {
            throw new AssertionError("The window threw", thrown);
        }
    }
}
