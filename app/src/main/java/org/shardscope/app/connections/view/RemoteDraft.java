package org.shardscope.app.connections.view;

import static java.util.Objects.requireNonNullElse;
import static org.shardscope.app.connections.view.ServiceFields.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.connections.profile.MysqlUrl;
import org.shardscope.app.connections.profile.PrometheusSettings;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.ui.Words;
import org.shardscope.client.net.Tls;

final class RemoteDraft implements ProfileDraft {
    enum Way {
        DIRECT,
        SSH,
        COMMAND
    }

    /** What came of a pasted URL. */
    final StringProperty urlRemark = new SimpleStringProperty("");

    final boolean vitess;
    final StringProperty name;
    final BooleanProperty production;
    final BooleanProperty keychain;
    final ServiceFields sql;
    final ServiceFields vtctld;
    final StringProperty gatewayHttp;
    final StringProperty tabletRules;
    final StringProperty callerId;
    final Optional<KubernetesFields> kubernetes;
    final StringProperty prometheusAddress;
    final StringProperty prometheusUser;
    final StringProperty prometheusLabels;
    final StringProperty prometheusSecret = new SimpleStringProperty("");
    final ObjectProperty<Way> way;
    final StringProperty command;
    final StringProperty sshJumps;
    final BooleanProperty sshConfig;
    final StringProperty sshAddress;
    final StringProperty sshUser;
    final StringProperty sshKey;
    final StringProperty sshSecret = new SimpleStringProperty("");
    private final Map<Secret, String> answered = new HashMap<>();
    private final String id;

    RemoteDraft(RemoteProfile profile) {
        VitessSettings parts = requireNonNullElse(profile.vitess(), VitessSettings.NONE);
        SshSettings ssh = requireNonNullElse(profile.ssh(), SshSettings.NEW);
        PrometheusSettings prometheus = profile.prometheus().orElse(PrometheusSettings.NONE);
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
        kubernetes = profile.kubernetes().map(KubernetesFields::new);
        prometheusAddress = new SimpleStringProperty(prometheus.address());
        prometheusUser = new SimpleStringProperty(prometheus.user());
        prometheusLabels = new SimpleStringProperty(prometheus.labels());
        way = new SimpleObjectProperty<>(
                profile.ssh() == null ? Way.DIRECT : ssh.command().isEmpty() ? Way.SSH : Way.COMMAND);
        command = new SimpleStringProperty(ssh.command());
        sshJumps = new SimpleStringProperty(ssh.jumps());
        sshConfig = new SimpleBooleanProperty(ssh.useConfig() || !ssh.command().isEmpty());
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
                        ? new VitessSettings(
                                vtctld.toService(),
                                text(gatewayHttp),
                                text(tabletRules),
                                text(callerId),
                                text(prometheusAddress).isEmpty() ? null : prometheus(),
                                kubernetes.map(KubernetesFields::toSettings).orElse(null))
                        : null,
                switch (way.get()) {
                    case DIRECT -> null;
                    case SSH -> ssh();
                    case COMMAND -> SshSettings.ofCommand(text(command));
                });
    }

    private SshSettings ssh() {
        return new SshSettings(text(sshAddress), text(sshUser), text(sshKey), text(sshJumps), sshConfig.get(), "");
    }

    private PrometheusSettings prometheus() {
        return new PrometheusSettings(text(prometheusAddress), text(prometheusUser), text(prometheusLabels));
    }

    /** Fills in what a URL gives, and returns its address. A URL that cannot be read changes nothing. */
    String takeUrl(String text) {
        MysqlUrl url;
        try {
            url = MysqlUrl.parse(text);
        } catch (IllegalArgumentException e) {
            urlRemark.set(Words.reason(e));
            return sql.address.get();
        }
        List<String> taken = new ArrayList<>(List.of("address"));
        // A password that was typed for the old address must not go to the new one.
        sql.password.set(url.password());
        if (!url.user().isEmpty()) {
            sql.user.set(url.user());
            taken.add("user");
        }
        if (!url.password().isEmpty()) {
            sql.noPassword.set(false);
            taken.add("password");
        }
        sql.mode.set(url.tls().orElse(Tls.Mode.VERIFIED));
        sql.authorities.set(url.authorities());
        sql.serverName.set("");
        if (text(name).isEmpty()) {
            name.set(url.address().host());
        }
        urlRemark.set("From the URL: %s. Encryption: %s."
                .formatted(Words.list(taken), ServiceFields.wording(sql.mode.get())));
        return url.address().toString();
    }

    @Override
    public Map<Secret, String> secrets() {
        RemoteProfile profile = profile();
        Map<Secret, String> secrets = new HashMap<>(answered);
        add(secrets, profile.password(vtctld.toService()), vtctld.password);
        add(secrets, profile.password(profile.sql()), sql.password);
        add(secrets, profile.secretOf(ssh()), sshSecret);
        add(secrets, profile.secretOf(prometheus()), prometheusSecret);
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
                prometheusAddress,
                prometheusUser,
                prometheusLabels,
                prometheusSecret,
                way,
                command,
                sshJumps,
                sshConfig,
                sshAddress,
                sshUser,
                sshKey,
                sshSecret));
        fields.addAll(sql.all());
        fields.addAll(vtctld.all());
        kubernetes.ifPresent(more -> fields.addAll(more.all()));
        return fields;
    }
}
