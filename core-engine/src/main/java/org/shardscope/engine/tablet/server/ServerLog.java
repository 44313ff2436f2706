package org.shardscope.engine.tablet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What one run of a server has written to its log. */
record ServerLog(Path file, long start) {
    private static final long ROTATE_BYTES = 4 << 20;
    private static final int QUOTED_LINES = 4;

    static ServerLog fromNow(Path file) throws IOException {
        if (Files.exists(file) && Files.size(file) > ROTATE_BYTES) {
            Files.move(file, file.resolveSibling(file.getFileName() + ".old"), REPLACE_EXISTING);
        }
        return new ServerLog(file, Files.exists(file) ? Files.size(file) : 0);
    }

    String text() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(start);
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** The server's own account of why it failed, with the remedy where one is known. */
    String failure(ServerBinary binary) throws IOException {
        String text = text();
        List<String> all = text.lines().filter(line -> !line.isBlank()).toList();
        List<String> errors =
                all.stream().filter(line -> line.contains("ERROR")).toList();
        List<String> quoted = errors.isEmpty()
                ? all.subList(Math.max(0, all.size() - QUOTED_LINES), all.size())
                : errors.subList(0, Math.min(QUOTED_LINES, errors.size()));
        String account = quoted.isEmpty() ? "It gave no reason." : String.join("\n", quoted);
        if (text.contains("Permission denied") || text.contains("errno: 13") || text.contains("Errcode: 13")) {
            return account + "\nAppArmor or SELinux may be keeping " + binary.path() + " out of this folder. "
                    + "Their rules go by the program's path or label, so allow the folder in the server's profile "
                    + "(/etc/apparmor.d/local/), or use a server that is not confined, with --mysqld.";
        }
        return account;
    }
}
