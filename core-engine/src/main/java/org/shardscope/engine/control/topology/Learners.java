package org.shardscope.engine.control.topology;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.columnar.LearnerSource;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.wire.ServerAddress;

/** Keeps a learner on every shard of the keyspaces that have asked for one, through failovers and reshards. */
public final class Learners {

    private static final String FOLLOWER = "learner";
    private static final String FOLDER = "learners";

    /** A change of topology wakes the upkeep at once. It also runs this often, in case a round failed. */
    private static final Duration UPKEEP_PAUSE = Duration.ofMinutes(1);

    /** An empty set of {@code tables} is all of them, later ones too. */
    private record Source(ReplicaSet shard, Set<String> tables) implements LearnerSource {
        @Override
        public Primary primary() {
            ServerAddress root = shard.primary().server().address();
            return new Primary(
                    new ServerAddress(
                            root.host(),
                            root.port(),
                            root.user(),
                            root.password(),
                            shard.id().keyspace()),
                    LearnerTablet.aliasIn(shard) + "/" + shard.rewinds());
        }

        @Override
        public boolean follows(String table) {
            return tables.isEmpty() || tables.contains(table);
        }

        @Override
        public Optional<Duration> delayAt(long heartbeat) {
            return shard.delayAt(heartbeat);
        }

        @Override
        public void keepLogsFrom(String position) {
            shard.followers().keep(FOLLOWER, position);
        }

        @Override
        public void releaseLogs() {
            shard.followers().release(FOLLOWER);
        }
    }

    private final LocalTopology topology;
    private final Map<ShardId, LearnerTablet> tablets = new ConcurrentHashMap<>();
    /** The topology's listeners must not block. */
    private @Nullable Worker upkeep;

    private boolean closed;

    Learners(LocalTopology topology) {
        this.topology = topology;
    }

    public synchronized void start() {
        upkeep = Worker.delayed("upkeep of learners", UPKEEP_PAUSE, this::reconcile);
        topology.onChange(upkeep::wake);
        reconcile();
    }

    /** Gives each shard of the keyspace a learner for these tables, or for all if there are none. Copies run on. */
    public void set(String keyspace, Set<String> tables) {
        if (!ColumnStore.canLiveIn(topology.folder(FOLDER))) {
            throw new EngineException("Learners need a cluster folder with no ; or ? in its path.");
        }
        Keyspace known =
                topology.catalog().findKeyspace(topology.entry(keyspace).name());
        for (String table : tables) {
            if (known == null
                    || !Objects.requireNonNull(known.schema()).tables().containsKey(table)) {
                throw new EngineException("The keyspace " + keyspace + " has no table " + table + ".");
            }
        }
        topology.change(change -> change.learners().put(keyspace, Set.copyOf(tables)));
        reconcile();
    }

    /** Removes the keyspace's learners and what they hold. */
    public void remove(String keyspace) {
        topology.change(change -> change.learners().remove(keyspace));
        reconcile();
    }

    /** The tables as {@link #set} took them; empty if the keyspace has no learners. */
    public Optional<Set<String>> tables(String keyspace) {
        return Optional.ofNullable(topology.manifest().learners().get(keyspace));
    }

    public ColumnStore.Status status(ShardId shard) {
        return topology.gateway().columns().status(shard);
    }

    public List<LearnerTablet> tablets() {
        return List.copyOf(tablets.values());
    }

    private synchronized void reconcile() {
        if (closed) {
            return;
        }
        Map<ShardId, LearnerSource> sources = new HashMap<>();
        List<ReplicaSet> shards = topology.shards();
        shards.forEach(shard ->
                tables(shard.id().keyspace()).ifPresent(tables -> sources.put(shard.id(), new Source(shard, tables))));
        topology.gateway().columns().follow(topology.folder(FOLDER), sources);
        for (LearnerTablet tablet : tablets()) {
            if (!shards.contains(tablet.shard())
                    || !sources.containsKey(tablet.shard().id())) {
                tablets.remove(tablet.shard().id());
                tablet.close();
            }
        }
        for (ReplicaSet shard : shards) {
            if (sources.containsKey(shard.id())) {
                tablets.computeIfAbsent(
                        shard.id(),
                        _ -> new LearnerTablet(shard, topology.gateway().columns()));
            } else {
                shard.followers().release(FOLLOWER);
            }
        }
        if (sources.isEmpty()) {
            FileWork.perform("delete the learners' store", () -> Folders.delete(topology.folder(FOLDER)));
        }
    }

    synchronized void close() {
        closed = true;
        Optional.ofNullable(upkeep).ifPresent(Worker::stop);
        tablets.values().forEach(LearnerTablet::close);
    }
}
