package org.shardscope.client.admin;

import java.util.List;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Wire;
import vschema.Vschema;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.CreateKeyspaceRequest;
import vtctldata.Vtctldata.CreateShardRequest;
import vtctldata.Vtctldata.DeleteKeyspaceRequest;

/** Creates and drops keyspaces. */
public final class Keyspaces {
    private final ClusterClient client;

    Keyspaces(ClusterClient client) {
        this.client = client;
    }

    /**
     * Vitess only records the shards, for tablets to join; a local cluster also starts their tablets.
     *
     * @param durability the name of a Vitess durability policy, such as {@code semi_sync}
     */
    public void create(String name, List<String> shards, String durability) throws ClusterException {
        var request = CreateKeyspaceRequest.newBuilder()
                .setName(name)
                .setDurabilityPolicy(durability)
                .setSidecarDbName("_vt")
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.createKeyspace(request));
        if (shards.size() > 1) {
            var sharded = ApplyVSchemaRequest.newBuilder()
                    .setKeyspace(name)
                    .setVSchema(Vschema.Keyspace.newBuilder().setSharded(true))
                    .build();
            client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.applyVSchema(sharded));
        }
        for (String shard : shards) {
            var addition = CreateShardRequest.newBuilder()
                    .setKeyspace(name)
                    .setShardName(shard)
                    .build();
            client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.createShard(addition));
        }
    }

    /** Refused if it has shards, unless {@code withShards}, which also deletes the records of their tablets. */
    public void drop(String name, boolean withShards) throws ClusterException {
        var request = DeleteKeyspaceRequest.newBuilder()
                .setKeyspace(name)
                .setRecursive(withShards)
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.deleteKeyspace(request));
    }
}
