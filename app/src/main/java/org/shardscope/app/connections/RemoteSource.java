package org.shardscope.app.connections;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.shardscope.app.connections.ClusterConnection.Survey;
import org.shardscope.app.connections.profile.KubernetesSettings;
import org.shardscope.app.connections.profile.PrometheusSettings;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.Prometheus;
import org.shardscope.client.PrometheusAddress;
import org.shardscope.client.kubernetes.GatewayLogins;
import org.shardscope.client.kubernetes.KubeApi;
import org.shardscope.client.kubernetes.OperatorCluster;
import org.shardscope.client.kubernetes.PodRoute;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.AddressRules;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.Tls;
import org.shardscope.client.net.TlsMaterial;
import org.shardscope.client.sql.SqlSession;
import vtctldata.Vtctldata.GetKeyspacesRequest;

/** Connects to a Vitess cluster or a plain server step by step. A cluster opens if vtgate or vtctld answers. */
final class RemoteSource implements ClusterSource {
    private static final Duration PROMETHEUS_TIMEOUT = Duration.ofSeconds(5);

    private final RemoteProfile profile;
    private final Credentials credentials;
    private final AppData data;
    private final Consumer<ConnectStep> steps;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private NetworkPath route = NetworkPath.DIRECT;
    private Optional<String> passwordInSecret = Optional.empty();

    RemoteSource(Credentials credentials, AppData data, Consumer<ConnectStep> steps) {
        profile = credentials.profile();
        this.credentials = credentials;
        this.data = data;
        this.steps = steps;
    }

