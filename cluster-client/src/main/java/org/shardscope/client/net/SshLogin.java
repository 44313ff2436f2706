package org.shardscope.client.net;

import java.nio.file.Path;
import java.util.Optional;

/**
 * An account on an SSH server.
 *
 * @param secret the key's passphrase, or with no key the account's password
 */
public record SshLogin(Address server, String user, Optional<Path> key, String secret) {
    @Override
    public String toString() {
        return user + "@" + server;
    }
}
