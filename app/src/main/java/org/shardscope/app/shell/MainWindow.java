package org.shardscope.app.shell;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.TraversalDirection;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Screen;

/** The sidebar, the status bar, and the chosen screen of the chosen connection. */
final class MainWindow extends BorderPane {
    private static final PseudoClass PRODUCTION = PseudoClass.getPseudoClass("production");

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
        Sidebar sidebar = new Sidebar(navigation, dark, help);
        statusBar = new StatusBar(navigation, this::screensOf);
        setLeft(sidebar);
        setCenter(screenArea);
        setBottom(statusBar);
        connections.slots().subscribe(this::matchScreenSets);
        matchScreenSets();
        connections
                .currentProperty()
                .flatMap(ConnectionSlot::profileProperty)
                .subscribe(profile -> pseudoClassStateChanged(PRODUCTION, profile.production()));
        connections.currentProperty().addListener((_, _, _) -> show());
        navigation.placeProperty().subscribe(_ -> show());
        addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            int index = event.getCode().getCode() - KeyCode.DIGIT1.getCode();
            if (event.isShortcutDown() && !event.isAltDown() && event.getCode().isDigitKey() && sidebar.choose(index)) {
                enterScreen();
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
