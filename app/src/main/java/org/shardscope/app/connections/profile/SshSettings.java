package org.shardscope.app.connections.profile;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.client.net.SshDestination;

/**
 * The SSH server to go through, or the command that takes its place.
 *
 * @param address a host, or with {@code useConfig} an alias
 * @param key empty for the usual keys and the agent with {@code useConfig}, and else for a password
 * @param jumps the servers before it, as for {@code ssh -J}
 * @param useConfig whether {@code ~/.ssh/config}, the usual keys and the agent count
 * @param command as {@link org.shardscope.client.net.CommandTunnel} runs it; if there is one, the rest is not used
 */
public record SshSettings(
        String address,
        String user,
        String key,
        String jumps,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean useConfig,
        String command) {
    public static final SshSettings NEW = new SshSettings("", "", "", "", true, "");

    public static SshSettings ofCommand(String command) {
        return new SshSettings("", "", "", "", false, command);
    }

    public Optional<Path> keyFile() {
        return TypedPath.of(key);
    }

    public SshDestination destination() {
        return SshDestination.parse(address).orUser(user);
    }

    public void check() {
        if (!command.isEmpty()) {
            if (!command.contains("%p")) {
                throw new IllegalArgumentException(
                        "The tunnel command needs %p for the port, and usually %h for the host.");
            }
            return;
        }
        if (address.isEmpty()) {
            throw new IllegalArgumentException("The tunnel needs an SSH server or a command.");
        }
        var _ = keyFile();
        Stream.concat(Stream.of(destination()), SshDestination.parseAll(jumps).stream())
                .filter(_ -> !useConfig)
                .forEach(SshDestination::plain);
    }
}
