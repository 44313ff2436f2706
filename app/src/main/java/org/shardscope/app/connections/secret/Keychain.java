package org.shardscope.app.connections.secret;

import java.util.Optional;

/** A store of secrets that outlasts the app. Calls may block while the system asks the user to unlock it. */
public interface Keychain {
    /** A system without one. */
    Keychain NONE = new Keychain() {
        @Override
        public boolean available() {
            return false;
        }

        @Override
        public Optional<String> find(String account) {
            return Optional.empty();
        }

        @Override
        public boolean store(String account, String value) {
            return false;
        }

        @Override
        public void delete(String account) {}
    };

    boolean available();

    Optional<String> find(String account);

    /** Returns whether it was stored. */
    boolean store(String account, String value);

    void delete(String account);
}
