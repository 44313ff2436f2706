package org.shardscope.app.terminal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Guards the files that a command is told to write, before it does its work. */
public final class OutputFiles {
    private OutputFiles() {}

    /** Refuses an output that is one of the other files, or that has no folder. Null stands for an option not given. */
    public static void require(@Nullable Path output, @Nullable Path... others) throws IOException {
        if (output == null) {
            return;
        }
        for (Path other : others) {
            if (other != null
                    && (other.equals(output)
                            || (Files.exists(other) && Files.exists(output) && Files.isSameFile(other, output)))) {
                throw new IllegalArgumentException(output + " is named twice, and would be overwritten.");
            }
        }
        Path folder = output.toAbsolutePath().getParent();
        if (Files.isDirectory(output) || folder == null || !Files.isWritable(folder)) {
            throw new IOException("Cannot write " + output + ". Check its folder and your rights.");
        }
    }
}
