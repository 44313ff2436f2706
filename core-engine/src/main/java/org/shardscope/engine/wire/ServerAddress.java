package org.shardscope.engine.wire;

/** Where a server listens and how to log in. An empty {@code database} selects none. */
public record ServerAddress(String host, int port, String user, String password, String database) {
    /** Leaves the password out. */
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
