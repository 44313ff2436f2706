package org.shardscope.app.shell;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.layout.BorderPane;
import javafx.stage.Stage;
import org.shardscope.app.incidents.RecordedFolder;
import org.shardscope.app.incidents.view.IncidentSource;
import org.shardscope.app.incidents.view.IncidentsScreen;
import org.shardscope.app.monitor.RecordedMonitor;
import org.shardscope.app.monitor.chart.ScopePicker;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.Tasks;

/** A folder that {@code record} wrote, in a window of its own. It needs no connection. */
final class RecordingWindow {
    private static final Duration LOOK_PERIOD = Duration.ofSeconds(2);

    private record Opened(RecordedFolder folder, Interval extent, List<Subject> servers) {
        boolean sharded() {
            return servers.isEmpty()
                    || servers.stream().anyMatch(server -> !server.keyspace().isEmpty());
        }
    }

    private RecordingWindow() {}

    /** {@code dialogsOver} gives the new window its own dialogs. */
    static void choose(Scene main, Tasks tasks, Dialogs dialogs, Function<Stage, Dialogs> dialogsOver) {
        dialogs.chooseFolder("Open a recording's folder")
                .ifPresent(folder -> tasks.run(
                        () -> read(folder),
                        opened -> show(folder, opened, main, tasks, dialogsOver),
                        failure -> dialogs.error("The recording was not opened", failure)));
    }

    private static Opened read(Path path) throws IOException, InterruptedException {
        RecordedFolder folder = RecordedFolder.open(path);
        try {
            Interval extent = folder.extent()
                    .orElseThrow(() -> new IOException("Nothing has been recorded in " + path + " yet."));
            return new Opened(folder, extent, folder.incidents().servers());
        } catch (IOException | InterruptedException e) {
            folder.close();
            throw e;
        }
    }

    private static void show(Path path, Opened opened, Scene main, Tasks tasks, Function<Stage, Dialogs> dialogsOver) {
        Stage stage = new Stage();
        stage.initOwner(main.getWindow());
        Dialogs dialogs = dialogsOver.apply(stage);
        RecordedFolder folder = opened.folder();
        TimeAxis axis = new TimeAxis(Duration.ofMillis(opened.extent().length()));
        axis.advance(opened.extent().end());

        ObjectProperty<Destination> place = new SimpleObjectProperty<>(Destination.INCIDENTS);
        Supplier<Node> switcher =
                () -> new Segments<>(List.of(Destination.INCIDENTS, Destination.MONITOR), Destination::title, place);
        IncidentsScreen incidents = new IncidentsScreen(
                new IncidentSource(folder.monitor(), folder.incidents(), axis, opened.sharded(), Optional.empty()),
                tasks,
                dialogs,
                switcher.get());
        Page monitor = new Page(
                "Monitor",
                "",
                new RecordedMonitor(
                        folder.monitor(),
                        axis,
                        opened.sharded(),
                        tasks,
                        dialogs,
                        () -> place.set(Destination.INCIDENTS)),
                switcher.get());
        if (opened.sharded()) {
            monitor.besideTitle(new ScopePicker(axis, new SimpleObjectProperty<>(opened.servers()), true));
        }
        monitor.getStyleClass().add("monitor");
        monitor.getStylesheets().add(Look.resource(RecordedMonitor.class, "monitor.css"));
        BorderPane root = new BorderPane();
        root.getStyleClass().add("screen-area");
        stage.setScene(new Scene(root, Math.max(1000, main.getWidth() - 160), Math.max(620, main.getHeight() - 40)));
        Bindings.bindContent(stage.getScene().getStylesheets(), main.getStylesheets());
        root.centerProperty().bind(place.map(shown -> shown == Destination.INCIDENTS ? incidents.view() : monitor));
        Keyboard.support(root);

        // The folder may still be written.
        Lifetime lifetime = new Lifetime();
        BackgroundTask looking = lifetime.task(tasks);
        lifetime.repeat(LOOK_PERIOD, LOOK_PERIOD, () -> {
            if (!looking.runningProperty().get()) {
                looking.run(folder::extent, extent -> extent.map(Interval::end).ifPresent(axis::advance), _ -> {});
            }
        });
        stage.setOnHidden(_ -> {
            lifetime.close();
            incidents.close();
            Bindings.unbindContent(stage.getScene().getStylesheets(), main.getStylesheets());
            tasks.background().execute(folder::close);
        });
        stage.setTitle("Recording in " + path + " - Shardscope");
        stage.getIcons().add(new Image(Sidebar.APP_ICON));
        stage.show();
    }
}
