package org.shardscope.app.connections;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.shardscope.engine.control.ClusterOptions;

/**
 * Where the app keeps its files.
 *
 * @param localCluster the folder of the local cluster that needs no profile
 */
public record AppData(Path root, Path localCluster) {
    /** The user's own. */
    public static AppData standard() {
        Path cluster = ClusterOptions.defaultFolder();
        return new AppData(requireNonNull(cluster.getParent()), cluster);
    }

    /** Everything in one folder, as {@code --dir} asks. */
    public static AppData in(Path folder) {
        return new AppData(folder.toAbsolutePath(), folder.toAbsolutePath());
    }

    public Path connectionFolder(String id) {
        return root.resolve("connections").resolve(id);
    }
}
