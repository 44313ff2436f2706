package org.shardscope.app.connections.profile;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.AddressRules;

/**
 * A Vitess cluster or a plain server.
 *
 * @param keychain whether its secrets may be kept in the system keychain
 * @param sql vtgate's MySQL port, or the server
 * @param vitess null for a plain server
 */
public record RemoteProfile(
        String id,
        String name,
        boolean production,
        boolean keychain,
        ServiceSettings sql,
        @Nullable VitessSettings vitess,
        @Nullable SshSettings ssh)
        implements Profile {
    public static final int MYSQL_PORT = 3306;
    public static final int VTCTLD_PORT = 15_999;

    public RemoteProfile {
        sql = requireNonNullElse(sql, ServiceSettings.NONE);
    }

    @Override
    public ProfileType kind() {
        return vitess == null ? ProfileType.PLAIN : ProfileType.VITESS;
    }

    public Optional<ServiceSettings> vtctld() {
        return Optional.ofNullable(vitess)
                .map(VitessSettings::vtctld)
                .filter(service -> !service.address().isEmpty());
    }

    /** What the window calls the service behind {@link #sql}. */
    public String sqlName() {
        return vitess == null ? "Server" : "vtgate";
    }

    /** Named by its address, so that it is not sent to another when the profile is edited. */
    public Secret password(ServiceSettings service) {
        return new Secret(id, "Password of " + service.user() + " at " + service.address());
    }

    public Secret passphrase(ServiceSettings service) {
        TlsSettings tls = service.tls();
        return new Secret(id, "Passphrase of " + (tls.key().isEmpty() ? tls.certificate() : tls.key()));
    }

    public Secret secretOf(SshSettings tunnel) {
        return new Secret(
                id,
                tunnel.key().isEmpty()
                        ? "SSH password of " + tunnel.user() + " at " + tunnel.address()
                        : "Passphrase of " + tunnel.key());
    }

    @Override
    public List<Secret> secrets() {
        List<Secret> secrets = new ArrayList<>(List.of(password(sql), passphrase(sql)));
        vtctld().ifPresent(service -> secrets.addAll(List.of(password(service), passphrase(service))));
        if (ssh != null) {
            secrets.add(secretOf(ssh));
        }
        return secrets;
    }

    @Override
    public void check() {
        if (sql.address().isEmpty() || sql.user().isEmpty()) {
            throw new IllegalArgumentException(
                    "Give " + (vitess == null ? "the server's" : "vtgate's") + " address and a user.");
        }
        check(sql);
        vtctld().ifPresent(RemoteProfile::check);
        if (vitess != null) {
            var _ = vitess.gatewayUri();
            var _ = AddressRules.parse(vitess.tabletRules());
        }
        if (ssh != null) {
            var _ = ssh.login("");
        }
    }

    private static void check(ServiceSettings service) {
        var _ = Address.parse(service.address(), MYSQL_PORT);
        var _ = service.tls().toTls("");
    }
}
