package org.shardscope.app.connections.secret;

import java.util.Optional;
import org.shardscope.client.net.SshTunnel;

/** The questions that connecting raises. Each blocks its thread, which is never JavaFX's, until it is answered. */
public interface Prompts extends SshTunnel.NewHost {
    /**
     * A secret to ask for.
     *
     * @param refusal why the last answer did not do, or empty
     * @param saved whether the answer will go to the keychain
     */
    record Request(String connection, Secret secret, String refusal, boolean saved) {}

    /** Empty if the user cancels. */
    Optional<String> ask(Request request) throws InterruptedException;
}
