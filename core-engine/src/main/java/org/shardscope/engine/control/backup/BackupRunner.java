package org.shardscope.engine.control.backup;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.control.message.StatusMessages;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.VSchemaChange;
import org.shardscope.engine.gateway.shard.TrafficHold;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.replicaset.ShardImages;
import org.shardscope.engine.tablet.replicaset.TableDigest;
import org.shardscope.engine.value.SqlError;

/** Takes, verifies and restores backups, one at a time. Each tells its steps to {@code events}. */
public final class BackupRunner {
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(3);

    private final LocalTopology topology;
    private final BackupStore store;

    public BackupRunner(LocalTopology topology) {
        this.topology = topology;
        store = new BackupStore(topology);
    }

    List<BackupStore.Backup> list(ShardId shard) {
        return store.list(shard);
    }

    synchronized void remove(ShardId shard, String name) {
        store.remove(shard, name);
    }

    synchronized void take(LocalTablet tablet, Consumer<String> events) {
        ReplicaSet shard = topology.shardOf(tablet);
        // A name has whole seconds.
        list(shard.id())
                .forEach(earlier -> Waiting.until(
                        Duration.ofSeconds(1),
                        () -> earlier.takenAt().getEpochSecond()
                                != Instant.now().getEpochSecond()));
        Path work = store.workFolder();
        try {
            Path draft = work.resolve("draft");
            FileWork.perform("make " + draft, () -> Folders.createPrivate(draft));
            Instant takenAt = Instant.now();
            events.accept("Copying the files of " + tablet.spec().alias());
            ShardImages.Contents contents = shard.images()
                    .take(
                            tablet,
                            BackupStore.dataIn(draft),
                            () -> topology.gateway()
                                            .hold(
                                                    TrafficHold.Scope.of(shard.id()),
                                                    DRAIN_LIMIT,
                                                    TrafficHold.Stragglers.WIN)::close);
            verify(shard, BackupStore.dataIn(draft), contents, events);
            events.accept("Stored the backup "
                    + store.add(draft, tablet, takenAt, contents).name());
        } finally {
            FileWork.perform("delete " + work, () -> Folders.delete(work));
        }
    }

    private void verify(ReplicaSet shard, Path data, ShardImages.Contents expected, Consumer<String> events) {
        events.accept("Verifying the backup by restoring it on a spare server");
        ShardImages.Contents found;
        try {
            found = shard.images().open(data, topology.folder("backups").resolve(".work/spare"));
        } catch (SqlError e) {
            throw new EngineException("The backup is damaged: " + e.getMessage() + ". Nothing was changed.", e);
        }
        for (String table : new TreeSet<>(Stream.of(expected, found)
                .flatMap(contents -> contents.tables().keySet().stream())
                .toList())) {
            if (!Objects.equals(expected.tables().get(table), found.tables().get(table))) {
                throw new EngineException("The backup is damaged: once restored, its table " + table
                        + " is not as it was. Nothing was changed.");
            }
        }
        if (!found.position().equals(expected.position())) {
            throw new EngineException("The backup is damaged: it restores to %s, not to %s. Nothing was changed."
                    .formatted(found.position(), expected.position()));
        }
        long rows =
                found.tables().values().stream().mapToLong(TableDigest::rows).sum();
        events.accept("The checksums of %d tables with %d rows agree, at %s"
                .formatted(
                        found.tables().size(),
                        rows,
                        StatusMessages.position(topology.binary().kind(), found.position())));
    }

    /** A replica is restored by itself, and catches up. With the primary, the whole shard goes back in time. */
    void restore(LocalTablet tablet, BackupStore.Backup backup, boolean dryRun, Consumer<String> events) {
        // Decided before the wait for another backup, during which a replica may be promoted.
        boolean wholeShard = tablet.equals(topology.shardOf(tablet).primary());
        restoreInTurn(tablet, wholeShard, backup, dryRun, events);
    }

    private synchronized void restoreInTurn(
            LocalTablet tablet,
            boolean wholeShard,
            BackupStore.Backup backup,
            boolean dryRun,
            Consumer<String> events) {
        ReplicaSet shard = topology.shardOf(tablet);
        events.accept("Using the backup " + backup.name());
        if (wholeShard) {
            requireSamePlacement(shard, backup);
            events.accept(
                    ("All of %s goes back to %s, and loses every later commit. Other shards stay as they are, so a "
                                    + "later transaction across shards is left half there, and lookup vindexes and schemas may disagree")
                            .formatted(shard.id(), backup.takenAt()));
        }
        store.workFolder();
        verify(shard, backup.data(), backup.description().contents(), events);
        if (dryRun) {
            events.accept("This was a dry run, so nothing was changed");
        } else if (wholeShard) {
            rewind(shard, backup);
            events.accept(shard.id() + " serves the backup's rows");
        } else if (shard.images().restoreReplica(tablet, backup.data(), backup.takenAt())) {
            events.accept(
                    tablet.spec().alias()
                            + " is restored and follows its primary. If the primary no longer has the logs since then, it is rebuilt from the primary's files");
        } else {
            events.accept("The shard has had another primary since the backup, so "
                    + tablet.spec().alias() + " was rebuilt from the primary's files instead");
        }
    }

    private void requireSamePlacement(ReplicaSet shard, BackupStore.Backup backup) {
        String keyspace = shard.id().keyspace();
        VSchema then = VSchema.parse(backup.description().vschema().toString());
        backup.description().contents().tables().forEach((table, digest) -> {
            if (digest.rows() > 0
                    && topology.shards(keyspace).size() > 1
                    && !VSchemaChange.placesAlike(table, then, topology.vschema(keyspace))) {
                throw new EngineException(
                        "The VSchema now places the rows of " + table + " otherwise than when the backup was taken.");
            }
        });
    }

    private void rewind(ReplicaSet shard, BackupStore.Backup backup) {
        String keyspace = shard.id().keyspace();
        // A primary that is down has no transaction to wait for.
        try (TrafficHold _ = shard.reparenting().primaryCooperates()
                ? topology.gateway()
                        .hold(TrafficHold.Scope.of(shard.id()), DRAIN_LIMIT, TrafficHold.Stragglers.ROLL_BACK)
                : null) {
            shard.images().rewind(backup.data());
            if (topology.catalog().findKeyspace(keyspace) != null) {
                topology.gateway().reloadSchema(keyspace);
            }
        }
    }
}
