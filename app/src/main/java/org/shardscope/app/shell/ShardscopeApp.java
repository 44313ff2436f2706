package org.shardscope.app.shell;

import dev.dirs.ProjectDirectories;
import java.nio.file.Path;
import java.util.Optional;
import java.util.logging.Logger;
import javafx.application.Application;
import javafx.application.ColorScheme;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.stage.Stage;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Tasks;

/** The window. */
public final class ShardscopeApp extends Application {
    /** A field, because the logging framework forgets the filter of a logger that nobody holds. */
    private static final Logger JAVAFX_LOG = Logger.getLogger("javafx");

    /**
     * Opens the window and returns when it has closed.
     *
     * @param folder holds the local cluster and the preferences, in place of the user's own folders
     */
    public static void open(Optional<Path> folder) {
        JAVAFX_LOG.setFilter(
                record -> !String.valueOf(record.getMessage()).startsWith("Unsupported JavaFX configuration"));
        launch(
                ShardscopeApp.class,
                folder.orElseGet(() -> Path.of(ProjectDirectories.from("org", "Shardscope", "Shardscope").configDir))
                        .resolve("window.properties")
                        .toString());
    }

    @Override
    public void start(Stage stage) {
        Look.loadFonts();
        Tasks tasks = Tasks.forWindow();
        Preferences preferences =
                new Preferences(Path.of(getParameters().getRaw().getFirst()));
        BooleanProperty dark = new SimpleBooleanProperty(
                preferences.dark().orElseGet(() -> Platform.getPreferences().getColorScheme() == ColorScheme.DARK));
        MainWindow window = new MainWindow(Screens.all(tasks), dark);
        Scene scene = new Scene(window, 1280, 720);
        dark.subscribe(isDark -> Look.apply(scene, isDark));
        dark.addListener((_, _, isDark) -> {
            preferences.setDark(isDark);
            tasks.background().execute(preferences::save);
        });
        stage.setScene(scene);
        stage.setTitle("Shardscope");
        stage.getIcons().add(new Image(Sidebar.APP_ICON));
        stage.setOnHidden(_ -> window.close());
        stage.show();
    }
}
