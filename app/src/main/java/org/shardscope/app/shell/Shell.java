package org.shardscope.app.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.application.ColorScheme;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.collections.FXCollections;
import javafx.geometry.Rectangle2D;
import javafx.scene.Scene;
import javafx.scene.control.Alert;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.image.Image;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.CollationScreen;
import org.shardscope.app.connections.ClusterScreen;
import org.shardscope.app.connections.CurrentCluster;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.WindowDialogs;

/** Puts the window together on a stage. */
final class Shell {
    private Shell() {}

    static void show(Stage stage, CurrentCluster cluster, Preferences preferences, Tasks tasks) {
        Look.loadFonts();
        BooleanProperty dark = new SimpleBooleanProperty(
                preferences.dark().orElseGet(() -> Platform.getPreferences().getColorScheme() == ColorScheme.DARK));
        List<Destination> destinations = new ArrayList<>();
        MainWindow[] holder = new MainWindow[1];
        for (ScreenEntry entry : Screens.all()) {
            destinations.add(new Destination(
                    entry.title(),
                    entry.icon(),
                    () -> new ClusterScreen(
                            cluster,
                            connection -> entry.factory()
                                    .apply(new ScreenContext(
                                            connection,
                                            tasks,
                                            new WindowDialogs(stage),
                                            title -> holder[0].show(title),
                                            FXCollections.observableArrayList(connection))))));
        }
        destinations.add(new Destination("Collations", Feather.TYPE, () -> new CollationScreen(cluster, tasks)));
        MainWindow window = new MainWindow(destinations, dark);
        holder[0] = window;
        window.setBottom(new StatusBar(cluster));
        Rectangle2D desktop = javafx.stage.Screen.getPrimary().getVisualBounds();
        Scene scene = new Scene(window, Math.min(1440, desktop.getWidth()), Math.min(860, desktop.getHeight()));
        dark.subscribe(isDark -> Look.apply(scene, isDark));
        dark.addListener((_, _, isDark) -> {
            preferences.setDark(isDark);
            tasks.background().execute(preferences::save);
        });
        stage.setScene(scene);
        stage.setTitle("Shardscope");
        stage.getIcons().add(new Image(Sidebar.APP_ICON));
        stage.setMinWidth(1000);
        stage.setMinHeight(620);
        stage.setOnCloseRequest(request -> {
            if (!mayClose(stage, window.unsavedWork())) {
                request.consume();
            }
        });
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, _ -> window.close());
        stage.show();
    }

    private static boolean mayClose(Stage stage, List<String> unsavedWork) {
        if (unsavedWork.isEmpty()) {
            return true;
        }
        ButtonType close = new ButtonType("Close anyway", ButtonBar.ButtonData.OTHER);
        Alert question = new Alert(Alert.AlertType.WARNING, String.join("\n", unsavedWork), close, ButtonType.CANCEL);
        question.initOwner(stage);
        question.setTitle("Shardscope");
        question.setHeaderText("Close Shardscope?");
        return question.showAndWait().equals(Optional.of(close));
    }
}
