package org.shardscope.app.connections;

import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.OutputEncryptor;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority that writes its PEM files into a folder. */
final class Authority {
    record Issued(Path certificate, Path key) {}

    private final Path folder;
    private final X500Name name;
    private final KeyPair keys;
    private final Path certificate;
    private int serial;

    Authority(Path folder, String title) throws Exception {
        this.folder = folder;
        keys = newKeys();
        name = new X500Name("CN=" + title);
        certificate = sign(
                title, draft(name, keys).addExtension(Extension.basicConstraints, true, new BasicConstraints(true)));
    }

    Path certificate() {
        return certificate;
    }

    /** The key is encrypted unless the passphrase is empty. */
    Issued issue(String host, String passphrase) throws Exception {
        KeyPair own = newKeys();
        GeneralNames names = new GeneralNames(new GeneralName(GeneralName.dNSName, host));
        OutputEncryptor lock = passphrase.isEmpty()
                ? null
                : new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                        .setProvider(new BouncyCastleProvider())
                        .setPassword(passphrase.toCharArray())
                        .build();
        return new Issued(
                sign(
                        host,
                        draft(new X500Name("CN=" + host), own)
                                .addExtension(Extension.subjectAlternativeName, false, names)),
                write(host + ".key", new JcaPKCS8Generator(own.getPrivate(), lock)));
    }

    private static KeyPair newKeys() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }

    private X509v3CertificateBuilder draft(X500Name subject, KeyPair subjectKeys) {
        Instant now = Instant.now();
        return new JcaX509v3CertificateBuilder(
                name,
                BigInteger.valueOf(++serial),
                Date.from(now.minus(Duration.ofDays(1))),
                Date.from(now.plus(Duration.ofDays(1))),
                subject,
                subjectKeys.getPublic());
    }

    private Path sign(String title, X509v3CertificateBuilder draft) throws Exception {
        return write(
                title + ".pem", draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
    }

    private Path write(String file, Object content) throws Exception {
        try (Writer out = Files.newBufferedWriter(folder.resolve(file));
                JcaPEMWriter pem = new JcaPEMWriter(out)) {
            pem.writeObject(content);
        }
        return folder.resolve(file);
    }
}
