package org.shardscope.app.collation.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.collation.Run.collate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.Run;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;

/** The commands that need a server, through the gateway of a real cluster of two shards. */
class ShardedCommandsTest {
    private static final String VSCHEMA = """
            {"sharded": true,
             "vindexes": {"hash": {"type": "hash"}, "bytes": {"type": "xxhash"}, "loose": {"type": "unicode_loose_md5"}},
             "tables": {
               "word": {"column_vindexes": [{"column": "id", "name": "hash"}]},
               "country": {"type": "reference"},
               "login": {"column_vindexes": [{"column": "name", "name": "bytes"}]},
               "garbled": {"column_vindexes": [{"column": "name", "name": "bytes"}]},
               "padded": {"column_vindexes": [{"column": "code", "name": "bytes"}]},
               "exact": {"column_vindexes": [{"column": "code", "name": "bytes"}]},
               "street": {"column_vindexes": [{"column": "name", "name": "loose"}]}}}
            """;

    /** The hash vindex puts the ids 1, 2 and 3 on -80, and 4 on 80-. */
    private static final String SCHEMA = """
            CREATE TABLE word (id BIGINT PRIMARY KEY, text VARCHAR(9) COLLATE utf8mb4_bin, UNIQUE KEY once (text));
            INSERT INTO word VALUES (1, 'Masse'), (2, 'Maße'), (3, 'anna'), (4, 'Anna');
            CREATE TABLE country (iso CHAR(2) COLLATE utf8mb4_bin PRIMARY KEY);
            INSERT INTO country VALUES ('HU'), ('DE');
            CREATE TABLE login (name VARCHAR(9) COLLATE utf8mb4_unicode_ci PRIMARY KEY);
            CREATE TABLE padded (code VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY);
            CREATE TABLE exact (code CHAR(9) COLLATE utf8mb4_bin PRIMARY KEY);
            CREATE TABLE street (name VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY);
            """;

    private static Path folder;
    private static LocalCluster cluster;

    @BeforeAll
    static void start(@TempDir Path temporary) throws IOException {
        folder = temporary.resolve("cluster");
        ClusterOptions.KeyspaceFiles files = new ClusterOptions.KeyspaceFiles(
                "store",
                Files.writeString(temporary.resolve("vschema.json"), VSCHEMA),
                Files.writeString(temporary.resolve("schema.sql"), SCHEMA));
        cluster = LocalCluster.start(ClusterOptions.in(folder).withLayout(2, 0).withKeyspace(files), _ -> {});
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static Run onCluster(String... arguments) {
        return collate(Stream.concat(Stream.of(arguments), Stream.of("--dir", folder.toString()))
                .toArray(String[]::new));
    }

    private static SqlSession open(String target) throws SqlFailure {
        Endpoints.Login login = cluster.endpoints().mysql();
        return JdbcSession.open(new Endpoint(login.host(), login.port(), login.user(), login.password()), target);
    }

    @Test
    void migrationTellsCollisionsWithinAShardFromThoseAcrossShards() {
        Run run = onCluster("migration", "--keyspace", "store", "--to", "utf8mb4_unicode_ci");

        assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
        assertThat(run.out()).contains("""
                Collision in word, key once (text). Within a shard: ALTER fails.
                  shard -80: id = 1, text = 'Masse'
                  shard -80: id = 2, text = 'Maße'
                """, """
                Collision in word, key once (text). Across shards: passes unnoticed.
                  shard -80: id = 3, text = 'anna'
                  shard 80-: id = 4, text = 'Anna'
                """, "meets 2 collisions");
    }

    @Test
    void migrationNamesAShardingKeyThatTheCollationDefeatsAndItsAltersKeepItBinary() {
        Run run = onCluster("migration", "--keyspace", "store", "--table", "exact", "--to", "latin1_swedish_ci");
        assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
        assertThat(run.out())
                .contains("Side effect: exact.code is a sharding key. The xxhash vindex separates", "to shard");

        assertThat(onCluster(
                                "migration",
                                "--keyspace",
                                "store",
                                "--table",
                                "exact",
                                "--to",
                                "latin1_swedish_ci",
                                "--show",
                                "sql")
                        .out())
                .contains("MODIFY `code` char(9) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL;");
    }

    @Test
    void migrationMendsNoValueThatAVindexHasPlaced() throws SqlFailure {
        try (SqlSession session = open("store")) {
            session.execute("CREATE TABLE garbled (name VARCHAR(9) PRIMARY KEY) CHARSET latin1", 0);
            session.execute("INSERT INTO garbled VALUES ('MÃ¼ller')", 0);
            Run run = onCluster(
                    "migration", "--keyspace", "store", "--table", "garbled", "--to", "utf8mb4_bin", "--show", "sql");
            session.execute("DROP TABLE garbled", 0);
            assertThat(run.out())
                    .as(run.err())
                    .startsWith("-- garbled is left out. A vindex")
                    .hasLineCount(1);
        }
    }

    @Test
    void theCopiesOfAReferenceTableDoNotCollide() {
        Run run = onCluster("migration", "--keyspace", "store", "--table", "country", "--to", "latin1_bin");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).contains("No row would collide", "read 4 rows");
    }

    @Test
    void auditGivesEqualValuesThatReallyLandOnTwoShards() throws SqlFailure {
        Run run = onCluster("audit", "--keyspace", "store");

        assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
        assertThat(run.out()).contains("Same name: name", "error 1267").doesNotContain("Sharding key: exact");
        assertThat(run.out()).containsPattern("(?s)Sharding key: street.name.*?“\\w*ß\\w*” to shard");
        for (String key : List.of("login.name", "padded.code")) {
            Matcher example = Pattern.compile("(?s)Sharding key: " + key
                            + ".*?“(.*?)” goes to shard (\\S+) and “(.*?)” to shard (\\S+)\\.")
                    .matcher(run.out().replace('␣', ' '));
            assertThat(example.find()).as(run.out()).isTrue();
            assertThat(example.group(2)).isNotEqualTo(example.group(4));
            assertLands(key, example.group(1), example.group(2), example.group(3));
            assertLands(key, example.group(3), example.group(4), example.group(1));
        }
    }

    private static void assertLands(String key, String value, String shard, String equalValue) throws SqlFailure {
        String table = key.substring(0, key.indexOf('.'));
        try (SqlSession session = open("store");
                SqlSession oneShard = open("store:" + shard)) {
            session.execute("INSERT INTO %s VALUES ('%s')".formatted(table, value), 0);
            assertThat(oneShard.query("SELECT * FROM %s WHERE %s = '%s'".formatted(table, key, equalValue))
                            .column(0))
                    .containsExactly(value);
            session.execute("DELETE FROM " + table, 0);
        }
    }

    @Test
    void verifyAsksThroughTheGateway() {
        Run run = onCluster("verify", "--collation", "utf8mb4_unicode_ci", "Maße", "Masse");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).contains("gives the same order and the same weights");
    }

    @Test
    void aCheckThatCannotRunHasItsOwnExitCode() {
        Run unknown = onCluster("migration", "--keyspace", "nowhere", "--to", "utf8mb4_bin");
        assertThat(unknown.exitCode()).isEqualTo(3);
        assertThat(unknown.err()).contains("nowhere");

        Run stopped = collate(
                "audit",
                "--keyspace",
                "store",
                "--dir",
                folder.resolveSibling("other").toString());
        assertThat(stopped.exitCode()).isEqualTo(3);
        assertThat(stopped.err()).contains("only while it runs");
    }
}
