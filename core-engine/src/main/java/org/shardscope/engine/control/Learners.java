package org.shardscope.engine.control;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.shardscope.client.support.Folders;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.columnar.LearnerSource;
import org.shardscope.engine.tablet.EngineException;
import org.shardscope.engine.tablet.ReplicaSet;
import org.shardscope.engine.wire.ServerAddress;

/** Keeps a learner on every shard of the keyspaces that have asked for one, through failovers and reshards. */
public final class Learners {
    private static final System.Logger LOG = System.getLogger(Learners.class.getName());
    private static final String NOTE = "learner/";
    private static final String FOLLOWER = "learner";
    private static final String FOLDER = "learners";

    /** No table's name has this character. */
    private static final String BETWEEN_TABLES = "\0";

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

    private final Topology topology;
    private final Map<ShardId, LearnerTablet> tablets = new ConcurrentHashMap<>();
    /** The topology's listeners must not block. */
    private final ExecutorService upkeep =
            Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());

    private boolean closed;

    Learners(Topology topology) {
        this.topology = topology;
    }

    void start() {
        topology.onChange(() -> upkeep.execute(() -> {
            try {
                reconcile();
            } catch (RuntimeException e) {
                LOG.log(Level.WARNING, "the learners could not follow a change of topology", e);
            }
        }));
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
        topology.change(change -> change.note(NOTE + keyspace, String.join(BETWEEN_TABLES, new TreeSet<>(tables))));
        reconcile();
    }

    /** Removes the keyspace's learners and what they hold. */
    public void remove(String keyspace) {
        topology.change(change -> change.note(NOTE + keyspace, null));
        reconcile();
    }

    /** The tables as {@link #set} took them; empty if the keyspace has no learners. */
    public Optional<Set<String>> tables(String keyspace) {
        return Optional.ofNullable(topology.notes().get(NOTE + keyspace))
                .map(names -> Set.copyOf(
                        Splitter.on(BETWEEN_TABLES).omitEmptyStrings().splitToList(names)));
    }

    public ColumnStore.Status status(ShardId shard) {
        return topology.gateway().columns().status(shard);
    }

    List<LearnerTablet> tablets() {
        return List.copyOf(tablets.values());
    }

    private synchronized void reconcile() {
        if (closed) {
            return;
        }
        List<String> keyspaces = topology.keyspaces();
        for (String note : topology.notes().keySet()) {
            if (note.startsWith(NOTE) && !keyspaces.contains(note.substring(NOTE.length()))) {
                topology.change(change -> change.note(note, null));
            }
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
            try {
                Folders.delete(topology.folder(FOLDER));
            } catch (IOException e) {
                throw new EngineException("Cannot delete the learners' store: " + e, e);
            }
        }
    }

    synchronized void close() {
        closed = true;
        upkeep.shutdown();
        tablets.values().forEach(LearnerTablet::close);
    }
}
