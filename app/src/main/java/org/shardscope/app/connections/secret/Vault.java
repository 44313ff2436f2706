package org.shardscope.app.connections.secret;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The secrets that are known: in memory until the app closes, and in the keychain where a profile allows it. */
public final class Vault {
    private final Map<Secret, String> memory = new ConcurrentHashMap<>();
    private final Keychain keychain;

    public Vault(Keychain keychain) {
        this.keychain = keychain;
    }

    public boolean hasKeychain() {
        return keychain.available();
    }

    public Optional<String> find(Secret secret, boolean useKeychain) {
        return Optional.ofNullable(memory.get(secret))
                .or(() -> useKeychain ? keychain.find(secret.account()) : Optional.empty());
    }

    /** Returns whether it will outlast the app. */
    public boolean keep(Secret secret, String value, boolean useKeychain) {
        memory.put(secret, value);
        return useKeychain && keychain.store(secret.account(), value);
    }

    public void forget(Secret secret, boolean useKeychain) {
        memory.remove(secret);
        if (useKeychain) {
            keychain.delete(secret.account());
        }
    }
}
