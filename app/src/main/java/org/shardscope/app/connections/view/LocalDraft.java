package org.shardscope.app.connections.view;

import static org.shardscope.app.connections.view.ServiceFields.text;

import java.util.List;
import java.util.Map;
import javafx.beans.Observable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.secret.Secret;

final class LocalDraft implements ProfileDraft {
    final StringProperty name;
    final StringProperty folder;
    final StringProperty server;
    final ObjectProperty<Integer> shards;
    final ObjectProperty<Integer> replicas;
    private final String id;

    LocalDraft(LocalProfile profile) {
        id = profile.id();
        name = new SimpleStringProperty(profile.name());
        folder = new SimpleStringProperty(profile.folder());
        server = new SimpleStringProperty(profile.server());
        shards = new SimpleObjectProperty<>(profile.shards());
        replicas = new SimpleObjectProperty<>(profile.replicas());
    }

    @Override
    public LocalProfile profile() {
        return new LocalProfile(id, text(name), text(folder), text(server), shards.get(), replicas.get());
    }

    @Override
    public Map<Secret, String> secrets() {
        return Map.of();
    }

    @Override
    public List<Observable> fields() {
        return List.of(name, folder, server, shards, replicas);
    }
}
