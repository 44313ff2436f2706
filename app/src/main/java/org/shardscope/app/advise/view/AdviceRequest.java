package org.shardscope.app.advise.view;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.shardscope.app.advise.Advisor;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.workload.LiveWorkload;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.control.dump.Dump;

/**
 * What to advise on. Where no file is given, the connection's database is read.
 *
 * @param database empty if the connection has none
 */
record AdviceRequest(
        String database, Optional<Path> schema, Optional<Path> workload, Optional<Path> vschema, boolean sample) {
    ShardingAdvice run(ClusterClient client, Consumer<String> progress)
            throws IOException, ClusterException, InterruptedException {
        if (database.isEmpty() && (schema.isEmpty() || workload.isEmpty() || sample)) {
            throw new ClusterException("Choose a database, or files for the schema and the workload.");
        }
        progress.accept("Reading the schema");
        String keyspace = schema.isEmpty() || workload.isEmpty() || sample ? database : "main";
        Optional<VSchemaDocument> current = Optional.empty();
        if (vschema.isPresent()) {
            current = Optional.of(Sources.vschemas(vschema.get(), keyspace));
            keyspace = keyspaceIn(current.get(), keyspace);
        } else if (schema.isEmpty() && client.hasVtctld()) {
            current = Sources.vschemas(client, keyspace);
        }
        Dump dump = schema.isPresent() ? Sources.dump(schema.get(), keyspace, Optional.empty(), progress) : null;
        AdvisedSchema tables = dump == null ? Sources.schema(client, keyspace) : Sources.schema(dump);
        progress.accept("Reading the workload");
        Workload statements = workload.isPresent()
                ? Sources.workload(workload.get(), Optional.empty(), tables.dialect())
                : LiveWorkload.read(client, keyspace);
        Advisor advisor = new Advisor(tables, statements, progress);
        Optional.ofNullable(dump).ifPresent(advisor::know);
        if (sample) {
            advisor.sample(client);
        }
        return advisor.advise(current);
    }

    private String keyspaceIn(VSchemaDocument document, String wanted) throws IOException {
        var names = document.keyspaces().keySet();
        if (names.contains(wanted) || names.contains(database)) {
            return names.contains(wanted) ? wanted : database;
        }
        return document.home()
                .orElseThrow(() -> new IOException("The file has the VSchemas of " + String.join(", ", names)
                        + ". Give only one that is sharded."));
    }
}
