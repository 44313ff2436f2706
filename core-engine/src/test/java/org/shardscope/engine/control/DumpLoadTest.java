package org.shardscope.engine.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.control.Clusters.sql;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.tablet.ShardFixture;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.value.SqlError;

/** What the server's own dump program writes is loaded, and then compared with that server. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DumpLoadTest {
    private static final String VSCHEMAS = """
            {"keyspaces": {
              "trial": {"sharded": true,
                "vindexes": {"h": {"type": "xxhash"}, "u": {"type": "unicode_loose_xxhash"},
                  "by_mail": {"type": "consistent_lookup_unique", "owner": "person",
                    "params": {"table": "person_mail", "from": "mail", "to": "keyspace_id"}}},
                "tables": {
                  "person": {"column_vindexes": [{"column": "id", "name": "h"}, {"column": "mail", "name": "by_mail"}]},
                  "person_mail": {"column_vindexes": [{"column": "mail", "name": "u"}]},
                  "note": {"column_vindexes": [{"column": "person_id", "name": "h"}],
                    "auto_increment": {"column": "id", "sequence": "small.note_seq"}},
                  "tag": {"column_vindexes": [{"column": "id", "name": "h"}]},
                  "visit": {"column_vindexes": [{"column": "page", "name": "u"}]},
                  "land": {"type": "reference"}}},
              "small": {"tables": {"note_seq": {"type": "sequence"}, "setting": {}}}},
             "routing_rules": {"rules": [{"from_table": "trial.setting", "to_tables": ["small.setting"]}]}}""";

    private static final List<String> SOURCE = List.of(
            "CREATE DATABASE blog COLLATE utf8mb4_bin",
            "USE blog",
            "CREATE TABLE digit AS SELECT 0 n UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4",
            "CREATE TABLE person (id INT PRIMARY KEY, mail VARCHAR(40) COLLATE utf8mb4_unicode_ci NOT NULL UNIQUE)",
            "INSERT INTO person SELECT ROW_NUMBER() OVER (), CONCAT('Zoë', a.n, b.n, c.n) FROM digit a, digit b, digit c",
            """
            CREATE TABLE note (id BIGINT AUTO_INCREMENT PRIMARY KEY, person_id INT NOT NULL, body TEXT, picture BLOB,
              flag BIT(3), at TIMESTAMP NULL, size INT AS (LENGTH(body)) STORED, FOREIGN KEY (person_id) REFERENCES person (id))""",
            """
            INSERT INTO note (person_id, body, picture, flag, at)
            SELECT id, CONCAT('it''s);\\r\\n-- 🍣\\\\', id), UNHEX(SHA2(CONCAT(id, a.n, b.n, c.n), 256)), a.n, FROM_UNIXTIME(1e9 + id)
            FROM person, digit a, digit b, digit c""",
            "ALTER TABLE note AUTO_INCREMENT = 70000",
            "CREATE TABLE tag (id INT PRIMARY KEY, name VARCHAR(9) CHARSET latin1 UNIQUE) ENGINE=MyISAM",
            "INSERT INTO tag SELECT n, CONCAT('café', n) FROM digit",
            "CREATE TABLE visit (page VARCHAR(9) NOT NULL, share DOUBLE) CHARSET utf8mb4",
            "INSERT INTO visit SELECT CONCAT('é', a.n), b.n / 7e0 FROM digit a, digit b",
            "CREATE TABLE land (id INT PRIMARY KEY) SELECT n id FROM digit",
            "CREATE TABLE setting (id INT PRIMARY KEY) SELECT n id FROM digit",
            "DROP TABLE digit",
            "CREATE VIEW busy AS SELECT person_id, COUNT(*) n FROM note GROUP BY person_id",
            "CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n",
            "CREATE VIEW doubled AS SELECT twice(id) n FROM land",
            "CREATE VIEW a_sum AS SELECT SUM(n) n FROM doubled",
            "CREATE DATABASE elsewhere",
            "CREATE TABLE elsewhere.far (id INT)",
            "CREATE VIEW from_far AS SELECT id FROM elsewhere.far",
            "CREATE VIEW a_far AS SELECT id FROM from_far",
            "CREATE VIEW z_far AS SELECT id FROM a_far",
            "CREATE TRIGGER stamp BEFORE INSERT ON note FOR EACH ROW BEGIN SET NEW.body = 'changed'; END");

    private static final List<String> QUERIES = List.of(
            "SELECT CONCAT_WS(' ', id, person_id, body, HEX(picture), flag + 0, UNIX_TIMESTAMP(at), size) FROM note ORDER BY id",
            "SELECT id FROM person WHERE mail = 'ZOE123'",
            "SELECT COUNT(*) FROM note WHERE person_id = 77",
            "SELECT HEX(name) FROM tag WHERE id = 0",
            "SELECT share FROM visit WHERE page = 'é3' ORDER BY share",
            "SELECT SUM(land.id) FROM land JOIN setting USING (id)",
            "SELECT MAX(n) FROM busy");

    @TempDir
    static Path temp;

    private static MysqlServer source;

    @BeforeAll
    static void start() {
        source = MysqlServer.standalone(TestServer.binary(), temp.resolve("source"));
        ShardFixture.run(source.address(), SOURCE.toArray(String[]::new));
    }

    @AfterAll
    static void stop() {
        source.close();
    }

    private static Path dump(String... options) throws IOException, InterruptedException {
        Path file = Files.createTempFile(temp, "blog", ".sql");
        String program = TestServer.binary().kind() == ServerKind.MARIADB
                ? "mariadb-dump"
                : TestServer.binary().path().resolveSibling("mysqldump").toString();
        ProcessBuilder command = new ProcessBuilder(Lists.newArrayList(
                program,
                "--no-defaults",
                "-h127.0.0.1",
                "-P" + source.port(),
                "-u" + source.root().user(),
                "--result-file=" + file));
        command.command().addAll(List.of(options));
        command.environment().put("MYSQL_PWD", source.root().password());
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return file;
    }

    private static LocalCluster load(Path dump, String vschemas, int replicas) {
        return Clusters.start(TestServer.clusterIn(temp.resolve(dump.getFileName() + ".cluster"))
                .withLayout(2, replicas)
                .withKeyspace(() -> new Seed(
                        "trial",
                        VSchemaDocument.parse(vschemas, "trial"),
                        Dump.read(dump, "trial", null, _ -> {}),
                        true,
                        Map.of())));
    }

    private static void assertSameAnswers(LocalCluster cluster, String target) {
        for (String query : QUERIES) {
            assertThat(sql(cluster, target, query))
                    .as(query)
                    .isNotEmpty()
                    .isEqualTo(ShardFixture.run(source.address(), "USE blog", query));
        }
    }

    @Test
    void aDumpBecomesAClusterThatAnswersAsItsServerDid() throws Exception {
        try (LocalCluster cluster =
                load(dump("--routines", "--add-drop-database", "--databases", "blog"), VSCHEMAS, 1)) {
            assertSameAnswers(cluster, "trial");
            assertSameAnswers(cluster, "trial@replica");
            assertThat(String.join("\n", cluster.loadNotes()))
                    .contains(
                            "tag (MyISAM)",
                            "trigger stamp",
                            "function twice",
                            "view doubled",
                            "view a_sum",
                            "view a_far",
                            "view z_far")
                    .doesNotContain("warned");
            assertThat(sql(cluster, "trial", "SELECT COUNT(*) FROM person_mail"))
                    .containsExactly("125");
            assertThat(sql(cluster, "small", "SELECT next_id FROM note_seq")).containsExactly("70000");
            assertThat(sql(cluster, "trial", "SHOW TABLES"))
                    .contains("setting")
                    .doesNotContain("a_sum", "a_far", "z_far");

            assertThat(sql(
                            cluster,
                            "trial",
                            "ALTER TABLE setting ADD extra INT DEFAULT 7",
                            "DELETE FROM setting WHERE setting.id > 1 OR trial.setting.id = 0",
                            "SELECT extra FROM setting"))
                    .containsExactly("7");
            assertThat(sql(cluster, "trial", "SHOW COLUMNS FROM setting")).containsExactly("id", "extra");
            assertThat(sql(cluster, "trial", "TRUNCATE setting", "SELECT * FROM setting"))
                    .isEmpty();
            migrate(cluster);
            dropTheOldTableOfAMove(cluster);

            sql(cluster, "trial", "INSERT INTO note (person_id) VALUES (1)");
            for (ReplicaSet shard : cluster.topology().shards()) {
                assertThat(shard.awaitReplicas(Duration.ofSeconds(30))).isTrue();
            }
            assertThat(sql(cluster, "trial@replica", "SELECT MAX(id) FROM note"))
                    .containsExactly("70000");

            cluster.topology().provisioning().createShard(new ShardId("trial", "-40"), 0);
            assertThat(cluster.topology().shards("trial"))
                    .hasSize(3)
                    .allSatisfy(shard -> assertThat(ShardFixture.run(
                                    shard.primary().server().address(), "USE trial", "SELECT @@collation_database"))
                            .containsExactly("utf8mb4_bin"));
        }
    }

    /** Later migrations get what one server gives, with foreign keys that cross keyspaces both ways. */
    private static void migrate(LocalCluster cluster) {
        ShardFixture.run(
                source.address(),
                "CREATE DATABASE later",
                "USE later",
                "CREATE TABLE setting (id INT PRIMARY KEY, extra INT DEFAULT 7)");
        for (String step : """
                INSERT INTO setting (id) VALUES (1), (2), (3)
                CREATE TABLE poll (id INT AUTO_INCREMENT PRIMARY KEY, setting_id INT)
                CREATE TABLE poll (id INT)
                CREATE TABLE broken (id INT, id INT)
                INSERT INTO poll (setting_id) VALUES (1), (2), (9)
                ALTER TABLE poll ADD CONSTRAINT up FOREIGN KEY (setting_id) REFERENCES setting (id)
                DELETE FROM poll WHERE setting_id = 9
                ALTER TABLE poll ADD CONSTRAINT up FOREIGN KEY (setting_id) REFERENCES setting (id) ON DELETE CASCADE
                INSERT INTO poll (id, setting_id) VALUES (4, 3)
                INSERT INTO poll (id, setting_id) VALUES (5, 9)
                DELETE FROM setting WHERE id = 2
                TRUNCATE setting
                DROP TABLE setting
                ALTER TABLE poll ADD name VARCHAR(9), MODIFY setting_id INT NOT NULL
                SELECT CONCAT(p.id, s.id) FROM poll p JOIN setting s ON s.id = p.setting_id ORDER BY 1
                CREATE TABLE kind AS SELECT 7 id
                ALTER TABLE kind ADD PRIMARY KEY (id)
                UPDATE setting SET extra = 8 WHERE id = 3
                ALTER TABLE setting ADD CONSTRAINT down FOREIGN KEY (extra) REFERENCES kind (id)
                INSERT INTO kind VALUES (8)
                ALTER TABLE setting ADD CONSTRAINT down FOREIGN KEY (extra) REFERENCES kind (id)
                INSERT INTO setting VALUES (4, 8)
                INSERT INTO setting VALUES (5, 6)
                UPDATE setting SET extra = 6
                DELETE FROM kind WHERE id = 8
                ALTER TABLE setting ADD more BIGINT, ALGORITHM = COPY
                RENAME TABLE setting TO choice, poll TO survey
                ALTER TABLE choice RENAME TO pick
                INSERT INTO survey (id, setting_id) VALUES (6, 4)
                INSERT INTO survey (id, setting_id) VALUES (7, 5)
                SELECT CONCAT(p.id, s.extra) FROM survey p JOIN pick s ON s.id = p.setting_id ORDER BY 1
                SELECT id FROM setting
                DROP TABLE survey, pick, kind
                SELECT id FROM pick
                CREATE TABLE pick (id INT PRIMARY KEY)
                INSERT INTO pick VALUES (1)
                SELECT id FROM pick
                CREATE TABLE later (id INT PRIMARY KEY)
                """.lines().toList()) {
            assertThat(outcome(() -> sql(cluster, "trial", step)))
                    .as(step)
                    .isEqualTo(outcome(() -> ShardFixture.run(source.address(), "USE later", step)));
        }
        assertThat(sql(cluster, "small", "SELECT id FROM pick")).containsExactly("1");
        Catalog catalog = cluster.topology().catalog();
        assertThat(VSchemaCheck.findings(catalog, catalog.keyspace("trial")))
                .anyMatch(finding ->
                        finding.table().equals("later") && finding.remedy().startsWith("Give it a vindex"));
        sql(cluster, "trial", "ALTER VSCHEMA ON later ADD VINDEX h (id)");
        assertThat(cluster.topology().vschema("trial").tables())
                .doesNotContainKeys("broken", "poll", "survey", "kind")
                .hasEntrySatisfying("later", rule -> assertThat(rule.kind()).isEqualTo(Table.Kind.ORDINARY));
    }

    private static Object outcome(Supplier<List<String>> statement) {
        try {
            return statement.get();
        } catch (SqlError e) {
            return e.code();
        }
    }

    /** It is as empty as a stand-in, and behind a rule too. */
    private static void dropTheOldTableOfAMove(LocalCluster cluster) {
        sql(cluster, "trial[-]", "CREATE TABLE moved (id INT PRIMARY KEY)");
        sql(cluster, "small", "CREATE TABLE moved (id INT PRIMARY KEY)", "INSERT INTO moved VALUES (1)");
        Map<String, String> rules =
                new HashMap<>(cluster.topology().catalog().routingRules().targets());
        rules.put("trial.moved", "small.moved");
        cluster.topology().change(change -> change.routingRules(new RoutingRules(rules)));

        assertThat(sql(cluster, "trial", "TRUNCATE moved", "DROP TABLE trial.moved", "SELECT id FROM moved"))
                .containsExactly("1");
    }

    @Test
    void aRowToAStatementAndOtherQuotesMakeNoDifference() throws Exception {
        Path dump = dump(
                "--skip-extended-insert",
                "--complete-insert",
                "--hex-blob",
                "--no-autocommit",
                "--compatible=ansi",
                "--default-character-set=utf8mb4",
                "blog");
        try (LocalCluster cluster = load(dump, VSCHEMAS, 0)) {
            assertSameAnswers(cluster, "trial");
        }
    }

    @Test
    void aDuplicateOnAnotherShardNamesItsLineAndLeavesNothing() throws Exception {
        StringBuilder rows = new StringBuilder("CREATE TABLE note (id BIGINT PRIMARY KEY, person_id INT);\n");
        IntStream.rangeClosed(1, 600).forEach(id -> rows.append("INSERT INTO note VALUES (" + id + ", 1);\n"));
        Path dump = Files.writeString(temp.resolve("twice.sql"), rows + "INSERT INTO note VALUES (600, 4);\n");
        String vschema = Clusters.VSCHEMA.replace("\"id\"", "\"person_id\"");
        assertThatThrownBy(() -> load(dump, vschema, 1))
                .hasMessageContaining("twice.sql, line 602: Duplicate entry '600'");
        assertThat(temp.resolve("twice.sql.cluster")).doesNotExist();
    }

    @Test
    void phpMyAdminAddsTheKeysAfterTheRows() throws Exception {
        Path dump = Files.writeString(
                temp.resolve("pma.sql"), """
                CREATE TABLE small.counted (id INT AUTO_INCREMENT PRIMARY KEY, before_it INT);
                """ + "INSERT INTO small.counted (before_it) VALUES (0);\n".repeat(500) + """
                INSERT INTO small.counted (before_it) VALUES (LAST_INSERT_ID());
                SET SQL_MODE = "NO_AUTO_VALUE_ON_ZERO";
                START TRANSACTION;
                CREATE TABLE `note` (`id` bigint(20) UNSIGNED NOT NULL, `person_id` int NOT NULL,
                  `made` datetime NOT NULL DEFAULT '0000-00-00 00:00:00') ENGINE=InnoDB COLLATE=utf8mb4_0900_ai_ci;
                INSERT INTO `note` (`id`, `person_id`) VALUES
                (1, 1),
                (2, 4);
                ALTER TABLE `note` ADD PRIMARY KEY (`id`);
                ALTER TABLE `note` MODIFY `id` bigint(20) UNSIGNED NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=9;
                COMMIT;
                """);
        try (LocalCluster cluster = load(dump, VSCHEMAS, 0)) {
            assertThat(sql(
                            cluster,
                            "trial",
                            "INSERT INTO note VALUES (NULL, 2, NOW())",
                            "SELECT id FROM note ORDER BY id"))
                    .containsExactly("1", "2", "9");
            assertThat(sql(cluster, "small", "SELECT MAX(before_it) FROM counted"))
                    .containsExactly("500");
        }
    }
}
