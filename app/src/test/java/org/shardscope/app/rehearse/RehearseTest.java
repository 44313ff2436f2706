package org.shardscope.app.rehearse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javafx.scene.control.TextArea;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.admin.AdminDriver;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.Connector;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.rehearse.view.RehearseScreen;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.EveryType;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.engine.control.ClusterOptions;
import vschema.Vschema;

@ExtendWith(SampleCluster.class)
@Timeout(300)
class RehearseTest {
    private static final String TYPES = "rehearse_types";

    @TempDir
    Path temp;

    private interface Check {
        void on(ClusterClient client) throws Exception;
    }

    private void opened(LocalProfile profile, Check check) throws Exception {
        ClusterSource source = Connector.forTerminal(AppData.in(temp)).source(profile);
        try {
            check.on(source.open(_ -> {}).client());
        } finally {
            source.close();
        }
    }

    private static List<String> ask(ClusterClient client, String target, String sql) throws SqlFailure {
        try (SqlSession session = client.openSession(target)) {
            return session.query(sql).column(0);
        }
    }

    private static void awaitEnd(AdminDriver driver) {
        await().forever()
                .until(() -> !driver.window().labels().texts(".state-title").contains("Making the cluster"));
    }

    @Test
    void aDumpAndItsLogBecomeAClusterInTheWindow(ClusterConnection cluster) throws Exception {
        Path dump = Files.writeString(
                temp.resolve("blog.sql"),
                """
                -- Host: db1    Database: blog
                CREATE TABLE note (id BIGINT AUTO_INCREMENT PRIMARY KEY, author_id BIGINT NOT NULL) ENGINE=MyISAM AUTO_INCREMENT=900000;
                """
                        + IntStream.rangeClosed(1, 2000)
                                .mapToObj(id -> "(" + id + "," + id % 50 + ")")
                                .collect(joining(",", "INSERT INTO note VALUES ", ";")));
        Path log =
                Files.writeString(temp.resolve("general.log"), "\t\t7 Query\tSELECT * FROM note WHERE author_id = 1\n");
        CompletableFuture<LocalProfile> made = new CompletableFuture<>();
        try (AdminDriver driver = new AdminDriver(cluster, context -> new RehearseScreen(context, made::complete))) {
            driver.type("rehearse-dump", log.toString());
            driver.type("rehearse-folder", temp.resolve("cluster").toString());
            driver.press("make-cluster");
            driver.text(".state-detail", ".*general.log: There is no CREATE TABLE in it.");
            assertThat(temp.resolve("cluster")).doesNotExist();

            driver.type("rehearse-dump", dump.toString());
            driver.type("rehearse-workload", log.toString());
            driver.press("make-cluster");
            awaitEnd(driver);
            driver.with(
                    "#rehearsal-notes",
                    TextArea.class,
                    notes -> assertThat(notes.getText()).contains("By note.author_id", "note (MyISAM)"));
            driver.press("open-rehearsal");
        }
        Files.writeString(dump, "DROP TABLE IF EXISTS other;", StandardOpenOption.APPEND);
        assertThat(CommandRun.of("up", "--dir", temp.resolve("cluster"), "--dump", dump)
                        .err())
                .contains("was made from another dump");
        assertThat(CommandRun.of("up", "--dir", temp.resolve("cluster"), "--workload", log)
                        .err())
                .contains("--workload needs --dump");
        opened(made.get(), client -> {
            assertThat(ask(client, "blog", "SELECT COUNT(*) FROM note WHERE author_id = 7"))
                    .containsExactly("40");
            assertThat(ask(client, "blog:80-", "SELECT COUNT(*) BETWEEN 1 AND 1999 FROM note"))
                    .containsExactly("1");
            assertThat(ask(client, "blog", "SELECT NEXT 1 VALUES FROM blog_global.note_seq"))
                    .containsExactly("900000");
        });
    }

