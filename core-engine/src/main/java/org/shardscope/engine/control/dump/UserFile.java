package org.shardscope.engine.control.dump;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlText;

/** Opens a file that a user names. Each failure is an {@link EngineException} that names the file and the cause. */
public final class UserFile {
    /** What is done with a file's lines. */
    public interface Reading<T> {
        T from(TextLines lines) throws IOException;
    }

    private UserFile() {}

    /** A file whose name ends in .gz is unpacked as it is read. */
    public static <T> T read(Path file, Reading<T> reading) {
        return read(MoreFiles.asByteSource(file), file.toString(), reading);
    }

    static <T> T read(ByteSource source, String name, Reading<T> reading) {
        try (InputStream in = source.openStream();
                InputStream plain = name.endsWith(".gz") ? new GZIPInputStream(in, 1 << 16) : in) {
            return read(plain, name, reading);
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    public static <T> T read(InputStream in, String name, Reading<T> reading) {
        try {
            return reading.from(new TextLines(in));
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    /** The whole of a small text, such as a VSchema. */
    public static String read(Path file) {
        return read(MoreFiles.asByteSource(file), file.toString());
    }

    public static String read(ByteSource source, String name) {
        return read(source, name, lines -> {
            StringBuilder text = new StringBuilder();
            for (String line = lines.next(); line != null; line = lines.next()) {
                if (SqlText.hasRawBytes(line)) {
                    throw TextLines.notUtf8(lines.number());
                }
                lines.requireFits(text.append(line).append('\n').length());
            }
            return text.toString();
        });
    }

    static EngineException failure(String name, IOException cause) {
        return new EngineException(
                switch (cause) {
                    case NoSuchFileException _ -> "There is no file " + name + ".";
                    case AccessDeniedException _ -> "Cannot read " + name + ": permission denied.";
                    case EOFException _ -> "Cannot read " + name + ": it is cut short.";
                    default -> "Cannot read " + name + ": " + cause.getMessage() + ".";
                },
                cause);
    }
}
