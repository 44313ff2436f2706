package org.shardscope.engine.control.topology;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlText;

/** Reads a schema, a VSchema or a script that a user names. */
public final class UserFile {
    public static final int MAX_MEGABYTES = 64;
    private static final int MAX_BYTES = MAX_MEGABYTES << 20;

    /** The file has more than {@link #MAX_MEGABYTES}. */
    public static final class TooLarge extends EngineException {
        private static final long serialVersionUID = 1L;

        private TooLarge(String name) {
            super("%s is larger than %s MB. Load bulk data with a client once the cluster runs."
                    .formatted(name, MAX_MEGABYTES));
        }
    }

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
            throw new TooLarge(name);
        }
        return SqlText.decode(bytes);
    }
}
