package org.shardscope.client.support;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Work on whole folders. None follows a symbolic link inside one. */
public final class Folders {
    private Folders() {}

    /** Makes a folder, or takes one that is there, and lets only its owner enter. */
    public static Path createPrivate(Path folder) throws IOException {
        if (!isPosix(folder)) {
            return Files.createDirectories(folder);
        }
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
        return Files.setPosixFilePermissions(folder, ownerOnly);
    }

    /** Windows is not. There a file takes its rights from its folder. */
    static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    public static void copy(Path from, Path to) throws IOException {
        for (Path source : tree(from)) {
            Files.copy(source, to.resolve(from.relativize(source)), NOFOLLOW_LINKS);
        }
    }

    /** Returns once all of a folder is on the disk. */
    public static void sync(Path folder) throws IOException {
        for (Path path : tree(folder)) {
            force(path);
        }
    }

    /** An interrupt would close the channel, so it is put off until the disk has answered. */
    static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        } catch (ClosedByInterruptException e) {
            Thread.interrupted();
            try {
                force(path);
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Deletes a file, or a folder with all that is in it, if it is there. */
    public static void delete(Path path) throws IOException {
        if (Files.exists(path, NOFOLLOW_LINKS)) {
            // Only Linux can rule out that a folder is swapped for a link meanwhile.
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Deletes a file that must not come back after a power failure. */
    public static void deleteDurably(Path file) throws IOException {
        Files.deleteIfExists(file);
        if (isPosix(file) && file.toAbsolutePath().getParent() instanceof Path folder) {
            force(folder);
        }
    }

    private static Iterable<Path> tree(Path root) throws IOException {
        try (var paths = Files.walk(root)) {
            return paths.toList();
        }
    }
}