    @Test
    void aKeyspaceIsCopiedWithoutItsRowsUnlessTheyAreAskedFor(ClusterConnection cluster) throws Exception {
        CompletableFuture<LocalProfile> made = new CompletableFuture<>();
        ClusterConnection production = Connections.production(cluster, temp);
        try (ClusterClient _ = production.client();
                AdminDriver driver =
                        new AdminDriver(production, context -> new RehearseScreen(context, made::complete))) {
            driver.choose("rehearse-keyspace", "shop");
            driver.type("rehearse-folder", temp.resolve("cluster").toString());
            driver.press("make-cluster");
            awaitEnd(driver);
            driver.press("open-rehearsal");
        }
        opened(made.get(), client -> {
            assertThat(new VSchemas(client).get("shop")).isEqualTo(new VSchemas(cluster.client()).get("shop"));
            assertThat(ask(client, "shop", "SHOW TABLES")).isEqualTo(ask(cluster.client(), "shop", "SHOW TABLES"));
            assertThat(ask(client, "shop", "SELECT COUNT(*) FROM customer")).containsExactly("0");
            assertThat(ask(client, "shop", "SELECT NEXT 1 VALUES FROM customer_seq"))
                    .hasSize(1);
        });
    }

    @Test
    void theRowsOfALocalKeyspaceArriveByteForByte(ClusterConnection cluster) throws Exception {
        copyWithRows(
                cluster.client(),
                "shop",
                "SELECT id FROM profile WHERE username IN (SELECT username FROM profile_username) ORDER BY id");
    }

    @Test
    void theRowsOfAVitessKeyspaceArriveByteForByte() throws Exception {
        String keyspace = Connections.scratchKeyspace();
        try (ClusterClient client = Connections.realVitess(temp).client()) {
            client.setReadOnly(false);
            copyWithRows(client, keyspace, "SELECT COUNT(*) FROM " + TYPES);
        }
    }

    private void copyWithRows(ClusterClient source, String keyspace, String query) throws Exception {
        Keyspace original = source.topology().keyspace(keyspace).orElseThrow();
        VSchemas vschemas = new VSchemas(source);
        Vschema.Keyspace before = vschemas.get(keyspace);
        vschemas.replace(
                keyspace,
                before,
                before.toBuilder()
                        .putVindexes(
                                TYPES,
                                Vschema.Vindex.newBuilder().setType("hash").build())
                        .putTables(
                                TYPES,
                                Vschema.Table.newBuilder()
                                        .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                                .setName(TYPES)
                                                .setColumn("id"))
                                        .build())
                        .build());
        try (SqlSession session = source.openSession(keyspace)) {
            EveryType.create(session, TYPES);
            EveryType.fill(session, TYPES);
            await().ignoreExceptions()
                    .until(() -> ask(source, keyspace + "@replica", "SELECT id FROM " + TYPES)
                                    .size()
                            == EveryType.ROWS);
            ClusterOptions options = ClusterOptions.in(temp.resolve("cluster")).withLayout(1, 0);
            if (!ServerIdentity.of(session).isMariaDb()
                    && System.getenv("SHARDSCOPE_MYSQLD") instanceof String server) {
                options = options.withMysqld(Path.of(server));
            }
            source.setReadOnly(true);
            assertThat(Rehearsal.ofKeyspace(source, keyspace, true, options, _ -> {})
                            .notes())
                    .anyMatch(note -> note.contains("rows came from replicas."));
            assertThat(options.folder()).isDirectoryNotContaining("glob:**.sql");
            opened(new LocalProfile("copy", "Copy", options.folder().toString(), "", 1, 0), client -> {
                try (SqlSession copy = client.openSession(keyspace)) {
                    assertThat(EveryType.bytes(copy, TYPES)).isEqualTo(EveryType.bytes(session, TYPES));
                }
                assertThat(ask(client, keyspace, query)).isNotEmpty().isEqualTo(ask(source, keyspace, query));
                for (Shard shard : original.servingShards()) {
                    String target = keyspace + ":" + shard.name();
                    assertThat(ask(client, target, "SELECT id FROM " + TYPES))
                            .isEqualTo(ask(source, target, "SELECT id FROM " + TYPES));
                }
            });
        } finally {
            source.setReadOnly(false);
            try (SqlSession session = source.openSession(keyspace)) {
                session.execute("DROP TABLE IF EXISTS " + TYPES, 0);
            }
            Vschema.Keyspace now = vschemas.get(keyspace);
            vschemas.replace(
                    keyspace,
                    now,
                    now.toBuilder().removeTables(TYPES).removeVindexes(TYPES).build());
        }
    }
}
