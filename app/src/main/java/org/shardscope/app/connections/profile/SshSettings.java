package org.shardscope.app.connections.profile;

import java.nio.file.Path;
import java.util.Optional;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.SshLogin;

/**
 * The SSH server to go through.
 *
 * @param key empty to log in with a password
 */
public record SshSettings(String address, String user, String key) {
    private static final int PORT = 22;

    public Optional<Path> keyFile() {
        return TypedPath.of(key);
    }

    public SshLogin login(String secret) {
        if (address.isEmpty() || user.isEmpty()) {
            throw new IllegalArgumentException("The SSH tunnel needs a server and a user.");
        }
        return new SshLogin(Address.parse(address, PORT), user, keyFile(), secret);
    }
}
