package org.shardscope.client.net;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** What a {@link Tls} names, read into memory: a private key is never copied to another file. */
public record TlsMaterial(List<KeyManager> keys, List<TrustManager> trust) {
    /** The store never leaves memory, but its format wants a password. */
    private static final char[] STORE_PASSWORD = "memory".toCharArray();

    public static TlsMaterial read(Tls tls) throws ConnectFailure {
        try {
            return new TlsMaterial(keys(tls), trust(tls));
        } catch (GeneralSecurityException | IOException e) {
            throw new ConnectFailure(ConnectStage.FILES, "The certificates cannot be used: " + e.getMessage(), e);
        }
    }

    public SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.toArray(KeyManager[]::new), trust.toArray(TrustManager[]::new), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has TLS", e);
        }
    }

    /** Does a client's handshake, in which a verified server must have this name. */
    public SSLSocket secure(Socket plain, String serverName, int port) throws IOException {
        SSLSocket secured = (SSLSocket) context().getSocketFactory().createSocket(plain, serverName, port, true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);
        secured.startHandshake();
        return secured;
    }

    private static List<KeyManager> keys(Tls tls) throws ConnectFailure, GeneralSecurityException, IOException {
        if (tls.client().isEmpty()) {
            return List.of();
        }
        Tls.ClientCertificate client = tls.client().get();
        PrivateKey key = PemReader.privateKey(client.key(), client.passphrase());
        List<X509Certificate> chain = PemReader.certificates(client.chain());
        if (!belongTogether(key, chain.getFirst())) {
            throw new ConnectFailure(
                    ConnectStage.FILES, client.key() + " is not the key of " + client.chain() + ".", null);
        }
        KeyStore store = emptyStore();
        store.setKeyEntry("client", key, STORE_PASSWORD, chain.toArray(X509Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, STORE_PASSWORD);
        return List.of(factory.getKeyManagers());
    }

    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature proof = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC", "ECDSA" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        proof.initSign(key);
        byte[] signed = proof.sign();
        try {
            proof.initVerify(certificate.getPublicKey());
            return proof.verify(signed);
        } catch (InvalidKeyException | SignatureException _) {
            return false;
        }
    }

    private static List<TrustManager> trust(Tls tls) throws ConnectFailure, GeneralSecurityException, IOException {
        if (tls.mode() != Tls.Mode.VERIFIED) {
            return List.of(new AnyServer());
        }
        KeyStore store = null;
        if (tls.authorities().isPresent()) {
            store = emptyStore();
            for (X509Certificate authority :
                    PemReader.certificates(tls.authorities().get())) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return List.of(factory.getTrustManagers());
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    /** For the modes that encrypt without verifying. */
    private static final class AnyServer extends X509ExtendedTrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
