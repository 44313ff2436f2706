package org.shardscope.engine.control.topology;

import static java.util.Objects.requireNonNull;

import io.vitess.proto.Topodata;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.control.topology.Manifest.KeyspaceEntry;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.shard.ServedTablet;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.OperatorControls;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.ThrottlerConfigs;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.replicaset.ShardHost;
import org.shardscope.engine.tablet.replicaset.ShardState;
import org.shardscope.engine.tablet.server.ServerBinary;

/**
 * A running cluster's keyspaces, shards and tablets. Each change is in cluster.json before it takes effect, and the
 * gateway has it before the call returns. A name that does not exist gives {@link TopologyErrors#missing}.
 */
public final class LocalTopology {
    private final ClusterFolder folder;
    private final ServerBinary binary;
    private final Map<ShardId, ReplicaSet> running = new ConcurrentHashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final Provisioning provisioning;
    private final ThrottlerConfigs throttling;
    private final KeyspaceChanges keyspaceChanges = new KeyspaceChanges(this);
    private final Learners learners = new Learners(this);
    private volatile @Nullable Gateway gateway;

    public LocalTopology(ClusterFolder folder, ServerBinary binary) {
        this.folder = folder;
        this.binary = binary;
        throttling = new ThrottlerConfigs(folder.gatewayFolder().resolve("throttler.json"));
        provisioning = new Provisioning(this, folder);
    }

    /** Creates and deletes keyspaces, shards and tablets. */
    public Provisioning provisioning() {
        return provisioning;
    }

    public KeyspaceChanges keyspaceChanges() {
        return keyspaceChanges;
    }

    public Learners learners() {
        return learners;
    }

    public ThrottlerConfigs throttling() {
        return throttling;
    }

    /** For holds, sessions in this process, and reloading a schema. */
    public Gateway gateway() {
        return requireNonNull(gateway);
    }

    /** The keyspaces that serve, with their serving shards, their tables and the routing rules. */
    public Catalog catalog() {
        return gateway().catalog();
    }

    public ServerBinary binary() {
        return binary;
    }

    /** A folder of the cluster's own: {@code workflows}, {@code learners} or {@code backups}. */
    public Path folder(String name) {
        return folder.own(name);
    }

    /** Sorted, and with those that do not serve yet. */
    public List<String> keyspaces() {
        return manifest().keyspaces().stream().map(KeyspaceEntry::name).sorted().toList();
    }

    public VSchema vschema(String keyspace) {
        return entry(keyspace).parsedVSchema();
    }

    /** Serving or not, keyspace by keyspace. */
    public List<ReplicaSet> shards() {
        return manifest().keyspaces().stream().flatMap(this::shards).toList();
    }

    /** Serving or not, in the order of their making. */
    public List<ReplicaSet> shards(String keyspace) {
        return shards(entry(keyspace)).toList();
    }

    private Stream<ReplicaSet> shards(KeyspaceEntry keyspace) {
        return keyspace.shards().stream()
                .flatMap(shard -> findShard(new ShardId(keyspace.name(), shard.name())).stream());
    }

    public Optional<ReplicaSet> findShard(ShardId id) {
        return Optional.ofNullable(running.get(id));
    }

    public ReplicaSet shard(ShardId id) {
        return findShard(id).orElseThrow(() -> TopologyErrors.missing("shard " + id));
    }

    public ReplicaSet shardOf(LocalTablet tablet) {
        return shard(tablet.spec().shard());
    }

    public boolean isServing(ShardId id) {
        return entry(id.keyspace()).servingShards().contains(id.name());
    }

    public List<LocalTablet> tablets() {
        return shards().stream().flatMap(shard -> shard.tablets().stream()).toList();
    }

    /** By an alias such as {@code local-0000000100} or {@code local-100}. */
    public LocalTablet tablet(String alias) {
        return tablets().stream()
                .filter(tablet -> alias.matches(
                        TabletAlias.CELL + "-0*" + tablet.spec().alias().uid()))
                .findFirst()
                .orElseThrow(() -> TopologyErrors.missing("tablet " + alias));
    }

    public LocalTablet tablet(Topodata.TabletAlias alias) {
        return tablet(alias.getCell() + "-" + alias.getUid());
    }

    /** What {@link TopologyChange#note} has stored. */
    public Map<String, String> notes() {
        return Collections.unmodifiableMap(manifest().notes());
    }

    /**
     * Makes the edits together, or by throwing none of them. A change that moves rows from under clients belongs inside
     * a {@link Gateway#hold}.
     */
    public synchronized void change(Consumer<TopologyChange> edits) {
        Manifest before = manifest();
        TopologyChange change = new TopologyChange(before);
        edits.accept(change);
        Manifest after = change.result();
        Catalog catalog = after.catalog();
        if (catalog.keyspaces().isEmpty()) {
            throw new EngineException("The cluster must keep one keyspace that serves.");
        }
        folder.save(after);
        if (!routing(catalog).equals(routing(before.catalog()))) {
            gateway().serve(catalog, ServedTablet.allOf(shards()));
        }
        if (!after.keyspaces().equals(before.keyspaces())
                || !after.routingRules().equals(before.routingRules())) {
            announce();
        }
    }

    private static List<Object> routing(Catalog catalog) {
        List<Object> parts = new ArrayList<>(List.of(catalog.routingRules()));
        catalog.keyspaces().forEach(keyspace -> parts.addAll(List.of(keyspace.shards(), keyspace.vschema())));
        return parts;
    }

    /** As {@link ReplicaSet#onChange}, for every shard, and for each change of keyspaces, shards or routing. */
    public Service onChange(Runnable listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    private synchronized void announce() {
        Gateway serving = gateway;
        if (serving != null) {
            serving.serve(ServedTablet.allOf(shards()));
        }
        listeners.forEach(Runnable::run);
    }

    public ReplicaSet start(ShardState state, Runnable onServerUp) {
        OperatorControls oversight = new OperatorControls(manifest().accounts().mysql(), throttling);
        return ReplicaSet.start(
                state, new ShardHost(binary, manifest().accounts().servers(), oversight, this::store), onServerUp);
    }

    private synchronized void store(ShardState state) {
        TopologyChange change = new TopologyChange(manifest());
        change.update(state);
        folder.save(change.result());
    }

    /** Others see the shard once cluster.json has it too. */
    public void adopt(ReplicaSet shard) {
        running.put(shard.id(), shard);
        shard.onChange(this::announce);
    }

    void disown(ReplicaSet shard) {
        running.remove(shard.id());
    }

    public void serveThrough(Gateway started) {
        gateway = started;
        started.changeKeyspacesThrough(keyspaceChanges);
        announce();
    }

    public synchronized void markComplete(Seed seed) {
        change(change -> TablePlaces.note(seed, catalog(), change));
        folder.save(manifest().completed());
    }

    Manifest manifest() {
        return folder.manifest().orElseThrow();
    }

    public KeyspaceEntry entry(String keyspace) {
        return manifest().keyspace(keyspace).orElseThrow(() -> TopologyErrors.missing("keyspace " + keyspace));
    }

    public void close() {
        listeners.clear();
        learners.close();
        provisioning.close();
        Service.closeAll(List.copyOf(running.values()));
    }
}
