package org.shardscope.client.net;

import java.io.IOException;
import java.net.Socket;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.net.SshTunnel.NewHost;

/** Logs in to one SSH server, and sends it nothing secret until its key has been recognised. */
final class SshDialer implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final SshLogin login;
    private final KnownHosts knownHosts;
    private final SshHost host;
    private final NetworkPath via;
    private final SshKeys keys;
    private final SshClient client = SshClient.setUpDefaultClient();
    private final List<NamedFactory<Signature>> signatures;
    private volatile @Nullable PublicKey offered;
    private volatile boolean takesPassword;

    SshDialer(SshLogin login, NetworkPath via, KnownHosts knownHosts) throws ConnectFailure {
        this.login = login;
        this.via = via;
        host = login.host();
        this.knownHosts = knownHosts.and(host.knownIn());
        keys = SshKeys.of(login);
        host.agent()
                .filter(_ -> triesEveryKey())
                .ifPresent(agent -> client.setAgentFactory(
                        SshAgentClient.at(agent, key -> !host.onlyTheseKeys() || keys.names(key))));
        // Only the login counts: the library takes nothing from ~/.ssh by itself.
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, Duration.ofSeconds(10));
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        signatures = client.getSignatureFactories();
        // The signatures that a session takes for the server's key would also limit the user's.
        client.setUserAuthFactories(List.of(
                new UserAuthPublicKeyFactory(signatures),
                UserAuthKeyboardInteractiveFactory.INSTANCE,
                UserAuthPasswordFactory.INSTANCE));
        client.start();
    }

    private boolean triesEveryKey() {
        return login.key().isEmpty() && login.secret().isEmpty();
    }

    /** The question is put between two connections, so the user may take as long as they like. */
    ClientSession dial(NewHost question) throws ConnectFailure, InterruptedException {
        List<KnownHosts.Entry> known = knownHosts.of(host.knownAs());
        try {
            return logIn(known);
        } catch (IOException e) {
            PublicKey key = offered;
            if (key == null || recognises(known, key)) {
                throw failure(e, key != null);
            }
            String fingerprint = KeyUtils.getKeyType(key) + " " + KeyUtils.getFingerPrint(key);
            refuseIfContradicted(known, key, fingerprint);
            if (!question.trust(host.server(), fingerprint)) {
                throw new ConnectFailure(
                        ConnectStage.HANDSHAKE, "The SSH server's key is not trusted: " + fingerprint, e);
            }
            knownHosts.add(host.knownAs(), key);
            return dial((_, _) -> false);
        }
    }

    private ClientSession logIn(List<KnownHosts.Entry> known) throws IOException, InterruptedException {
        offered = null;
        // A server has keys of several kinds, and must be asked for the kind that it is known by.
        client.setSignatureFactories(signatures.stream()
                .filter(signature -> !signature.getName().contains("-cert-"))
                .sorted(Comparator.comparing(signature -> known.stream()
                        .noneMatch(entry -> KeyUtils.getKeyType(entry.key())
                                .equals(KeyUtils.getCanonicalKeyType(signature.getName())))))
                .toList());
        client.setServerKeyVerifier((_, _, key) -> {
            offered = key;
            return recognises(known, key);
        });
        Socket socket;
        try {
            socket = via.dial(host.server());
        } catch (ConnectFailure e) {
            throw new IOException(e);
        }
        ClientSession session = SshTransport.start(client, socket, this::identify);
        try {
            session.auth().verify(TIMEOUT);
            return session;
        } catch (IOException | RuntimeException e) {
            session.close(true);
            throw e;
        }
    }

    private void identify(ClientSession session) {
        session.setUsername(host.user());
        keys.usable().forEach(session::addPublicKeyIdentity);
        session.setPasswordIdentityProvider(_ -> {
            takesPassword = true;
            return login.key().isPresent() || login.secret().isEmpty() ? List.of() : List.of(login.secret());
        });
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

            return triesEveryKey()
                    ? new ConnectFailure.KeysRefused(
                            "The SSH server %s took no key of %s.".formatted(host.server(), host.user()),
                            keys.locked(),
                            takesPassword)
                    : new ConnectFailure(
                            ConnectStage.LOGIN,
                            "The SSH server refused the %s of %s."
                                    .formatted(login.key().isPresent() ? "key" : "password", host.user()),
                            e);
        }
        return new ConnectFailure(
                ConnectStage.REACH,
                "Cannot connect to the SSH server " + host.server() + ". "
                        + ConnectFailure.explaining(host.server(), e).getMessage(),
                e);
    }

    @Override
    public void close() {
        client.stop();
    }
}
