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
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.connections.view.ConnectionsScreen;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Tasks;

/** Where the user is, and the ways to go elsewhere.  */
final class WindowNavigation {
    private final ObjectProperty<Destination> place = new SimpleObjectProperty<>();
    private final WindowServices services;
    private final Dialogs dialogs;
    private @Nullable ConnectionsScreen connectionsScreen;

    WindowNavigation(WindowServices services, Dialogs dialogs) {
        this.services = services;
        this.dialogs = dialogs;
        place.set(Destination.titled(services.preferences().screen()).orElse(Destination.MONITOR));
    }

    ConnectionList connections() {
        return services.connections();
    }

    Vault vault() {
        return services.connector().vault();
    }

    Tasks tasks() {
        return services.tasks();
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
        connections().currentProperty().set(slot);
        place.set(destination);
    }

    /** Opens the connection if it is closed, and stays on the same screen if that suits it. */
    void switchTo(ConnectionSlot slot) {
        boolean stay = place.get() != Destination.CONNECTIONS && suits(place.get(), slot.profile());
        connections().show(slot);
        if (!stay) {
            place.set(Destination.MONITOR);
        }
    }

    void edit(ConnectionSlot slot) {
        place.set(Destination.CONNECTIONS);
        connectionsScreen().select(slot);
    }

    void addConnection(ProfileType kind) {
        place.set(Destination.CONNECTIONS);
        connectionsScreen().create(kind);
    }

    ConnectionsScreen connectionsScreen() {
        if (connectionsScreen == null) {
            connectionsScreen = new ConnectionsScreen(
                    connections(), services.connector(), services.tasks(), dialogs, this::switchTo);
        }
        return connectionsScreen;
    }

    /** What closing the window would lose, in sentences. */
    List<String> unsavedWork() {
        return Stream.concat(
                        connections().slots().stream()
                                .flatMap(slot -> slot.unsavedWork().stream()
                                        .map(work -> slot.profile().name() + ": " + work)),
                        Stream.ofNullable(connectionsScreen).flatMap(screen -> screen.unsavedWork().stream()))
                .toList();
    }

    /** Saves a new local cluster as a connection, and switches to it. */
    void addAndShow(LocalProfile profile) {
        services.tasks()
                .run(
                        () -> {
                            connections().store().save(profile);
                            return profile;
                        },
                        saved -> switchTo(connections().adopt(saved)),
                        failure -> dialogs.error("The connection was not saved", failure));
    }
}
