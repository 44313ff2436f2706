package org.shardscope.client.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.net.SshTunnel.NewHost;

/** Logs in to one SSH server, and sends it nothing secret until its key has been recognised. */
final class SshDialer implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final SshLogin login;
    private final KnownHosts knownHosts;
    private final Optional<KeyPair> identity;
    private final SshClient client = SshClient.setUpDefaultClient();
    private final List<NamedFactory<Signature>> signatures;
    private volatile @Nullable PublicKey offered;

    SshDialer(SshLogin login, KnownHosts knownHosts) throws ConnectFailure {
        this.login = login;
        this.knownHosts = knownHosts;
        identity = login.key().isPresent() ? Optional.of(readKey(login.key().get(), login.secret())) : Optional.empty();
        // Only the login counts: nothing is taken from ~/.ssh unasked.
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, Duration.ofSeconds(10));
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        signatures = client.getSignatureFactories().stream()
                .filter(signature -> !signature.getName().contains("-cert-"))
                .toList();
        client.start();
    }

    private static KeyPair readKey(Path file, String passphrase) throws ConnectFailure {
        byte[] text = PemReader.text(file).getBytes(UTF_8);
        AtomicBoolean encrypted = new AtomicBoolean();
        try {
            Iterable<KeyPair> keys = SecurityUtils.loadKeyPairIdentities(
                    null, NamedResource.ofName(file.toString()), new ByteArrayInputStream(text), (_, _, _) -> {
                        encrypted.set(true);
                        return passphrase;
                    });
            if (keys == null || !keys.iterator().hasNext()) {
                throw new ConnectFailure(
                        ConnectStage.FILES, file + " holds no private key in OpenSSH's or PEM form.", null);
            }
            return keys.iterator().next();
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw encrypted.get()
                    ? PemReader.locked(file, passphrase)
                    : new ConnectFailure(ConnectStage.FILES, file + " holds a key that cannot be used.", e);
        }
    }

    /** The question is put between two connections, so the user may take as long as they like. */
    ClientSession dial(NewHost question) throws ConnectFailure, InterruptedException {
        List<KnownHosts.Entry> known = knownHosts.of(login.server());
        try {
            return logIn(known);
        } catch (IOException e) {
            PublicKey key = offered;
            if (key == null || recognises(known, key)) {
                throw failure(e, key != null);
            }
            String fingerprint = KeyUtils.getKeyType(key) + " " + KeyUtils.getFingerPrint(key);
            refuseIfContradicted(known, key, fingerprint);
            if (!question.trust(login.server(), fingerprint)) {
                throw new ConnectFailure(
                        ConnectStage.HANDSHAKE, "The SSH server's key is not trusted: " + fingerprint, e);
            }
            knownHosts.add(login.server(), key);
            return dial((_, _) -> false);
        }
    }

    private ClientSession logIn(List<KnownHosts.Entry> known) throws IOException {
        offered = null;
        // A server has keys of several kinds, and must be asked for the kind that it is known by.
        client.setSignatureFactories(signatures.stream()
                .sorted(Comparator.comparing(signature -> known.stream()
                        .noneMatch(entry -> KeyUtils.getKeyType(entry.key())
                                .equals(KeyUtils.getCanonicalKeyType(signature.getName())))))
                .toList());
        client.setServerKeyVerifier((_, _, key) -> {
            offered = key;
            return recognises(known, key);
        });
        ClientSession session = client.connect(
                        login.user(), login.server().host(), login.server().port())
                .verify(TIMEOUT)
                .getSession();
        try {
            identity.ifPresentOrElse(session::addPublicKeyIdentity, () -> session.addPasswordIdentity(login.secret()));
            session.auth().verify(TIMEOUT);
            return session;
        } catch (IOException | RuntimeException e) {
            session.close(true);
            throw e;
        }
    }

    private static boolean recognises(List<KnownHosts.Entry> known, PublicKey key) {
        List<KnownHosts.Entry> same =
                known.stream().filter(entry -> entry.is(key)).toList();
        return !same.isEmpty() && same.stream().noneMatch(KnownHosts.Entry::revoked);
    }

    private static void refuseIfContradicted(List<KnownHosts.Entry> known, PublicKey key, String fingerprint)
            throws ConnectFailure {
        for (KnownHosts.Entry entry : known) {
            if (entry.revoked() && entry.is(key)) {
                throw new ConnectFailure(
                        ConnectStage.HANDSHAKE, "The SSH server's key is revoked in " + entry.file() + ".", null);
            }
        }
        for (KnownHosts.Entry entry : known) {
            if (!entry.revoked()) {
                throw new ConnectFailure(
                        ConnectStage.HANDSHAKE,
                        ("The SSH server's key has changed, so someone may be posing as it. It now shows %s. "
                                        + "If its operator confirms that key, remove the old one from %s.")
                                .formatted(fingerprint, entry.file()),
                        null);
            }
        }
    }

    private ConnectFailure failure(IOException e, boolean recognised) {
        if (recognised
                && e instanceof SshException refusal
                && refusal.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
            String secret = identity.isPresent() ? "key" : "password";
            return new ConnectFailure(
                    ConnectStage.LOGIN, "The SSH server refused the " + secret + " of " + login.user() + ".", e);
        }
        return new ConnectFailure(
                ConnectStage.REACH,
                "Cannot connect to the SSH server " + login.server() + ". "
                        + Diagnosis.of(login.server(), e).getMessage(),
                e);
    }

    @Override
    public void close() {
        client.stop();
    }
}
