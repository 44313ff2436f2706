package org.shardscope.app.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.admin.AdminDriver;
import org.shardscope.app.bulk.ScratchTables;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.schema.diff.SchemaDiff;
import org.shardscope.app.schema.diff.SchemaState;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;

/** Drives the diff, the repair of drift and the diagram. */
class SchemaToolsTest {
    @TempDir
    private Path folder;

    @Test
    @ExtendWith(SampleCluster.class)
    void onTheLocalCluster(ClusterConnection cluster) throws Exception {
        diffAndRepair(cluster, "shop");
        try (AdminDriver user = new AdminDriver(cluster, SchemaScreen::new)) {
            user.tab("Diagram");
            user.text(".table-group-title", "Together by customer_id .*");
            user.text(".table-group-title", "Lookups");
            user.text(".table-card-note", "→ profile_username");
            export(user, "sample");
        }
    }

    @Test
    void onVitess() throws Exception {
        String keyspace = Connections.scratchKeyspace();
        ClusterConnection vitess = Connections.realVitess(folder);
        vitess.setReadOnly(false);
        try (ClusterClient _ = vitess.client()) {
            diffAndRepair(vitess, keyspace);
        }
    }

    private void diffAndRepair(ClusterConnection cluster, String keyspace) throws Exception {
        List<Shard> shards =
                cluster.topology().read().keyspace(keyspace).orElseThrow().servingShards();
        try (ScratchTables tables = new ScratchTables(cluster.client(), keyspace, "diff_item", "diff_new");
                AdminDriver user = new AdminDriver(cluster, SchemaScreen::new)) {
            tables.run("CREATE TABLE diff_item (id BIGINT PRIMARY KEY, name VARCHAR(10), old INT)");
            tables.shard("""
                    {"vindexes": {"diff_hash": {"type": "xxhash"}}, "tables": {
                      "diff_item": {"column_vindexes": [{"column": "id", "name": "diff_hash"}]},
                      "diff_new": {"column_vindexes": [{"column": "id", "name": "diff_hash"}]}}}""");
            tables.run("INSERT INTO diff_item (id, name) VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
            user.choose("keyspace", keyspace);
            user.tab("Diff");
            user.window().dialogs().choose(Files.writeString(folder.resolve("wanted.sql"), """
                    CREATE TABLE diff_item (id BIGINT PRIMARY KEY, name VARCHAR(20) NOT NULL, price DECIMAL(8,2) DEFAULT 1 CHECK (price > 0));
                    CREATE INDEX by_name ON diff_item (name);
                    CREATE TABLE diff_new (id INT PRIMARY KEY);
                    """));
            user.press("diff-file");
            user.row("diff-tables", "diff_new \\| Missing");
            user.row("diff-tables", "diff_item \\| Differs");
            user.press("diff-submit");
            user.text("#form-warnings", ".*diff_item.old goes, with its values.*");
            user.press("form-proceed");
            assertThat(user.outcome()).contains("Submitted as");
            assertThat(user.asked()).contains("ALTER TABLE `diff_item`").doesNotContain("DROP TABLE");
            awaitNoDifference(cluster, keyspace);
            assertThat(tables.value("SELECT SUM(price) FROM diff_item")).isEqualTo("4.00");

            String last = shards.getLast().name();
            try (SqlSession one = cluster.client().openSession(keyspace + ":" + last)) {
                one.execute("ALTER TABLE diff_item DROP KEY by_name, ADD extra INT", 0);
            }
            user.tab("Drift");
            user.row("drift-tables", "diff_item \\| \\d definitions");
            user.press("repair-" + last);
            user.text("#form-warnings", "diff_item.extra goes.*");
            user.press("form-proceed");
            assertThat(user.outcome()).matches("(Done|Started): .*");
            awaitNoDifference(cluster, keyspace);
        }
    }

    private void awaitNoDifference(ClusterConnection cluster, String keyspace) {
        await().atMost(Duration.ofMinutes(3)).ignoreExceptions().untilAsserted(() -> {
            for (Shard shard : cluster.topology()
                    .current()
                    .keyspace(keyspace)
                    .orElseThrow()
                    .servingShards()) {
                SchemaState now = SchemaState.read(cluster.client(), keyspace + ":" + shard.name());
                SchemaState wanted = SchemaState.of(folder.resolve("wanted.sql"), keyspace, now.dialect(), _ -> {});
                assertThat(new SchemaDiff(now, now.with(wanted.names(), wanted)).script())
                        .isEmpty();
            }
        });
    }

    private BufferedImage export(AdminDriver user, String name) throws IOException {
        Path png = Path.of(System.getProperty("screenshots", folder.toString()), name + "-diagram.png");
        Files.deleteIfExists(png);
        user.window().dialogs().choose(png);
        user.press("diagram-export");
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(png));
        BufferedImage picture = ImageIO.read(png.toFile());
        assertThat(Arrays.stream(picture.getRGB(0, 0, picture.getWidth(), 200, null, 0, picture.getWidth()))
                        .distinct()
                        .count())
                .isGreaterThan(20);
        return picture;
    }

    @Test
    void onAPlainServer() throws Exception {
        try (ScratchServer server = new ScratchServer(folder.resolve("server"))) {
            server.run(
                    "CREATE DATABASE staging",
                    "CREATE TABLE staging.author (id INT PRIMARY KEY, name TEXT)",
                    "CREATE TABLE staging.book (id INT PRIMARY KEY, writer INT, FOREIGN KEY (writer) REFERENCES author (id))",
                    "CREATE TABLE test.leftover (id INT)");
            ClusterConnection plain = Connections.to(ClusterAddress.plainServer(server.endpoint()), folder);
            try (ClusterClient _ = plain.client();
                    AdminDriver user = new AdminDriver(plain, SchemaScreen::new)) {
                user.choose("keyspace", "test");
                user.choose("diff-model", "staging on");
                user.row("diff-tables", "leftover \\| Only here");
                user.tick("diff-drops");
                user.press("diff-submit");
                user.text("#form-warnings", "The table leftover goes.*");
                user.perform("form-proceed");
                user.text(".state-title", "No difference");
                assertThat(server.session().query("SHOW TABLES FROM test").column(0))
                        .containsExactly("author", "book");
                user.tab("Diagram");
                user.text("#diagram-summary", "2 tables, 1 relation");
                user.text(".table-card-note", "→ author");
                export(user, "plain");
            }
        }
    }
}
