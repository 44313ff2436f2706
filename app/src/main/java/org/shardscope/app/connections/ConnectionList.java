package org.shardscope.app.connections;

import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import javafx.beans.Observable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;

/** Every saved connection, and the one that the window shows. The built-in local cluster is always the first. */
public final class ConnectionList {
    private final ObservableList<ConnectionSlot> slots =
            FXCollections.observableArrayList(slot -> new Observable[] {slot.profileProperty(), slot.stateProperty()});
    private final ObservableList<ClusterConnection> open = FXCollections.observableArrayList();
    private final ObservableList<ClusterConnection> openView = FXCollections.unmodifiableObservableList(open);
    private final ObjectProperty<ConnectionSlot> current = new SimpleObjectProperty<>();

    /** Those deleted too, which may still be closing. */
    private final List<ConnectionSlot> everMade = new CopyOnWriteArrayList<>();

    private final ProfileStore store;
    private final Function<Profile, ClusterSource> sources;
    private final Tasks tasks;
    private Optional<String> storeProblem = Optional.empty();

    /** Reads the profiles, and opens none. */
    public ConnectionList(ProfileStore store, Function<Profile, ClusterSource> sources, Tasks tasks) {
        this.store = store;
        this.sources = sources;
        this.tasks = tasks;
        slots.subscribe(() -> {
            List<ClusterConnection> now =
                    slots.stream().flatMap(slot -> slot.connection().stream()).toList();
            if (!now.equals(open)) {
                open.setAll(now);
            }
        });
        current.set(adopt(LocalProfile.BUILT_IN));
        try {
            store.load().forEach(this::adopt);
        } catch (IOException e) {
            storeProblem = Optional.of(Words.reason(e));
        }
    }

    /** Also tells its listeners when a slot's profile or state changes. */
    public ObservableList<ConnectionSlot> slots() {
        return slots;
    }

    public ObservableList<ClusterConnection> openConnections() {
        return openView;
    }

    public ObjectProperty<ConnectionSlot> currentProperty() {
        return current;
    }

    public ProfileStore store() {
        return store;
    }

    /** Why the saved profiles could not be read. */
    public Optional<String> storeProblem() {
        return storeProblem;
    }

    public Optional<ConnectionSlot> find(String id) {
        return slots.stream().filter(slot -> slot.profile().id().equals(id)).findFirst();
    }

    /** Makes it the one on show, and opens it if it is closed. */
    public void show(ConnectionSlot slot) {
        current.set(slot);
        if (!slot.wanted()) {
            slot.open();
        }
    }

    /** Closes it. If it was on show, another that is open takes its place. */
    public void close(ConnectionSlot slot) {
        slot.close();
        if (slot.equals(current.get())) {
            slots.stream().filter(ConnectionSlot::wanted).findFirst().ifPresent(current::set);
        }
    }

    /** Takes in a profile that has been saved. An open connection reconnects with its new settings. */
    public ConnectionSlot adopt(Profile profile) {
        Optional<ConnectionSlot> known = find(profile.id());
        known.ifPresent(slot -> slot.change(profile));
        return known.orElseGet(() -> {
            ConnectionSlot slot = new ConnectionSlot(profile, sources, tasks);
            everMade.add(slot);
            slots.add(slot);
            return slot;
        });
    }

    /** Lets go of a profile that has been deleted. */
    public void drop(ConnectionSlot slot) {
        close(slot);
        if (slot.equals(current.get())) {
            current.set(slots.getFirst());
        }
        slots.remove(slot);
    }

    /** Returns when no connection or local cluster is left running. May be called on any thread but JavaFX's. */
    public void stop() {
        everMade.stream().map(ConnectionSlot::stop).toList().forEach(Futures::getUnchecked);
    }
}
