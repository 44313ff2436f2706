package org.shardscope.app.shell;

import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.connections.profile.ProfileType;
import org.shardscope.app.connections.view.ConnectionsScreen;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Dialogs;

/** Where the user is, and the ways to go elsewhere.  */
final class WindowNavigation {
    private final ObjectProperty<Destination> place = new SimpleObjectProperty<>();
    private final WindowServices session;
    private final Dialogs dialogs;
    private @Nullable ConnectionsScreen connections;

    WindowNavigation(WindowServices session, Dialogs dialogs) {
        this.session = session;
        this.dialogs = dialogs;
        place.set(Destination.titled(session.preferences().screen()).orElse(Destination.MONITOR));
    }

    ConnectionList workspace() {
        return session.workspace();
    }

    Dialogs dialogs() {
        return dialogs;
    }

    ObjectProperty<Destination> placeProperty() {
        return place;
    }

    static boolean suits(Destination place, Profile profile) {
        return !place.needsShards() || profile.kind() != ProfileType.PLAIN;
    }

    void go(ConnectionSlot slot, Destination destination) {
        workspace().currentProperty().set(slot);
        place.set(destination);
    }

    /** Opens the connection if it is closed, and stays on the same screen if that suits it. */
    void switchTo(ConnectionSlot slot) {
        boolean stay = place.get() != Destination.CONNECTIONS && suits(place.get(), slot.profile());
        workspace().show(slot);
        if (!stay) {
            place.set(Destination.MONITOR);
        }
    }

    void edit(ConnectionSlot slot) {
        place.set(Destination.CONNECTIONS);
        connections().select(slot);
    }

    void addConnection(ProfileType kind) {
        place.set(Destination.CONNECTIONS);
        connections().create(kind);
    }

    ConnectionsScreen connections() {
        if (connections == null) {
            connections =
                    new ConnectionsScreen(workspace(), session.connector(), session.tasks(), dialogs, this::switchTo);
        }
        return connections;
    }

    /** What closing the window would lose, in sentences. */
    List<String> unsavedWork() {
        return Stream.concat(
                        workspace().slots().stream()
                                .flatMap(slot -> slot.unsavedWork().stream()
                                        .map(work -> slot.profile().name() + ": " + work)),
                        Stream.ofNullable(connections).flatMap(screen -> screen.unsavedWork().stream()))
                .toList();
    }

    /** Saves a new local cluster as a connection, and switches to it. */
    void addAndShow(LocalProfile profile) {
        session.tasks()
                .run(
                        () -> {
                            workspace().store().save(profile);
                            return profile;
                        },
                        saved -> switchTo(workspace().adopt(saved)),
                        failure -> dialogs.error("The connection was not saved", failure));
    }
}
