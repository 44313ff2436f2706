package org.shardscope.engine.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.shardscope.engine.control.ClusterOptions.KeyspaceFiles;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.tablet.ShardFixture;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerAddress;

/** Small clusters, and SQL through their gateways. */
final class Clusters {
    static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
             "tables": {"note": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}""";
    static final String SCHEMA = "CREATE TABLE note (id BIGINT PRIMARY KEY, body VARCHAR(40));\n";

    private Clusters() {}

    static LocalCluster start(ClusterOptions options) {
        return LocalCluster.start(options, _ -> {});
    }

    static KeyspaceFiles files(Path folder, String vschema, String schema) throws IOException {
        Path own = Files.createTempDirectory(folder, "input");
        return new KeyspaceFiles(
                "notes",
                Files.writeString(own.resolve("vschema.json"), vschema),
                Files.writeString(own.resolve("schema.sql"), schema));
    }

    /** Returns the first column of the last statement's rows. */
    static List<String> sql(LocalCluster cluster, String database, String... statements) {
        Endpoints.Login login = cluster.endpoints().mysql();
        return ShardFixture.run(
                new ServerAddress(login.host(), login.port(), login.user(), login.password(), database), statements);
    }

    static void script(GatewaySession session, String statements) {
        for (String sql : session.split(statements)) {
            if (session.execute(sql) instanceof RowStream rows) {
                rows.toList();
            }
        }
    }

    static List<String> names(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
