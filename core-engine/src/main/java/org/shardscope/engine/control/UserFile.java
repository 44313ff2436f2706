package org.shardscope.engine.control;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.shardscope.engine.tablet.EngineException;
import org.shardscope.engine.value.SqlText;

/** Reads a schema, a VSchema or a script that a user names. */
public final class UserFile {
    private static final int MAX_BYTES = 64 << 20;

    private UserFile() {}

    /** Fails with a {@link EngineException} that names the file and the cause. */
    public static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        } catch (NoSuchFileException e) {
            throw new EngineException("There is no file " + file + ".", e);
        } catch (AccessDeniedException e) {
            throw new EngineException("Cannot read " + file + ": permission denied.", e);
        } catch (IOException e) {
            throw new EngineException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    public static String read(InputStream in, String name) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new EngineException(
                    name + " is larger than 64 MB. Load bulk data with a client once the cluster runs.");
        }
        return SqlText.decode(bytes);
    }
}
