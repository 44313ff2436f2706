package org.shardscope.app.connections.profile;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Optional;
import org.shardscope.client.net.Tls;

/**
 * A service's TLS.
 *
 * @param key empty if the certificate's file holds the key too
 */
public record TlsSettings(Tls.Mode mode, String authorities, String serverName, String certificate, String key) {
    public static final TlsSettings VERIFIED = of(Tls.Mode.VERIFIED);

    public TlsSettings {
        mode = requireNonNullElse(mode, Tls.Mode.VERIFIED);
    }

    public static TlsSettings of(Tls.Mode mode) {
        return new TlsSettings(mode, "", "", "", "");
    }

    public Optional<Path> keyFile() {
        return TypedPath.of(key.isEmpty() ? certificate : key);
    }

    public Tls toTls(String passphrase) {
        if (mode == Tls.Mode.OFF) {
            return Tls.of(mode);
        }
        if (certificate.isEmpty() && !key.isEmpty()) {
            throw new IllegalArgumentException("A client key needs its certificate.");
        }
        if (!serverName.matches("[A-Za-z0-9.:-]*")) {
            throw new IllegalArgumentException("'" + serverName + "' is not a server's name.");
        }
        return new Tls(
                mode,
                TypedPath.of(authorities),
                Optional.of(serverName).filter(name -> !name.isEmpty()),
                TypedPath.of(certificate)
                        .map(chain -> new Tls.ClientCertificate(chain, keyFile().orElseThrow(), passphrase)));
    }
}
