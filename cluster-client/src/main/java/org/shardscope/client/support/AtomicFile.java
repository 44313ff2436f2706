package org.shardscope.client.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a file whole or not at all. A reader sees the old or the new, and so does whoever comes after a crash. */
public final class AtomicFile {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    public interface Contents<T, E extends Exception> {
        void writeTo(T out) throws IOException, E;
    }

    private AtomicFile() {}

    /** Writes a file of our own, in UTF-8, that only its owner may read. A link in its place is replaced. */
    public static void writePrivate(Path file, String text) throws IOException {
        boolean posix = Folders.isPosix(file);
        AtomicFile.<IOException>replace(file, posix ? OWNER_ONLY : null, out -> out.write(text.getBytes(UTF_8)));
        if (posix) {
            Folders.force(requireNonNull(file.toAbsolutePath().getParent()));
        }
    }

    /** Writes a user's file as text, in UTF-8. */
    public static <E extends Exception> void write(Path file, Contents<Writer, E> contents) throws IOException, E {
        AtomicFile.<E>writeBytes(file, bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16);
            contents.writeTo(out);
            out.flush();
        });
    }

    /** Writes a user's file. One that exists keeps its permissions, and a link to it stays a link. */
    public static <E extends Exception> void writeBytes(Path file, Contents<OutputStream, E> contents)
            throws IOException, E {
        boolean exists = Files.exists(file);
        Path real = exists ? file.toRealPath() : file.toAbsolutePath();
        if (exists && !(Files.isRegularFile(real) && Files.isWritable(real))) {
            throw new IOException(file + " is not a file that you may write to.");
        }
        try {
            replace(real, exists && Folders.isPosix(real) ? Files.getPosixFilePermissions(real) : null, contents);
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw new IOException("Cannot write in " + real.getParent() + ": the folder is missing or read-only.", e);
        }
        try {
            Folders.force(requireNonNull(real.getParent()));
        } catch (IOException cannotSync) {
            // Windows and some network drives sync no folder. The file is written all the same.
        }
    }

    private static <E extends Exception> void replace(
            Path file, @Nullable Set<PosixFilePermission> rights, Contents<OutputStream, E> contents)
            throws IOException, E {
        Path draft = file.resolveSibling("." + UUID.randomUUID() + ".part");
        try {
            if (rights == null) {
                Files.createFile(draft);
            } else {
                Files.createFile(draft, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
            }
            // Not a channel, which an interrupt would close.
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                if (rights != null) {
                    Files.setPosixFilePermissions(draft, rights);
                }
                contents.writeTo(out);
                out.getFD().sync();
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
