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

    private final Map<ConnectionSlot, ScreenSet> desks = new HashMap<>();
    private final StackPane screenArea = new StackPane();
    private final WindowNavigation places;
    private final ConnectionList workspace;
    private final StatusBar statusBar;

    MainWindow(WindowNavigation places, BooleanProperty dark, Runnable help) {
        this.places = places;
        workspace = places.workspace();
        getStyleClass().add("main-window");
        getStylesheets().add(Look.resource(MainWindow.class, "shell.css"));
        screenArea.getStyleClass().add("screen-area");
        screenArea.setMinSize(0, 0);
        Sidebar sidebar = new Sidebar(places, dark, help);
        statusBar = new StatusBar(places);
        setLeft(sidebar);
        setCenter(screenArea);
        setBottom(statusBar);
        workspace.slots().subscribe(this::matchDesks);
        matchDesks();
        workspace
                .currentProperty()
                .flatMap(ConnectionSlot::profileProperty)
                .subscribe(profile -> pseudoClassStateChanged(PRODUCTION, profile.production()));
        workspace.currentProperty().addListener((_, _, _) -> show());
        places.placeProperty().subscribe(_ -> show());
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

    private void matchDesks() {
        desks.entrySet().removeIf(desk -> {
            boolean removed = !workspace.slots().contains(desk.getKey());
            if (removed) {
                desk.getValue().close();
            }
            return removed;
        });
        workspace.slots().forEach(this::desk);
    }

    private ScreenSet desk(ConnectionSlot slot) {
        return desks.computeIfAbsent(slot, _ -> new ScreenSet(slot, places));
    }

    private void show() {
        Screen screen = desk(workspace.currentProperty().get())
                .screen(places.placeProperty().get());
        screenArea.getChildren().setAll(screen.view());
        // A control puts its content in the scene only with its skin, and until then nothing in it can take the focus.
        screenArea.applyCss();
        screen.shown();
    }

    void close() {
        statusBar.close();
        desks.values().forEach(ScreenSet::close);
    }
}
