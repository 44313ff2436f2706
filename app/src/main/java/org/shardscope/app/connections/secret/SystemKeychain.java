package org.shardscope.app.connections.secret;

import com.github.javakeyring.BackendNotSupportedException;
import com.github.javakeyring.Keyring;
import com.github.javakeyring.PasswordAccessException;
import com.google.common.base.Suppliers;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.function.Supplier;

/** The macOS Keychain, the Windows Credential Manager, or on Linux the Secret Service or KWallet. */
public final class SystemKeychain implements Keychain {
    private static final System.Logger LOG = System.getLogger(SystemKeychain.class.getName());
    private static final String SERVICE = "Shardscope";

    private final Supplier<Optional<Keyring>> keyring = Suppliers.memoize(SystemKeychain::connect);

    private interface Use<T> {
        T on(Keyring keyring) throws PasswordAccessException;
    }

    /** Where there is none, the library has no fallback: it writes no file. */
    private static Optional<Keyring> connect() {
        try {
            return Optional.of(Keyring.create());
        } catch (BackendNotSupportedException | RuntimeException | LinkageError e) {
            LOG.log(Level.DEBUG, "There is no system keychain", e);
            return Optional.empty();
        }
    }

    @Override
    public boolean available() {
        return keyring.get().isPresent();
    }

    @Override
    public Optional<String> find(String account) {
        return use(store -> store.getPassword(SERVICE, account));
    }

    /** Reads it back, because the Linux backends do not report a write that failed. */
    @Override
    public boolean store(String account, String value) {
        return use(store -> {
                    store.setPassword(SERVICE, account, value);
                    return store.getPassword(SERVICE, account);
                })
                .equals(Optional.of(value));
    }

    @Override
    public void delete(String account) {
        var _ = use(store -> {
            store.deletePassword(SERVICE, account);
            return account;
        });
    }

    /** The library throws alike for a missing entry and for a keychain that stays locked. */
    private synchronized <T> Optional<T> use(Use<T> use) {
        Optional<Keyring> store = keyring.get();
        try {
            return store.isEmpty() ? Optional.empty() : Optional.ofNullable(use.on(store.get()));
        } catch (PasswordAccessException | RuntimeException e) {
            LOG.log(Level.DEBUG, "The keychain answered with " + e.getClass().getSimpleName());
            return Optional.empty();
        }
    }
}
