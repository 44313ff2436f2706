package org.shardscope.engine.control.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.JsonStore;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.Manifest.ShardEntry;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replicaset.ShardState;

/**
 * A cluster's files, held against other processes while this is open.
 *
 * <p>The folder may also hold the user's own files. A few names in it are ours, and only while cluster.json says so:
 * it is written first and deleted last.
 */
public final class ClusterFolder implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ClusterFolder.class.getName());
    private static final String MANIFEST = "cluster.json";
    private static final String ENDPOINTS = "endpoints.json";
    private static final String TABLETS = "tablets";
    private static final String GATEWAY = "gateway";
    private static final List<String> OWN_NAMES =
            List.of(ENDPOINTS, TABLETS, GATEWAY, "workflows", "learners", "backups");
    /** The servers allow 512 bytes for a table's whole path. */
    private static final int MAX_PATH_BYTES = 320;

    private final Path path;
    /** Innermost first. */
    private final List<Path> createdFolders;

    private final FolderLock lock;
    private volatile @Nullable Manifest manifest;

    private ClusterFolder(Path path, List<Path> createdFolders, FolderLock lock) {
        this.path = path;
        this.createdFolders = createdFolders;
        this.lock = lock;
    }

    /** Creates the folder if need be, and clears away what an interrupted first start left in it. */
    public static ClusterFolder open(Path given) {
        Path path = given.toAbsolutePath();
        if (path.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
            throw new EngineException(
                    "The path " + path + " is too long for the servers. It can have " + MAX_PATH_BYTES + " bytes.");
        }
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new EngineException(path + " is a file, not a folder.");
        }
        try {
            List<Path> missing = new ArrayList<>();
            for (Path ancestor = path; ancestor != null && !Files.exists(ancestor); ancestor = ancestor.getParent()) {
                missing.add(ancestor);
            }
            if (!missing.isEmpty() || isEmpty(path)) {
                Folders.createPrivate(path);
            }
            ClusterFolder folder = new ClusterFolder(path.toRealPath(), missing, FolderLock.acquire(path));
            try {
                folder.load();
            } catch (IOException | RuntimeException e) {
                folder.close();
                throw e;
            }
            return folder;
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    private void load() throws IOException {
        if (!Files.exists(path.resolve(MANIFEST), LinkOption.NOFOLLOW_LINKS)) {
            for (String name : OWN_NAMES) {
                if (Files.exists(path.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                    throw new EngineException(
                            "%s is not a cluster's folder (it has no %s), and its '%s' is in the way. Use another --dir."
                                    .formatted(path, MANIFEST, name));
                }
            }
            return;
        }
        Manifest stored = read(path.resolve(MANIFEST));
        manifest = stored;
        if (stored.complete()) {
            Files.deleteIfExists(endpointsFile());
            deleteScrap();
        } else {
            discard();
        }
    }

    private static Manifest read(Path file) throws IOException {
        try {
            return Manifest.read(file);
        } catch (JsonStore.UnreadableException e) {
            throw new EngineException(
                    switch (e.flaw()) {
                        case FOREIGN -> file + " does not describe a Shardscope cluster. Use another --dir.";
                        case NEWER -> e.getMessage();
                        case DAMAGED -> e.getMessage() + " Restore it, or use another --dir.";
                    },
                    e);
        } catch (JsonProcessingException e) {
            // The parser's own message may quote a password.
            throw new EngineException(file + " is damaged. Restore it, or use another --dir.");
        }
    }

    /** Empty if the folder has no cluster yet. */
    public Optional<Manifest> manifest() {
        return Optional.ofNullable(manifest);
    }

    public void save(Manifest updated) {
        try {
            updated.write(path.resolve(MANIFEST));
            manifest = updated;
            Folders.createPrivate(path.resolve(TABLETS));
            Folders.createPrivate(gatewayFolder());
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    public List<ShardState> shards() {
        return manifest().orElseThrow().keyspaces().stream()
                .flatMap(keyspace -> keyspace.shards().stream().map(shard -> state(keyspace.name(), shard)))
                .toList();
    }

    ShardState state(String keyspace, ShardEntry entry) {
        ShardId shard = new ShardId(keyspace, entry.name());
        List<TabletSpec> tablets = new ArrayList<>(List.of(spec(entry.primary(), shard, TabletType.PRIMARY)));
        entry.replicas()
                .forEach(uid -> tablets.add(spec(uid, shard, entry.types().getOrDefault(uid, TabletType.REPLICA))));
        return new ShardState(tablets, Instant.ofEpochMilli(entry.primarySince()), entry.followers(), entry.rewinds());
    }

    TabletSpec spec(int uid, ShardId shard, TabletType type) {
        return new TabletSpec(new TabletAlias(uid), shard, type, tabletFolder(uid));
    }

    Path tabletFolder(int uid) {
        return path.resolve(TABLETS).resolve(new TabletAlias(uid).toString());
    }

    /** Deletes the folders of tablets that were half made, or were removed. */
    void deleteScrap() {
        Manifest now = manifest().orElseThrow();
        try {
            for (int uid : now.scrap()) {
                if (!now.uids().contains(uid)) {
                    Folders.delete(tabletFolder(uid));
                }
            }
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    /** One of the cluster's own folders, which is made if need be. */
    Path own(String name) {
        if (!OWN_NAMES.contains(name)) {
            throw new IllegalArgumentException(name + " is not one of " + OWN_NAMES);
        }
        try {
            Folders.createPrivate(path.resolve(name));
        } catch (IOException e) {
            throw failure(path, e);
        }
        return path.resolve(name);
    }

    public Path gatewayFolder() {
        return path.resolve(GATEWAY);
    }

    public Path endpointsFile() {
        return path.resolve(ENDPOINTS);
    }

    private void discard() throws IOException {
        for (String name : OWN_NAMES) {
            Folders.delete(path.resolve(name));
        }
        Files.deleteIfExists(path.resolve(MANIFEST));
        manifest = null;
    }

    /** Frees the folder. If its cluster was never completed, nothing of it stays. */
    @Override
    public void close() {
        try {
            try {
                tidy();
            } finally {
                lock.release();
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not tidy " + path, e);
        }
    }

    private void tidy() throws IOException {
        if (manifest != null && manifest.complete()) {
            return;
        }
        if (manifest != null) {
            discard();
        }
        lock.deleteFile();
        for (Path created : createdFolders) {
            if (isEmpty(created)) {
                Files.delete(created);
            }
        }
    }

    private static boolean isEmpty(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.findAny().isEmpty();
        }
    }

    private static EngineException failure(Path path, IOException cause) {
        String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new EngineException("Cannot use the folder " + path + ": " + reason, cause);
    }
}
