package org.shardscope.engine.tablet.server;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.dirs.ProjectDirectories;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.shardscope.client.support.Folders;
import org.shardscope.engine.service.EngineException;

/** An empty data directory, made once for each server version in the user's cache and then copied. */
final class ServerTemplate {
    /** Part of the folder's name; raise it when what goes into a template changes. */
    private static final int FORMAT = 1;

    private ServerTemplate() {}

    static synchronized Path obtain(ServerBinary binary) throws IOException, InterruptedException {
        String name = binary.kind().name().toLowerCase(Locale.ROOT) + "-" + binary.version() + "-v" + FORMAT;
        Path cache = Path.of(ProjectDirectories.from("org", "", "Shardscope").cacheDir, "servers");
        Path template = cache.resolve(name);
        if (Files.isDirectory(template)) {
            return template;
        }
        Folders.createPrivate(cache);
        try (FileChannel channel = FileChannel.open(cache.resolve("lock"), CREATE, WRITE);
                FileLock _ = channel.lock()) {
            if (!Files.isDirectory(template)) {
                deleteAbandonedDrafts(cache);
                Path draft = Files.createTempDirectory(cache, "draft-");
                try {
                    Files.move(initialise(binary, draft), template, ATOMIC_MOVE);
                } finally {
                    Folders.delete(draft);
                }
            }
        }
        return template;
    }

    private static void deleteAbandonedDrafts(Path cache) throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(cache, "draft-*")) {
            for (Path draft : drafts) {
                Folders.delete(draft);
            }
        }
    }

    private static Path initialise(ServerBinary binary, Path draft) throws IOException, InterruptedException {
        Path data = Files.createDirectory(draft.resolve("data"));
        Files.createDirectory(draft.resolve("tmp"));
        List<String> command = new ArrayList<>(
                switch (binary.kind()) {
                    case MARIADB ->
                        List.of(
                                mariaDbInstaller(binary).toString(),
                                "--no-defaults",
                                "--skip-test-db",
                                "--skip-name-resolve",
                                "--auth-root-socket-user=root",
                                "--innodb-log-file-size=4M");
                    case MYSQL ->
                        List.of(
                                binary.path().toString(),
                                "--no-defaults",
                                "--initialize-insecure",
                                "--auto-generate-certs=OFF",
                                "--skip-log-bin",
                                "--innodb-doublewrite=OFF",
                                "--loose-innodb-redo-log-capacity=32M");
                });
        command.addAll(List.of(
                "--basedir=" + binary.baseDirectory(),
                "--datadir=" + data,
                "--tmpdir=../tmp",
                "--character-set-server=utf8mb4",
                "--innodb-buffer-pool-size=32M",
                "--innodb-flush-log-at-trx-commit=0"));
        command.addAll(ChildProcess.userOption());
        ServerLog log = ServerLog.fromNow(draft.resolve("initialise.log"));
        Process process = ChildProcess.start(command, data, log.file());
        try {
            if (process.waitFor() != 0) {
                throw new EngineException(binary + " could not initialise a data directory:\n" + log.failure(binary));
            }
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
        return data;
    }

    private static Path mariaDbInstaller(ServerBinary binary) {
        return List.of("bin/mariadb-install-db", "scripts/mariadb-install-db").stream()
                .map(binary.baseDirectory()::resolve)
                .filter(ServerBinary::isProgram)
                .findFirst()
                .orElseThrow(() -> new EngineException("mariadb-install-db, which comes with the server, is not in "
                        + binary.baseDirectory().resolve("bin") + "."));
    }
}
