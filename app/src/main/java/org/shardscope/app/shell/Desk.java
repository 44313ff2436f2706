package org.shardscope.app.shell;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.CollationScreen;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterScreen;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;

/** One connection's screens. Once built, a screen lives until its connection closes, whatever is on show. */
final class Desk {
    private final Map<String, Screen> screens = new LinkedHashMap<>();
    private final ConnectionSlot slot;
    private final Places places;

    Desk(ConnectionSlot slot, Places places) {
        this.slot = slot;
        this.places = places;
        places.entries().stream()
                .filter(entry -> entry.scope() == ScreenEntry.Scope.WATCHER)
                .forEach(entry -> screen(entry.title()));
    }

    Screen screen(String title) {
        Screen screen = screens.get(title);
        if (screen == null) {
            screen = places.entry(title).map(this::onConnection).orElseGet(() -> new CollationScreen(slot));
            screens.put(title, screen);
        }
        return screen;
    }

    private Screen onConnection(ScreenEntry entry) {
        return new ClusterScreen(slot, connection -> build(entry, connection), () -> NotOpenView.of(slot, places));
    }

    private Screen build(ScreenEntry entry, ClusterConnection connection) {
        if (!entry.suits(connection.kind())) {
            Node notice = StateView.empty(
                            entry.icon(),
                            entry.title() + " needs a sharded cluster",
                            connection.name()
                                    + " is a plain server, with no shards or tablets. The workbench and the collation checks work on it.")
                    .withAction("Go to the workbench", Feather.TERMINAL, () -> places.go(slot, "Workbench"));
            return () -> notice;
        }
        return entry.factory()
                .apply(new ScreenContext(
                        connection,
                        slot.tasks(),
                        places.dialogs(),
                        this::navigate,
                        places.workspace().openConnections()));
    }

    private Optional<Screen> navigate(String title) {
        Optional<ScreenEntry> entry =
                places.entry(title).filter(known -> known.suits(slot.profile().kind()));
        entry.ifPresent(_ -> places.go(slot, title));
        return entry.flatMap(_ -> screen(title) instanceof ClusterScreen screen ? screen.built() : Optional.empty());
    }

    void close() {
        screens.values().forEach(Screen::close);
    }
}
