package org.shardscope.app.connections.profile;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.client.kubernetes.PodRoute;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.AddressRules;
import org.shardscope.client.net.Tls;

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

    /** The API's own TLS protects a forward, and the operator sets up no other unless it is asked to. */
    public static RemoteProfile onKubernetes(String id, String name, String user, KubernetesSettings kubernetes) {
        return new RemoteProfile(
                id,
                name,
                false,
                true,
                new ServiceSettings(PodRoute.SQL.toString(), user, false, TlsSettings.of(Tls.Mode.IF_OFFERED)),
                new VitessSettings(
                        new ServiceSettings(PodRoute.VTCTLD.toString(), "", false, TlsSettings.of(Tls.Mode.OFF)),
                        PodRoute.GATEWAY_HTTP.toString(),
                        "",
                        "",
                        null,
                        kubernetes),
                null);
    }

    @Override
    public ProfileType kind() {
        return vitess == null
                ? ProfileType.PLAIN
                : kubernetes().isPresent() ? ProfileType.KUBERNETES : ProfileType.VITESS;
    }

    public Optional<KubernetesSettings> kubernetes() {
        return Optional.ofNullable(vitess).map(VitessSettings::kubernetes);
    }

    public Optional<PrometheusSettings> prometheus() {
        return Optional.ofNullable(vitess).map(VitessSettings::prometheus);
    }

    /** Where it is, in a few words. */
    public String place() {
        return kubernetes()
                .map(settings -> settings.cluster() + " in " + settings.context())
                .orElse(sql.address());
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
        return new Secret(
                id,
                "Password of " + service.user() + " at " + service.address()
                        + kubernetes().map(_ -> " of " + place()).orElse(""));
    }

    public Secret passphrase(ServiceSettings service) {
        TlsSettings tls = service.tls();
        return new Secret(id, "Passphrase of " + (tls.key().isEmpty() ? tls.certificate() : tls.key()));
    }

    public Secret secretOf(SshSettings tunnel) {
        return new Secret(
                id,
                tunnel.key().isEmpty()
                        ? "SSH password" + (tunnel.user().isEmpty() ? "" : " of " + tunnel.user()) + " at "
                                + tunnel.address()
                        : "Passphrase of " + tunnel.key());
    }

    public Secret secretOf(PrometheusSettings server) {
        return new Secret(
                id,
                (server.user().isEmpty() ? "Token" : "Password of " + server.user()) + " for Prometheus at "
                        + server.address());
    }

    @Override
    public List<Secret> secrets() {
        List<Secret> secrets = new ArrayList<>(List.of(password(sql), passphrase(sql)));
        vtctld().ifPresent(service -> secrets.addAll(List.of(password(service), passphrase(service))));
        if (ssh != null) {
            secrets.add(secretOf(ssh));
        }
        prometheus().map(this::secretOf).ifPresent(secrets::add);
        return secrets;
    }

    @Override
    public void check() {
        kubernetes().ifPresent(KubernetesSettings::check);
        if (kubernetes()
                .filter(settings -> !settings.secretLogin() && sql.user().isEmpty())
                .isPresent()) {
            throw new IllegalArgumentException("Give a user, or take the login from the cluster's Secret.");
        }
        if (MysqlUrl.isOne(sql.address())) {
            throw new IllegalArgumentException("Paste the URL in one piece, or give host:port.");
        }
        if (sql.address().isEmpty() || (sql.user().isEmpty() && kubernetes().isEmpty())) {
            throw new IllegalArgumentException(
                    "Give " + (vitess == null ? "the server's" : "vtgate's") + " address and a user.");
        }
        check(sql);
        vtctld().ifPresent(RemoteProfile::check);
        if (vitess != null) {
            var _ = vitess.gatewayUris();
            prometheus().ifPresent(server -> server.toAddress(""));
            var _ = AddressRules.parse(vitess.tabletRules());
        }
        if (ssh != null) {
            ssh.check();
        }
    }

    private static void check(ServiceSettings service) {
        var _ = Address.parse(service.address(), MYSQL_PORT);
        var _ = service.tls().toTls("");
    }
}
