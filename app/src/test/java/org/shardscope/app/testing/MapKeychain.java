package org.shardscope.app.testing;

import java.util.Map;
import java.util.Optional;
import org.shardscope.app.connections.secret.Keychain;

/** A keychain in memory, whose entries a test can read. */
public record MapKeychain(Map<String, String> entries) implements Keychain {
    @Override
    public boolean available() {
        return true;
    }

    @Override
    public Optional<String> find(String account) {
        return Optional.ofNullable(entries.get(account));
    }

    @Override
    public boolean store(String account, String value) {
        entries.put(account, value);
        return true;
    }

    @Override
    public void delete(String account) {
        entries.remove(account);
    }
}
