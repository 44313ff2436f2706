package org.shardscope.app.connections;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Server;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.Authority.Issued;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.Service;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.profile.TlsSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.client.net.Tls.Mode;
import org.shardscope.engine.tablet.MysqlServer;
import org.shardscope.engine.tablet.ServerBinary;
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
        try (Connection connection = database.connect();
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
                new Service("127.0.0.1:" + database.port(), "dba", false, tls),
                new VitessSettings(new Service("127.0.0.1:" + vtctld.getPort(), "", false, tls), "", ""),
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
