package org.shardscope.app.shell;

import java.util.List;
import java.util.Optional;
import javafx.application.ColorScheme;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Dimension2D;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import javafx.util.Subscription;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.ui.Dividers;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.WindowDialogs;

/** Puts the window together on a stage. */
final class Shell {
    private static final Dimension2D USUAL_SIZE = new Dimension2D(1440, 860);

    private Shell() {}

    static void show(Stage stage, WindowServices services) {
        Look.loadFonts();
        Preferences preferences = services.preferences();
        BooleanProperty dark = new SimpleBooleanProperty(
                preferences.dark().orElseGet(() -> Platform.getPreferences().getColorScheme() == ColorScheme.DARK));
        WindowDialogs dialogs = new WindowDialogs(stage);
        services.prompts().showOver(dialogs);
        WindowNavigation navigation = new WindowNavigation(services, dialogs);
        MainWindow window = new MainWindow(navigation, dark, () -> Help.show(dialogs, navigation));
        Scene scene = place(stage, window, preferences);
        Keyboard.support(window);
        Dividers.rememberIn(scene, preferences);
        dark.subscribe(isDark -> Look.apply(scene, isDark));
        dark.addListener((_, _, isDark) -> {
            preferences.setDark(isDark);
            services.tasks().background().execute(preferences::save);
        });
        decorate(stage, services);
        stage.setScene(scene);
        stage.setOnCloseRequest(request -> {
            List<String> work = navigation.unsavedWork();
            if (!work.isEmpty()
                    && !dialogs.confirm(new Question("Close Shardscope?", String.join("\n", work), "Close anyway"))) {
                request.consume();
            }
        });
        Runnable remember =
                () -> services.remember(navigation.placeProperty().get().title());
        Subscription remembering = Subscription.combine(
                navigation.placeProperty().subscribe(remember),
                services.connections().currentProperty().subscribe(remember),
                services.connections().slots().subscribe(remember));
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, _ -> {
            remembering.unsubscribe();
            preferences.setSize(scene.getWidth(), scene.getHeight(), stage.isMaximized());
            if (!stage.isMaximized()) {
                preferences.setCorner(stage.getX(), stage.getY());
            }
            remember.run();
            window.close();
        });
        stage.show();
    }

    /** Puts the window where it last was, if a display still holds it there. One that is too large fills the display. */
    private static Scene place(Stage stage, MainWindow window, Preferences preferences) {
        Dimension2D size = preferences.size().orElse(USUAL_SIZE);
        Optional<Point2D> corner = preferences
                .corner()
                .filter(at -> Screen.getScreens().stream()
                        .anyMatch(display -> display.getVisualBounds()
                                .contains(at.getX(), at.getY(), size.getWidth(), size.getHeight())));
        corner.ifPresent(at -> {
            stage.setX(at.getX());
            stage.setY(at.getY());
        });
        Rectangle2D desktop = Screen.getPrimary().getVisualBounds();
        boolean fits = corner.isPresent()
                || (size.getWidth() <= desktop.getWidth() && size.getHeight() <= desktop.getHeight());
        stage.setMaximized(preferences.maximized() || !fits);
        return fits
                ? new Scene(window, size.getWidth(), size.getHeight())
                : new Scene(
                        window,
                        Math.min(size.getWidth(), desktop.getWidth()),
                        Math.min(size.getHeight(), desktop.getHeight()));
    }

    private static void decorate(Stage stage, WindowServices services) {
        stage.titleProperty()
                .bind(services.connections()
                        .currentProperty()
                        .flatMap(ConnectionSlot::profileProperty)
                        .map(profile ->
                                profile.name() + (profile.production() ? " (production)" : "") + " - Shardscope"));
        stage.getIcons().add(new Image(Sidebar.APP_ICON));
        stage.setMinWidth(1000);
        stage.setMinHeight(620);
    }
}
