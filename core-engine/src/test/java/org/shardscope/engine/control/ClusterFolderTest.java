package org.shardscope.engine.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.control.Clusters.SCHEMA;
import static org.shardscope.engine.control.Clusters.VSCHEMA;
import static org.shardscope.engine.control.Clusters.files;
import static org.shardscope.engine.control.Clusters.names;
import static org.shardscope.engine.control.Clusters.sql;
import static org.shardscope.engine.control.Clusters.start;
import static org.shardscope.engine.tablet.Eventually.eventually;

import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardscope.client.support.Folders;
import org.shardscope.engine.control.ClusterOptions.KeyspaceFiles;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.tablet.HttpAnswer;
import org.shardscope.engine.tablet.server.ServerBinary;

class ClusterFolderTest {
    @TempDir
    Path temp;

    private ClusterOptions oneServer(Path folder, String schema) throws Exception {
        return ClusterOptions.in(folder).withLayout(1, 0).withKeyspace(files(temp, VSCHEMA, schema));
    }

    private static void assertRefused(ClusterOptions options, String message) {
        assertThatThrownBy(() -> start(options).close())
                .isInstanceOf(EngineException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @MethodSource("org.shardscope.engine.tablet.ShardFixture#servers")
    void reopensWithItsRowsFromAnAwkwardPathAndOnOtherPorts(ServerBinary binary) throws Exception {
        Path folder = temp.resolve("a folder: it's $here").resolve("x".repeat(200));
        Endpoints first;
        try (LocalCluster cluster =
                start(oneServer(folder, SCHEMA).withLayout(1, 1).withMysqld(binary.path()))) {
            first = cluster.endpoints();
            sql(cluster, "notes", "INSERT INTO note VALUES (1, 'Maße 🍣')");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                    .isEqualTo("rwx------");
            for (String secret : List.of("cluster.json", "endpoints.json")) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(secret))))
                        .isEqualTo("rw-------");
            }
            assertRefused(ClusterOptions.in(folder), "already in use");
            assertThat(cluster.endpointsFile()).exists();
        }
        assertThat(names(folder))
                .containsExactly("backups", "cluster.json", "cluster.lock", "gateway", "tablets", "workflows");

        Path moved = Files.move(folder, temp.resolve("moved"));
        try (ServerSocket _ = occupy(first.mysql().port());
                ServerSocket _ = occupy(first.vtctld().port());
                ServerSocket _ = occupy(first.tablets().getFirst().mysqlPort());
                ServerSocket _ = occupy(first.tablets().getFirst().http().getPort());
                LocalCluster cluster = start(ClusterOptions.in(moved))) {
            assertThat(cluster.endpoints().mysql().password())
                    .isEqualTo(first.mysql().password());
            assertThat(cluster.serverDescription()).isEqualTo(binary.toString());
            sql(cluster, "notes", "INSERT INTO note VALUES (2, 'later')");
            eventually(() -> {
                assertThat(sql(cluster, "notes@replica", "SELECT body FROM note ORDER BY id"))
                        .containsExactly("Maße 🍣", "later");
                assertThat(HttpAnswer.get(
                                        cluster.endpoints().tablets().getFirst().http(), "/throttler/check")
                                .status())
                        .isEqualTo(200);
            });
        }
    }

    /** If another program has the port by now, it is taken just as well. */
    private static ServerSocket occupy(int port) throws Exception {
        return Loopback.listen(port, address -> new ServerSocket(address.getPort(), 1, address.getAddress()));
    }

    @Test
    void optionsMustAgreeWithAnExistingCluster() throws Exception {
        Path folder = temp.resolve("cluster");
        ClusterOptions same = oneServer(folder, SCHEMA + "INSERT INTO note VALUES (1, 'once');");
        start(same).close();
        assertRefused(same.withLayout(2, 0), "was made with --shards 1, not 2");
        assertRefused(same.withLayout(1, 1), "was made with --replicas 0, not 1");
        assertRefused(
                same.withKeyspace(files(temp, VSCHEMA.replace("\"type\": \"hash", "\"type\": \"xxhash"), "")),
                "has another VSchema");
        assertRefused(same.withKeyspace(files(temp, VSCHEMA, SCHEMA)), "was made from another schema file");
        assertRefused(
                same.withKeyspace(new KeyspaceFiles("other", ((KeyspaceFiles) same.keyspace()).vschema(), null)),
                "has no keyspace 'other'");
        try (LocalCluster cluster = start(same)) {
            assertThat(sql(cluster, "notes", "SELECT body FROM note")).containsExactly("once");
        }
        Folders.delete(folder.resolve("tablets/local-0000000100/data"));
        assertRefused(same, "The data of shard notes/- is missing");
    }

    @Test
    void aFailedFirstStartLeavesOnlyTheUsersFiles() throws Exception {
        Path folder = Files.createDirectory(temp.resolve("project"));
        Files.writeString(folder.resolve("notes.txt"), "mine");
        assertRefused(
                oneServer(folder, SCHEMA + "\nINSERT INTO note VALUES (1, 'a'), (1, 'b');"),
                "schema.sql, line 3: Duplicate entry");
        assertThat(names(folder)).containsExactly("notes.txt");
    }

    @Test
    void aCancelledFirstStartLeavesNothing() throws Exception {
        Thread starter = Thread.currentThread();
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        ClusterOptions options = oneServer(temp.resolve("new/cluster"), SCHEMA).withLayout(2, 0);
        assertThatThrownBy(() -> LocalCluster.start(options, progress -> {
                    if (progress.message().startsWith("Server 1")) {
                        starter.interrupt();
                    }
                }))
                .isInstanceOf(EngineException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(temp.resolve("new")).doesNotExist();
        assertThat(ProcessHandle.current().children()).isSubsetOf(before);
    }

    @Test
    void aClusterThatWasNeverCompletedIsMadeAgain() throws Exception {
        Path folder = temp.resolve("cluster");
        start(oneServer(folder, SCHEMA + "INSERT INTO note VALUES (1, 'half');"))
                .close();
        Path manifest = folder.resolve("cluster.json");
        Files.writeString(manifest, Files.readString(manifest).replace("\"complete\" : true", "\"complete\" : false"));
        try (LocalCluster cluster = start(oneServer(folder, SCHEMA))) {
            assertThat(sql(cluster, "notes", "SELECT body FROM note")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tablets        | mine                      | 'tablets' is in the way
            endpoints.json | {}                        | is in the way
            cluster.json   | {"nodes": 3}              | does not describe a Shardscope cluster
            cluster.json   | {"shardscopeCluster": 3}  | needs a newer Shardscope
            cluster.json   | {"shardscopeCluster": 1}  | is damaged
            cluster.json   | {"shardscopeClu           | is damaged
            """, quoteCharacter = '^')
    void foreignAndDamagedFilesAreLeftAlone(String name, String text, String message) throws Exception {
        Files.writeString(temp.resolve(name), text);
        assertRefused(ClusterOptions.in(temp), message);
        assertThat(names(temp)).containsExactly(name);
        assertThat(temp.resolve(name)).hasContent(text);
    }

    @Test
    void badInputIsRefusedBeforeAnythingIsMade() throws Exception {
        Path folder = temp.resolve("cluster");
        ClusterOptions sample = ClusterOptions.in(folder);
        Path vschema = files(temp, VSCHEMA, SCHEMA).vschema();
        assertRefused(sample.withLayout(0, 1), "1 to 64 shards, not 0");
        assertRefused(sample.withLayout(2, -1), "0 to 5 replicas, not -1");
        assertRefused(sample.withLayout(64, 1), "128 servers");
        assertRefused(sample.withMysqld(temp), "is not a program");
        assertRefused(sample.withKeyspace(new KeyspaceFiles("mysql", vschema, null)), "cannot name a keyspace");
        assertRefused(sample.withKeyspace(new KeyspaceFiles("a`b", vschema, null)), "cannot name a keyspace");
        assertRefused(sample.withKeyspace(new KeyspaceFiles("k", vschema, temp.resolve("no.sql"))), "There is no file");
        assertRefused(sample.withKeyspace(files(temp, "{\"sharded\": tru", "")), "vschema.json");
        assertRefused(sample.withKeyspace(files(temp, "{}", "")).withLayout(2, 1), "has one shard, not 2");
        assertRefused(sample.withKeyspace(files(temp, "{\"keyspaces\": {\"a\": {}}}", "")), "has no keyspace 'notes'");
        assertRefused(ClusterOptions.in(vschema), "is a file, not a folder");
        assertRefused(ClusterOptions.in(folder.resolve("x".repeat(200)).resolve("y".repeat(200))), "too long");
        assertThat(folder).doesNotExist();
    }

    @Test
    void aVSchemaFileMayHoldSeveralKeyspaces() throws Exception {
        String both = "{\"keyspaces\": {\"notes\": " + VSCHEMA + ", \"plain\": {}}}";
        String schema = "\uFEFF" + SCHEMA
                + "USE plain;\r\nCREATE TABLE t (n INT PRIMARY KEY);\r\nINSERT INTO t VALUES (7);\r\n";
        try (LocalCluster cluster = start(
                ClusterOptions.in(temp.resolve("cluster")).withLayout(2, 0).withKeyspace(files(temp, both, schema)))) {
            assertThat(cluster.endpoints().tablets())
                    .extracting(tablet -> tablet.shard().toString())
                    .containsExactly("notes/-80", "notes/80-", "plain/0");
            assertThat(sql(cluster, "notes", "SELECT n FROM plain.t")).containsExactly("7");
            assertThat(cluster.replicaHandicap()).isEmpty();
        }
    }
}
