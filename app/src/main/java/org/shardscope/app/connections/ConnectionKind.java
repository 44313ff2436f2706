package org.shardscope.app.connections;

/** What lies behind a connection. */
public enum ConnectionKind {
    LOCAL("Local cluster"),
    VITESS("Vitess"),
    PLAIN("MySQL or MariaDB");

    private final String label;

    ConnectionKind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
