package org.shardscope.app.connections;

import java.util.EnumMap;
import java.util.Map;
import org.shardscope.app.connections.ClusterConnection.Survey;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;

/** Finds out which parts of a cluster can be used. */
public final class Surveyor {
    private Surveyor() {}

    public static Survey survey(ClusterClient client) throws ClusterException {
        ClusterAddress address = client.address();
        Map<Part, String> missing = new EnumMap<>(Part.class);
        if (address.vtctld().isEmpty()) {
            missing.put(Part.VTCTLD, "This connection has no vtctld address.");
            missing.put(Part.TABLET_HTTP, "Only vtctld knows the tablets' HTTP addresses.");
        }
        if (address.gatewayHttp().isEmpty()) {
            missing.put(Part.GATEWAY_HTTP, "This connection has no HTTP address for vtgate.");
        }
        return new Survey(client.topology(), missing);
    }
}
