package org.shardscope.app.connections;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.shardscope.app.connections.ClusterConnection.Survey;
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
import org.shardscope.client.net.Address;
import org.shardscope.client.net.AddressRules;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.SshTunnel;
import org.shardscope.client.net.Tls;
import org.shardscope.client.net.TlsMaterial;
import org.shardscope.client.sql.SqlSession;
import vtctldata.Vtctldata.GetKeyspacesRequest;

/** Connects to a Vitess cluster or a plain server step by step. A cluster opens if vtgate or vtctld answers. */
final class RemoteSource implements ClusterSource {
    private final RemoteProfile profile;
    private final Credentials credentials;
    private final AppData data;
    private final Consumer<ConnectStep> steps;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private NetworkPath route = NetworkPath.DIRECT;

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
            progress.accept("Opening the SSH tunnel");
            openTunnel(ssh);
        }
        Map<ClusterPart, String> missing = new EnumMap<>(ClusterPart.class);
        progress.accept("Connecting to " + profile.sql().address());
        ClusterAddress address = gatewayAddress(missing);
        if (profile.vtctld().isPresent()) {
            progress.accept("Connecting to vtctld");
            address = withVtctld(address, profile.vtctld().get(), missing);
        }
        if (missing.containsKey(ClusterPart.SQL) && address.vtctld().isEmpty()) {
            throw new ClusterException(missing.get(ClusterPart.SQL));
        }
        ClusterClient client = new ClusterClient(address, route);
        closers.push(client::close);
        progress.accept("Reading the topology");
        Survey survey = new Surveyor(client, missing, steps).survey();
        return new ClusterConnection(data.identity(profile), client, survey, Optional.empty());
    }

    private void openTunnel(SshSettings ssh) throws ClusterException, InterruptedException {
        Credentials.Attempt<SshTunnel> attempt =
                secret -> SshTunnel.open(ssh.login(secret), data.knownHosts(), credentials.prompts());
        try {
            SshTunnel tunnel = ssh.key().isEmpty()
                    ? credentials.password(profile.secretOf(ssh), attempt)
                    : credentials.passphrase(profile.secretOf(ssh), attempt);
            closers.push(tunnel::close);
            route = tunnel;
            steps.accept(
                    ConnectStep.passed("SSH tunnel", "Logged in as " + ssh.user() + ". The server's key is known."));
        } catch (ClusterException e) {
            steps.accept(ConnectStep.failed("SSH tunnel", e));
            throw e;
        }
    }

    private ClusterAddress gatewayAddress(Map<ClusterPart, String> missing)
            throws ClusterException, InterruptedException {
        // The last one tried is kept, so that SQL works as soon as a vtgate that is down comes back.
        AtomicReference<Endpoint> tried =
                new AtomicReference<>(endpoint(profile.sql(), RemoteProfile.MYSQL_PORT, "", Tls.of(Tls.Mode.VERIFIED)));
        try {
            logIn(profile.sql(), RemoteProfile.MYSQL_PORT, endpoint -> {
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
        ClusterAddress address = ClusterAddress.vitess(gateway)
                .withTabletRules(AddressRules.parse(vitess.tabletRules()))
                .withCallerId(vitess.callerId());
        return vitess.gatewayUri().map(address::withGatewayHttp).orElse(address);
    }

    private ClusterAddress withVtctld(ClusterAddress address, ServiceSettings service, Map<ClusterPart, String> missing)
            throws InterruptedException {
        try {
            Endpoint vtctld = logIn(service, RemoteProfile.VTCTLD_PORT, endpoint -> {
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
    private Endpoint logIn(ServiceSettings service, int usualPort, Trial trial)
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
        return service.needsPassword() ? credentials.password(profile.password(service), attempt) : attempt.with("");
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
