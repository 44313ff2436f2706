package org.shardscope.app.connections.view;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.Connector;
import org.shardscope.app.connections.profile.KubernetesSettings;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.connections.profile.ProfileType;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;

/** Edits, saves and deletes profiles. */
final class ConnectionsViewModel {
    private final ReadOnlyObjectWrapper<ProfileDraft> draft = new ReadOnlyObjectWrapper<>();
    private final ReadOnlyBooleanWrapper changed = new ReadOnlyBooleanWrapper();
    private final ConnectionList connections;
    private final Vault vault;
    private final Tasks tasks;
    private final Dialogs dialogs;
    private final ProfileDiagnosis diagnosis;
    private Profile original;

    ConnectionsViewModel(ConnectionList connections, Connector connector, Tasks tasks, Dialogs dialogs) {
        this.connections = connections;
        this.tasks = tasks;
        this.dialogs = dialogs;
        vault = connector.vault();
        diagnosis = new ProfileDiagnosis(connector, tasks);
        original = connections.currentProperty().get().profile();
        edit(original);
    }

    ReadOnlyObjectProperty<ProfileDraft> draftProperty() {
        return draft.getReadOnlyProperty();
    }

    ReadOnlyBooleanProperty changedProperty() {
        return changed.getReadOnlyProperty();
    }

    ProfileDiagnosis diagnosis() {
        return diagnosis;
    }

    /** Empty while the profile in the form has never been saved. */
    Optional<ConnectionSlot> slot() {
        return connections.find(original.id());
    }

    void select(ConnectionSlot slot) {
        if (!slot.profile().equals(original) && mayDiscard()) {
            edit(slot.profile());
        }
    }

    void create(ProfileType kind) {
        String id = UUID.randomUUID().toString();
        if (mayDiscard()) {
            edit(
                    switch (kind) {
                        case LOCAL ->
                            new LocalProfile(
                                    id, "", "", "", LocalProfile.BUILT_IN.shards(), LocalProfile.BUILT_IN.replicas());
                        case VITESS ->
                            new RemoteProfile(id, "", false, true, ServiceSettings.NONE, VitessSettings.NONE, null);
                        case KUBERNETES -> RemoteProfile.onKubernetes(id, "", "", KubernetesSettings.NEW);
                        case PLAIN -> new RemoteProfile(id, "", false, true, ServiceSettings.NONE, null, null);
                    });
        }
    }

    private boolean mayDiscard() {
        return !changed.get()
                || dialogs.confirm(
                        new Question("Discard your changes?", "The connection in the form is not saved.", "Discard"));
    }

    private void edit(Profile profile) {
        original = profile;
        ProfileDraft edited = ProfileDraft.of(profile);
        edited.fields()
                .forEach(field -> field.subscribe(() -> {
                    noteChanges(edited);
                    diagnosis.clear();
                }));
        noteChanges(edited);
        diagnosis.clear();
        draft.set(edited);
    }

    private void noteChanges(ProfileDraft edited) {
        changed.set(!edited.profile().equals(original) || !edited.secrets().isEmpty());
    }

    void test() {
        if (draft.get() instanceof RemoteDraft remote && isValid(remote.profile(), "Not tested")) {
            Map<Secret, String> secrets = new ConcurrentHashMap<>(remote.secrets());
            diagnosis.test(remote.profile(), secrets, () -> {
                remote.remember(secrets);
                noteChanges(remote);
            });
        }
    }

    private boolean isValid(Profile profile, String consequence) {
        try {
            profile.check();
            return true;
        } catch (IllegalArgumentException e) {
            diagnosis.problem(consequence, Words.reason(e));
            return false;
        }
    }

