package org.shardscope.engine.gateway;

import java.net.InetSocketAddress;
import java.nio.file.Path;

/**
 * How to run a gateway.
 *
 * @param address on loopback; port 0 takes any free one
 * @param stateFolder holds the decision log and the TLS certificate, and must last as long as the shards' data
 * @param planner the name of the planner that sessions start with
 */
public record GatewayConfig(InetSocketAddress address, String user, String password, Path stateFolder, String planner) {
    /** Leaves the password out. */
    @Override
    public String toString() {
        return user + "@" + address;
    }
}
