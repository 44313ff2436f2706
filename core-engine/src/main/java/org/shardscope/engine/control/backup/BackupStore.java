package org.shardscope.engine.control.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.JsonStore;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Manifest;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.control.topology.TopologyErrors;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replicaset.ShardImages;

/** The backups in the cluster's folder, at {@code KEYSPACE/SHARD/NAME}. One counts once its backup.json is there. */
final class BackupStore {
    private static final JsonStore<Description> STORE =
            JsonStore.of("format", 1, Description.class).mappedBy(Manifest.JSON);
    private static final String DESCRIPTION = "backup.json";

    private static final JsonStore<Restoring> RESTORING = JsonStore.of("format", 1, Restoring.class);

    /** A restore of these shards that has begun to replace files. */
    record Restoring(String keyspace, List<String> shards, long takenAt) {}

    /**
     * @param takenAt in epoch milliseconds. Backups of several shards are of one moment exactly if they agree in it
     * @param vschema the keyspace's, by which the rows were placed
     */
    record Description(int tablet, long takenAt, ShardImages.Contents contents, JsonNode vschema) {}

    record Backup(Path folder, Description description) {
        String name() {
            return String.valueOf(folder.getFileName());
        }

        Path data() {
            return dataIn(folder);
        }

        Instant takenAt() {
            return Instant.ofEpochMilli(description.takenAt());
        }
    }

    private final LocalTopology topology;

    BackupStore(LocalTopology topology) {
        this.topology = topology;
    }

    static Path dataIn(Path folder) {
        return folder.resolve("data");
    }

    /** An empty folder for work in progress. What a crash left in it goes. */
    Path workFolder() {
        Path work = topology.folder("backups").resolve(".work");
        FileWork.perform("make " + work, () -> {
            Folders.delete(work);
            Folders.createPrivate(work);
        });
        return work;
    }

    /** Moves a draft that holds {@link #dataIn its data} into the store. */
    Backup add(Path draft, LocalTablet tablet, Instant takenAt, ShardImages.Contents contents) {
        TabletSpec spec = tablet.spec();
        JsonNode vschema = topology.entry(spec.shard().keyspace()).vschema();
        Description description = new Description(spec.alias().uid(), takenAt.toEpochMilli(), contents, vschema);
        Path folder = folderOf(spec.shard()).resolve(name(spec.alias(), takenAt));
        FileWork.perform("store the backup", () -> {
            STORE.write(draft.resolve(DESCRIPTION), description);
            Folders.sync(draft);
            Folders.createPrivate(folderOf(spec.shard()));
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        });
        return new Backup(folder, description);
    }

    /** As Vitess names them. */
    private static String name(TabletAlias tablet, Instant takenAt) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd.HHmmss", Locale.ROOT)
                        .withZone(ZoneOffset.UTC)
                        .format(takenAt) + "." + tablet;
    }

    /** The oldest first. They outlive their shard. */
    List<Backup> list(ShardId shard) {
        List<Backup> backups = new ArrayList<>();
        FileWork.perform("read the backups of " + shard, () -> {
            for (Path folder : folders(shard)) {
                STORE.read(folder.resolve(DESCRIPTION))
                        .ifPresent(description -> backups.add(new Backup(folder, description)));
            }
        });
        return backups;
    }

    Optional<Backup> find(ShardId shard, Instant takenAt) {
        return list(shard).stream()
                .filter(backup -> backup.takenAt().equals(takenAt))
                .findFirst();
    }

    /** Stores that a restore is under way, until the result is closed. */
    Service note(Restoring restoring) {
        Path file = restoringFile();
        FileWork.perform("write " + file, () -> RESTORING.write(file, restoring));
        return () -> FileWork.perform("delete " + file, () -> Folders.deleteDurably(file));
    }

    /** The restore that a crash cut short. */
    Optional<Restoring> unfinished() {
        try {
            return RESTORING.read(restoringFile());
        } catch (IOException e) {
            throw new EngineException("Cannot finish a restore: " + e.getMessage(), e);
        }
    }

    private Path restoringFile() {
        return topology.folder("backups").resolve(".restoring.json");
    }

    void remove(ShardId shard, String name) {
        FileWork.perform("remove the backup", () -> {
            Path folder = folders(shard).stream()
                    .filter(candidate -> String.valueOf(candidate.getFileName()).equals(name))
                    .findFirst()
                    .orElseThrow(() -> TopologyErrors.missing("backup " + name + " of " + shard));
            Path work = workFolder();
            Files.move(folder, work.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            Folders.delete(work);
        });
    }

    private List<Path> folders(ShardId shard) throws IOException {
        if (!Files.isDirectory(folderOf(shard))) {
            return List.of();
        }
        try (Stream<Path> all = Files.list(folderOf(shard))) {
            return all.filter(folder -> Files.exists(folder.resolve(DESCRIPTION)))
                    .sorted()
                    .toList();
        }
    }

    /** Checks both names, which come from a client. */
    private Path folderOf(ShardId shard) {
        Seed.checkName(shard.keyspace());
        KeyRange.parse(shard.name());
        return topology.folder("backups").resolve(shard.keyspace()).resolve(shard.name());
    }
}
