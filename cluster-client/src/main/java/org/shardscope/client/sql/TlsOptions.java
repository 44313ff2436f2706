package org.shardscope.client.sql;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Properties;

/** Puts a {@link Tls} into Connector/J's terms. */
final class TlsOptions {
    /** The store holds only public certificates, but the format wants a password. */
    private static final String STORE_PASSWORD = "certificates";

    private TlsOptions() {}

    static void add(Tls tls, Properties options) throws SqlFailure {
        options.setProperty("sslMode", tls instanceof Tls.Verified ? "VERIFY_IDENTITY" : "PREFERRED");
        // Without TLS, MySQL's default login needs the server's key, which is as unverified as the server.
        options.setProperty("allowPublicKeyRetrieval", Boolean.toString(tls instanceof Tls.Unverified));
        if (tls instanceof Tls.Verified(var authorities) && authorities.isPresent()) {
            options.setProperty(
                    "trustCertificateKeyStoreUrl",
                    keyStore(authorities.get()).toUri().toString());
            options.setProperty("trustCertificateKeyStoreType", "PKCS12");
            options.setProperty("trustCertificateKeyStorePassword", STORE_PASSWORD);
        }
    }

    /** Connector/J reads certificates only from a key store file. */
    private static Path keyStore(Path pemFile) throws SqlFailure {
        try (InputStream pem = Files.newInputStream(pemFile)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            Path file = Files.createTempFile("shardscope-trust", ".p12");
            file.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(file)) {
                store.store(out, STORE_PASSWORD.toCharArray());
            }
            return file;
        } catch (IOException | GeneralSecurityException e) {
            throw new SqlFailure("Cannot read certificates from " + pemFile + ": " + e, 0, false);
        }
    }
}
