package org.shardscope.app.workbench.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import org.shardscope.client.support.AtomicFile;

/**
 * A {@code .sql} file as it was last read or written.
 *
 * @param checksum of its text as the editor holds it
 */
public record SqlFile(String path, boolean byteOrderMark, String lineEnd, long checksum) {
    public static final int MAX_MEGABYTES = 8;

    /** The text has no byte order mark, and its lines end in LF. */
    public record Opened(SqlFile file, String text) {}

    public static Opened read(Path path) throws IOException {
        String raw;
        try {
            if (Files.size(path) > MAX_MEGABYTES << 20) {
                throw new IOException("%s is larger than the editor's limit of %d MB. Load it with the mysql client."
                        .formatted(path.getFileName(), MAX_MEGABYTES));
            }
            raw = Files.readString(path);
        } catch (CharacterCodingException e) {
            throw new IOException(
                    path.getFileName() + " is not UTF-8 text. Save it as UTF-8, or dump with --hex-blob.", e);
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw new IOException(path + " is missing, or you may not read it.", e);
        }
        boolean marked = raw.startsWith("\uFEFF");
        String text = raw.substring(marked ? 1 : 0).replace("\r\n", "\n").replace('\r', '\n');
        return new Opened(
                new SqlFile(
                        path.toAbsolutePath().toString(), marked, raw.contains("\r\n") ? "\r\n" : "\n", checksum(text)),
                text);
    }

    /** Writes the text at {@code to}, with the mark and line ends of the file that it came from. */
    public static SqlFile write(Path to, String text, Optional<SqlFile> origin) throws IOException {
        boolean marked = origin.map(SqlFile::byteOrderMark).orElse(false);
        String lineEnd = origin.map(SqlFile::lineEnd).orElse("\n");
        AtomicFile.write(to, out -> out.write((marked ? "\uFEFF" : "") + text.replace("\n", lineEnd)));
        return new SqlFile(to.toAbsolutePath().toString(), marked, lineEnd, checksum(text));
    }

    public Path location() {
        return Path.of(path);
    }

    public boolean holds(String text) {
        return checksum == checksum(text);
    }

    /** Whether another program has changed it, so that saving would undo that. */
    public boolean changedOnDisk() {
        try {
            return Files.exists(location()) && !holds(read(location()).text());
        } catch (IOException _) {
            return true;
        }
    }

    private static long checksum(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(UTF_8));
        return (long) text.length() << 32 | crc.getValue();
    }
}
