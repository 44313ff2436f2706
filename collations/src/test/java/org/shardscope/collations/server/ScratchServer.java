package org.shardscope.collations.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A MySQL or MariaDB server on loopback, in a temporary folder that goes when it stops. */
final class ScratchServer implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);

    private final Path folder;
    private final Process process;
    private final String url;

    private ScratchServer(Path folder, Process process, String url) {
        this.folder = folder;
        this.process = process;
        this.url = url;
    }

    static ScratchServer start(Path program) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("collations");
        List<String> options = new ArrayList<>(List.of("--no-defaults", "--datadir=" + folder.resolve("data")));
        // A MariaDB that starts deletes the temporary tables of any other server that shares this folder.
        options.add("--tmpdir=" + folder);
        if (System.getProperty("user.name").equals("root")) {
            options.add("--user=root");
        }
        Process version = new ProcessBuilder(program.toString(), "--version").start();
        boolean mariaDb = new String(version.getInputStream().readAllBytes(), UTF_8).contains("MariaDB");
        Process install = mariaDb
                ? launch(folder, "mariadb-install-db", options, "--auth-root-authentication-method=normal")
                : launch(folder, program.toString(), options, "--initialize-insecure");
        if (install.waitFor() != 0) {
            throw new IOException("could not initialise a server:\n" + Files.readString(folder.resolve("log")));
        }
        String password = UUID.randomUUID().toString();
        Path init = Files.writeString(folder.resolve("init.sql"), """
                DROP USER IF EXISTS root@localhost, root@'127.0.0.1', root@'::1', ''@localhost;
                CREATE DATABASE probes;
                CREATE USER probe@'127.0.0.1' IDENTIFIED BY '%s';
                GRANT ALL ON probes.* TO probe@'127.0.0.1';
                """.formatted(password));
        int port = freePort();
        options.addAll(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--skip-name-resolve",
                "--skip-log-bin",
                "--performance-schema=0",
                "--loose-mysqlx=0",
                "--max-allowed-packet=1G"));
        ScratchServer server = new ScratchServer(
                folder,
                launch(folder, program.toString(), options, "--init-file=" + init),
                "jdbc:mysql://127.0.0.1:%d/probes?user=probe&password=%s&sslMode=DISABLED&allowPublicKeyRetrieval=true"
                        .formatted(port, password));
        Runtime.getRuntime().addShutdownHook(new Thread(server.process::destroyForcibly));
        server.awaitConnections();
        return server;
    }

    String url() {
        return url;
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void awaitConnections() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (true) {
            try {
                DriverManager.getConnection(url).close();
                return;
            } catch (SQLException e) {
                if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                    String log = Files.readString(folder.resolve("log"));
                    close();
                    throw new IOException("the server did not start:\n" + log, e);
                }
                Thread.sleep(100);
            }
        }
    }

    private static Process launch(Path folder, String program, List<String> options, String lastOption)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(options);
        command.add(lastOption);
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
