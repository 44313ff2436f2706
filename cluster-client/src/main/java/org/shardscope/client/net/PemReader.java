package org.shardscope.client.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8DecryptorProviderBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;

/** Reads certificates and private keys in the forms that OpenSSL writes. */
final class PemReader {
    private static final int MAX_BYTES = 4 << 20;

    private PemReader() {}

    static List<X509Certificate> certificates(Path file) throws ConnectFailure {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Object entry : entries(file)) {
            if (entry instanceof X509CertificateHolder holder) {
                try {
                    certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
                } catch (CertificateException e) {
                    throw new ConnectFailure(ConnectStage.FILES, file + " holds a damaged certificate.", e);
                }
            }
        }
        if (certificates.isEmpty()) {
            throw new ConnectFailure(ConnectStage.FILES, file + " holds no PEM certificate.", null);
        }
        return certificates;
    }

    static PrivateKey privateKey(Path file, String passphrase) throws ConnectFailure {
        for (Object entry : entries(file)) {
            PrivateKeyInfo key =
                    switch (entry) {
                        case PrivateKeyInfo plain -> plain;
                        case PEMKeyPair pair -> pair.getPrivateKeyInfo();
                        case PEMEncryptedKeyPair _, PKCS8EncryptedPrivateKeyInfo _ -> decrypt(file, entry, passphrase);
                        default -> null;
                    };
            if (key != null) {
                try {
                    return new JcaPEMKeyConverter().getPrivateKey(key);
                } catch (IOException e) {
                    throw new ConnectFailure(
                            ConnectStage.FILES, file + " holds a key of a kind that cannot be used.", e);
                }
            }
        }
        throw new ConnectFailure(ConnectStage.FILES, file + " holds no PEM private key.", null);
    }

    private static PrivateKeyInfo decrypt(Path file, Object entry, String passphrase) throws ConnectFailure {
        try {
            if (entry instanceof PEMEncryptedKeyPair pair) {
                return pair.decryptKeyPair(new BcPEMDecryptorProvider(passphrase.toCharArray()))
                        .getPrivateKeyInfo();
            }
            return ((PKCS8EncryptedPrivateKeyInfo) entry)
                    .decryptPrivateKeyInfo(new JceOpenSSLPKCS8DecryptorProviderBuilder()
                            .setProvider(new BouncyCastleProvider())
                            .build(passphrase.toCharArray()));
        } catch (IOException | PKCSException | OperatorCreationException | IllegalArgumentException _) {
            throw locked(file, passphrase);
        }
    }

    static ConnectFailure locked(Path file, String passphrase) {
        return new ConnectFailure.LockedKey(
                passphrase.isEmpty() ? file + " needs a passphrase." : "The passphrase does not open " + file + ".");
    }

    private static List<Object> entries(Path file) throws ConnectFailure {
        try (PEMParser parser = new PEMParser(new StringReader(text(file)))) {
            List<Object> entries = new ArrayList<>();
            for (Object entry = parser.readObject(); entry != null; entry = parser.readObject()) {
                entries.add(entry);
            }
            return entries;
        } catch (IOException | IllegalStateException e) {
            throw new ConnectFailure(ConnectStage.FILES, file + " is damaged, or is not a PEM file.", e);
        }
    }

    /** Without a byte order mark or indentation, either of which would hide a BEGIN line. */
    static String text(Path file) throws ConnectFailure {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new ConnectFailure(
                        ConnectStage.FILES, file + " is too large to be a certificate or a key.", null);
            }
            return new String(Files.readAllBytes(file), UTF_8).replaceAll("(?m)^[\uFEFF \t]+", "");
        } catch (NoSuchFileException e) {
            throw new ConnectFailure(ConnectStage.FILES, "There is no file " + file + ".", e);
        } catch (IOException e) {
            throw new ConnectFailure(ConnectStage.FILES, file + " cannot be read.", e);
        }
    }
}
