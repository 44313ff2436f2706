package org.shardscope.app.connections;

import java.util.Optional;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.topology.Topology;

/**
 * An open cluster.
 *
 * @param topology as it was on connecting; {@link ClusterClient#topology} gives the current one
 * @param replicaHandicap what has been done to make a local cluster's replicas fall behind
 */
public record ClusterConnection(
        String name, ClusterClient client, Topology topology, Optional<String> replicaHandicap) {}
