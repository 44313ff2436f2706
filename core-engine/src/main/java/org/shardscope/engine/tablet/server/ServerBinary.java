package org.shardscope.engine.tablet.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.service.EngineException;

/** An installed {@code mariadbd} or {@code mysqld}; {@code version} is like {@code 10.11.6}. */
public record ServerBinary(Path path, ServerKind kind, String version) {
    private static final Pattern VERSION = Pattern.compile("Ver ((\\d+)\\.(\\d+)\\.\\d+)");
    private static final List<String> USUAL_FOLDERS = List.of(
            "/usr/sbin",
            "/usr/libexec",
            "/usr/local/sbin",
            "/usr/local/bin",
            "/usr/local/mysql/bin",
            "/opt/homebrew/bin");

    /** Looks on the PATH and in the usual folders, for MariaDB first. */
    public static ServerBinary find() {
        return at(
                findProgram("mariadbd")
                        .or(() -> findProgram("mysqld"))
                        .orElseThrow(
                                () -> new EngineException(
                                        "No database server was found. Install MariaDB 10.11 or later "
                                                + "(mariadb-server-core and mariadb-client-core on Debian) or MySQL 8.0 or later, or name one with --mysqld.")));
    }

    public static ServerBinary at(Path path) {
        if (!isProgram(path)) {
            throw new EngineException(path + " is not a program. Give the path of a mariadbd or mysqld.");
        }
        try {
            Path real = path.toRealPath();
            Process process = new ProcessBuilder(real.toString(), "--no-defaults", "--version")
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            return parse(real, new String(process.getInputStream().readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new EngineException("Cannot run " + path + ": " + e.getMessage(), e);
        }
    }

    static ServerBinary parse(Path path, String versionOutput) {
        Matcher found = VERSION.matcher(versionOutput);
        if (!found.find()) {
            throw new EngineException(path + " is not a MariaDB or MySQL server. Asked for its version, it said: "
                    + versionOutput.lines().findFirst().orElse("nothing"));
        }
        ServerKind kind = versionOutput.startsWith("-MariaDB", found.end()) ? ServerKind.MARIADB : ServerKind.MYSQL;
        ServerBinary binary = new ServerBinary(path, kind, found.group(1));
        int series = Integer.parseInt(found.group(2)) * 100 + Integer.parseInt(found.group(3));
        if (series < (kind == ServerKind.MARIADB ? 1011 : 800)) {
            throw new EngineException(
                    path + " is " + binary + ". Shardscope needs MariaDB 10.11 or later, or MySQL 8.0 or later.");
        }
        return binary;
    }

    public static Optional<Path> findProgram(String name) {
        String searchPath = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.concat(Arrays.stream(searchPath.split(File.pathSeparator)), USUAL_FOLDERS.stream())
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, name))
                .filter(ServerBinary::isProgram)
                .findFirst();
    }

    static boolean isProgram(Path path) {
        return Files.isRegularFile(path) && Files.isExecutable(path);
    }

    /** The folder that holds the server's {@code bin} and {@code share}. */
    Path baseDirectory() {
        return path.resolveSibling("..").normalize();
    }

    /** The first two numbers of the version. Servers of one series can open each other's files. */
    public String series() {
        return version.substring(0, version.lastIndexOf('.'));
    }

    @Override
    public String toString() {
        return (kind == ServerKind.MARIADB ? "MariaDB " : "MySQL ") + version;
    }
}
