package org.shardscope.client.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.apache.sshd.server.forward.RejectAllForwardingFilter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.net.SshTunnel.NewHost;

/** Tunnels through an SSH server on loopback to a service that echoes. */
class SshTunnelTest {
    private static final NewHost NOT_ASKED = (_, _) -> {
        throw new AssertionError("The user was asked");
    };

    private final List<String> passwordsSeen = new CopyOnWriteArrayList<>();
    private final SshServer server = SshServer.setUpDefaultServer();
    private KeyPair hostKey;
    private KeyPair userKey;
    private ServerSocket echo;
    private Path usersFile;
    private KnownHosts knownHosts;

    @TempDir
    private Path folder;

    private static KeyPair key(String type) throws GeneralSecurityException {
        return KeyUtils.generateKeyPair(type, 256);
    }

    @BeforeEach
    void start() throws Exception {
        hostKey = key("ssh-ed25519");
        userKey = key("ssh-ed25519");
        usersFile = folder.resolve("users_hosts");
        knownHosts = new KnownHosts(folder.resolve("app/known_hosts"), List.of(usersFile));
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        server.setPasswordAuthenticator((_, password, _) -> passwordsSeen.add(password) && password.equals("sesame"));
        server.setPublickeyAuthenticator((_, key, _) -> KeyUtils.compareKeys(key, userKey.getPublic()));
        server.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
        server.start();
        echo = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        Thread.ofVirtual().start(() -> {
            while (!echo.isClosed()) {
                try (Socket socket = echo.accept()) {
                    socket.getInputStream().transferTo(socket.getOutputStream());
                } catch (IOException _) {
                    // The next connection, or the end of the test.
                }
            }
        });
    }

    @AfterEach
    void stop() throws IOException {
        server.stop(true);
        echo.close();
    }

    private SshLogin login(Optional<Path> key, String secret) {
        return new SshLogin(SshHost.plain(new Address("127.0.0.1", server.getPort()), "dba"), key, secret);
    }

    private SshTunnel open(NewHost question) throws Exception {
        return SshTunnel.open(login(Optional.empty(), "sesame"), NetworkPath.DIRECT, knownHosts, question);
    }

    private void know(String marker, KeyPair key) throws IOException {
        Files.writeString(
                usersFile,
                "\uFEFF%s[127.0.0.1]:%d %s\r\nnot a line that ssh knows\r\n"
                        .formatted(marker, server.getPort(), PublicKeyEntry.toString(key.getPublic())));
    }

    private Address service() {
        return new Address("127.0.0.1", echo.getLocalPort());
    }

    private byte[] echoed(NetworkPath path, byte[] sent) throws Exception {
        try (Socket socket = path.dial(service())) {
            socket.setSoTimeout(60_000);
            OutputStream out = socket.getOutputStream();
            Thread.ofVirtual().start(() -> {
                try {
                    out.write(sent);
                } catch (IOException _) {
                    // The reply then falls short.
                }
            });
            return socket.getInputStream().readNBytes(sent.length);
        }
    }

    private boolean echoes(NetworkPath path) throws Exception {
        return echoed(path, "ping".getBytes(UTF_8)).length > 0;
    }

    @Test
    void asksOnFirstSightOnlyAndCarriesMoreThanAWindow() throws Exception {
        List<String> asked = new CopyOnWriteArrayList<>();
        open((_, fingerprint) -> asked.add(fingerprint)).close();
        assertThat(asked).containsExactly("ssh-ed25519 " + KeyUtils.getFingerPrint(hostKey.getPublic()));
        byte[] sent = new byte[5 << 20];
        new Random(1).nextBytes(sent);
        try (SshTunnel tunnel = open(NOT_ASKED)) {
            assertThat(echoed(tunnel, sent)).isEqualTo(sent);
        }
    }

    @Test
    void sendsNoPasswordToAServerThatIsDeclinedChangedOrRevoked() throws Exception {
        assertThatThrownBy(() -> open((_, _) -> false)).hasMessageContaining("is not trusted");
        know("", key("ssh-ed25519"));
        assertThatThrownBy(() -> open(NOT_ASKED)).hasMessageContainingAll("has changed", usersFile.toString());
        know("@revoked ", hostKey);
        assertThatThrownBy(() -> open(NOT_ASKED)).hasMessageContaining("is revoked");
        assertThat(passwordsSeen).isEmpty();
        assertThat(knownHosts.own()).doesNotExist();
    }

