package org.shardscope.client;

/** Where a service listens, and the account to use on it. An empty user means that it asks for none. */
public record Endpoint(String host, int port, String user, String password) {
    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** Leaves out the password, so that an endpoint is safe to log. */
    @Override
    public String toString() {
        return user + "@" + address();
    }
}
