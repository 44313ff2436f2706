package org.shardscope.client.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Optional;

/**
 * A result column: its label, the name of its SQL type, and how its values are written.
 *
 * @param origin the table's column that it shows, unless it is computed
 */
public record ResultColumn(String name, String type, Kind kind, Optional<Origin> origin) {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    public enum Kind {
        NUMBER,
        /** Bytes with no character set, written as {@code 0x} and upper-case hex. */
        BINARY,
        TEXT
    }

    public record Origin(String database, String table, String column) {}

    public ResultColumn(String name, String type, Kind kind) {
        this(name, type, kind, Optional.empty());
    }

    /** A value of this column as text. */
    public String text(byte[] value) {
        return kind == Kind.BINARY ? "0x" + HEX.formatHex(value) : new String(value, UTF_8);
    }
}
