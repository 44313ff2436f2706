package org.shardscope.engine.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.control.Clusters.sql;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.testing.TestServer;

/** Programs that know nothing of Shardscope, on the default cluster. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutsideProgramsTest {
    /** The system's own, for which the package manager installs PyMySQL. */
    private static final String PYTHON = "/usr/bin/python3";

    @TempDir
    static Path temp;

    private static LocalCluster cluster;

    @BeforeAll
    static void start() {
        cluster = Clusters.start(TestServer.clusterIn(temp.resolve("cluster")));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static List<String> run(String input, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.lines().toList();
    }

    @Test
    void theMariaDbClientWritesAndReadsAcrossShards() throws Exception {
        Endpoints.Login login = cluster.endpoints().mysql();
        Path options = Files.writeString(
                temp.resolve("client.cnf"),
                "[client]\nhost=%s\nport=%s\nuser=%s\npassword=%s\ndefault-character-set=utf8mb4\n"
                        .formatted(login.host(), login.port(), login.user(), login.password()));
        String script = """
                USE shop
                BEGIN;
                UPDATE customer SET city = 'Győr 🍣' WHERE id IN (1, 4);
                SELECT city, COUNT(*) AS n FROM customer WHERE id IN (1, 4) GROUP BY city;
                ROLLBACK;
                """;
        assertThat(run(script, "mariadb", "--defaults-file=" + options)).containsExactly("city\tn", "Győr 🍣\t2");
    }

    @Test
    void pyMySqlGetsTypedValuesAndErrorCodes() throws Exception {
        String script = """
                import json, sys, pymysql
                connection = pymysql.connect(**json.load(open(sys.argv[1]))["mysql"], database="shop")
                cursor = connection.cursor()
                print(cursor.execute("UPDATE customer SET city = %s WHERE id IN %s", ("it's 🍣", (1, 4))))
                cursor.execute("SELECT city, SUM(id), COUNT(*) FROM customer WHERE id IN (1, 4) GROUP BY city")
                print(ascii(cursor.fetchall()))
                connection.rollback()
                print(cursor.execute("SELECT id FROM customer WHERE city = %s", ("it's 🍣",)))
                try:
                    cursor.execute("SELECT nothing FROM customer")
                except pymysql.MySQLError as error:
                    print(error.args[0])
                """;
        assertThat(run(script, PYTHON, "-", cluster.endpointsFile().toString()))
                .containsExactly("2", "((\"it's \\U0001f363\", Decimal('5'), 2),)", "0", "1054");
    }

    @Test
    void aTestRunnerMakesShardsAndDropsItsOwnDatabase() {
        sql(cluster, "", "/* runner */ CREATE DATABASE trial CHARACTER SET latin1");
        assertThatThrownBy(() -> sql(cluster, "", "CREATE DATABASE trial")).hasMessageContaining("database exists");
        assertThatThrownBy(() -> sql(cluster, "", "CREATE DATABASE `no good`"))
                .hasMessageContaining("cannot name a keyspace");
        sql(cluster, "trial", "CREATE TABLE copied SELECT id, city FROM shop.customer WHERE id IN (1, 4)");
        assertThat(sql(cluster, "trial", "SELECT CONCAT(@@character_set_database, COUNT(*)) FROM copied"))
                .containsExactly("latin12");

        assertThat(sql(cluster, "shop", "SELECT word FROM information_schema.KEYWORDS WHERE word = 'SELECT'"))
                .containsExactly("SELECT");
        assertThat(sql(cluster, "", "SELECT schema_name FROM information_schema.SCHEMATA ORDER BY 1"))
                .containsExactly("information_schema", "shop", "trial");
        assertThat(sql(cluster, "", "SELECT 1 FROM information_schema.schemata WHERE schema_name = 'none'"))
                .isEmpty();
        assertThat(sql(cluster, "", """
                SELECT CONCAT(t.table_schema, '.', t.table_name) FROM information_schema.tables t JOIN information_schema.columns c USING (table_schema, table_name)
                WHERE c.column_name = 'city' AND t.table_schema <> 'information_schema' ORDER BY 1""")).containsExactly("shop.customer", "trial.copied");

        sql(cluster, "trial", "ALTER VSCHEMA ON copied ADD VINDEX hash (id) USING hash");
        VSchema named = cluster.topology().vschema("trial");
        assertThat(sql(cluster, "trial", "SELECT 1 FROM copied WHERE id = 4")).hasSize(1);
        sql(cluster, "trial", "DROP DATABASE trial");
        assertThat(cluster.topology().keyspaces()).containsExactly("shop");
        assertThatThrownBy(() -> sql(cluster, "", "DROP DATABASE trial")).hasMessageContaining("doesn't exist");

        sql(cluster, "", "CREATE DATABASE trial");
        assertThat(cluster.topology().vschema("trial")).isEqualTo(named);
        assertThat(sql(cluster, "trial", "SHOW TABLES")).isEmpty();
        sql(cluster, "", "DROP DATABASE IF EXISTS trial");
    }

    @Test
    void alterVSchemaNamesATableWithItsSequenceAndLookup() {
        VSchema before = cluster.topology().vschema("shop");
        try (GatewaySession session = cluster.topology().gateway().openSession("shop")) {
            Clusters.script(session, """
                    CREATE TABLE tag (id BIGINT PRIMARY KEY, code INT NOT NULL UNIQUE);
                    CREATE TABLE tag_code (code INT PRIMARY KEY, keyspace_id VARBINARY(128));
                    CREATE TABLE tag_seq (id INT PRIMARY KEY, next_id BIGINT, cache BIGINT);
                    ALTER VSCHEMA CREATE VINDEX spread USING xxhash;
                    ALTER /* app */ VSCHEMA ON shop.tag ADD VINDEX spread (id);
                    ALTER VSCHEMA ON tag_code ADD VINDEX spread (code) USING xxhash;
                    ALTER VSCHEMA ON tag ADD VINDEX by_code (code) USING lookup_unique WITH owner = tag, table = shop.tag_code, from = `code`, to = 'keyspace_id';
                    ALTER VSCHEMA ADD SEQUENCE tag_seq;
                    ALTER VSCHEMA ON tag ADD AUTO_INCREMENT id USING tag_seq;
                    INSERT INTO tag_seq VALUES (0, 1, 10);
                    INSERT INTO tag (code) VALUES (11), (12), (13), (14), (15), (16);
                    """);
            assertThat(sql(cluster, "shop", "SELECT id FROM tag WHERE code = 14"))
                    .containsExactly("4");
            Map.of(
                            "ALTER VSCHEMA ON tag DROP VINDEX spread",
                            "the first vindex places the row",
                            "ALTER VSCHEMA ON tag ADD VINDEX other (id) USING hash",
                            "would look for it on",
                            "ALTER VSCHEMA DROP VINDEX spread",
                            "still uses",
                            "ALTER VSCHEMA CREATE VINDEX odd USING nonsense",
                            "nonsense",
                            "ALTER VSCHEMA ADD TABLE other",
                            "needs a vindex",
                            "ALTER TABLE tag MODIFY code BIGINT NOT NULL",
                            "Change tag_code.code")
                    .forEach((sql, reason) -> assertThatThrownBy(() -> session.execute(sql))
                            .as(sql)
                            .hasMessageContaining(reason));
            Clusters.script(session, """
                    ALTER TABLE tag_code MODIFY code BIGINT;
                    ALTER TABLE tag MODIFY code BIGINT NOT NULL;
                    DROP TABLE tag, tag_code, tag_seq;
                    ALTER VSCHEMA ON tag DROP AUTO_INCREMENT;
                    ALTER VSCHEMA DROP SEQUENCE tag_seq;
                    ALTER VSCHEMA ON tag DROP VINDEX by_code;
                    ALTER VSCHEMA DROP VINDEX by_code;
                    ALTER VSCHEMA ON tag DROP VINDEX spread;
                    ALTER VSCHEMA DROP TABLE tag_code;
                    ALTER VSCHEMA DROP VINDEX spread;
                    """);
        }
        assertThat(cluster.topology().vschema("shop")).isEqualTo(before);
    }

    @Test
    void theThrottledWriterWritesAndTidiesUp() throws Exception {
        List<String> output = run(
                "",
                PYTHON,
                "../scripts/throttled-writer.py",
                cluster.endpointsFile().toString(),
                "--rows=20000");
        assertThat(output).containsExactly("Wrote 20,000 rows.");
        assertThat(Clusters.sql(cluster, "shop", "SELECT COUNT(*) FROM backfill"))
                .containsExactly("0");
    }
}
