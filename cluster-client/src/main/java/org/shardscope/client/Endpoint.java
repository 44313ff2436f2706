package org.shardscope.client;

import java.util.Optional;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.Tls;

/** Where a service listens, and the account to use on it. An empty user means that it asks for none. */
public record Endpoint(String host, int port, String user, String password, Tls tls) {
    /** With verified TLS, unless the host is loopback. */
    public Endpoint(String host, int port, String user, String password) {
        this(host, port, user, password, Tls.defaultFor(host));
    }

    public Endpoint with(Tls protection) {
        return new Endpoint(host, port, user, password, protection);
    }

    /** The same account at another address. What was protection enough for loopback does not carry it to another machine. */
    Endpoint beside(Address other) {
        if (other.host().equals(host)) {
            return new Endpoint(host, other.port(), user, password, tls);
        }
        boolean onlyForLoopback = !tls.required() && !Tls.defaultFor(host).required();
        Tls.Mode mode = onlyForLoopback ? Tls.defaultFor(other.host()).mode() : tls.mode();
        return new Endpoint(
                other.host(),
                other.port(),
                user,
                password,
                new Tls(mode, tls.authorities(), Optional.empty(), tls.client()));
    }

    public Address place() {
        return new Address(host, port);
    }

    public String address() {
        return place().toString();
    }

    /** What the service's certificate must name. */
    public String serverName() {
        return tls.serverName().orElse(host);
    }

    /** Leaves out the password, so that an endpoint is safe to log. */
    @Override
    public String toString() {
        return user + "@" + address();
    }
}
