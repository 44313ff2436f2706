package org.shardscope.engine.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Two shards with learners, and one client. SHARDSCOPE_MYSQLD chooses the server. */
public final class LearnerCluster implements AutoCloseable {
    public static final String KEYSPACE = "learnt";

    private final ClusterOptions options;
    private LocalCluster cluster;
    private ServerConnection client;

    public LearnerCluster(Path folder, String vschema, int replicas) throws IOException {
        Path file = Files.writeString(folder.resolve("vschema.json"), vschema);
        options = TestServer.withLearners(TestServer.clusterIn(folder.resolve("cluster"))
                .withLayout(2, replicas)
                .withKeyspace(new ClusterOptions.KeyspaceFiles(KEYSPACE, file, null)));
        open();
    }

    private void open() {
        cluster = LocalCluster.start(options, _ -> {});
        client = connect();
    }

    public void restart() {
        restart(_ -> {});
    }

    /** Does something to the column store's folder while the cluster is down. */
    public void restart(ThrowingConsumer<Path> meanwhile) {
        close();
        meanwhile.accept(options.folder().resolve("learners"));
        open();
    }

    public LocalCluster cluster() {
        return cluster;
    }

    public LocalTopology topology() {
        return cluster.topology();
    }

    public ServerConnection connect() {
        Endpoints.Login login = cluster.endpoints().mysql();
        return ServerConnection.open(
                new ServerAddress(login.host(), login.port(), login.user(), login.password(), KEYSPACE));
    }

    public void run(String... statements) {
        Stream.of(statements).forEach(client::update);
    }

    /** Each row's cells, between bars. */
    public List<String> rows(String query) {
        return client.query(query).stream()
                .map(row -> IntStream.range(0, row.size()).mapToObj(row::text).collect(Collectors.joining("|")))
                .toList();
    }

    public String plan(String query) {
        return rows("vexplain plan " + query).getFirst();
    }

    @Override
    public void close() {
        client.close();
        cluster.close();
    }
}
