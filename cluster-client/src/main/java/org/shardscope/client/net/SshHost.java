package org.shardscope.client.net;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * An account on an SSH server, and what may prove it without a question.
 *
 * @param keys files of private keys
 * @param agent the socket of an ssh-agent
 * @param onlyTheseKeys whether the agent's other keys are left out, since a server allows only a few tries
 * @param knownAs its name among the known hosts
 * @param knownIn more files of known hosts
 */
public record SshHost(
        Address server,
        String user,
        List<Path> keys,
        Optional<Path> agent,
        boolean onlyTheseKeys,
        Address knownAs,
        List<Path> knownIn) {
    public static final int PORT = 22;

    /** With nothing taken from the user's SSH settings. */
    public static SshHost plain(Address server, String user) {
        return new SshHost(server, user, List.of(), Optional.empty(), false, server, List.of());
    }

    @Override
    public String toString() {
        return user + "@" + server;
    }
}
