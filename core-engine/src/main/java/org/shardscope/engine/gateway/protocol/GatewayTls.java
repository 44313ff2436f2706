package org.shardscope.engine.gateway.protocol;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Date;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.engine.wire.Pem;

/** TLS for the clients that ask for it, under a certificate that is made once and that they may trust by its file. */
public final class GatewayTls {
    public static final String CERTIFICATE_FILE = "certificate.pem";

    private static final String KEY_FILE = "private-key.pem";

    private final Path folder;
    private @Nullable SSLContext context;

    public GatewayTls(Path folder) throws IOException {
        this.folder = folder;
        if (!Files.exists(folder.resolve(CERTIFICATE_FILE)) || !Files.exists(folder.resolve(KEY_FILE))) {
            generate();
        }
    }

    /** Takes over a socket, of which {@code consumed} was already read. */
    Socket accept(Socket socket, byte[] consumed) throws IOException {
        SSLSocket secure =
                (SSLSocket) context().getSocketFactory().createSocket(socket, new ByteArrayInputStream(consumed), true);
        secure.startHandshake();
        return secure;
    }

    private void generate() throws IOException {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();

            Files.deleteIfExists(folder.resolve(CERTIFICATE_FILE));
            writePem(KEY_FILE, "PRIVATE KEY", keys.getPrivate().getEncoded());
            writePem(CERTIFICATE_FILE, "CERTIFICATE", selfSigned(keys));
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IOException("cannot make the gateway's certificate", e);
        }
    }

    /** For localhost and 127.0.0.1. It never expires. */
    private static byte[] selfSigned(KeyPair keys) throws IOException, OperatorCreationException {
        X500Principal name = new X500Principal("CN=127.0.0.1, O=Shardscope");
        GeneralName[] hosts = {
            new GeneralName(GeneralName.dNSName, "localhost"), new GeneralName(GeneralName.iPAddress, "127.0.0.1")
        };
        return new JcaX509v3CertificateBuilder(
                        name,
                        new BigInteger(120, new SecureRandom()),
                        Date.from(Instant.parse("2020-01-01T00:00:00Z")),
                        Date.from(Instant.parse("9999-12-31T23:59:59Z")),
                        name,
                        keys.getPublic())
                .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(hosts))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                .getEncoded();
    }

    private void writePem(String file, String label, byte[] der) throws IOException {

        AtomicFile.writePrivate(folder.resolve(file), Pem.encode(label, der));
    }

    /** Made at first use, as loading TLS would slow every start. */
    private synchronized SSLContext context() throws IOException {
        if (context == null) {
            try (InputStream pem = Files.newInputStream(folder.resolve(CERTIFICATE_FILE))) {
                Certificate certificate =
                        CertificateFactory.getInstance("X.509").generateCertificate(pem);
                PrivateKey key = KeyFactory.getInstance("EC")
                        .generatePrivate(
                                new PKCS8EncodedKeySpec(Pem.decode(Files.readString(folder.resolve(KEY_FILE)))));
                char[] inMemoryOnly = "gateway".toCharArray();
                KeyStore store = KeyStore.getInstance("JKS");
                store.load(null, null);
                store.setKeyEntry("gateway", key, inMemoryOnly, new Certificate[] {certificate});
                KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                keys.init(store, inMemoryOnly);
                SSLContext made = SSLContext.getInstance("TLS");
                made.init(keys.getKeyManagers(), new TrustManager[0], null);
                context = made;
            } catch (GeneralSecurityException e) {
                throw new IOException("cannot read the gateway's certificate in " + folder, e);
            }
        }
        return context;
    }
}
