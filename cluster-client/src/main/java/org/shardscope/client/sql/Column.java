package org.shardscope.client.sql;

/** A result column: its label, the name of its SQL type, and how its values are written. */
public record Column(String name, String type, Kind kind) {
    public enum Kind {
        NUMBER,
        /** Bytes with no character set, written as {@code 0x} and upper-case hex. */
        BINARY,
        TEXT
    }
}
