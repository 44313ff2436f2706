package org.shardscope.app.shell;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.TraversalDirection;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Screen;

/** The sidebar, the status bar, and the chosen screen of the chosen connection. */
final class MainWindow extends BorderPane {
    private static final PseudoClass PRODUCTION = PseudoClass.getPseudoClass("production");
    private static final PseudoClass WRITABLE = PseudoClass.getPseudoClass("writable");

    private final Map<ConnectionSlot, ScreenSet> screenSets = new HashMap<>();
    private final StackPane screenArea = new StackPane();
    private final WindowNavigation navigation;
    private final ConnectionList connections;
    private final StatusBar statusBar;

    MainWindow(WindowNavigation navigation, BooleanProperty dark, Runnable help) {
        this.navigation = navigation;
        connections = navigation.connections();
        getStyleClass().add("main-window");
        getStylesheets().add(Look.resource(MainWindow.class, "shell.css"));
        screenArea.getStyleClass().add("screen-area");
        screenArea.setMinSize(0, 0);
        CommandPalette palette = new CommandPalette(this::enterScreen);
        Everything everything = new Everything(
                navigation,
                List.of(
                        Command.of("Switch between the light and the dark theme", () -> dark.set(!dark.get())),
                        Command.of("Help", new KeyCodeCombination(KeyCode.F1), help),
                        Command.of("Open the manual", () -> Help.openManual(navigation, _ -> {}))));
        Runnable find = () -> everything.offer(
                palette, screensOf(connections.currentProperty().get()));
        Sidebar sidebar = new Sidebar(navigation, dark, help, find);
        statusBar = new StatusBar(navigation, this::screensOf);
        statusBar.writableProperty().subscribe(writable -> pseudoClassStateChanged(WRITABLE, writable));
        setLeft(sidebar);
        setCenter(new StackPane(screenArea, palette));
        setBottom(statusBar);
        connections.slots().subscribe(this::matchScreenSets);
        matchScreenSets();
        connections
                .currentProperty()
                .flatMap(ConnectionSlot::profileProperty)
                .subscribe(profile -> pseudoClassStateChanged(PRODUCTION, profile.production()));
        connections.currentProperty().addListener((_, _, _) -> show());
        navigation.placeProperty().subscribe(_ -> show());
        // Its commands are those of one connection, as seen from one screen.
        connections.currentProperty().subscribe((_, _) -> palette.close());
        navigation.placeProperty().subscribe((_, _) -> palette.close());
        addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            int index = event.getCode() == KeyCode.DIGIT0 ? 9 : event.getCode().getCode() - KeyCode.DIGIT1.getCode();
            if (event.isShortcutDown() && !event.isAltDown() && event.getCode().isDigitKey() && sidebar.choose(index)) {
                enterScreen();
                event.consume();
            } else if (Keyboard.PALETTE.match(event)) {
                find.run();
                event.consume();
            } else if (event.getCode() == KeyCode.F1) {
                help.run();
                event.consume();
            }
        });
    }

    /** Unless the screen has chosen a control of its own, its first one takes the focus. */
    private void enterScreen() {
        if (Stream.iterate(getScene().getFocusOwner(), Objects::nonNull, Node::getParent)
                .noneMatch(screenArea::equals)) {
            screenArea.requestFocusTraversal(TraversalDirection.NEXT);
        }
    }

    private void matchScreenSets() {
        screenSets.entrySet().removeIf(entry -> {
            boolean removed = !connections.slots().contains(entry.getKey());
            if (removed) {
                entry.getValue().close();
            }
            return removed;
        });
        connections.slots().forEach(this::screensOf);
    }

    private ScreenSet screensOf(ConnectionSlot slot) {
        return screenSets.computeIfAbsent(slot, _ -> new ScreenSet(slot, navigation));
    }

    private void show() {
        Screen screen = screensOf(connections.currentProperty().get())
                .screen(navigation.placeProperty().get());
        screenArea.getChildren().setAll(screen.view());
        // A control puts its content in the scene only with its skin, and until then nothing in it can take the focus.
        screenArea.applyCss();
        screen.shown();
    }

    void close() {
        statusBar.close();
        screenSets.values().forEach(ScreenSet::close);
    }
}
