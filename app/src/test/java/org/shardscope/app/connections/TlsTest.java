package org.shardscope.app.connections;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.grpc.Server;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.Authority.Issued;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.profile.TlsSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.KnownHosts;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.SshLogin;
import org.shardscope.client.net.SshTunnel;
import org.shardscope.client.net.Tls;
import org.shardscope.client.net.Tls.Mode;
import org.shardscope.client.net.TlsMaterial;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetKeyspacesResponse;
import vtctlservice.VtctldGrpc;

/** A real database server and a gRPC server, both of which want a client certificate. */
class TlsTest {
    private static final String HOST = "db.shardscope.test";

    private static Authority authority;
    private static Authority stranger;
    private static Issued client;
    private static MysqlServer database;
    private static Server vtctld;

    @TempDir
    private Path home;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        authority = new Authority(folder, "authority");
        stranger = new Authority(folder, "stranger");
        client = authority.issue("client", "phrase");
        Issued server = authority.issue(HOST, "");
        database = MysqlServer.standalone(
                ServerBinary.find(),
                folder.resolve("server"),
                List.of(
                        "--skip-log-bin",
                        "--ssl-ca=" + authority.certificate(),
                        "--ssl-cert=" + server.certificate(),
                        "--ssl-key=" + server.key()));
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:mysql://127.0.0.1:" + database.port() + "/?sslMode=DISABLED&allowPublicKeyRetrieval=true",
                        database.root().user(),
                        database.root().password());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE USER dba IDENTIFIED BY 'wörd' REQUIRE X509");
        }
        vtctld = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        TlsServerCredentials.newBuilder()
                                .keyManager(
                                        server.certificate().toFile(),
                                        server.key().toFile())
                                .trustManager(authority.certificate().toFile())
                                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                                .build())
                .addService(new VtctldGrpc.VtctldImplBase() {
                    @Override
                    public void getKeyspaces(GetKeyspacesRequest request, StreamObserver<GetKeyspacesResponse> reply) {
                        reply.onNext(GetKeyspacesResponse.getDefaultInstance());
                        reply.onCompleted();
                    }
                })
                .build()
                .start();
    }

    @AfterAll
    static void stop() {
        vtctld.shutdownNow();
        database.close();
    }

    private static TlsSettings tls(Mode mode, Path authorities, String serverName) {
        return new TlsSettings(
                mode,
                authorities.toString(),
                serverName,
                client.certificate().toString(),
                client.key().toString());
    }

    /** The steps of the database and of vtctld. */
    private List<String> test(TlsSettings tls, SshSettings ssh, String... answers) throws Exception {
        RemoteProfile profile = new RemoteProfile(
                "id",
                "Orders",
                false,
                false,
                new ServiceSettings("127.0.0.1:" + database.port(), "dba", false, tls),
                new VitessSettings(
                        new ServiceSettings("127.0.0.1:" + vtctld.getPort(), "", false, tls), "", "", "", null, null),
                ssh);
        return new User(home)
                .test(profile, answers).stream()
                        .filter(step -> step.matches("(?s)\\w+ vt(gate|ctld):.*"))
                        .toList();
    }

    private List<String> test(TlsSettings tls) throws Exception {
        return test(tls, null, "phrase", "wörd");
    }

    @Test
    void verifiesBothByNameEvenThroughATunnel() throws Exception {
        try (Bastion bastion = new Bastion()) {
            assertThat(test(
                            tls(Mode.VERIFIED, authority.certificate(), HOST),
                            bastion.settings(),
                            Bastion.PASSWORD,
                            "phrase",
                            "wörd"))
                    .hasSize(2)
                    .allMatch(step -> step.startsWith("PASSED") && step.contains("over verified TLS"));
            assertThat(bastion.portsReached).containsExactlyInAnyOrder(database.port(), vtctld.getPort());
        }
    }

    @Test
    void refusesAnotherNameAndAnotherAuthority() throws Exception {
        assertThat(test(tls(Mode.VERIFIED, authority.certificate(), "")))
                .hasSize(2)
                .allMatch(step -> step.matches("FAILED \\w+: TLS: .*is for another name.*"));
        assertThat(test(tls(Mode.VERIFIED, stranger.certificate(), HOST)))
                .hasSize(2)
                .allMatch(step -> step.matches("FAILED \\w+: TLS: .*no trusted authority.*"));
        assertThat(test(TlsSettings.VERIFIED, null, "wörd"))
                .hasSize(2)
                .allMatch(step -> step.matches("FAILED \\w+: TLS: .*"));
    }

    @Test
    void vtgatesHttpsIsVerifiedByItsOwnNameThroughATunnel() throws Exception {
        Issued site = authority.issue("localhost", "");
        Tls identity = new Tls(
                Mode.UNVERIFIED,
                Optional.empty(),
                Optional.empty(),
                Optional.of(new Tls.ClientCertificate(site.certificate(), site.key(), "")));
        HttpsServer https = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        https.setHttpsConfigurator(
                new HttpsConfigurator(TlsMaterial.read(identity).context()));
        https.createContext("/vtgate/debug/vars", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        https.start();
        int port = https.getAddress().getPort();
        try (Bastion bastion = new Bastion();
                SshTunnel tunnel = SshTunnel.open(
                        new SshLogin(bastion.settings().destination().plain(), Optional.empty(), Bastion.PASSWORD),
                        NetworkPath.DIRECT,
                        new KnownHosts(home.resolve("hosts"), List.of()),
                        (_, _) -> true)) {
            assertThat(status("https://localhost:" + port + "/vtgate/", authority, tunnel))
                    .isEqualTo(204);
            assertThatThrownBy(() -> status("https://localhost:" + port, stranger, tunnel))
                    .hasMessageContaining("no trusted authority");
            assertThatThrownBy(() -> status("https://127.0.0.1:" + port, authority, tunnel))
                    .hasMessageContaining("for another name");
        } finally {
            https.stop(0);
        }
    }

    private static int status(String root, Authority trusted, NetworkPath route) throws Exception {
        Endpoint gateway = new Endpoint("127.0.0.1", database.port(), "dba", "", Tls.verifiedBy(trusted.certificate()));
        try (ClusterClient cluster =
                new ClusterClient(ClusterAddress.vitess(gateway).withGatewayHttp(URI.create(root)), route)) {
            return cluster.http()
                    .get(cluster.http().gateways().getFirst(), "/debug/vars", Duration.ofMinutes(1))
                    .status();
        }
    }

    @Test
    void acceptsAnyServerOnlyWhenToldTo() throws Exception {
        assertThat(test(tls(Mode.UNVERIFIED, stranger.certificate(), "")))
                .hasSize(2)
                .allMatch(step -> step.startsWith("PASSED") && step.contains("without verifying"));
    }

    @Test
    void theDatabaseWantsTheClientCertificate() throws Exception {
        TlsSettings anonymous =
                new TlsSettings(Mode.VERIFIED, authority.certificate().toString(), HOST, "", "");
        assertThat(test(anonymous, null, "wörd")).singleElement().asString().startsWith("FAILED vtgate: login:");
    }

    @Test
    void namesABadFileAndReadsOneThatWindowsSaved() throws Exception {
        assertThat(test(tls(Mode.VERIFIED, client.key(), HOST)).getFirst())
                .contains("key or certificate file", "holds no PEM certificate");
        assertThat(test(tls(Mode.VERIFIED, authority.certificate(), HOST), null, "wrong")
                        .getFirst())
                .contains("The passphrase does not open");
        TlsSettings mismatched = new TlsSettings(
                Mode.VERIFIED,
                "",
                "",
                authority.certificate().toString(),
                client.key().toString());
        assertThat(test(mismatched).getFirst()).contains("is not the key of");
        Path saved = home.resolve("saved.pem");
        Files.writeString(
                saved, "\uFEFF" + Files.readString(authority.certificate()).replace("\n", "\r\n"), UTF_8);
        assertThat(test(tls(Mode.VERIFIED, saved, HOST))).hasSize(2).allMatch(step -> step.startsWith("PASSED"));
    }
}
