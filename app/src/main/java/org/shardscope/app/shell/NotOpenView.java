package org.shardscope.app.shell;

import java.nio.file.Files;
import java.nio.file.Path;
import javafx.scene.Node;
import javafx.scene.control.TextField;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.ConnectionState;
import org.shardscope.app.connections.MissingServer;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.ProfileType;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Words;

/** What a screen shows while its connection is not open. */
final class NotOpenView {
    private NotOpenView() {}

    static Node of(ConnectionSlot slot, WindowNavigation navigation) {
        String name = slot.profile().name();
        boolean local = slot.profile().kind() == ProfileType.LOCAL;
        return switch (slot.state()) {
            case ConnectionState.Opening(String step) ->
                StateView.loading(local ? name + " is starting" : "Connecting to " + name, step)
                        .withOtherAction("Cancel", Feather.X, slot::close);
            case ConnectionState.Failed(MissingServer cause)
            when slot.profile() instanceof LocalProfile profile -> welcome(slot, profile, cause, navigation);
            case ConnectionState.Failed(Exception cause) ->
                failed(local ? name + " could not start" : "Could not connect to " + name, cause, slot, navigation);
            case ConnectionState.Closed _, ConnectionState.Open _ ->
                StateView.empty(Feather.POWER, name + (local ? " is stopped" : " is closed"), "")
                        .withAction(local ? "Start" : "Open", Feather.PLAY, slot::open)
                        .withOtherAction("Other connections", Feather.LINK, () -> navigation.edit(slot));
        };
    }

    private static Node failed(String title, Exception cause, ConnectionSlot slot, WindowNavigation navigation) {
        return StateView.error(title, Words.reason(cause))
                .withAction("Try again", Feather.REFRESH_CW, slot::open)
                .withOtherAction("Edit connection", Feather.EDIT_2, () -> navigation.edit(slot))
                .withOtherAction(
                        "Details", Feather.INFO, () -> navigation.dialogs().error(title, cause));
    }

    /** The first thing that a user sees whose machine has no database server. */
    private static Node welcome(
            ConnectionSlot slot, LocalProfile profile, MissingServer cause, WindowNavigation navigation) {
        StateView view = StateView.empty(
                Feather.DATABASE,
                "The local cluster needs a database server",
                Words.reason(cause) + " Connections to Vitess and to other servers work without one.");
        view.getStyleClass().add("welcome");
        String system = System.getProperty("os.name");
        if (system.startsWith("Windows")) {
            return view.withAction(
                    "Connect to Vitess", Feather.LINK, () -> navigation.addConnection(ProfileType.VITESS));
        }
        TextField command = new TextField(installCommand(system));
        command.setEditable(false);
        command.setAccessibleText("The command that installs a server");
        command.getStyleClass().addAll("mono", "install-command");
        view.getChildren().add(command);
        return view.withAction("Look again", Feather.REFRESH_CW, slot::open)
                .withOtherAction("Locate a server", Feather.FOLDER, () -> locate(slot, profile, navigation))
                .withOtherAction("Connect to Vitess", Feather.LINK, () -> navigation.addConnection(ProfileType.VITESS));
    }

    private static String installCommand(String system) {
        if (system.startsWith("Mac")) {
            return "brew install mariadb";
        }
        return Files.exists(Path.of("/usr/bin/dnf"))
                ? "sudo dnf install mariadb-server"
                : "sudo apt install mariadb-server-core mariadb-client-core";
    }

    private static void locate(ConnectionSlot slot, LocalProfile profile, WindowNavigation navigation) {
        navigation
                .dialogs()
                .openFile("Choose mariadbd or mysqld")
                .map(profile::withServer)
                .ifPresent(located -> slot.tasks()
                        .run(
                                () -> {
                                    navigation.connections().store().save(located);
                                    return located;
                                },
                                navigation.connections()::adopt,
                                failure -> navigation.dialogs().error("The server's path was not saved", failure)));
    }
}
