package org.shardscope.app.shell;

import java.util.List;
import java.util.function.Consumer;
import javafx.application.Application;
import javafx.application.HostServices;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.WindowDialogs;

/** The keys that no button names, the way to the manual, and where the log is. */
final class Help {
    static final String SHORTCUT = System.getProperty("os.name").startsWith("Mac") ? "⌘" : "Ctrl+";

    private record Key(String keys, String action) {}

    private record Group(String title, List<Key> keys) {}

    private static final List<Group> GROUPS = List.of(
            new Group(
                    "Everywhere",
                    List.of(
                            new Key(Keyboard.text(Keyboard.PALETTE), "Find a screen, an action, a table or a tablet"),
                            new Key(SHORTCUT + "1 to 9, 0", "Go to a screen, in the sidebar's order"),
                            new Key("Tab, Shift+Tab", "Go to the next or the previous control"),
                            new Key("Space", "Press a button, or open a menu or a list of choices"),
                            new Key("Arrows", "Move among tabs, rows and choices"))),
            new Group(
                    "On the charts of the Monitor and Incidents",
                    List.of(
                            new Key("Left, Right", "Explain a moment. With Shift, pan"),
                            new Key(SHORTCUT + "Left, Right", "In Incidents, select a span"),
                            new Key("+, -", "Zoom"),
                            new Key("Space, Esc", "Pause; return to now"))),
            new Group(
                    "In the Workbench",
                    List.of(
                            new Key(SHORTCUT + "Enter", "Run the statement"),
                            new Key("F6, Shift+Tab", "Leave the editor, where Tab indents"))));

    private Help() {}

    /** Shows the manual's page on the screen in the desktop's browser. */
    static void openManual(WindowNavigation navigation, Consumer<String> onAddress) {
        Destination screen = navigation.placeProperty().get();
        Manual manual = new Manual(
                Help.class.getClassLoader(), AppData.standard().root().resolve("manual"));
        HostServices desktop = new Application() {
            @Override
            public void start(Stage stage) {}
        }.getHostServices();
        navigation
                .tasks()
                .run(
                        () -> manual.write(screen),
                        page -> {
                            onAddress.accept(page.toUri().toString());
                            desktop.showDocument(page.toUri().toString());
                        },
                        failure -> navigation.dialogs().error("The manual could not be opened", failure));
    }

    static void show(WindowDialogs dialogs, WindowNavigation navigation) {
        // JavaFX does not tell whether a browser opened.
        TextField address = Widgets.named("manual-address", new TextField());
        address.setEditable(false);
        address.visibleProperty().bind(address.textProperty().isNotEmpty());
        Button manual =
                Widgets.button("Open the manual", Feather.BOOK_OPEN, () -> openManual(navigation, address::setText));
        manual.setId("manual");
        GridPane keys = new GridPane(16, 4);
        for (Group group : GROUPS) {
            keys.add(Widgets.label(group.title(), "strong", "help-heading"), 0, keys.getRowCount(), 2, 1);
            group.keys()
                    .forEach(key ->
                            keys.addRow(keys.getRowCount(), Widgets.muted(key.keys()), Widgets.label(key.action())));
        }
        TextField logs = new TextField(AppData.logs().toString());
        logs.setId("log-folder");
        logs.setEditable(false);
        logs.setAccessibleText("The log's folder");
        Dialog<ButtonType> dialog = dialogs.dialog(
                "Help",
                new VBox(
                        4,
                        Layouts.row(manual, Layouts.growing(address)),
                        keys,
                        Widgets.label("The log is in", "strong", "help-heading"),
                        logs),
                ButtonType.CLOSE);
        dialog.getDialogPane().getStylesheets().add(Look.resource(Help.class, "shell.css"));
        dialog.setOnShown(
                _ -> dialog.getDialogPane().lookupButton(ButtonType.CLOSE).requestFocus());
        dialog.show();
    }
}
