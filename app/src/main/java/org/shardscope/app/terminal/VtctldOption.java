package org.shardscope.app.terminal;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.Address;
import picocli.CommandLine.Option;

/** For a command that can do more with vtctld than with the gateway alone. */
public final class VtctldOption {
    @Option(
            names = "--vtctld",
            paramLabel = "HOST[:PORT]",
            description = "With --host, the vtctld of that vtgate, if it asks for no account.")
    private @Nullable String vtctld;

    /** The cluster that the other options choose, with this vtctld if one is given. */
    public ConnectionArguments.Opened open(ServerArguments server) throws IOException, ClusterException {
        if (vtctld == null) {
            return server.open();
        }
        Address place = Address.parse(vtctld, RemoteProfile.VTCTLD_PORT);
        Endpoint endpoint = new Endpoint(place.host(), place.port(), "", "", server.tlsFor(place));
        try (ConnectionArguments.Opened opened = server.open()) {
            if (!server.hasHost() || !opened.client().capabilities().sharded()) {
                throw new IllegalArgumentException("--vtctld goes with the --host of a vtgate.");
            }
            return ConnectionArguments.Opened.of(opened.client().address().withVtctld(endpoint));
        }
    }

    public boolean isGiven() {
        return vtctld != null;
    }
}
