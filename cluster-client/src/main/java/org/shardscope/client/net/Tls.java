package org.shardscope.client.net;

import java.nio.file.Path;
import java.util.Optional;

/**
 * How a connection is protected.
 *
 * @param authorities a PEM file of the certificates to trust, in place of the JDK's
 * @param serverName what the server's certificate must name, in place of the host
 */
public record Tls(
        Mode mode, Optional<Path> authorities, Optional<String> serverName, Optional<ClientCertificate> client) {
    public enum Mode {
        /** Requires encryption, and a trusted certificate that names the server. */
        VERIFIED,
        /** Requires encryption, but accepts any certificate. */
        UNVERIFIED,
        /** Encrypts, unverified, if a MySQL server offers it. gRPC has no such offer, and stays plain. */
        IF_OFFERED,
        OFF
    }

    /** PEM files, which may be one and the same. The passphrase is empty for a key that is not encrypted. */
    public record ClientCertificate(Path chain, Path key, String passphrase) {
        @Override
        public String toString() {
            return chain.toString();
        }
    }

    public static Tls of(Mode mode) {
        return new Tls(mode, Optional.empty(), Optional.empty(), Optional.empty());
    }

    public static Tls verifiedBy(Path authorities) {
        return new Tls(Mode.VERIFIED, Optional.of(authorities), Optional.empty(), Optional.empty());
    }

    /** Verified, unless the host is loopback. */
    public static Tls defaultFor(String host) {
        return of(Address.isLoopback(host) ? Mode.IF_OFFERED : Mode.VERIFIED);
    }

    public boolean required() {
        return mode == Mode.VERIFIED || mode == Mode.UNVERIFIED;
    }
}
