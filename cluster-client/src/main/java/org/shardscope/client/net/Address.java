package org.shardscope.client.net;

import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and a port. */
public record Address(String host, int port) {
    private static final int LAST_PORT = 65_535;
    private static final Pattern TYPED = Pattern.compile("(?:\\[([\\w:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");

    /** Reads "host", "host:port" or "[IPv6]:port". */
    public static Address parse(String text, int defaultPort) {
        Matcher parts = TYPED.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text.strip() + "' is not a host, or host:port.");
        }
        int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        if (port < 1 || port > LAST_PORT) {
            throw new IllegalArgumentException("'" + text.strip() + "' needs a port from 1 to " + LAST_PORT + ".");
        }
        return new Address(parts.group(1) == null ? parts.group(2) : parts.group(1), port);
    }

    /** No name is looked up, since the answer could be forged. */
    static boolean isLoopback(String host) {
        try {
            return host.equalsIgnoreCase("localhost")
                    || InetAddress.ofLiteral(host).isLoopbackAddress();
        } catch (IllegalArgumentException notAnAddress) {
            return false;
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
