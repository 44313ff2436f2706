package org.shardscope.app.shell;

import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.Connector;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.connections.view.WindowPrompts;
import org.shardscope.app.ui.Tasks;

/** What one run of the window works with. It needs no JavaFX yet, so clusters can start while JavaFX does. */
record WindowServices(
        ConnectionList connections, Connector connector, WindowPrompts prompts, Preferences preferences, Tasks tasks) {
    static WindowServices in(AppData data, Keychain keychain, Tasks tasks) {
        WindowPrompts prompts = new WindowPrompts(tasks.foreground());
        Connector connector = new Connector(data, new Vault(keychain), prompts);
        ConnectionList connections = new ConnectionList(new ProfileStore(data.root()), connector::source, tasks);
        return new WindowServices(
                connections, connector, prompts, new Preferences(data.root().resolve(Preferences.FILE)), tasks);
    }

    /** Begins to open what was open when the window last closed. */
    void restore() {
        preferences.open().forEach(id -> connections.find(id).ifPresent(ConnectionSlot::open));
        connections.find(preferences.current()).ifPresent(connections.currentProperty()::set);
    }

    void remember(String screen) {
        preferences.setPlace(
                connections.slots().stream()
                        .filter(ConnectionSlot::wanted)
                        .map(slot -> slot.profile().id())
                        .toList(),
                connections.currentProperty().get().profile().id(),
                screen);
        tasks.background().execute(preferences::save);
    }
}
