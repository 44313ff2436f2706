package org.shardscope.app.connections;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.profile.KubernetesSettings;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.profile.PrometheusSettings;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.profile.TlsSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.connections.secret.Prompts.Request;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.MockKubernetes;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.SshConfig;
import org.shardscope.client.net.SshDestination;
import org.shardscope.client.net.Tls;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** Reaches the sample cluster by its addresses, as if it were someone else's Vitess. */
@ExtendWith(SampleCluster.class)
class RemoteSourceTest {
    private static final TlsSettings PLAIN = TlsSettings.of(Tls.Mode.OFF);

    private final List<ClusterSource> sources = new ArrayList<>();

    /** Holds a port on which nothing listens. */
    private final Socket deaf = new Socket();

    private ClusterConnection sample;
    private Endpoint gateway;
    private Endpoint vtctld;
    private User user;
    private Path home;

    @BeforeEach
    void start(ClusterConnection cluster, @TempDir Path home) throws Exception {
        sample = cluster;
        gateway = cluster.client().gateway();
        vtctld = cluster.client().address().vtctld().orElseThrow();
        this.home = home;
        user = new User(home);
        deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    @AfterEach
    void stop() throws Exception {
        sources.forEach(ClusterSource::close);
        deaf.close();
    }

    private static ServiceSettings service(Endpoint endpoint) {
        return new ServiceSettings(endpoint.address(), endpoint.user(), false, PLAIN);
    }

    private ServiceSettings nowhere() {
        return new ServiceSettings("127.0.0.1:" + deaf.getLocalPort(), "root", true, PLAIN);
    }

    private RemoteProfile profile(ServiceSettings control, String rules, SshSettings ssh) {
        String http = sample.client().address().gatewayHttp().getFirst().toString();
        return new RemoteProfile(
                "id",
                "Orders",
                true,
                true,
                service(gateway),
                new VitessSettings(control, http, rules, "", null, null),
                ssh);
    }

    private ClusterConnection open(RemoteProfile profile, String... answers) throws ClusterException {
        sources.add(user.connector(answers).source(profile));
        return sources.getLast().open(_ -> {});
    }

    private List<Tablet> tablets() throws ClusterException {
        return sample.client().topology().tablets();
    }

    @Test
    void everyPartGoesThroughTheTunnel() throws Exception {
        try (Bastion bastion = new Bastion()) {
            ClusterConnection connection = open(
                    profile(service(vtctld), "", bastion.settings()),
                    Bastion.PASSWORD,
                    gateway.password(),
                    vtctld.password());
            assertThat(ClusterPart.values()).allMatch(connection::has);
            assertThat(connection.readOnly()).isTrue();
            assertThat(bastion.portsReached)
                    .contains(
                            gateway.port(),
                            vtctld.port(),
                            sample.client().address().gatewayHttp().getFirst().getPort())
                    .containsAll(tablets().stream()
                            .map(tablet -> tablet.http().orElseThrow().getPort())
                            .toList());
        }
    }

    @Test
    void asksAgainAfterAWrongPasswordAndKeepsOnlyTheRightOne() throws Exception {
        RemoteProfile profile = profile(ServiceSettings.NONE, "", null);
        assertThatThrownBy(() -> open(profile, "wrong")).hasMessageContaining("Access denied");
        assertThat(user.keychain).isEmpty();

        user.asked.clear();
        open(profile, "wrong", gateway.password());
        assertThat(user.asked)
                .extracting(Request::refusal)
                .satisfiesExactly(
                        first -> assertThat(first).isEmpty(),
                        second -> assertThat(second).contains("Access denied"));
        assertThat(user.keychain.values()).containsExactly(gateway.password());

        user.asked.clear();
        open(profile);
        assertThat(user.asked).isEmpty();
    }

    @Test
    void withOnlyVtgateTheTopologyComesFromIt() throws Exception {
        ClusterConnection connection = open(profile(nowhere(), "", null), gateway.password());
        assertThat(connection.missing(ClusterPart.VTCTLD))
                .get()
                .asString()
                .endsWith("cannot be reached. Nothing answers there.");
        assertThat(connection.missing(ClusterPart.TABLET_HTTP))
                .contains("Only vtctld knows the tablets' HTTP addresses.");
        assertThat(connection.topology().current().shards())
                .extracting(Shard::id)
                .contains("shop/-80", "shop/80-");
        assertThat(connection.topology().current().tablets().stream().map(tablet -> tablet.alias() + tablet.type()))
                .containsExactlyElementsOf(tablets().stream()
                        .map(tablet -> tablet.alias() + tablet.type())
                        .toList());
    }

    @Test
    void aLockOutlastsReconnecting() throws Exception {
        BlockingQueue<Runnable> foreground = new LinkedBlockingQueue<>();
        RemoteProfile staging = new RemoteProfile("id", "Staging", false, false, service(gateway), null, null);
        ConnectionSlot slot = new ConnectionSlot(
                staging, user.connector(gateway.password())::source, new Tasks(Runnable::run, foreground::add));
        try {
            for (boolean locked : List.of(false, true)) {
                slot.reopen();
                while (slot.state() instanceof ConnectionState.Opening) {
                    foreground.take().run();
                }
                assertThat(slot.connection().orElseThrow().readOnly()).isEqualTo(locked);
                slot.connection().orElseThrow().setReadOnly(true);
            }
        } finally {
            slot.stop().get();
        }
    }

    @Test
    void aCommandFindsASavedProfileByName() throws Exception {
        Connector connector = user.connector(gateway.password());
        new ProfileStore(connector.data().root()).save(profile(ServiceSettings.NONE, "", null));
        sources.add(connector.saved("orders"));
        assertThat(sources.getLast().open(_ -> {}).name()).isEqualTo("Orders");
        assertThatThrownBy(() -> connector.saved("other")).hasMessageEndingWith("Saved are: Orders.");
    }

    @Test
    void withOnlyVtctldItStillOpens() throws Exception {
        RemoteProfile profile = new RemoteProfile(
                "id",
                "Orders",
                false,
                false,
                nowhere(),
                new VitessSettings(service(vtctld), "", "", "", null, null),
                null);
        ClusterConnection connection = open(profile, vtctld.password());
        assertThat(connection.missing(ClusterPart.SQL)).get().asString().endsWith("Nothing answers there.");
        assertThat(connection.has(ClusterPart.TABLET_HTTP)).isTrue();
        assertThat(user.keychain).isEmpty();
    }

    @Test
    void aRuleMayNotLeadToTheWrongTablet() throws Exception {
        Tablet first = tablets().get(0);
        Tablet second = tablets().get(1);
        String firstAddress = first.http().orElseThrow().getAuthority();
        assertThat(user.test(
                                profile(ServiceSettings.NONE, first.alias() + " -> " + firstAddress, null),
                                gateway.password())
                        .getLast())
                .isEqualTo("PASSED Tablets' HTTP pages: Asked 1 tablet, and 1 answered.");
        assertThat(user.test(
                                profile(ServiceSettings.NONE, second.alias() + " -> " + firstAddress, null),
                                gateway.password())
                        .getLast())
                .endsWith(
                        first.alias() + " answers at " + firstAddress + ", where " + second.alias() + " is expected.");
        assertThat(user.test(profile(ServiceSettings.NONE, "* -> " + firstAddress, null), gateway.password())
                        .getLast())
                .contains("FAILED", "send both");
    }

    @Test
    void aTestNamesTheStepThatFailed() throws Exception {
        assertThat(user.test(profile(service(vtctld), "", null), gateway.password(), "wrong"))
                .anyMatch(step -> step.matches("FAILED vtctld: login: .* refused the user name or password."));
        ServiceSettings verified = new ServiceSettings(vtctld.address(), "", false, TlsSettings.VERIFIED);
        assertThat(user.test(profile(verified, "", null), gateway.password()))
                .anyMatch(step -> step.startsWith("FAILED vtctld: "));
        RemoteProfile byDefault = new RemoteProfile(
                "id",
                "Orders",
                false,
                false,
                new ServiceSettings(gateway.address(), "root", true, TlsSettings.VERIFIED),
                null,
                null);
        assertThat(user.test(byDefault))
                .singleElement()
                .asString()
                .matches("FAILED Server: TLS: .*no trusted authority.*");
        assertThat(user.test(
                        profile(
                                ServiceSettings.NONE,
                                "",
                                new SshSettings(nowhere().address(), "dba", "", "", false, "")),
                        "word"))
                .singleElement()
                .asString()
                .startsWith("FAILED SSH tunnel: network: ");
    }

    private List<String> testThrough(SshSettings tunnel, String... secrets) throws ClusterException {
        return user.test(
                profile(service(vtctld), "", tunnel),
                Stream.concat(Stream.of(secrets), Stream.of(gateway.password(), vtctld.password()))
                        .toArray(String[]::new));
    }

    @Test
    void aCommandTakesATunnelAndAUrl() {
        String url = "mysql://nobody@" + gateway.address() + "/shop";
        Path out = home.resolve("history");
        assertThat(CommandRun.of(
                                "record",
                                "--out",
                                out,
                                "--host",
                                url,
                                "--tunnel-command",
                                "bash -c 'exec 3<>/dev/tcp/%h/%p; cat <&3 & cat >&3'")
                        .err())
                .contains("Access denied for user 'nobody'");
        assertThat(CommandRun.of(
                                "record", "--out", out, "--host", url, "--tunnel-command", "echo closed %p >&2; exit 1")
                        .err())
                .contains("The tunnel command ended with code 1: closed " + gateway.port());
        assertThat(CommandRun.of("record", "--out", out, "--host", url.replace("nobody", "me:hunter2"))
                        .err())
                .contains("Leave the password out")
                .doesNotContain("hunter2");
    }

    @Test
    void prometheusIsSentALoginOnlyWhenItAsksAndItsAddressSaysHow() throws Exception {
        AtomicReference<String> warnings = new AtomicReference<>("");
        HttpServer prometheus = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        prometheus.createContext("/", exchange -> {
            byte[] body =
                    "{\"status\": \"success\", \"warnings\": [%s], \"data\": {\"result\": [{\"value\": [1, \"1\"]}]}}"
                            .formatted(warnings.get())
                            .getBytes(UTF_8);
            exchange.sendResponseHeaders(
                    "Bearer token".equals(exchange.getRequestHeaders().getFirst("Authorization")) ? 200 : 401,
                    body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        prometheus.start();
        Function<String, RemoteProfile> at = scheme -> new RemoteProfile(
                "id",
                "Orders",
                false,
                false,
                service(gateway),
                new VitessSettings(
                        ServiceSettings.NONE,
                        "",
                        "",
                        "",
                        new PrometheusSettings(
                                scheme + "127.0.0.1:" + prometheus.getAddress().getPort(), "", ""),
                        null),
                null);
        try {
            assertThat(user.test(at.apply(""), gateway.password(), "token"))
                    .anyMatch(step -> step.startsWith("FAILED Prometheus: It asks for a login. Begin"));
            assertThat(user.test(at.apply("http://"), gateway.password(), "wrong"))
                    .contains("FAILED Prometheus: login: Prometheus refused the login.");
            assertThat(user.test(at.apply("http://"), gateway.password(), "token"))
                    .contains("PASSED Prometheus: It scrapes 1 tablet.");
            warnings.set("\"No store answered.\"");
            assertThat(user.test(at.apply("http://"), gateway.password(), "token"))
                    .contains("FAILED Prometheus: Prometheus's answer may be incomplete. No store answered.");
        } finally {
            prometheus.stop(0);
        }
    }

    private static SshSettings alias(String name) {
        return new SshSettings(name, "", "", "", true, "");
    }

    @Test
    void theSshFolderLeadsThroughOpenSshWithNoPortOpened() throws Exception {
        try (OpenSsh ssh = new OpenSsh(home)) {
            ssh.newKey("held", "", "-t", "rsa", "-b", "2048");
            ssh.newKey("locked", "phrase");
            ssh.newKey("signed", "");
            ssh.newKey("unknown", "");
            ssh.authorize("held");
            ssh.authorize("locked");
            ssh.run(
                    "ssh-keygen",
                    "-q",
                    "-s",
                    "authority",
                    "-I",
                    "test",
                    "-n",
                    System.getProperty("user.name"),
                    "signed.pub");
            ssh.run("ssh-add", "-q", "held");
            Files.delete(ssh.folder.resolve("held"));
            Files.writeString(ssh.folder.resolve("more"), """
        Host inner
          ProxyJump outer
          IdentityFile ~/.ssh/locked
          IdentitiesOnly yes
        Host piped
          ProxyCommand bash -c 'exec 3<>/dev/tcp/%h/%p; cat <&3 & cat >&3'
          IdentityFile %d/.ssh/signed
          IdentitiesOnly yes
        Host named
          ProxyCommand relay %r %h %p
        Host stranger
          IdentityFile ~/.ssh/unknown
          IdentitiesOnly yes
        Host circle
          ProxyJump round
        Host round
          ProxyJump circle
        """);
            Files.writeString(ssh.folder.resolve("config"), """
        Include %1$s/more
        Host *
          HostName 127.0.0.1
          Port %2$d
          IdentityAgent %1$s/agent
          UserKnownHostsFile %1$s/known_hosts
        """.formatted(ssh.folder, ssh.port));

            Set<String> before = listeningSockets();
            ClusterConnection connection = open(
                    profile(service(vtctld), "", alias("inner")),
                    "wrong",
                    "phrase",
                    gateway.password(),
                    vtctld.password());
            assertThat(ClusterPart.values()).allMatch(connection::has);
            assertThat(listeningSockets()).isSubsetOf(before);
            assertThat(ssh.log())
                    .containsPattern("Accepted publickey .* RSA ")
                    .containsPattern("Accepted publickey .* ED25519 ");
            assertThat(user.keychain.values()).doesNotContain("phrase");

            assertThat(testThrough(alias("piped"))).allMatch(step -> step.startsWith("PASSED"));
            assertThat(ssh.log()).contains("ED25519-CERT");
            assertThat(testThrough(alias("stranger")))
                    .singleElement()
                    .asString()
                    .matches("FAILED SSH tunnel: login: .* took no key of .*");
            assertThat(testThrough(alias("circle"))).singleElement().asString().endsWith("go round in a circle.");
            assertThatThrownBy(() ->
                            new SshConfig(ssh.folder, Map.of()).chainTo(SshDestination.parse("a*b@named"), List.of()))
                    .hasMessageContaining("A shell would misread the user");

            String command = "ssh -F %s/config -o BatchMode=yes -o StrictHostKeyChecking=accept-new -W %%h:%%p "
                    .formatted(ssh.folder);
            assertThat(testThrough(SshSettings.ofCommand(command + "outer")))
                    .allMatch(step -> step.startsWith("PASSED"));
            assertThat(testThrough(SshSettings.ofCommand("echo %p is closed >&2; exit 1")))
                    .hasSize(2)
                    .allMatch(step -> step.matches("FAILED .*The tunnel command ended with code 1: \\d+ is closed\\."));
        }
    }

    /** This process's, by their inodes. */
    private static Set<String> listeningSockets() throws IOException {
        Set<String> listening = new HashSet<>();
        for (String table : List.of("/proc/self/net/tcp", "/proc/self/net/tcp6")) {
            if (Files.exists(Path.of(table))) {
                Files.readAllLines(Path.of(table)).stream()
                        .map(line -> line.strip().split(" +", 0))
                        .filter(cells -> cells[3].equals("0A"))
                        .forEach(cells -> listening.add("socket:[" + cells[9] + "]"));
            }
        }
        Set<String> own = new HashSet<>();
        for (File descriptor : Objects.requireNonNullElse(new File("/proc/self/fd").listFiles(), new File[0])) {
            try {
                own.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (IOException _) {
                // It has been closed meanwhile.
            }
        }
        return Sets.intersection(listening, own);
    }

    @Test
    void kubernetesGivesEveryPartAndNamesWhatItRefuses() throws Exception {
        try (MockKubernetes kubernetes = new MockKubernetes(sample, home)) {
            RemoteProfile profile = RemoteProfile.onKubernetes("id", "Orders", "", kubernetes.settings());
            profile = MockKubernetes.withVtctldUser(profile, vtctld.user());
            Set<String> before = listeningSockets();
            ClusterConnection connection = open(profile, vtctld.password());
            assertThat(ClusterPart.values()).allMatch(connection::has);
            assertThat(listeningSockets()).isSubsetOf(before);
            assertThat(user.keychain.values()).hasSize(1);
            try (SqlSession session = connection.client().openSession("shop")) {
                String large = "x".repeat(300_000);
                assertThat(session.query("SELECT '" + large + "'").column(0)).containsExactly(large);
            }

            kubernetes.revokeToken();
            kubernetes.replaceGateway();
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(connection.client()::identify);

            kubernetes.forbid("/secrets/");
            assertThatThrownBy(() -> open(RemoteProfile.onKubernetes("id", "Orders", "", kubernetes.settings())))
                    .hasMessageEndingWith("lacks the permission to get secrets/accounts in the namespace vitess.");
            kubernetes.forbid("/portforward");
            assertThat(user.test(profile))
                    .anyMatch(
                            step -> step.matches(
                                    "FAILED vtgate.* lacks the permission to get and create pods/portforward in the namespace vitess."));
            kubernetes.forbid("/pods");
            assertThat(user.test(profile))
                    .containsExactly(
                            "FAILED Kubernetes: The context 'test' lacks the permission to list pods in the namespace vitess.");

            Map.of(
                            "gone", "The kubeconfig has no context 'gone'.",
                            "serverless", "The context 'serverless' names no server by its URL.",
                            "expired", "The credential plugin sh ended with code 1: log in again")
                    .forEach((context, message) -> assertThatThrownBy(() -> open(RemoteProfile.onKubernetes(
                                    "id",
                                    "Orders",
                                    "",
                                    new KubernetesSettings(
                                            kubernetes.settings().kubeconfig(), context, "vitess/orders", true))))
                            .hasMessage(message));
        }
    }
}
