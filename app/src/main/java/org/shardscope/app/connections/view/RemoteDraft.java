package org.shardscope.app.connections.view;

import static java.util.Objects.requireNonNullElse;
import static org.shardscope.app.connections.view.ServiceFields.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.connections.secret.Secret;

final class RemoteDraft implements ProfileDraft {
    final boolean vitess;
    final StringProperty name;
    final BooleanProperty production;
    final BooleanProperty keychain;
    final ServiceFields sql;
    final ServiceFields vtctld;
    final StringProperty gatewayHttp;
    final StringProperty tabletRules;
    final StringProperty callerId;
    final BooleanProperty tunnel;
    final StringProperty sshAddress;
    final StringProperty sshUser;
    final StringProperty sshKey;
    final StringProperty sshSecret = new SimpleStringProperty("");
    private final Map<Secret, String> answered = new HashMap<>();
    private final String id;

    RemoteDraft(RemoteProfile profile) {
        VitessSettings parts = requireNonNullElse(profile.vitess(), VitessSettings.NONE);
        SshSettings ssh = requireNonNullElse(profile.ssh(), new SshSettings("", "", ""));
        id = profile.id();
        vitess = profile.vitess() != null;
        name = new SimpleStringProperty(profile.name());
        production = new SimpleBooleanProperty(profile.production());
        keychain = new SimpleBooleanProperty(profile.keychain());
        sql = new ServiceFields(profile.sql());
        vtctld = new ServiceFields(parts.vtctld());
        gatewayHttp = new SimpleStringProperty(parts.gatewayHttp());
        tabletRules = new SimpleStringProperty(parts.tabletRules());
        callerId = new SimpleStringProperty(parts.callerId());
        tunnel = new SimpleBooleanProperty(profile.ssh() != null);
        sshAddress = new SimpleStringProperty(ssh.address());
        sshUser = new SimpleStringProperty(ssh.user());
        sshKey = new SimpleStringProperty(ssh.key());
    }

    @Override
    public RemoteProfile profile() {
        return new RemoteProfile(
                id,
                text(name),
                production.get(),
                keychain.get(),
                sql.toService(),
                vitess
                        ? new VitessSettings(vtctld.toService(), text(gatewayHttp), text(tabletRules), text(callerId))
                        : null,
                tunnel.get() ? ssh() : null);
    }

    private SshSettings ssh() {
        return new SshSettings(text(sshAddress), text(sshUser), text(sshKey));
    }

    @Override
    public Map<Secret, String> secrets() {
        RemoteProfile profile = profile();
        Map<Secret, String> secrets = new HashMap<>(answered);
        add(secrets, profile.password(vtctld.toService()), vtctld.password);
        add(secrets, profile.password(profile.sql()), sql.password);
        add(secrets, profile.secretOf(ssh()), sshSecret);
        secrets.keySet().retainAll(profile.secrets());
        return secrets;
    }

    private static void add(Map<Secret, String> secrets, Secret secret, StringProperty field) {
        if (!field.getValueSafe().isEmpty()) {
            secrets.put(secret, field.get());
        }
    }

    /** Keeps what the user was asked for during a test, so that saving keeps it too. */
    void remember(Map<Secret, String> secrets) {
        answered.putAll(secrets);
    }

    @Override
    public List<Observable> fields() {
        List<Observable> fields = new ArrayList<>(List.of(
                name,
                production,
                keychain,
                gatewayHttp,
                tabletRules,
                callerId,
                tunnel,
                sshAddress,
                sshUser,
                sshKey,
                sshSecret));
        fields.addAll(sql.all());
        fields.addAll(vtctld.all());
        return fields;
    }
}
