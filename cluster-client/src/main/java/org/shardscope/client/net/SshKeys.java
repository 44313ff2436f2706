package org.shardscope.client.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.util.security.SecurityUtils;

/**
 * The key files of one login.
 *
 * @param usable each key, after its certificate if it has one
 * @param locked the files that need a passphrase
 * @param named the public halves of all
 */
record SshKeys(List<KeyPair> usable, List<Path> locked, List<PublicKey> named) {

    static SshKeys of(SshLogin login) throws ConnectFailure {
        SshKeys keys = new SshKeys(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        if (login.key().isPresent()) {
            keys.add(login.key().get(), login.secret());
        } else if (login.secret().isEmpty()) {
            for (Path file : login.host().keys()) {
                // The settings may name only the public half of a key that the agent holds.
                Stream.of(file, Path.of(file + ".pub"))
                        .flatMap(half -> publicKey(half).stream())
                        .forEach(keys.named::add);
                try {
                    keys.add(file, "");
                } catch (ConnectFailure.LockedKey _) {
                    keys.locked.add(file);
                } catch (ConnectFailure _) {
                    // Like ssh, it goes on without a key that is missing or of another kind.
                }
            }
        }
        return keys;
    }

    boolean names(PublicKey key) {
        PublicKey bare = key instanceof OpenSshCertificate certificate ? certificate.getCertPubKey() : key;
        return KeyUtils.findMatchingKey(bare, named) != null;
    }

    private void add(Path file, String passphrase) throws ConnectFailure {
        KeyPair key = readKey(file, passphrase);
        publicKey(Path.of(file + "-cert.pub"))
                .ifPresent(certificate -> usable.add(new KeyPair(certificate, key.getPrivate())));
        usable.add(key);
        named.add(key.getPublic());
    }

    private static Optional<PublicKey> publicKey(Path file) {
        try {
            return Optional.of(KeyUtils.loadPublicKey(file));
        } catch (IOException | GeneralSecurityException | RuntimeException _) {
            return Optional.empty();
        }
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
}
