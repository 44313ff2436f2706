package org.shardscope.app.schema.diff;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.TextRows;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;

class SchemaDiffTest {
    private static final int SEEDS = Integer.getInteger("diff.seeds", 20);

    private static ScratchServer server;
    private static ClusterClient client;

    @BeforeAll
    static void start(@TempDir Path folder) throws SqlFailure {
        server = new ScratchServer(folder);
        client = new ClusterClient(ClusterAddress.plainServer(server.endpoint()));
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
    }

    private static SchemaState make(String database, String script) throws ClusterException {
        server.run(
                "DROP DATABASE IF EXISTS " + database,
                "CREATE DATABASE " + database,
                "USE " + database,
                "SET foreign_key_checks = 0");
        for (Script.Piece piece : Script.splitFile(script, Dialect.of(server.kind()))) {
            server.run(piece.text());
        }
        server.run("SET foreign_key_checks = 1");
        return SchemaState.of(client, database);
    }

    private static SchemaState written(String script, Dialect dialect) {
        SchemaScript file = SchemaScript.of(script, dialect);
        return new SchemaState(file.tables(), file.views(), dialect);
    }

    private static SchemaState apply(SchemaDiff diff, String story) throws ClusterException {
        server.run("USE have");
        for (String sql : diff.statements()) {
            try {
                server.run(sql);
            } catch (SqlFailure e) {
                throw new AssertionError("%s in\n%s\nof\n%s\n%s".formatted(e.getMessage(), sql, diff.script(), story));
            }
        }
        return SchemaState.of(client, "have");
    }

    /** The server's own account of a database, which owes nothing to the diff. */
    private static List<String> catalog(String database, boolean withNames) throws SqlFailure {
        List<String> facts = new ArrayList<>();
        for (String query : List.of(
                "TABLE_NAME, ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, COLLATION_NAME, IS_NULLABLE, COLUMN_DEFAULT, EXTRA, COLUMN_COMMENT, GENERATION_EXPRESSION"
                        + " FROM information_schema.COLUMNS WHERE TABLE_NAME NOT IN ('v', 'w') AND TABLE_SCHEMA = '%1$s'",
                "TABLE_NAME, TABLE_TYPE, ENGINE, TABLE_COLLATION, CREATE_OPTIONS, TABLE_COMMENT FROM information_schema.TABLES WHERE TABLE_SCHEMA = '%1$s'",
                "TABLE_NAME, IF(%2$s, INDEX_NAME, ''), NON_UNIQUE, SEQ_IN_INDEX, COLUMN_NAME, COLLATION, SUB_PART, INDEX_COMMENT FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = '%1$s'",
                "TABLE_NAME, IF(%2$s, CONSTRAINT_NAME, ''), REFERENCED_TABLE_NAME, REPLACE(UPDATE_RULE, 'NO ACTION', 'RESTRICT'), REPLACE(DELETE_RULE, 'NO ACTION', 'RESTRICT')"
                        + " FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = '%1$s'",
                "IF(%2$s, CONSTRAINT_NAME, ''), CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = '%1$s'",
                "TABLE_NAME, REPLACE(VIEW_DEFINITION, '`%1$s`.', ''), SECURITY_TYPE FROM information_schema.VIEWS WHERE TABLE_SCHEMA = '%1$s'")) {
            TextRows.read(server.session(), "SELECT " + query.formatted(database, withNames))
                    // MySQL keeps the case that a column was named in, and spells out, in each rebuild, the character
                    // set that a literal had.
                    .forEach(row -> facts.add(
                            row.toString().replace("`N1`", "`n1`").replaceAll("_(utf8mb[34]|latin1)(?=\\\\')", "")));
        }
        return facts;
    }