    /** Saves the form if it has changed, and then passes on its slot. */
    void save(Consumer<ConnectionSlot> then) {
        Optional<ConnectionSlot> slot = slot();
        if (!changed.get() && slot.isPresent()) {
            then.accept(slot.get());
            return;
        }
        Profile profile = draft.get().profile();
        if (!hasOwnName(profile)
                || !isValid(profile, "Not saved")
                || !mayLoseWork("Reconnect")
                || !mayUnmark(profile)) {
            return;
        }
        Map<Secret, String> secrets = draft.get().secrets();
        Optional<Profile> before = slot.map(ConnectionSlot::profile);
        tasks.run(
                () -> store(profile, before, secrets),
                secretsLast -> {
                    ConnectionSlot saved = connections.adopt(profile);
                    if (original.id().equals(profile.id())) {
                        edit(profile);
                    }
                    if (!secretsLast) {
                        diagnosis.note(
                                "Passwords",
                                "No system keychain took them, so they are kept only until Shardscope closes.");
                    }
                    then.accept(saved);
                },
                failure -> dialogs.error("The connection was not saved", failure));
    }

    /** The name is what tells clusters apart in every question. */
    private boolean hasOwnName(Profile profile) {
        boolean taken = connections.slots().stream()
                .map(ConnectionSlot::profile)
                .anyMatch(other ->
                        !other.id().equals(profile.id()) && other.name().equalsIgnoreCase(profile.name()));
        if (taken || profile.name().isEmpty()) {
            diagnosis.problem("Not saved", taken ? "Another connection has this name." : "Give the connection a name.");
            return false;
        }
        return true;
    }

    private boolean mayUnmark(Profile profile) {
        return !original.production()
                || profile.production()
                || dialogs.confirm(new Question(
                        "No longer treat " + original.name() + " as production?",
                        "It will open ready for changes, and destructive actions will no longer ask for its name.",
                        "Save"));
    }

    /** Returns false if secrets that were meant for the keychain did not get there. */
    private boolean store(Profile profile, Optional<Profile> before, Map<Secret, String> secrets) throws IOException {
        connections.store().save(profile);
        boolean keychain = usesKeychain(profile);
        before.ifPresent(old -> old.secrets().stream()
                .filter(secret -> !profile.secrets().contains(secret) || (usesKeychain(old) && !keychain))
                .forEach(secret -> vault.forget(secret, usesKeychain(old))));
        boolean allStored = true;
        for (Map.Entry<Secret, String> secret : secrets.entrySet()) {
            allStored &= vault.keep(secret.getKey(), secret.getValue(), keychain);
        }
        return allStored || !keychain;
    }

    private static boolean usesKeychain(Profile profile) {
        return profile instanceof RemoteProfile remote && remote.keychain();
    }

    /** Looks again for the parts that were missing. */
    void reconnect() {
        if (mayLoseWork("Reconnect")) {
            diagnosis.clear();
            slot().ifPresent(ConnectionSlot::reopen);
        }
    }

    void close() {
        if (mayLoseWork("Close")) {
            slot().ifPresent(connections::close);
        }
    }

    private boolean mayLoseWork(String action) {
        List<String> work = slot().map(ConnectionSlot::unsavedWork).orElse(List.of());
        return work.isEmpty()
                || dialogs.confirm(new Question(
                        action + " " + original.name() + "?", String.join("\n", work), action + " anyway"));
    }

    void delete() {
        Profile profile = original;
        String kept = profile instanceof LocalProfile
                ? "The cluster stops. Its folder and its data stay."
                : "Its passwords are forgotten. Nothing changes on the server.";
        List<String> work = slot().map(ConnectionSlot::unsavedWork).orElse(List.of());
        String detail = (kept + "\n" + String.join("\n", work)).strip();
        if (!dialogs.confirm(new Question("Remove " + profile.name() + " from the list?", detail, "Remove"))) {
            return;
        }
        tasks.run(
                () -> {
                    connections.store().delete(profile.id());
                    profile.secrets().forEach(secret -> vault.forget(secret, usesKeychain(profile)));
                    vault.forget(Secret.webhookOf(profile.id()), true);
                    return profile.id();
                },
                id -> {
                    connections.find(id).ifPresent(connections::drop);
                    edit(connections.currentProperty().get().profile());
                },
                failure -> dialogs.error("The connection was not removed", failure));
    }
}
