package org.shardscope.client.net;

import java.nio.file.Path;
import java.util.Optional;

/**
 * One try at logging in.
 *
 * @param key the only key to use; with none and no secret, the host's own keys and its agent are tried
 * @param secret the key's passphrase, or with no key the account's password
 */
public record SshLogin(SshHost host, Optional<Path> key, String secret) {
    @Override
    public String toString() {
        return host.toString();
    }
}
