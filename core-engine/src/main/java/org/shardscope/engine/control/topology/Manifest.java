package org.shardscope.engine.control.topology;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.client.support.JsonStore;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replicaset.ShardState;
import org.shardscope.engine.tablet.server.ServerAccounts;
import org.shardscope.engine.tablet.server.ServerBinary;

/**
 * The contents of cluster.json: all that is needed to start a cluster again.
 *
 * @param complete false until the first start has loaded its scripts
 * @param notes text that other parts of the engine store in one step with the topology, by key
 * @param learners the tables that each keyspace's learners follow; none stands for all
 * @param scrap the uids of tablets being made or deleted, whose folders a start deletes unless a shard has them
 */
public record Manifest(
        boolean complete,
        Server server,
        Accounts accounts,
        List<KeyspaceEntry> keyspaces,
        JsonNode routingRules,
        String scriptDigest,
        Map<String, String> notes,
        Map<String, Set<String>> learners,
        Set<Integer> scrap) {

    static final int UIDS_PER_SHARD = 100;
    public static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    private static final JsonStore<ObjectNode> STORE = JsonStore.of("shardscopeCluster", 2, ObjectNode.class);

    /** The file has each keyspace's learners as a note, with a NUL between their tables. */
    private static final String LEARNER_NOTE = "learner/";

    public record Server(ServerKind kind, String series, String path) {}

    public record Accounts(Account mysql, Account vtctld, ServerAccounts servers) {}

    public record KeyspaceEntry(String name, JsonNode vschema, List<ShardEntry> shards) {
        VSchema parsedVSchema() {
            return VSchema.parse(vschema.toString());
        }

        public List<String> servingShards() {
            return shards.stream()
                    .filter(ShardEntry::serving)
                    .map(ShardEntry::name)
                    .toList();
        }

        /** Empty while the serving shards leave a gap, or are several under a VSchema that is not sharded. */
        Optional<Keyspace> toKeyspace() {
            List<String> names = servingShards();
            VSchema parsed = parsedVSchema();
            return KeyRange.partition(names.stream().map(KeyRange::parse).toList())
                            && (parsed.sharded() || names.size() == 1)
                    ? Optional.of(new Keyspace(name, parsed, names, null))
                    : Optional.empty();
        }

        KeyspaceEntry withShards(List<ShardEntry> changed) {
            return new KeyspaceEntry(name, vschema, changed);
        }
    }

    /**
     * Tablets are given by their uids.
     *
     * @param types of the replicas that are not of type REPLICA
     * @param primarySince in epoch milliseconds
     */
    public record ShardEntry(
            String name,
            boolean serving,
            int primary,
            List<Integer> replicas,
            Map<Integer, TabletType> types,
            long primarySince,
            Set<String> followers,
            int rewinds) {
        static ShardEntry fresh(String name, boolean serving, int primary, int replicas) {
            List<Integer> uids = IntStream.rangeClosed(primary + 1, primary + replicas)
                    .boxed()
                    .toList();
            return new ShardEntry(
                    name, serving, primary, uids, Map.of(), Instant.now().toEpochMilli(), Set.of(), 0);
        }

        ShardEntry with(ShardState state) {
            List<Integer> uids = new ArrayList<>();
            Map<Integer, TabletType> special = new TreeMap<>();
            for (TabletSpec replica : state.tablets().subList(1, state.tablets().size())) {
                uids.add(replica.alias().uid());
                if (replica.type() != TabletType.REPLICA) {
                    special.put(replica.alias().uid(), replica.type());
                }
            }
            return new ShardEntry(
                    name,
                    serving,
                    state.primary().alias().uid(),
                    uids,
                    special,
                    state.primarySince().toEpochMilli(),
                    new TreeSet<>(state.followers()),
                    state.rewinds());
        }

        ShardEntry withServing(boolean changed) {
            return new ShardEntry(name, changed, primary, replicas, types, primarySince, followers, rewinds);
        }

        List<Integer> uids() {
            return Stream.concat(Stream.of(primary), replicas.stream()).toList();
        }
    }

    /** Lays out a new cluster, with new passwords. */
    public static Manifest plan(Seed seed, Layout layout, ServerBinary binary) {
        List<KeyspaceEntry> keyspaces = new ArrayList<>();
        int primary = 0;
        for (Keyspace keyspace : layout.keyspaces(seed)) {
            List<ShardEntry> shards = new ArrayList<>();
            for (ShardId shard : keyspace.shards()) {
                primary += UIDS_PER_SHARD;
                shards.add(ShardEntry.fresh(shard.name(), true, primary, layout.replicas()));
            }
            keyspaces.add(
                    new KeyspaceEntry(keyspace.name(), tree(keyspace.vschema().toJson()), shards));
        }
        return new Manifest(
                false,
                new Server(binary.kind(), binary.series(), binary.path().toString()),
                new Accounts(Account.generate("root"), Account.generate("root"), ServerAccounts.generate()),
                keyspaces,
                tree(seed.vschemas().routingRules().toJson()),
                seed.scriptDigest(),
                Map.of(),
                Map.of(),
                Set.of());
    }

    public static Manifest read(Path file) throws IOException {
        ObjectNode json = STORE.read(file).orElseThrow(() -> new NoSuchFileException(file.toString()));
        ObjectNode learners = json.putObject("learners");
        if (json.get("notes") instanceof ObjectNode notes) {
            for (Map.Entry<String, JsonNode> note : List.copyOf(notes.properties())) {
                if (note.getKey().startsWith(LEARNER_NOTE)) {
                    Splitter.on('\0')
                            .omitEmptyStrings()
                            .split(note.getValue().asText())
                            .forEach(learners.putArray(note.getKey().substring(LEARNER_NOTE.length()))::add);
                    notes.remove(note.getKey());
                }
            }
        }
        return JSON.treeToValue(json, Manifest.class);
    }

    public void write(Path file) throws IOException {
        ObjectNode json = JSON.valueToTree(this);
        json.remove("learners");
        learners.forEach((keyspace, tables) -> json.withObjectProperty("notes")
                .put(LEARNER_NOTE + keyspace, String.join("\0", new TreeSet<>(tables))));
        STORE.write(file, json);
    }

    Manifest completed() {
        return new Manifest(true, server, accounts, keyspaces, routingRules, scriptDigest, notes, learners, scrap);
    }

    /** The keyspaces that can serve, without their tables, which the gateway reads from the servers. */
    public Catalog catalog() {
        List<Keyspace> all =
                keyspaces.stream().flatMap(entry -> entry.toKeyspace().stream()).toList();
        return new Catalog(server.kind(), all, RoutingRules.parse(routingRules.toString()));
    }

    Optional<KeyspaceEntry> keyspace(String name) {
        return keyspaces.stream().filter(entry -> entry.name().equals(name)).findFirst();
    }

    /** Of all the tablets that shards have. */
    Set<Integer> uids() {
        return keyspaces.stream()
                .flatMap(keyspace -> keyspace.shards().stream())
                .flatMap(shard -> shard.uids().stream())
                .collect(toSet());
    }

    public static JsonNode tree(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new EngineException("Cannot store the VSchema: " + e.getOriginalMessage(), e);
        }
    }
}