    @Test
    void asksAServerWithSeveralKeysForTheKnownOne() throws Exception {
        server.setKeyPairProvider(KeyPairProvider.wrap(key("ecdsa-sha2-nistp256"), hostKey));
        know("", hostKey);
        open(NOT_ASKED).close();
        assertThat(passwordsSeen).containsExactly("sesame");
    }

    @Test
    void logsInWithAnEncryptedKeyAndNamesAWrongSecret() throws Exception {
        know("", hostKey);
        Path file = folder.resolve("id_ed25519");
        var encryption = new OpenSSHKeyEncryptionContext();
        encryption.setPassword("phrase");
        encryption.setCipherType("256");
        try (OutputStream out = Files.newOutputStream(file)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(userKey, "", encryption, out);
        }
        assertThatThrownBy(
                        () -> SshTunnel.open(login(Optional.of(file), ""), NetworkPath.DIRECT, knownHosts, NOT_ASKED))
                .isInstanceOf(ConnectFailure.LockedKey.class);
        assertThatThrownBy(() ->
                        SshTunnel.open(login(Optional.empty(), "wrong"), NetworkPath.DIRECT, knownHosts, NOT_ASKED))
                .hasMessage("The SSH server refused the password of dba.");
        try (SshTunnel tunnel =
                SshTunnel.open(login(Optional.of(file), "phrase"), NetworkPath.DIRECT, knownHosts, NOT_ASKED)) {
            assertThat(echoes(tunnel)).isTrue();
        }
    }

    @Test
    void explainsARefusedForwardAndOutlivesItsSession() throws Exception {
        know("", hostKey);
        try (SshTunnel tunnel = open(NOT_ASKED)) {

            server.setForwardingFilter(RejectAllForwardingFilter.INSTANCE);
            assertThatThrownBy(() -> echoes(tunnel)).hasMessageContaining("does not allow forwarding");

            server.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
            server.getActiveSessions().forEach(session -> session.close(true));
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> echoes(tunnel) && passwordsSeen.size() >= 2);
        }
    }

    @Test
    void goesThroughAnotherTunnelAndTimesOutLikeASocket() throws Exception {
        know("", hostKey);
        byte[] sent = new byte[3 << 20];
        new Random(2).nextBytes(sent);
        try (SshTunnel jump = open(NOT_ASKED);
                SshTunnel tunnel = SshTunnel.open(login(Optional.empty(), "sesame"), jump, knownHosts, NOT_ASKED)) {
            assertThat(echoed(tunnel, sent)).isEqualTo(sent);
            try (Socket silent = tunnel.dial(service())) {
                silent.setSoTimeout(20);
                assertThatThrownBy(silent.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
                silent.setSoTimeout(60_000);
                silent.getOutputStream().write(7);
                assertThat(silent.getInputStream().read()).isEqualTo(7);
            }
        }
    }

    @Test
    void aCommandCarriesTheBytesEndsWithItsSocketAndSaysWhyItFailed() throws Exception {
        String marker = "relay-" + echo.getLocalPort();
        try (NetworkPath command = new CommandTunnel("bash -c 'exec 3<>/dev/tcp/%h/%p; cat <&3 & cat >&3' " + marker)) {
            byte[] sent = new byte[1 << 20];
            new Random(3).nextBytes(sent);
            assertThat(echoed(command, sent)).isEqualTo(sent);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> ProcessHandle.current()
                            .descendants()
                            .noneMatch(child ->
                                    child.info().commandLine().orElse("").contains(marker)));
            assertThatThrownBy(() -> command.dial(new Address("a;b", 1))).hasMessage("'a;b' is not a host's name.");
        }
        try (NetworkPath command = new CommandTunnel("echo no session for %h, 100%% >&2; exit 3")) {
            assertThatThrownBy(() -> echoes(command))
                    .rootCause()
                    .hasMessage("The tunnel command ended with code 3: no session for 127.0.0.1, 100%");
        }
    }
}
