package org.shardscope.engine.speed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.testing.Sysbench;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** A cluster with default settings for the benchmarks' tables. SHARDSCOPE_MYSQLD chooses the server. */
final class BenchCluster implements AutoCloseable {
    static final String VSCHEMA = """
            {"sharded": true,
             "vindexes": {"hash": {"type": "hash"}, "text": {"type": "unicode_loose_xxhash"},
               "username": {"type": "consistent_lookup_unique", "owner": "profile",
                 "params": {"table": "profile_username", "from": "username", "to": "keyspace_id", "ignore_nulls": "true"}}},
             "tables": {
               "sbtest1": {"column_vindexes": [{"column": "id", "name": "hash"}]},
               "plain": {"column_vindexes": [{"column": "id", "name": "hash"}]},
               "scattered": {"column_vindexes": [{"column": "id", "name": "hash"}]},
               "profile": {"column_vindexes": [{"column": "id", "name": "hash"}, {"column": "username", "name": "username"}]},
               "profile_username": {"column_vindexes": [{"column": "username", "name": "text"}]}}}""";

    static final String KEYSPACE = "bench";

    private final LocalCluster cluster;

    BenchCluster(Path folder, int shards, int replicas) throws IOException {
        this(folder, shards, replicas, VSCHEMA);
    }

    BenchCluster(Path folder, int shards, int replicas, String json) throws IOException {
        Path vschema = Files.writeString(Files.createDirectories(folder).resolve("vschema.json"), json);
        ClusterOptions options = TestServer.clusterIn(folder.resolve("cluster"))
                .withLayout(shards, replicas)
                .withKeyspace(new ClusterOptions.KeyspaceFiles(KEYSPACE, vschema, null));
        cluster = LocalCluster.start(options, _ -> {});
    }

    String server() {
        return cluster.serverDescription();
    }

    Sysbench sysbench() {
        return new Sysbench(gateway());
    }

    ServerAddress gateway() {
        Endpoints.Login login = cluster.endpoints().mysql();
        return new ServerAddress(login.host(), login.port(), login.user(), login.password(), KEYSPACE);
    }

    ServerAddress firstServer() {
        return cluster.topology().tablets().getFirst().queryService().address();
    }

    void run(String... statements) {
        run(gateway(), List.of(statements));
    }

    static void run(ServerAddress server, List<String> statements) {
        try (ServerConnection client = ServerConnection.open(server)) {
            statements.forEach(client::update);
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
