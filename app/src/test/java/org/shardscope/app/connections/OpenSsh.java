package org.shardscope.app.connections;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.shardscope.client.net.Program;

/** OpenSSH's own server and agent on loopback, for a home folder of the test's. Without sshd the test is skipped. */
final class OpenSsh implements AutoCloseable {
    private static final Path SSHD = Path.of("/usr/sbin/sshd");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    final Path folder;
    final int port;
    private final List<Process> started = new ArrayList<>();

    /** It takes the keys in {@code authorized}, and certificates that {@code authority} has signed. */
    OpenSsh(Path home) throws Exception {
        assumeTrue(Files.isExecutable(SSHD), "OpenSSH's server is not installed");
        assumeTrue(
                !System.getProperty("user.name").equals("root") || Files.isDirectory(Path.of("/run/sshd")),
                "As root, sshd needs /run/sshd");
        folder = Files.createDirectories(home.resolve(".ssh"));
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        newKey("host", "");
        newKey("authority", "");
        Files.writeString(folder.resolve("authorized"), "");
        Files.writeString(folder.resolve("sshd_config"), """
                ListenAddress 127.0.0.1:%2$d
                HostKey %1$s/host
                AuthorizedKeysFile %1$s/authorized
                TrustedUserCAKeys %1$s/authority.pub
                PidFile none
                StrictModes no
                PasswordAuthentication no
                KbdInteractiveAuthentication no
                PermitOpen 127.0.0.1:*
                """.formatted(folder, port));
        Path log = folder.resolve("log");
        started.add(
                new ProcessBuilder(SSHD.toString(), "-D", "-f", folder + "/sshd_config", "-E", log.toString()).start());
        started.add(new ProcessBuilder("ssh-agent", "-D", "-a", folder + "/agent").start());
        await().atMost(LIMIT)
                .until(() -> Files.exists(folder.resolve("agent")) && Files.exists(log) && log().contains("listening"));
    }

    String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }

    void newKey(String name, String passphrase, String... options) throws Exception {
        run(Stream.concat(
                        Stream.of("ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", name),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    void authorize(String name) throws IOException {
        Files.writeString(
                folder.resolve("authorized"),
                Files.readString(folder.resolve(name + ".pub")),
                StandardOpenOption.APPEND);
    }

    void run(String... command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("SSH_AUTH_SOCK", folder + "/agent");
        var _ = Program.output(command[0], builder, LIMIT);
    }

    @Override
    public void close() {
        started.forEach(Process::destroy);
    }
}
