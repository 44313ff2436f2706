package org.shardscope.client.net;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.OptionalInt;

/**
 * An SSH server as it is typed for ssh: {@code [user@]host[:port]}, where the host may be an alias.
 *
 * @param user empty if none was given
 */
public record SshDestination(String user, String host, OptionalInt port) {

    public static SshDestination parse(String typed) {
        String text = typed.strip().replaceFirst("^ssh://", "");
        int at = text.lastIndexOf('@');
        if (text.lastIndexOf(':', at) >= 0) {
            // It would be saved with the address, and be on ssh's command line.
            throw new IllegalArgumentException("Give an SSH server as user@host:port, with no password.");
        }
        String place = text.substring(at + 1);
        Address address = Address.parse(place, SshHost.PORT);
        if (address.host().startsWith("-")) {
            throw new IllegalArgumentException("'" + place + "' is not a host, or host:port.");
        }
        return new SshDestination(
                text.substring(0, Math.max(0, at)),
                address.host(),
                place.matches(".*:\\d+") ? OptionalInt.of(address.port()) : OptionalInt.empty());
    }

    /** Reads a list with commas, as {@code ssh -J} does. */
    public static List<SshDestination> parseAll(String typed) {
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(typed)
                .map(SshDestination::parse)
                .toList();
    }

    public SshDestination orUser(String other) {
        return user.isEmpty() ? new SshDestination(other, host, port) : this;
    }

    /** With nothing taken from the user's SSH settings. */
    public SshHost plain() {
        if (user.isEmpty()) {
            throw new IllegalArgumentException("The SSH server " + host + " needs a user.");
        }
        return SshHost.plain(new Address(host, port.orElse(SshHost.PORT)), user);
    }
}
