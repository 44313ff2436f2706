package org.shardscope.engine.control.topology;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.engine.service.EngineException;

/** Keeps a second cluster out of a folder. The system frees the lock when its process ends, however that happens. */
final class FolderLock {
    private static final String FILE = "cluster.lock";
    /** Closing any channel on a file drops the whole process's lock, so this process must not try twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static FolderLock acquire(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve(FILE);
        if (!HELD.add(file)) {
            throw inUse(folder, String.valueOf(ProcessHandle.current().pid()));
        }
        try {
            return new FolderLock(file, lock(folder, file));
        } catch (IOException | RuntimeException e) {
            HELD.remove(file);
            throw e;
        }
    }

    private static FileChannel lock(Path folder, Path file) throws IOException {
        FileChannel channel = FileChannel.open(
                file,
                Set.of(CREATE, WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            // A first start that fails deletes the file, perhaps after we have opened it.
            if (channel.tryLock() == null || !Files.exists(file)) {
                throw inUse(folder, Files.readString(file, US_ASCII).strip());
            }
            channel.truncate(0).write(ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes(US_ASCII)));
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static EngineException inUse(Path folder, String pid) {
        return new EngineException(
                "The cluster in %s is already in use by another Shardscope%s. Stop that one, or use another --dir."
                        .formatted(folder, pid.isEmpty() ? "" : " (process " + pid + ")"));
    }

    void deleteFile() throws IOException {
        Files.deleteIfExists(file);
    }

    void release() throws IOException {
        try {
            channel.close();
        } finally {
            HELD.remove(file);
        }
    }
}
