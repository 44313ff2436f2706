package org.shardscope.engine.control;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.tablet.Account;
import org.shardscope.engine.tablet.ClusterException;
import org.shardscope.engine.tablet.ServerAccounts;
import org.shardscope.engine.tablet.ServerBinary;

/**
 * The contents of cluster.json: all that is needed to start a cluster again.
 *
 * @param shardscopeCluster the version of the folder's format
 * @param complete false until the first start has loaded its scripts
 */
record Manifest(
        int shardscopeCluster,
        boolean complete,
        Server server,
        Accounts accounts,
        List<KeyspaceEntry> keyspaces,
        JsonNode routingRules,
        String scriptDigest) {
    static final int FORMAT = 1;
    static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    private static final int UIDS_PER_SHARD = 100;

    record Server(ServerKind kind, String series, String path) {}

    record Accounts(Account mysql, Account vtctld, ServerAccounts servers) {}

    record KeyspaceEntry(String name, JsonNode vschema, List<ShardEntry> shards) {
        Keyspace toKeyspace() {
            List<String> names = shards.stream().map(ShardEntry::name).toList();
            return new Keyspace(name, VSchema.parse(vschema.toString()), names, null);
        }
    }

    /** Tablets are given by their uids. */
    record ShardEntry(String name, int primary, List<Integer> replicas) {}

    /** Lays out a new cluster, with new passwords. */
    static Manifest plan(Seed seed, Layout layout, ServerBinary binary) {
        List<KeyspaceEntry> keyspaces = new ArrayList<>();
        int primary = 0;
        for (Keyspace keyspace : layout.keyspaces(seed)) {
            List<ShardEntry> shards = new ArrayList<>();
            for (ShardId shard : keyspace.shards()) {
                primary += UIDS_PER_SHARD;
                List<Integer> replicas = new ArrayList<>();
                for (int i = 1; i <= layout.replicas(); i++) {
                    replicas.add(primary + i);
                }
                shards.add(new ShardEntry(shard.name(), primary, replicas));
            }
            keyspaces.add(
                    new KeyspaceEntry(keyspace.name(), tree(keyspace.vschema().toJson()), shards));
        }
        return new Manifest(
                FORMAT,
                false,
                new Server(binary.kind(), binary.series(), binary.path().toString()),
                new Accounts(Account.generate("root"), Account.generate("root"), ServerAccounts.generate()),
                keyspaces,
                tree(seed.vschemas().routingRules().toJson()),
                seed.scriptDigest());
    }

    Manifest completed() {
        return new Manifest(shardscopeCluster, true, server, accounts, keyspaces, routingRules, scriptDigest);
    }

    /** The keyspaces without their tables, which the gateway reads from the servers. */
    Catalog catalog() {
        List<Keyspace> all = keyspaces.stream().map(KeyspaceEntry::toKeyspace).toList();
        return new Catalog(server.kind(), all, RoutingRules.parse(routingRules.toString()));
    }

    private static JsonNode tree(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new ClusterException("Cannot store the VSchema: " + e.getOriginalMessage(), e);
        }
    }
}
