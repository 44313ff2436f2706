package org.shardscope.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.sql.Dialect;

/** Each finding that speaks of Vitess is what Vitess 24 did with such a table. */
class VSchemaCheckTest {
    private static List<VSchemaCheck.Finding> findings(String tables, String vschemas) {
        VSchemaDocument document = VSchemaDocument.parse(vschemas.replace('\'', '"'), "ks");
        Catalog catalog = document.toCatalog(
                ServerKind.MARIADB, 2, document.schemas(SchemaScript.parse(tables, Dialect.MARIADB), "ks"));
        return catalog.keyspaces().stream()
                .flatMap(keyspace -> VSchemaCheck.findings(catalog, keyspace).stream())
                .toList();
    }

    private static String brief(VSchemaCheck.Finding finding) {
        return (finding.table() + " " + finding.problem() + " " + finding.subject()).strip();
    }

    @Test
    void saysWhatHoldsOnlyWithinAShard() {
        assertThat(findings("""
                CREATE TABLE parent (id INT PRIMARY KEY, code INT, mail VARCHAR(20), UNIQUE (code), UNIQUE (mail));
                CREATE TABLE near (id INT, FOREIGN KEY (id) REFERENCES parent (id));
                CREATE TABLE far (name CHAR(5), parent_id INT, FOREIGN KEY (parent_id) REFERENCES parent (id));
                CREATE TABLE by_mail (mail VARCHAR(20) COLLATE utf8mb4_bin PRIMARY KEY, k VARBINARY(16));
                CREATE TABLE stray (id INT);
                """, """
                {'sharded': true,
                 'vindexes': {'x': {'type': 'xxhash'},
                              'm': {'type': 'lookup_unique', 'owner': 'parent', 'params': {'table': 'by_mail', 'from': 'mail', 'to': 'k'}}},
                 'tables': {'parent': {'column_vindexes': [{'column': 'id', 'name': 'x'}, {'column': 'mail', 'name': 'm'}]},
                            'near': {'column_vindexes': [{'column': 'id', 'name': 'x'}]},
                            'far': {'column_vindexes': [{'column': 'name', 'name': 'x'}]},
                            'by_mail': {'pinned': '00'}}}
                """))
                .map(VSchemaCheck.Finding::toString)
                .containsExactly(
                        "by_mail: it is pinned, so on Vitess every insert fails with error 1173",
                        "far: equal values of name can have different keyspace ids under x, so a local cluster asks every shard for them, and Vitess can miss rows or store duplicates",
                        "far: Vitess checks the foreign key far_ibfk_1 only within a shard, and the row of parent may be on another, so valid inserts fail with error 1452, and deleting a parent can leave orphans",
                        "parent: the lookup column by_mail.mail must have the type and collation of parent.mail: varchar(20) utf8mb4_general_ci",
                        "parent: the unique key code has no vindex, so on Vitess it holds only within a shard, and duplicates are stored with no error",
                        "stray: it is not in the VSchema, so it cannot be read or written");
    }

    @Test
    void saysWhatOnlyTheLocalEngineCanDo() {
        assertThat(findings("""
                CREATE TABLE counted (k INT, id INT AUTO_INCREMENT, KEY (id));
                CREATE TABLE dated (day DATE, token UUID, note TEXT COLLATE utf8mb4_nopad_bin);
                CREATE TABLE made (id INT PRIMARY KEY, `key` INT AS (id + 1) STORED);
                CREATE TABLE owned (k INT, u INT, FOREIGN KEY (k) REFERENCES made (id) ON DELETE CASCADE);
                CREATE TABLE prefixed (k VARBINARY(20), UNIQUE start (k(4)));
                CREATE TABLE seq (id INT, next_id BIGINT, cache BIGINT);
                CREATE VIEW seen AS SELECT k FROM counted;
                """, """
                {'sharded': true,
                 'vindexes': {'x': {'type': 'xxhash'},
                              'a': {'type': 'consistent_lookup', 'owner': 'made', 'params': {'table': 'l', 'from': 'key', 'to': 'k', 'autocommit': 'true'}},
                              'b': {'type': 'lookup_unique', 'owner': 'owned', 'params': {'table': 'l', 'from': 'u', 'to': 'k', 'autocommit': 'true'}}},
                 'tables': {'counted': {'column_vindexes': [{'column': 'k', 'name': 'x'}]},
                            'dated': {'column_vindexes': [{'column': 'day', 'name': 'x'}]},
                            'made': {'column_vindexes': [{'column': 'id', 'name': 'x'}, {'column': 'key', 'name': 'a'}]},
                            'owned': {'column_vindexes': [{'column': 'k', 'name': 'x'}, {'column': 'u', 'name': 'b'}]},
                            'prefixed': {'column_vindexes': [{'column': 'k', 'name': 'x'}]},
                            'l': {'column_vindexes': [{'column': 'u', 'name': 'x'}]},
                            'seq': {'type': 'sequence', 'pinned': '00'}}}
                """))
                .allMatch(finding ->
                        finding.problem().onlyOnVitess() && finding.remedy().endsWith("."))
                .map(VSchemaCheckTest::brief)
                .containsExactly(
                        "counted COUNTER_WITHIN_SHARD id",
                        "dated VALUE_HASHED_AS_WRITTEN day",
                        "dated MARIADB_COLUMN the type uuid",
                        "dated MARIADB_COLUMN the collation utf8mb4_nopad_bin",
                        "made GENERATED_VINDEX_COLUMN a",
                        "made VINDEX_PARAMETER a.autocommit",
                        "made UNQUOTED_LOOKUP_NAME a.key",
                        "owned CASCADE_PAST_VINDEX owned_ibfk_1.b",
                        "prefixed UNIQUE_WITHIN_SHARD start",
                        "seq PINNED_TABLE",
                        "seen SHARDED_VIEW");
    }

    @Test
    void followsRoutingRulesAndSequencesIntoAnotherKeyspace() {
        assertThat(findings("""
                CREATE TABLE moved (id INT AUTO_INCREMENT PRIMARY KEY);
                CREATE TABLE follower (id INT, FOREIGN KEY (id) REFERENCES moved (id));
                CREATE TABLE stays (k INT, id INT AUTO_INCREMENT PRIMARY KEY, m INT, FOREIGN KEY (m) REFERENCES moved (id));
                CREATE TABLE seq (id INT, next_id BIGINT, cache BIGINT);
                """, """
                {'keyspaces': {
                  'ks': {'sharded': true, 'vindexes': {'x': {'type': 'xxhash'}},
                         'tables': {'stays': {'column_vindexes': [{'column': 'k', 'name': 'x'}], 'auto_increment': {'column': 'id', 'sequence': 'one.seq'}}}},
                  'one': {'tables': {'seq': {'type': 'sequence'}}}},
                 'routing_rules': {'rules': [{'from_table': 'ks.moved', 'to_tables': ['one.moved']}, {'from_table': 'ks.follower', 'to_tables': ['one.follower']}]}}
                """))
                .map(VSchemaCheckTest::brief)
                .containsExactly("stays FOREIGN_KEY_WITHIN_SHARD stays_ibfk_1");
    }
}
