package org.shardscope.engine.control.topology;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.control.topology.Manifest.KeyspaceEntry;
import org.shardscope.engine.control.topology.Manifest.ShardEntry;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.replicaset.ShardState;

/** Edits to the topology, which {@link LocalTopology#change} stores and brings into force in one step. */
public final class TopologyChange {
    private final Manifest before;
    private final Map<String, KeyspaceEntry> keyspaces = new LinkedHashMap<>();
    private final Map<String, String> notes;
    private final Map<String, Set<String>> learners;
    private final Set<Integer> scrap;
    private JsonNode routingRules;

    TopologyChange(Manifest before) {
        this.before = before;
        before.keyspaces().forEach(keyspace -> keyspaces.put(keyspace.name(), keyspace));
        notes = new TreeMap<>(before.notes());
        learners = new TreeMap<>(before.learners());
        learners.keySet().retainAll(keyspaces.keySet());
        scrap = new TreeSet<>(before.scrap());
        routingRules = before.routingRules();
    }

    /** Makes exactly these shards of the keyspace serve. Together they must hold each keyspace id once. */
    public TopologyChange serve(String keyspace, Collection<String> shards) {
        KeyspaceEntry entry = keyspace(keyspace);
        shards.forEach(shard -> shard(new ShardId(keyspace, shard)));
        if (!KeyRange.partition(shards.stream().map(KeyRange::parse).toList())) {
            throw new EngineException("The shards %s of %s overlap or leave a gap.".formatted(shards, keyspace));
        }
        return put(entry.withShards(entry.shards().stream()
                .map(shard -> shard.withServing(shards.contains(shard.name())))
                .toList()));
    }

    /** Replaces the keyspace's VSchema. Whether its rows are where that puts them is the caller's concern. */
    public TopologyChange vschema(String keyspace, VSchema vschema) {
        return put(new KeyspaceEntry(
                keyspace, Manifest.tree(vschema.toJson()), keyspace(keyspace).shards()));
    }

    public TopologyChange routingRules(RoutingRules rules) {
        routingRules = Manifest.tree(rules.toJson());
        TablePlaces.forgetChanged(notes, rules);
        return this;
    }

    /** Stores text under a key, or with null removes it. */
    public TopologyChange note(String key, @Nullable String text) {
        notes.compute(key, (_, _) -> text);
        return this;
    }

    void addKeyspace(String name) {
        if (keyspaces.containsKey(name)) {
            throw TopologyErrors.exists("keyspace " + name);
        }
        put(new KeyspaceEntry(name, Manifest.tree(VSchema.UNSHARDED.toJson()), List.of()));
    }

    void removeKeyspace(String name) {
        keyspace(name).shards().forEach(shard -> scrap.addAll(shard.uids()));
        keyspaces.remove(name);
        learners.remove(name);
    }

    void addShard(String keyspace, ShardEntry shard) {
        KeyspaceEntry entry = keyspace(keyspace);
        put(entry.withShards(
                Stream.concat(entry.shards().stream(), Stream.of(shard)).toList()));
    }

    void removeShard(ShardId id) {
        ShardEntry removed = shard(id);
        KeyspaceEntry entry = keyspace(id.keyspace());
        scrap.addAll(removed.uids());
        put(entry.withShards(
                entry.shards().stream().filter(shard -> !shard.equals(removed)).toList()));
    }

    void update(ShardState state) {
        ShardId id = state.primary().shard();
        ShardEntry old = shard(id);
        KeyspaceEntry entry = keyspace(id.keyspace());
        put(entry.withShards(entry.shards().stream()
                .map(shard -> shard.equals(old) ? shard.with(state) : shard)
                .toList()));
    }

    Map<String, Set<String>> learners() {
        return learners;
    }

    Set<Integer> scrap() {
        return scrap;
    }

    Manifest result() {
        return new Manifest(
                before.complete(),
                before.server(),
                before.accounts(),
                List.copyOf(keyspaces.values()),
                routingRules,
                before.scriptDigest(),
                notes,
                learners,
                scrap);
    }

    private TopologyChange put(KeyspaceEntry entry) {
        keyspaces.put(entry.name(), entry);
        return this;
    }

    private KeyspaceEntry keyspace(String name) {
        return Optional.ofNullable(keyspaces.get(name)).orElseThrow(() -> TopologyErrors.missing("keyspace " + name));
    }

    private ShardEntry shard(ShardId id) {
        return keyspace(id.keyspace()).shards().stream()
                .filter(shard -> shard.name().equals(id.name()))
                .findFirst()
                .orElseThrow(() -> TopologyErrors.missing("shard " + id));
    }
}
