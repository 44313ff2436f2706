package org.shardscope.engine.control;

import dev.dirs.ProjectDirectories;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.control.topology.SeedSource;
import org.shardscope.engine.plan.vitess.VitessVersion;

/**
 * Which cluster to run. What is null is taken from the folder, or from the defaults if the cluster is new. What is
 * given must agree with an existing folder.
 *
 * @param shards for each sharded keyspace
 * @param replicas for each shard
 * @param learners whether every shard is to have a learner; unlike the rest, this changes an existing cluster
 * @param keyspace null for the sample
 * @param compatibility the Vitess whose refusals sessions start with; it holds for this run only
 */
public record ClusterOptions(
        Path folder,
        @Nullable Integer shards,
        @Nullable Integer replicas,
        @Nullable Boolean learners,
        @Nullable Path mysqld,
        @Nullable SeedSource keyspace,
        @Nullable String planner,
        @Nullable VitessVersion compatibility) {

    /** A user's own keyspace: its VSchema, and SQL to run once through the gateway. */
    public record KeyspaceFiles(
            String name, Path vschema, @Nullable Path schema) implements SeedSource {
        @Override
        public Seed seed() {
            return Seed.of(name, vschema, schema);
        }
    }

    public static ClusterOptions in(Path folder) {
        return new ClusterOptions(folder, null, null, null, null, null, null, null);
    }

    public static Path defaultFolder() {
        return dataFolder(System.getProperty("os.name"), System.getenv(), Path.of(System.getProperty("user.home")))
                .resolve("local-cluster");
    }

    /** On Windows the library asks PowerShell, and gives a relative path where that fails. This is the folder that it gives otherwise. */
    static Path dataFolder(String system, Map<String, String> environment, Path home) {
        if (!system.startsWith("Windows")) {
            return Path.of(ProjectDirectories.from("org", "", "Shardscope").dataLocalDir);
        }
        return Optional.ofNullable(environment.get("LOCALAPPDATA"))
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(home.resolve("AppData", "Local"))
                .resolve("Shardscope", "data");
    }

    public ClusterOptions withLayout(int shardCount, int replicaCount) {
        return new ClusterOptions(folder, shardCount, replicaCount, learners, mysqld, keyspace, planner, compatibility);
    }

    public ClusterOptions withMysqld(Path server) {
        return new ClusterOptions(folder, shards, replicas, learners, server, keyspace, planner, compatibility);
    }

    public ClusterOptions withKeyspace(SeedSource files) {
        return new ClusterOptions(folder, shards, replicas, learners, mysqld, files, planner, compatibility);
    }
}
