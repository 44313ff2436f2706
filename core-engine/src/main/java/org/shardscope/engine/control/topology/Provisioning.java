package org.shardscope.engine.control.topology;

import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.control.topology.Manifest.KeyspaceEntry;
import org.shardscope.engine.control.topology.Manifest.ShardEntry;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;

/** Creates and deletes keyspaces, shards and tablets. A crash in the middle leaves each whole or absent. */
public final class Provisioning {
    private static final String SEMI_SYNC = "semi_sync/";

    private final LocalTopology topology;
    private final ClusterFolder folder;
    private final List<Consumer<ShardId>> guards = new CopyOnWriteArrayList<>();
    private boolean closed;

    Provisioning(LocalTopology topology, ClusterFolder folder) {
        this.topology = topology;
        this.folder = folder;
    }

    /** The keyspace serves once its shards cover every keyspace id and, if there are several, its VSchema is sharded. */
    public synchronized void createKeyspace(String name, boolean semiSync) {
        Seed.checkName(name);
        topology.change(
                change -> change.note(SEMI_SYNC + name, semiSync ? "yes" : null).addKeyspace(name));
    }

    /** Whether all of a keyspace's shards wait for a replica at each commit, or will once it has some. */
    public boolean isSemiSync(String keyspace) {
        List<ReplicaSet> shards = topology.shards(keyspace);
        return shards.isEmpty()
                ? topology.notes().containsKey(SEMI_SYNC + keyspace)
                : shards.stream().allMatch(shard -> shard.quorum().isSemiSync());
    }

    /** With as many replicas as the keyspace's other shards have, or else the cluster's, and two if it is semi-sync. */
    public synchronized ReplicaSet createShard(ShardId id) {
        List<ReplicaSet> siblings = topology.shards(id.keyspace());
        int usual = (siblings.isEmpty() ? topology.shards() : siblings)
                .getFirst()
                .replicas()
                .size();
        return createShard(id, Math.max(usual, isSemiSync(id.keyspace()) ? 2 : 0));
    }

    /** Starts a shard with no tables. As in Vitess, it serves unless it overlaps one that does. */
    public synchronized ReplicaSet createShard(ShardId id, int replicas) {
        KeyRange range = KeyRange.parse(id.name());
        KeyspaceEntry keyspace = topology.entry(id.keyspace());
        if (topology.findShard(id).isPresent()) {
            throw TopologyErrors.exists("shard " + id);
        }
        Layout.checkReplicas(replicas);
        requireRoom(1 + replicas);
        boolean serving = keyspace.servingShards().stream().map(KeyRange::parse).noneMatch(range::intersects);
        ShardEntry entry = ShardEntry.fresh(id.name(), serving, freeBlock(), replicas);
        return withScrap(entry.uids(), () -> {
            ReplicaSet shard = topology.start(folder.state(id.keyspace(), entry), () -> {});
            try {
                topology.shards(id.keyspace()).stream().findFirst().ifPresent(sibling -> copyCollation(sibling, shard));
                topology.adopt(shard);
                topology.change(change -> change.addShard(id.keyspace(), entry));
                return shard;
            } catch (RuntimeException e) {
                topology.disown(shard);
                shard.close();
                throw e;
            }
        });
    }

    /** Or a new table would get another collation on each shard. */
    private static void copyCollation(ReplicaSet from, ReplicaSet to) {
        String keyspace = from.id().keyspace();
        String sql = "SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = "
                + Literal.string(keyspace).sql();
        String collation = from.primary()
                .control()
                .ask(server -> server.query(sql).getFirst())
                .text(0);
        to.primary()
                .control()
                .run(server ->
                        server.update("ALTER DATABASE " + Printer.identifier(keyspace) + " COLLATE " + collation));
    }

    /** Gives each shard, which has none yet, replicas that start from copies of its files. */
    public synchronized void addFirstReplicas(int count) {
        requireRoom(count * topology.shards().size());
        for (ReplicaSet shard : topology.shards()) {
            for (int i = 1; i <= count; i++) {
                shard.membership()
                        .add(folder.spec(shard.primary().spec().alias().uid() + i, shard.id(), TabletType.REPLICA));
            }
        }
    }

    /** Stops a replica and deletes its files. */
    public synchronized void removeTablet(LocalTablet replica) {
        withScrap(List.of(replica.spec().alias().uid()), () -> {
            topology.shard(replica.spec().shard()).membership().remove(replica);
            return replica;
        });
    }

    /** Calls {@code guard} before any shard is deleted. It refuses by throwing. */
    public void beforeDeleting(Consumer<ShardId> guard) {
        guards.add(guard);
    }

    /** Stops the shards and deletes their data. A keyspace that loses a serving shard stops serving. */
    public synchronized void deleteShards(Collection<ShardId> ids) {
        delete(
                ids.stream().distinct().map(topology::shard).toList(),
                change -> ids.stream().distinct().forEach(change::removeShard));
    }

    public synchronized void deleteKeyspace(String name) {
        delete(
                topology.shards(name),
                change -> change.note(SEMI_SYNC + name, null).removeKeyspace(name));
    }

    private void delete(List<ReplicaSet> shards, Consumer<TopologyChange> removal) {
        shards.forEach(shard -> guards.forEach(guard -> guard.accept(shard.id())));
        topology.change(removal);
        shards.forEach(topology::disown);
        Service.closeAll(shards);
        clearScrap();
    }

    private <T> T withScrap(List<Integer> uids, Supplier<T> work) {
        if (closed) {
            throw new EngineException("The cluster is stopping.");
        }
        topology.change(change -> change.scrap().addAll(uids));
        try {
            return work.get();
        } finally {
            clearScrap();
        }
    }

    private void clearScrap() {
        folder.deleteScrap();
        topology.change(change -> change.scrap().clear());
    }

    private void requireRoom(int servers) {
        Layout.requireRoomFor(topology.tablets().size() + servers);
    }

    private int freeBlock() {
        return IntStream.iterate(Manifest.UIDS_PER_SHARD, first -> first + Manifest.UIDS_PER_SHARD)
                .filter(first ->
                        IntStream.range(first, first + Manifest.UIDS_PER_SHARD).allMatch(this::isFree))
                .findFirst()
                .orElseThrow();
    }

    private boolean isFree(int uid) {
        return !topology.manifest().uids().contains(uid) && !Files.exists(folder.tabletFolder(uid));
    }

    /** Waits for any shard that is being started. */
    synchronized void close() {
        closed = true;
    }
}
