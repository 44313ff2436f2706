package org.shardscope.engine.tablet.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.wire.ServerAddress;

/** One running server process, on loopback, whose every account needs a password. */
public final class MysqlServer implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(20);
    private static final int PORT_ATTEMPTS = 5;

    private final ServerBinary binary;
    private final Account root;
    private final ServerFolder folder;
    private final Process process;
    private final int port;
    private volatile boolean frozenByDrill;

    private MysqlServer(ServerBinary binary, ServerSettings settings, Process process, int port) {
        this.binary = binary;
        this.root = settings.root();
        this.folder = settings.folder();
        this.process = process;
        this.port = port;
    }

    /** Starts a new server that belongs to no cluster, in an empty folder and on a free port. */
    public static MysqlServer standalone(ServerBinary binary, Path folder) {
        return standalone(binary, folder, List.of("--skip-log-bin", "--innodb-flush-log-at-trx-commit=2"));
    }

    public static MysqlServer standalone(ServerBinary binary, Path folder, List<String> options) {
        return start(
                binary,
                new ServerSettings(new ServerFolder(folder), 0, Account.generate("root"), options, List.of(), 0));
    }

    /** Returns once the server accepts connections. An empty folder gets a new data directory. */
    public static MysqlServer start(ServerBinary binary, ServerSettings settings) {
        ServerFolder folder = settings.folder();
        try {
            prepare(binary, settings);
            for (int attempt = 1; ; attempt++) {
                int port = Loopback.freePort(attempt == 1 ? settings.preferredPort() : 0);
                ServerLog log = ServerLog.fromNow(folder.log());
                Process process = ChildProcess.start(command(binary, settings, port), folder.data(), log.file());
                if (becomesReady(process, log)) {
                    Files.deleteIfExists(folder.firstStatements());
                    return new MysqlServer(binary, settings, process, port);
                }
                // Another process may take the port between our look and the server's bind.
                if (attempt == PORT_ATTEMPTS || !log.text().contains("Bind on TCP/IP port")) {
                    throw new EngineException(binary + " did not start in " + folder + ":\n" + log.failure(binary));
                }
            }
        } catch (IOException e) {
            throw new EngineException("Cannot start a server in " + folder + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EngineException("The start was cancelled.", e);
        }
    }

    private static void prepare(ServerBinary binary, ServerSettings settings) throws IOException, InterruptedException {
        ServerFolder folder = settings.folder();
        folder.create();
        if (folder.hasData()) {
            return;
        }
        List<String> statements = new ArrayList<>(List.of(
                "SET sql_log_bin = 0",
                settings.root().createStatement(),
                "GRANT ALL ON *.* TO " + settings.root().sqlName() + " WITH GRANT OPTION",
                "DROP USER IF EXISTS 'root'@'localhost'"));
        statements.addAll(settings.firstStatements());
        Folders.copy(ServerTemplate.obtain(binary), folder.newDraft());
        folder.adoptDraft(statements);
    }

    private static List<String> command(ServerBinary binary, ServerSettings settings, int port) {
        ServerFolder folder = settings.folder();
        List<String> command = new ArrayList<>();
        if (settings.niceness() > 0) {
            command.addAll(List.of("nice", "-n", String.valueOf(settings.niceness())));
        }
        command.addAll(List.of(
                binary.path().toString(),
                "--no-defaults",
                "--basedir=" + binary.baseDirectory(),
                "--datadir=" + folder.data(),
                // Relative, because the server splits this option at each colon.
                "--tmpdir=../tmp",
                "--pid-file=server.pid",
                "--bind-address=" + Loopback.HOST,
                "--port=" + port,
                // No Unix socket: its path would be limited to about 100 bytes.
                "--socket=",
                "--skip-name-resolve",
                "--character-set-server=utf8mb4",
                "--local-infile=OFF",
                "--max-connections=2600",
                "--max-allowed-packet=64M",
                "--performance-schema=OFF",
                "--innodb-buffer-pool-size=128M",
                "--innodb-buffer-pool-load-at-startup=OFF",
                "--innodb-buffer-pool-dump-at-shutdown=OFF",
                "--innodb-autoinc-lock-mode=2"));
        command.addAll(
                switch (binary.kind()) {
                    // From 11.6 a write to a row that changed since the snapshot would end its transaction.
                    case MARIADB -> List.of("--innodb-log-file-size=48M", "--loose-innodb-snapshot-isolation=OFF");
                    case MYSQL ->
                        List.of(
                                "--loose-innodb-redo-log-capacity=48M",
                                "--loose-mysqlx=OFF",
                                "--auto-generate-certs=OFF",
                                "--tls-version=",
                                "--secure-file-priv=NULL");
                });
        command.addAll(ChildProcess.userOption());
        if (Files.exists(folder.firstStatements())) {
            command.add("--init-file=" + folder.firstStatements());
        }
        command.addAll(settings.options());
        return command;
    }

    /** Watches the log, not the port, where some other server might answer. */
    private static boolean becomesReady(Process process, ServerLog log) throws IOException, InterruptedException {
        Deadline deadline = Deadline.after(START_LIMIT);
        boolean ready = false;
        try {
            while (!ready && !deadline.hasPassed() && !process.waitFor(15, TimeUnit.MILLISECONDS)) {
                ready = log.text().contains("ready for connections");
            }
            return ready;
        } finally {
            if (!ready) {
                process.destroyForcibly().onExit().join();
            }
        }
    }

    public ServerBinary binary() {
        return binary;
    }

    public int port() {
        return port;
    }

    public long pid() {
        return process.pid();
    }

    /** The account with every privilege. */
    public Account root() {
        return root;
    }

    /** Where to log in as {@link #root()}, with no database selected. */
    public ServerAddress address() {
        return new ServerAddress(Loopback.HOST, port, root.user(), root.password(), "");
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Stops the process until it is thawed or killed, as a hung machine would. */
    public void freeze() {
        FileWork.perform("freeze the server", this::suspend);
        frozenByDrill = true;
    }

    /** A process stops only when it next gets the processor, and until then its other threads go on. */
    private void suspend() throws IOException {
        ChildProcess.signal(pid(), "STOP");
        Waiting.until(STOP_LIMIT, () -> ChildProcess.isStopped(pid()).orElse(true));
    }

    public void thaw() {
        frozenByDrill = false;
        if (isAlive()) {
            FileWork.perform("thaw the server", () -> ChildProcess.signal(pid(), "CONT"));
        }
    }

    /** Whether the system has stopped the process, which unlike silence cannot come from a busy machine. */
    public boolean isFrozen() {
        return isAlive() && ChildProcess.isStopped(pid()).orElse(frozenByDrill);
    }

    /** Copies the data directory while the process is stopped, so that all its files are of one moment. */
    public void snapshot(Path copy) throws IOException {
        suspend();
        try {
            Folders.copy(folder.data(), copy);
        } finally {
            ChildProcess.signal(pid(), "CONT");
        }
    }

    /** Ends the server as a crash would. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Shuts the server down cleanly, or kills it if that takes too long. */
    @Override
    public void close() {
        if (isFrozen()) {
            kill();
        }
        // Process.destroy would also close the watcher's pipe, and so kill the server.
        process.toHandle().destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        kill();
    }
}
