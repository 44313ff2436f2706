package org.shardscope.app.connections.profile;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.connections.secret.Secret;

/**
 * A cluster that Shardscope runs on this machine. The layout counts only when the folder holds no cluster yet.
 *
 * @param folder empty for the built-in one, which lies among the app's data
 * @param server a mariadbd or mysqld, in place of the one that is found
 */
public record LocalProfile(String id, String name, String folder, String server, int shards, int replicas)
        implements Profile {
    public static final LocalProfile BUILT_IN = new LocalProfile("local", "Local cluster", "", "", 2, 1);

    @Override
    public ProfileType kind() {
        return ProfileType.LOCAL;
    }

    @Override
    public boolean production() {
        return false;
    }

    @Override
    public List<Secret> secrets() {
        return List.of();
    }

    public boolean builtIn() {
        return id.equals(BUILT_IN.id());
    }

    public Optional<Path> folderPath() {
        return TypedPath.of(folder);
    }

    public Optional<Path> serverPath() {
        return TypedPath.of(server);
    }

    public LocalProfile withServer(Path program) {
        return new LocalProfile(id, name, folder, program.toString(), shards, replicas);
    }

    @Override
    public void check() {
        if (folderPath().isEmpty() && !builtIn()) {
            throw new IllegalArgumentException("Choose a folder for the cluster.");
        }
        var _ = serverPath();
    }
}
