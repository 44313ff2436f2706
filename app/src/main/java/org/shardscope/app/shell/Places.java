package org.shardscope.app.shell;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ConnectionKind;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.Workspace;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.view.ConnectionsScreen;
import org.shardscope.app.ui.Dialogs;

/** Where the user is, and the ways to go elsewhere. A place is known by its title in the sidebar. */
final class Places {
    static final String COLLATIONS = "Collations";
    static final String CONNECTIONS = "Connections";

    private final List<ScreenEntry> entries = Screens.all(this::addAndShow);
    private final StringProperty title = new SimpleStringProperty();
    private final Session session;
    private final Dialogs dialogs;
    private @Nullable ConnectionsScreen connections;

    Places(Session session, Dialogs dialogs) {
        this.session = session;
        this.dialogs = dialogs;
        String last = session.preferences().screen();
        boolean known =
                entry(last).isPresent() || List.of(COLLATIONS, CONNECTIONS).contains(last);
        title.set(known ? last : home(workspace().currentProperty().get()));
    }

    Workspace workspace() {
        return session.workspace();
    }

    Dialogs dialogs() {
        return dialogs;
    }

    List<ScreenEntry> entries() {
        return entries;
    }

    Optional<ScreenEntry> entry(String name) {
        return entries.stream().filter(entry -> entry.title().equals(name)).findFirst();
    }

    StringProperty titleProperty() {
        return title;
    }

    void go(ConnectionSlot slot, String place) {
        workspace().currentProperty().set(slot);
        title.set(place);
    }

    /** Opens the connection if it is closed, and stays on the same screen if that suits it. */
    void switchTo(ConnectionSlot slot) {
        boolean stay = title.get().equals(COLLATIONS)
                || entry(title.get())
                        .filter(entry -> entry.suits(slot.profile().kind()))
                        .isPresent();
        workspace().show(slot);
        if (!stay) {
            title.set(home(slot));
        }
    }

    void edit(ConnectionSlot slot) {
        title.set(CONNECTIONS);
        connections().select(slot);
    }

    void addConnection(ConnectionKind kind) {
        title.set(CONNECTIONS);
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

    private void addAndShow(LocalProfile profile) {
        session.tasks()
                .run(
                        () -> {
                            workspace().store().save(profile);
                            return profile;
                        },
                        saved -> switchTo(workspace().adopt(saved)),
                        failure -> dialogs.error("The connection was not saved", failure));
    }

    private String home(ConnectionSlot slot) {
        return entries.stream()
                .filter(entry -> entry.suits(slot.profile().kind()))
                .findFirst()
                .orElseThrow()
                .title();
    }
}
