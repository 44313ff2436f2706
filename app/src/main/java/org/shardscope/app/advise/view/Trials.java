package org.shardscope.app.advise.view;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.value.SqlText;

/** Makes local clusters with a proposal's VSchema and empty tables. */
final class Trials {
    private static final int SHARDS = 2;

    private Trials() {}

    /** In a new folder inside {@code parent}, which also keeps the two files. The cluster is left stopped. */
    static LocalProfile create(
            Path parent, ShardingAdvice advice, ShardingAdvice.Option option, Consumer<String> progress)
            throws IOException {
        String keyspace = advice.database().keyspace();
        Path folder = Files.createTempDirectory(parent, "trial-");
        ClusterOptions.KeyspaceFiles files = new ClusterOptions.KeyspaceFiles(
                keyspace,
                Files.writeString(
                        folder.resolve("vschema.json"), option.vschemas().toJson()),
                Files.write(folder.resolve("schema.sql"), SqlText.encode(advice.schemaFor(option, false))));
        LocalCluster.start(
                        ClusterOptions.in(folder).withLayout(SHARDS, 0).withKeyspace(files),
                        step -> progress.accept(step.message()))
                .close();
        return new LocalProfile(
                UUID.randomUUID().toString(), "Trial: " + option.title(), folder.toString(), "", SHARDS, 0);
    }
}
