package org.shardscope.app.shell;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import org.shardscope.app.ui.Screen;

/** The sidebar and the screen chosen in it. A screen that has been opened stays alive until the window closes. */
final class MainWindow extends BorderPane {
    private final Map<ScreenEntry, Screen> opened = new LinkedHashMap<>();
    private final ObjectProperty<ScreenEntry> current = new SimpleObjectProperty<>();
    private final StackPane screenArea = new StackPane();

    MainWindow(List<ScreenEntry> entries, BooleanProperty dark) {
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

    private void show(ScreenEntry entry) {
        Screen screen = opened.computeIfAbsent(entry, _ -> entry.factory().get());
        screenArea.getChildren().setAll(screen.view());
        // A control puts its content in the scene only with its skin, and until then nothing in it can take the focus.
        screenArea.applyCss();
        screen.shown();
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
