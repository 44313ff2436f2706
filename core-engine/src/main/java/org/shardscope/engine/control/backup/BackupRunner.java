package org.shardscope.engine.control.backup;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.client.support.FanOut;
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
import org.shardscope.engine.tablet.MetricReading;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.replicaset.ShardImages;
import org.shardscope.engine.tablet.replicaset.TableDigest;
import org.shardscope.engine.value.SqlError;

/** Takes, verifies and restores backups, one at a time. Each tells its steps to {@code events}. */
public final class BackupRunner {
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(3);

    private final LocalTopology topology;
    private final BackupStore store;
    private final Set<Path> warnedOf = new HashSet<>();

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

    /** The replica that lags least, or else the primary. */
    static LocalTablet bestSource(ReplicaSet shard) {
        return shard.replicas().stream()
                .filter(replica -> replica.isServing() && replica.isReachable())
                .min(Comparator.comparingDouble(replica ->
                        replica.lag() instanceof MetricReading.Measured(double lag) ? lag : Double.MAX_VALUE))
                .orElse(shard.primary());
    }

    /** Backs up the tablet, and at the same moment a tablet of each other shard that serves beside it. */
    synchronized void take(LocalTablet tablet, boolean allowPrimary, Consumer<String> events) {
        ShardId shard = tablet.spec().shard();
        List<LocalTablet> sources = sources(tablet, allowPrimary, events);
        // A name has whole seconds.
        topology.shards(shard.keyspace()).stream()
                .flatMap(each -> list(each.id()).stream())
                .forEach(earlier -> Waiting.until(
                        Duration.ofSeconds(1),
                        () -> earlier.takenAt().getEpochSecond()
                                != Instant.now().getEpochSecond()));
        Path work = store.workFolder();
        try {
            Function<LocalTablet, Path> draft =
                    source -> work.resolve(source.spec().alias().toString());
            for (LocalTablet source : sources) {
                FileWork.perform("make a folder in " + work, () -> Folders.createPrivate(draft.apply(source)));
                events.accept("Copying the files of " + source.spec().alias());
            }
            Instant takenAt = Instant.now();
            Map<LocalTablet, ShardImages.Contents> taken = copyAtOneMoment(sources, draft.andThen(BackupStore::dataIn));
            for (LocalTablet source : sources) {
                verify(
                        topology.shardOf(source),
                        BackupStore.dataIn(draft.apply(source)),
                        requireNonNull(taken.get(source)),
                        events);
            }
            for (LocalTablet source : sources) {
                events.accept("Stored the backup "
                        + store.add(draft.apply(source), source, takenAt, requireNonNull(taken.get(source)))
                                .name());
            }
        } finally {
            FileWork.perform("delete " + work, () -> Folders.delete(work));
        }
    }

    /** A shard can still be backed up while another is in trouble. */
    private List<LocalTablet> sources(LocalTablet tablet, boolean allowPrimary, Consumer<String> events) {
        ReplicaSet own = topology.shardOf(tablet);
        List<LocalTablet> sources = new ArrayList<>(List.of(tablet));
        for (ReplicaSet other : servingWith(own)) {
            try {
                if (!other.equals(own)) {
                    sources.add(preparedSource(other, allowPrimary));
                }
            } catch (EngineException | SqlError e) {
                events.accept("This backup is of %s alone, and fits no backup of another shard. %s"
                        .formatted(own.id(), e.getMessage()));
                sources = List.of(tablet);
                break;
            }
        }
        own.images().prepareToTake(tablet);
        return sources;
    }

    private static LocalTablet preparedSource(ReplicaSet shard, boolean allowPrimary) {
        LocalTablet source = bestSource(shard);
        if (!shard.reparenting().primaryCooperates()) {
            throw new EngineException("The primary of " + shard.id() + " is down or cannot commit.");
        }
        if (source.spec().isPrimary() && !allowPrimary) {
            throw new EngineException(shard.id() + " has no replica that serves, and allow_primary is not set.");
        }
        shard.images().prepareToTake(source);
        return source;
    }

    /** The shards that transactions span with this one. */
    private List<ReplicaSet> servingWith(ReplicaSet shard) {
        return topology.isServing(shard.id())
                ? topology.shards(shard.id().keyspace()).stream()
                        .filter(other -> topology.isServing(other.id()))
                        .toList()
                : List.of(shard);
    }

    private Map<LocalTablet, ShardImages.Contents> copyAtOneMoment(
            List<LocalTablet> sources, Function<LocalTablet, Path> folder) {
        Map<LocalTablet, ShardImages.Contents> taken = new ConcurrentHashMap<>();
        Set<LocalTablet> moving = new HashSet<>(sources);
        try (TrafficHold hold = hold(sources.stream().map(topology::shardOf).toList(), TrafficHold.Stragglers.WIN)) {
            FanOut.each(
                    sources,
                    source -> taken.put(
                            source, topology.shardOf(source).images().take(source, folder.apply(source), () -> {
                                synchronized (moving) {
                                    if (moving.remove(source) && moving.isEmpty()) {
                                        hold.close();
                                    }
                                }
                            })));
        }
        return taken;
    }

