package org.shardscope.app.connections.secret;

import java.util.Optional;
import org.shardscope.client.net.Address;

/** Asks at the terminal. Without one, as in a script, no secret is given and no new server is trusted. */
public final class TerminalPrompts implements Prompts {
    @Override
    public Optional<String> ask(Request request) {
        return Optional.ofNullable(System.console())
                .map(console -> console.readPassword(
                        "%s: ", (request.refusal() + "\n" + request.secret().label()).strip()))
                .map(String::new);
    }

    @Override
    public boolean trust(Address server, String fingerprint) {
        return Optional.ofNullable(System.console())
                .map(console -> console.readLine(
                        "The SSH server %s shows the new key %s. Trust it (yes/no)? ", server, fingerprint))
                .filter(answer -> answer.strip().equalsIgnoreCase("yes"))
                .isPresent();
    }
}
