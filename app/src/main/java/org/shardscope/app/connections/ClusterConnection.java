package org.shardscope.app.connections;

import org.shardscope.client.ClusterClient;
import org.shardscope.client.topology.Topology;

/**
 * An open cluster.
 *
 * @param topology as it was on connecting; {@link ClusterClient#topology} gives the current one
 */
public record ClusterConnection(String name, ClusterClient client, Topology topology) {}
