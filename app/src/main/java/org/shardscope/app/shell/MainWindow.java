package org.shardscope.app.shell;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import org.shardscope.app.connections.ClusterScreen;
import org.shardscope.app.ui.Screen;

/** The sidebar and the screen chosen in it. A screen that has been opened stays alive until the window closes. */
final class MainWindow extends BorderPane {
    private final Map<Destination, Screen> opened = new LinkedHashMap<>();
    private final ObjectProperty<Destination> current = new SimpleObjectProperty<>();
    private final StackPane screenArea = new StackPane();
    private final List<Destination> entries;

    MainWindow(List<Destination> entries, BooleanProperty dark) {
        this.entries = entries;
        screenArea.getStyleClass().add("screen-area");
        screenArea.setMinSize(0, 0);
        setLeft(new Sidebar(entries, current, dark));
        setCenter(screenArea);
        current.addListener((_, _, entry) -> show(entry));
        entries.stream().findFirst().ifPresent(current::set);
        addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            int index = event.getCode().getCode() - KeyCode.DIGIT1.getCode();
            if (event.isShortcutDown() && !event.isAltDown() && index >= 0 && index < entries.size()) {
                current.set(entries.get(index));
                event.consume();
            }
        });
    }

    private void show(Destination entry) {
        Screen screen = opened.computeIfAbsent(entry, _ -> entry.factory().get());
        screenArea.getChildren().setAll(screen.view());
        // A control puts its content in the scene only with its skin, and until then nothing in it can take the focus.
        screenArea.applyCss();
        screen.shown();
    }

    Optional<Screen> show(String title) {
        entries.stream().filter(entry -> entry.title().equals(title)).forEach(current::set);
        return opened.get(current.get()) instanceof ClusterScreen screen ? screen.built() : Optional.empty();
    }

    List<String> unsavedWork() {
        return opened.values().stream()
                .flatMap(screen -> screen.unsavedWork().stream())
                .toList();
    }

    void close() {
        opened.values().forEach(Screen::close);
    }
}
