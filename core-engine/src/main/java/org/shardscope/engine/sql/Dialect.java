package org.shardscope.engine.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;

/** What decides how SQL text is read. {@code version} is as in a version comment: 80400, 101106. */
public record Dialect(Server server, int version, Set<Mode> modes) {
    public static final Dialect MARIADB = new Dialect(Server.MARIADB, 101100, Set.of());
    public static final Dialect MYSQL = new Dialect(Server.MYSQL, 80400, Set.of());
    public static final Dialect DEFAULT = MYSQL;

    private static final Pattern VERSION = Pattern.compile("(?:5\\.5\\.5-)?(\\d{1,2})\\.(\\d{1,2})\\.(\\d{1,2})");

    public enum Server {
        MYSQL,
        MARIADB
    }

    /** The flags of sql_mode that change syntax. */
    public enum Mode {
        ANSI_QUOTES,
        NO_BACKSLASH_ESCAPES,
        PIPES_AS_CONCAT,
        HIGH_NOT_PRECEDENCE,
        IGNORE_SPACE
    }

    public Dialect {
        modes = Set.copyOf(modes);
    }

    public static Dialect of(ServerKind kind) {
        return kind == ServerKind.MARIADB ? MARIADB : MYSQL;
    }

    /** From what {@code VERSION()} gives, such as "10.11.6-MariaDB-0+deb12u1". */
    public static Dialect ofVersion(String serverVersion) {
        Matcher parts = VERSION.matcher(serverVersion);
        if (!parts.lookingAt()) {
            throw new IllegalArgumentException("Not a server version: " + serverVersion);
        }
        int version = Integer.parseInt(parts.group(1)) * 10_000
                + Integer.parseInt(parts.group(2)) * 100
                + Integer.parseInt(parts.group(3));
        return new Dialect(serverVersion.contains("MariaDB") ? Server.MARIADB : Server.MYSQL, version, Set.of());
    }

    /** From what {@code @@sql_mode} gives, where the server has already spelt out combinations such as ANSI. */
    public Dialect withSqlMode(String sqlMode) {
        List<String> flags = List.of(sqlMode.toUpperCase(Locale.ROOT).split(",", -1));
        return new Dialect(
                server,
                version,
                Stream.of(Mode.values())
                        .filter(mode -> flags.contains(mode.name()))
                        .collect(Collectors.toSet()));
    }

    public boolean has(Mode mode) {
        return modes.contains(mode);
    }

    public boolean isMariaDb() {
        return server == Server.MARIADB;
    }
}
