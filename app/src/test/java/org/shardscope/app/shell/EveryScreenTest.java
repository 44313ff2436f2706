package org.shardscope.app.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.shardscope.app.shell.AppWindow.doOnFx;
import static org.shardscope.app.shell.AppWindow.find;
import static org.shardscope.app.shell.AppWindow.onFx;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.TabPane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.client.ClusterClient;

/** Walks every screen, with its tabs and views, in the smallest window that the app is made for. */
class EveryScreenTest {
    private final Map<String, String> faults = new LinkedHashMap<>();
    private final Set<Object> walked = new HashSet<>();
    private AppWindow window;

    @TempDir
    private Path folder;

    @Test
    @ExtendWith(SampleCluster.class)
    void nothingIsCutOverlappingOrNamelessOnTheLocalCluster(ClusterConnection cluster) throws Exception {
        walk(cluster);
    }

    @Test
    void norOnVitess() throws Exception {
        ClusterConnection vitess = Connections.realVitess(folder);
        try (ClusterClient _ = vitess.client()) {
            walk(vitess);
        }
    }

    private void walk(ClusterConnection connection) throws Exception {
        Preferences preferences = new Preferences(folder.resolve(Preferences.FILE));
        preferences.setSize(1100, 650, false);
        preferences.setDark(Boolean.getBoolean("dark"));
        preferences.save();
        try (AppWindow opened = new AppWindow(folder, () -> connection)) {
            window = opened;
            window.labels.await("#total-qps", "[\\d,.]+");
            window.press("#throttler-drawer");
            walkViews("Monitor with the throttler");
            window.press("#throttler-drawer");
            walked.clear();
            for (Destination place : Destination.values()) {
                window.press("#nav-" + place.title().toLowerCase(Locale.ROOT).replace(' ', '-'));
                walkViews(place.title());
            }
            assertThat(onFx(() -> find(".sidebar .scroll-bar", Node.class)))
                    .as("the sidebar's scroll bar")
                    .isEmpty();
        }
        assertThat(faults.entrySet().stream()
                        .map(fault -> "\n" + fault.getValue() + ": " + fault.getKey())
                        .toList())
                .isEmpty();
    }

    private void walkViews(String path) {
        await(path)
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .until(() -> onFx(() -> find(".state-view.loading", Node.class).isEmpty()
                        && find("#reading", Node.class).isEmpty()));
        // A chart's plots appear a frame apart.
        await(path)
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .until(() -> onFx(() -> window.stage.getScene().getRoot().lookupAll("#charts .panel-header").stream()
                        .allMatch(header -> header.getParent().isVisible())));
        LayoutFaults.in(window.stage.getScene()).forEach(fault -> faults.putIfAbsent(fault, path));
        LayoutFaults.photograph(window.stage.getScene(), path);
        for (List<Command> views : onFx(this::newViews)) {
            for (Command view : views.subList(1, views.size())) {
                doOnFx(view.action());
                window.labels.settle();
                walkViews(path + " > " + view.title());
            }
            doOnFx(views.getFirst().action());
        }
    }

    /** The rows of tabs and of segments that have not been walked, the inner ones first. */
    private List<List<Command>> newViews() {
        return Stream.of(".tab-pane", ".segments")
                .flatMap(kind -> window.stage.getScene().lookup(".screen-area").lookupAll(kind).stream())
                .filter(row -> Lifetime.isShown(row) && walked.add(row))
                .sorted(Comparator.comparingDouble(
                                (Node row) -> row.localToScene(0, 0).getY())
                        .reversed())
                .map(row -> row instanceof TabPane tabs
                        ? tabs.getTabs().stream()
                                .map(tab -> Command.showing(
                                        String.valueOf(tab.getText()),
                                        () -> tabs.getSelectionModel().select(tab)))
                                .toList()
                        : Command.offeredBy(row).toList())
                .filter(views -> !views.isEmpty())
                .toList();
    }
}