    private TrafficHold hold(Collection<ReplicaSet> shards, TrafficHold.Stragglers stragglers) {
        ShardId first = shards.iterator().next().id();
        return topology.gateway()
                .hold(
                        shards.size() == 1
                                ? TrafficHold.Scope.of(first)
                                : TrafficHold.Scope.of(Set.of(first.keyspace())),
                        DRAIN_LIMIT,
                        stragglers);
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

    /** A replica is restored by itself, and catches up. With a primary, the whole keyspace goes back in time. */
    void restore(LocalTablet tablet, BackupStore.Backup backup, boolean dryRun, Consumer<String> events) {
        ReplicaSet shard = topology.shardOf(tablet);
        // Decided before the wait for another backup, during which a replica may be promoted.
        boolean primary = tablet.equals(shard.primary());
        synchronized (this) {
            Map<ReplicaSet, BackupStore.Backup> backups =
                    primary ? ofSameMoment(shard, backup, dryRun, events) : Map.of(shard, backup);
            store.workFolder();
            backups.forEach((each, its) -> {
                events.accept("Using the backup " + its.name());
                verify(each, its.data(), its.description().contents(), events);
            });
            if (dryRun) {
                events.accept("This was a dry run, so nothing was changed");
            } else if (primary) {
                rewind(backups);
                backups.keySet().forEach(each -> events.accept(each.id() + " serves the backup's rows"));
            } else if (shard.images().restoreReplica(tablet, backup.data(), backup.takenAt())) {
                events.accept(
                        tablet.spec().alias()
                                + " is restored and follows its primary. If the primary no longer has the logs since then, it is rebuilt from the primary's files");
            } else {
                events.accept("The shard has had another primary since the backup, so "
                        + tablet.spec().alias() + " was rebuilt from the primary's files instead");
            }
        }
    }

    /** The backups that go back together. If some shard has none, this one goes alone, but only when asked twice. */
    private Map<ReplicaSet, BackupStore.Backup> ofSameMoment(
            ReplicaSet shard, BackupStore.Backup backup, boolean dryRun, Consumer<String> events) {
        Map<ReplicaSet, BackupStore.Backup> found = new LinkedHashMap<>();
        List<String> lacking = new ArrayList<>();
        for (ReplicaSet each : servingWith(shard)) {
            store.find(each.id(), backup.takenAt())
                    .ifPresentOrElse(
                            its -> found.put(each, its),
                            () -> lacking.add(each.id().name()));
        }
        Map<ReplicaSet, BackupStore.Backup> backups = lacking.isEmpty() ? found : Map.of(shard, backup);
        backups.forEach(this::requireSamePlacement);
        if (!lacking.isEmpty()) {
            String harm =
                    "There is no backup of %s from the same moment as %s. %s would go back alone, so a later transaction across shards is left half there, and lookup vindexes and schemas may disagree"
                            .formatted(String.join(", ", lacking), backup.name(), shard.id());
            if (!dryRun && !warnedOf.remove(backup.folder())) {
                warnedOf.add(backup.folder());
                throw new EngineException(harm + ". Nothing was restored. Ask again to accept that.");
            }
            events.accept(harm);
        }
        events.accept("All of %s goes back to %s, and loses every later commit%s"
                .formatted(
                        backups.size() > 1 ? shard.id().keyspace() : shard.id(),
                        backup.takenAt(),
                        topology.keyspaces().size() > 1
                                ? ". Other keyspaces stay as they are, with their parts of any later transaction"
                                : ""));
        return backups;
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

    private void rewind(Map<ReplicaSet, BackupStore.Backup> backups) {
        String keyspace = backups.keySet().iterator().next().id().keyspace();
        // A primary that is down cannot be held. The transactions of the others then end with their servers.
        try (TrafficHold _ =
                backups.keySet().stream().allMatch(shard -> shard.reparenting().primaryCooperates())
                        ? hold(backups.keySet(), TrafficHold.Stragglers.ROLL_BACK)
                        : null) {
            replaceFiles(new BackupStore.Restoring(
                    keyspace,
                    backups.keySet().stream().map(shard -> shard.id().name()).toList(),
                    backups.values().iterator().next().description().takenAt()));
            if (topology.catalog().findKeyspace(keyspace) != null) {
                topology.gateway().reloadSchema(keyspace);
            }
        }
    }

    /** Finishes a restore that a crash cut short, perhaps between two shards. It must come before any client. */
    public void finishRestore() {
        store.unfinished().ifPresent(this::replaceFiles);
    }

    private void replaceFiles(BackupStore.Restoring restoring) {
        Map<ReplicaSet, Path> copies = new LinkedHashMap<>();
        for (String name : restoring.shards()) {
            ShardId shard = new ShardId(restoring.keyspace(), name);
            copies.put(
                    topology.shard(shard),
                    store.find(shard, Instant.ofEpochMilli(restoring.takenAt()))
                            .orElseThrow(() -> new EngineException(
                                    "The backup to which " + shard + " was being restored is gone."))
                            .data());
        }
        ShardImages.rewind(copies, () -> store.note(restoring));
    }
}
