package org.shardscope.app.rehearse;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.client.ClusterClient;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.LocalCluster;

/**
 * A cluster that has been made and stopped again.
 *
 * @param advice whose first option is its VSchema, if the advisor was asked
 * @param notes what was copied, converted or left out, in sentences
 */
public record Rehearsal(String keyspace, Optional<ShardingAdvice> advice, List<String> notes) {
    public static Rehearsal ofDump(DumpSeed.Inputs inputs, ClusterOptions options, Consumer<String> progress) {
        DumpSeed seed = new DumpSeed(inputs, progress);
        List<String> notes = make(options.withKeyspace(seed), progress);
        return new Rehearsal(seed.keyspace(), seed.advice(), notes);
    }

    public static Rehearsal ofKeyspace(
            ClusterClient client, String keyspace, boolean withRows, ClusterOptions options, Consumer<String> progress)
            throws IOException {
        try (KeyspaceCopy copy = new KeyspaceCopy(client, keyspace, withRows, options, progress)) {
            List<String> notes = make(options.withKeyspace(copy), progress);
            return new Rehearsal(
                    keyspace,
                    Optional.empty(),
                    Stream.concat(copy.notes().stream(), notes.stream()).toList());
        }
    }

    private static List<String> make(ClusterOptions options, Consumer<String> progress) {
        try (LocalCluster cluster = LocalCluster.start(options, step -> progress.accept(step.message()))) {
            return Stream.concat(cluster.loadNotes().stream(), cluster.vschemaFindings().stream())
                    .toList();
        }
    }
}
