package org.shardscope.app.workbench.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/** Writes a file whole or not at all. */
public final class AtomicFile {
    public interface Contents<T, E extends Exception> {
        void writeTo(T out) throws IOException, E;
    }

    private AtomicFile() {}

    /** Writes text, in UTF-8. */
    public static <E extends Exception> void write(Path file, Contents<Writer, E> contents) throws IOException, E {
        AtomicFile.<E>writeBytes(file, bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16);
            contents.writeTo(out);
            out.flush();
        });
    }

    /** An existing file keeps its permissions, and a link to it stays a link. */
    public static <E extends Exception> void writeBytes(Path file, Contents<OutputStream, E> contents)
            throws IOException, E {
        boolean exists = Files.exists(file);
        Path real = exists ? file.toRealPath() : file.toAbsolutePath();
        if (exists && !(Files.isRegularFile(real) && Files.isWritable(real))) {
            throw new IOException(file + " is not a file that you may write to.");
        }
        Path draft = real.resolveSibling("." + UUID.randomUUID() + ".part");
        try {
            try (FileChannel channel =
                    FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                if (exists && hasPosixRights(real)) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(real));
                }
                contents.writeTo(Channels.newOutputStream(channel));
                channel.force(true);
            }
            Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw new IOException("Cannot write in " + real.getParent() + ": the folder is missing or read-only.", e);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Makes a folder that only its owner can enter. */
    public static Path privateFolder(Path folder) throws IOException {
        return hasPosixRights(folder)
                ? Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                : Files.createDirectories(folder);
    }

    /** Windows has none. There a file takes its rights from its folder. */
    private static boolean hasPosixRights(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
