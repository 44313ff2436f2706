package org.shardscope.client.sql;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Optional;

/** How a session protects its connection. */
public sealed interface Tls {
    /** Encrypts if the server offers it, without checking who the server is. */
    record Unverified() implements Tls {}

    /**
     * Requires encryption, and a certificate that names the host.
     *
     * @param authorities a PEM file of the certificates to trust, in place of the JDK's
     */
    record Verified(Optional<Path> authorities) implements Tls {}

    /** Verified, unless the host is loopback. No name is looked up, since the answer could be forged. */
    static Tls defaultFor(String host) {
        return isLoopback(host) ? new Unverified() : new Verified(Optional.empty());
    }

    private static boolean isLoopback(String host) {
        try {
            return host.equalsIgnoreCase("localhost")
                    || InetAddress.ofLiteral(host).isLoopbackAddress();
        } catch (IllegalArgumentException notAnAddress) {
            return false;
        }
    }
}