    @Test
    void applyingTheDdlLeavesNoDifference() throws ClusterException {
        for (int seed = Integer.getInteger("diff.first", 0); seed < SEEDS; seed++) {
            RandomSchema schemas = new RandomSchema(seed);
            String have = schemas.script();
            String want = schemas.script();
            String story = "Seed %d, from\n%s\nto\n%s".formatted(seed, have, want);
            SchemaState live = make("want", want);
            SchemaState file = written(want, live.dialect());
            String phantom = new SchemaDiff(live, file).script();
            assertThat(phantom)
                    .as("%s for a file against what it makes. %s", phantom, story)
                    .isEmpty();
            boolean fromServer = seed % 2 == 0;
            SchemaState wanted = fromServer ? live : file;

            SchemaDiff diff = new SchemaDiff(make("have", have), wanted);
            SchemaDiff left = new SchemaDiff(apply(diff, story), wanted);

            assertThat(left.script())
                    .as("%s is left by\n%s\n%s", left.script(), diff.script(), story)
                    .isEmpty();
            assertThat(left.entries()).isEmpty();
            Multiset<String> has = HashMultiset.create(catalog("have", fromServer));
            Multiset<String> wants = HashMultiset.create(catalog("want", fromServer));
            assertThat(has.equals(wants))
                    .as(
                            "Has %s for %s after\n%s\n%s",
                            Multisets.difference(has, wants), Multisets.difference(wants, has), diff.script(), story)
                    .isTrue();
        }
    }

    @Test
    void onlyWhatDiffersIsTouchedAndLossesAreNamed() throws ClusterException {
        SchemaState have = make("have", """
                CREATE TABLE t (id INT PRIMARY KEY, a INT, b DECIMAL(5,2), c INT, KEY by_a (a)) PARTITION BY HASH (id) PARTITIONS 2;
                CREATE TABLE old (id INT);
                INSERT INTO t VALUES (1, 2, 3, 4);""");
        SchemaState want = written("""
                CREATE TABLE t (id INT, c INT, b DECIMAL(5,1), d TEXT, PRIMARY KEY (id))
                PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN (MAXVALUE));""", have.dialect());

        SchemaDiff diff = new SchemaDiff(have, want);

        assertThat(diff.entries())
                .extracting(entry -> entry.name() + " " + entry.kind())
                .containsExactly("t DIFFERENT", "old EXTRA");
        assertThat(diff.script()).doesNotContain("`id`", "PRIMARY");
        assertThat(diff.warnings())
                .hasSize(3)
                .anyMatch(text -> text.contains("old goes"))
                .anyMatch(text -> text.contains("t.a goes"))
                .anyMatch(text -> text.contains("t.b gets another type"));
        assertThat(new SchemaDiff(apply(diff, ""), want).entries()).isEmpty();
        assertThat(server.session().query("SELECT * FROM t").rows())
                .containsExactly(Arrays.asList("1", "4", "3.0", null));
    }

    @Test
    void theTwoServersAndAnOnlineChangeSpellOneTableDifferently() {
        SchemaState maria = written("""
                CREATE TABLE `t` (`id` int(11) NOT NULL DEFAULT 0, `at` datetime DEFAULT current_timestamp(),
                  `doc` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL CHECK (json_valid(`doc`)),
                  CONSTRAINT `sane` CHECK (`id` > 0 and `at` <> '2020')) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci""", Dialect.MARIADB);
        SchemaState mysql = written("""
                CREATE TABLE `t` (`id` int NOT NULL DEFAULT '0', `at` datetime DEFAULT CURRENT_TIMESTAMP, `doc` json DEFAULT NULL,
                  CONSTRAINT `sane_1k2v8e0q9z7m3x5c4b6n0a1s2` CHECK (((`id` > 0) and (`at` <> _utf8mb4'2020')))) ENGINE=InnoDB DEFAULT CHARSET=utf8""", Dialect.MYSQL);

        assertThat(new SchemaDiff(mysql, maria).entries()).isEmpty();
        assertThat(new SchemaDiff(maria, mysql).entries()).isEmpty();
    }
}