    @Override
    public synchronized ClusterConnection open(Consumer<String> progress) throws ClusterException {
        try {
            profile.check();
            return connect(progress);
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw new ClusterException("Connecting was cancelled.", e);
        } catch (ClusterException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private ClusterConnection connect(Consumer<String> progress) throws ClusterException, InterruptedException {
        SshSettings ssh = profile.ssh();
        if (ssh != null) {
            progress.accept("Opening the tunnel");
            route = new TunnelOpener(ssh, credentials, data).open(steps);
            closers.push(route::close);
        }
        ServiceSettings sql = profile.sql();
        if (profile.kubernetes().isPresent()) {
            progress.accept("Asking Kubernetes for " + profile.place());
            sql = openKubernetes(profile.kubernetes().get());
        }
        Map<ClusterPart, String> missing = new EnumMap<>(ClusterPart.class);
        progress.accept("Connecting to " + profile.place());
        ClusterAddress address = gatewayAddress(sql, missing);
        if (profile.vtctld().isPresent()) {
            progress.accept("Connecting to vtctld");
            address = withVtctld(address, profile.vtctld().get(), missing);
        }
        if (missing.containsKey(ClusterPart.SQL) && address.vtctld().isEmpty()) {
            throw new ClusterException(missing.get(ClusterPart.SQL));
        }
        if (profile.prometheus().isPresent()) {
            progress.accept("Connecting to Prometheus");
            address = withPrometheus(address, profile.prometheus().get());
        }
        ClusterClient client = new ClusterClient(address, route);
        closers.push(client::close);
        progress.accept("Reading the topology");
        Survey survey = new Surveyor(client, missing, steps).survey();
        return new ClusterConnection(data.identity(profile), client, survey, Optional.empty());
    }

    /** Returns vtgate's settings, with the user that the Secret gives if the profile has none. */
    private ServiceSettings openKubernetes(KubernetesSettings settings) throws ClusterException, InterruptedException {
        PodRoute pods;
        try {
            pods = new PodRoute(
                    new KubeApi(data.kubeconfig(settings), settings.context()),
                    OperatorCluster.parse(settings.cluster()));
            route = pods;
            closers.push(pods::close);
            PodRoute.Census found = pods.census();
            steps.accept(ConnectStep.passed(
                    "Kubernetes",
                    "Found %s, %s and %s."
                            .formatted(
                                    Words.count(found.gateways(), "vtgate"),
                                    Words.count(found.vtctlds(), "vtctld"),
                                    Words.count(found.tablets(), "tablet"))));
        } catch (ClusterException e) {
            steps.accept(new ConnectStep("Kubernetes", ConnectStep.Result.FAILED, Words.reason(e)));
            throw e;
        }
        ServiceSettings sql = profile.sql();
        if (!settings.secretLogin()) {
            return sql;
        }
        try {
            GatewayLogins logins = pods.logins();
            if (sql.user().isEmpty() && logins.passwords().size() > 1) {
                throw new ClusterException("It has the users "
                        + Words.list(List.copyOf(logins.passwords().keySet())) + ".");
            }
            String user = sql.user().isEmpty()
                    ? logins.passwords().keySet().iterator().next()
                    : sql.user();
            passwordInSecret = logins.passwordOf(user);
            if (passwordInSecret.isEmpty()) {
                steps.accept(new ConnectStep(
                        "Secret",
                        ConnectStep.Result.LEFT_OUT,
                        logins.secret() + " has no plain password for " + user + "."));
            }
            return new ServiceSettings(sql.address(), user, sql.noPassword(), sql.tls());
        } catch (ClusterException e) {
            if (sql.user().isEmpty()) {
                throw new ClusterException(
                        "Give a user, since none can be taken from the cluster's Secret. " + Words.reason(e), e);
            }
            steps.accept(new ConnectStep("Secret", ConnectStep.Result.LEFT_OUT, Words.reason(e)));
            return sql;
        }
    }

    /** One that fails is kept, so that gaps are filled once it is back. A login is asked for only if it wants one. */
    private ClusterAddress withPrometheus(ClusterAddress address, PrometheusSettings settings)
            throws InterruptedException {
        AtomicReference<PrometheusAddress> tried = new AtomicReference<>(settings.toAddress(""));
        try (ClusterClient trial = new ClusterClient(address, route)) {
            Credentials.Attempt<Integer> attempt = secret -> {
                PrometheusAddress server = settings.toAddress(secret);
                tried.set(server);
                return new Prometheus(trial.http(), server)
                        .at("vttablet_uptime{" + server.labels() + "}", System.currentTimeMillis(), PROMETHEUS_TIMEOUT)
                        .size();
            };
            int tablets;
            try {
                tablets = attempt.with("");
            } catch (ConnectFailure e) {
                if (e.stage() != ConnectStage.LOGIN) {
                    throw e;
                }
                if (!settings.maySendLogin()) {
                    throw new ClusterException(
                            "It asks for a login. Begin its address with https://, or with http:// to send that unencrypted.");
                }
                tablets = credentials.password(profile.secretOf(settings), attempt);
            }
            steps.accept(
                    tablets > 0
                            ? ConnectStep.passed("Prometheus", "It scrapes " + Words.count(tablets, "tablet") + ".")
                            : new ConnectStep(
                                    "Prometheus",
                                    ConnectStep.Result.LEFT_OUT,
                                    "It answers, but has no vttablet_uptime now. Have it scrape the tablets' /metrics."));
        } catch (ClusterException e) {
            steps.accept(ConnectStep.failed("Prometheus", e));
        }
        return address.withPrometheus(requireNonNull(tried.get()));
    }

    private ClusterAddress gatewayAddress(ServiceSettings sql, Map<ClusterPart, String> missing)
            throws ClusterException, InterruptedException {
        // The last one tried is kept, so that SQL works as soon as a vtgate that is down comes back.
        AtomicReference<Endpoint> tried =
                new AtomicReference<>(endpoint(sql, RemoteProfile.MYSQL_PORT, "", Tls.of(Tls.Mode.VERIFIED)));
        try {
            logIn(sql, RemoteProfile.MYSQL_PORT, passwordInSecret, endpoint -> {
                tried.set(endpoint);
                try (SqlSession session = JdbcSession.open(endpoint, "", route)) {
                    String version = session.query("SELECT VERSION()").column(0).getFirst();
                    steps.accept(
                            ConnectStep.passed(profile.sqlName(), welcome(endpoint) + " Version " + version + "."));
                }
            });
        } catch (ClusterException e) {
            steps.accept(ConnectStep.failed(profile.sqlName(), e));
            // Screens would go on trying a refused password, until the account was locked.
            if (ConnectFailure.isRefusedLogin(e)) {
                throw e;
            }
            missing.put(ClusterPart.SQL, Words.reason(e));
        }
        Endpoint gateway = requireNonNull(tried.get());
        VitessSettings vitess = profile.vitess();
        if (vitess == null) {
            return ClusterAddress.plainServer(gateway);
        }
        return ClusterAddress.vitess(gateway)
                .withTabletRules(
                        vitess.kubernetes() == null ? AddressRules.parse(vitess.tabletRules()) : AddressRules.BY_ALIAS)
                .withCallerId(vitess.callerId())
                .withGatewayHttp(vitess.gatewayUris().toArray(URI[]::new));
    }

    private ClusterAddress withVtctld(ClusterAddress address, ServiceSettings service, Map<ClusterPart, String> missing)
            throws InterruptedException {
        try {
            Endpoint vtctld = logIn(service, RemoteProfile.VTCTLD_PORT, Optional.empty(), endpoint -> {
                try (ClusterClient trial = new ClusterClient(address.withVtctld(endpoint), route)) {
                    trial.vtctld().call(stub -> stub.getKeyspaces(GetKeyspacesRequest.getDefaultInstance()));
                }
            });
            steps.accept(ConnectStep.passed("vtctld", welcome(vtctld)));
            return address.withVtctld(vtctld);
        } catch (ClusterException e) {
            steps.accept(ConnectStep.failed("vtctld", e));
            missing.put(ClusterPart.VTCTLD, Words.reason(e));
            return address;
        }
    }

    private interface Trial {
        void run(Endpoint endpoint) throws ClusterException;
    }

    /** Returns the endpoint, with its secrets, on which the trial passed. */
    private Endpoint logIn(ServiceSettings service, int usualPort, Optional<String> given, Trial trial)
            throws ClusterException, InterruptedException {
        Tls tls = credentials.passphrase(profile.passphrase(service), passphrase -> {
            Tls unlocked = service.tls().toTls(passphrase);
            var _ = TlsMaterial.read(unlocked);
            return unlocked;
        });
        Credentials.Attempt<Endpoint> attempt = password -> {
            Endpoint endpoint = endpoint(service, usualPort, password, tls);
            trial.run(endpoint);
            return endpoint;
        };
        return service.needsPassword() && given.isEmpty()
                ? credentials.password(profile.password(service), attempt)
                : attempt.with(given.orElse(""));
    }

    private static Endpoint endpoint(ServiceSettings service, int usualPort, String password, Tls tls) {
        Address address = Address.parse(service.address(), usualPort);
        return new Endpoint(address.host(), address.port(), service.user(), password, tls);
    }

    private static String welcome(Endpoint endpoint) {
        String protection =
                switch (endpoint.tls().mode()) {
                    case VERIFIED -> "over verified TLS";
                    case UNVERIFIED -> "over TLS, without verifying the server";
                    case IF_OFFERED, OFF -> "without requiring TLS";
                };
        return (endpoint.user().isEmpty() ? "Connected " : "Logged in as " + endpoint.user() + " ") + protection + ".";
    }

    @Override
    public synchronized void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
        route = NetworkPath.DIRECT;
    }
}
