package org.shardscope.engine.control;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.control.Clusters.sql;
import static org.shardscope.engine.tablet.Eventually.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Manifest;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.gateway.shard.TrafficHold;
import org.shardscope.engine.tablet.ShardFixture;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.wire.RowStream;

/** Changes to a cluster while it serves, and what a restart makes of them. */
class LiveTopologyTest {
    private static final TrafficHold.Scope NOTES = TrafficHold.Scope.of(List.of("notes"));

    @Test
    void heldStatementsFindTheNewShardsAndChangesOutliveARestart(@TempDir Path temp) throws Exception {
        ClusterOptions options = TestServer.clusterIn(temp.resolve("cluster"));
        ShardId whole = new ShardId("notes", "0");
        try (LocalCluster cluster = Clusters.start(
                options.withLayout(1, 0).withKeyspace(Clusters.files(temp, Clusters.VSCHEMA, Clusters.SCHEMA)))) {
            LocalTopology topology = cluster.topology();
            ShardId old = topology.shards().getFirst().id();
            ReplicaSet next = topology.provisioning().createShard(whole);
            assertThat(topology.isServing(whole)).isFalse();
            assertThat(Files.readString(cluster.endpointsFile())).contains("local-0000000200");
            ShardFixture.run(next.primary().queryService().address(), Clusters.SCHEMA.replace(";", ""));

            stragglersWinOrAreRolledBack(cluster);

            CompletableFuture<?> insert;
            try (GatewaySession client = topology.gateway().openSession("notes")) {
                try (TrafficHold _ =
                        topology.gateway().hold(NOTES, Duration.ofSeconds(30), TrafficHold.Stragglers.WIN)) {
                    insert = CompletableFuture.runAsync(
                            () -> client.execute("INSERT INTO note VALUES (7, 'held')"), Thread.ofPlatform()::start);
                    eventually(() -> assertThat(waitingStatements(topology)).contains("'held'"));
                    topology.change(
                            change -> change.serve("notes", List.of("0")).note("why", "a test"));
                    assertThat(insert).isNotDone();
                }
                insert.join();
            }
            assertThat(ShardFixture.run(next.primary().queryService().address(), "SELECT body FROM note"))
                    .containsExactly("held");

            topology.provisioning().deleteShards(List.of(old));
            TestServer.addReplica(topology.shard(whole), TabletType.RDONLY);
            next.followers().keep("reader", "");
            assertThatThrownBy(() -> topology.provisioning().deleteKeyspace("notes"))
                    .hasMessageContaining("must keep one keyspace");
        }
        assertThat(Clusters.names(options.folder().resolve("tablets")))
                .containsExactly("local-0000000200", "local-0000000201");

        try (LocalCluster cluster = Clusters.start(options)) {
            assertThat(sql(cluster, "notes@rdonly", "SELECT body FROM note")).containsExactly("held");
            assertThat(cluster.topology().notes()).containsEntry("why", "a test");
            assertThat(cluster.topology().shard(whole).followers().names()).containsExactly("reader");
        }
    }

    private static String waitingStatements(LocalTopology topology) {
        try (GatewaySession session = topology.gateway().openSession("")) {
            return ((RowStream) session.execute("SHOW PROCESSLIST"))
                    .toList().stream().map(row -> String.valueOf(row.text(7))).collect(joining());
        }
    }

    private static void stragglersWinOrAreRolledBack(LocalCluster cluster) {
        Gateway gateway = cluster.topology().gateway();
        try (GatewaySession session = gateway.openSession("notes")) {
            Clusters.script(session, "BEGIN; INSERT INTO note VALUES (1, 'slow')");
            assertThatThrownBy(() -> gateway.hold(NOTES, Duration.ofMillis(20), TrafficHold.Stragglers.WIN))
                    .hasMessageContaining("1 unfinished transaction");
            Clusters.script(session, "COMMIT");

            for (String next : List.of("COMMIT", "SELECT * FROM note", "INSERT INTO note VALUES (3, '')")) {
                Clusters.script(session, "BEGIN; INSERT INTO note VALUES (2, 'too slow')");
                gateway.hold(NOTES, Duration.ofMillis(20), TrafficHold.Stragglers.ROLL_BACK)
                        .close();
                assertThatThrownBy(() -> Clusters.script(session, next))
                        .hasMessageContaining("held up a change to notes");
            }
            Clusters.script(session, "SELECT * FROM note");
        }
        assertThat(sql(cluster, "notes", "SELECT body FROM note")).containsExactly("slow");
    }

    @Test
    void learnersAreStoredAsTheyWereReleased(@TempDir Path folder) throws Exception {
        String released = """
        {"shardscopeCluster": 2, "complete": true, "server": {"kind": "MARIADB", "series": "10.11", "path": "/x"},
         "accounts": {"mysql": #, "vtctld": #, "servers": {"root": #, "gateway": #, "replication": #}},
         "keyspaces": [], "routingRules": {}, "scriptDigest": "0", "scrap": [],
         "notes": {"learner/all": "", "learner/some": "a\\u0000b,c", "semi_sync/all": "yes"}}""".replace("#", "{\"user\": \"u\", \"password\": \"p\"}");
        Path file = Files.writeString(folder.resolve("cluster.json"), released);

        Manifest manifest = Manifest.read(file);
        assertThat(manifest.learners()).isEqualTo(Map.of("all", Set.of(), "some", Set.of("a", "b,c")));
        assertThat(manifest.notes()).containsOnlyKeys("semi_sync/all");
        manifest.write(file);
        assertThat(Manifest.tree(Files.readString(file))).isEqualTo(Manifest.tree(released));
    }
}
