package org.shardscope.app.health;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.check.Severity;
import org.shardscope.app.health.data.DuplicateKeys;
import org.shardscope.app.health.data.LookupEntries;
import org.shardscope.app.health.data.LookupOrphans;
import org.shardscope.app.health.data.MisplacedRows;
import org.shardscope.app.health.data.OrphanedChildren;
import org.shardscope.app.health.data.ReferenceCopies;
import org.shardscope.app.health.data.ScanJob;
import org.shardscope.app.health.quick.CollationAgreement;
import org.shardscope.app.health.quick.DeadRoutes;
import org.shardscope.app.health.quick.IdHeadroom;
import org.shardscope.app.health.quick.LaggingSequences;
import org.shardscope.app.health.quick.ScanningStatements;
import org.shardscope.app.health.quick.SchemaDrift;
import org.shardscope.app.health.quick.StalledMigrations;
import org.shardscope.app.health.quick.VSchemaAgreement;
import org.shardscope.app.sqltext.ParsingJudge;
import org.shardscope.app.testing.EveryType;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.routing.RoutingRuleAdmin;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.schema.MigrationCommand;
import org.shardscope.client.admin.schema.Migrations;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.support.JobControl;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;
import vschema.Vschema;

/**
 * Plants one fault at a time in a sharded keyspace of two shards, has its check find it through a read-only connection,
 * runs the drafted fix, and checks again.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PlantedFaults {
    static final String LEFT = "-80";
    static final String RIGHT = "80-";
    private static final String VSCHEMA = """
            {"sharded": true,
             "vindexes": {
               "hl_hash": {"type": "hash"}, "hl_xx": {"type": "xxhash"}, "hl_loose": {"type": "unicode_loose_xxhash"},
               "hl_by_name": {"type": "consistent_lookup_unique", "owner": "hl_user",
                 "params": {"table": "KS.hl_name", "from": "name", "to": "keyspace_id", "ignore_nulls": "true"}},
               "hl_by_place": {"type": "lookup", "owner": "hl_visit",
                "params": {"table": "KS.hl_place", "from": "town,street", "to": "keyspace_id", "ignore_nulls": "true"}},
              "hl_by_code": {"type": "lookup_hash_unique", "owner": "hl_coupon",
                 "params": {"table": "KS.hl_code", "from": "code", "to": "id"}}},
             "tables": {
               "hl_user": {"column_vindexes": [{"column": "id", "name": "hl_hash"}, {"column": "name", "name": "hl_by_name"}]},
               "hl_name": {"column_vindexes": [{"column": "name", "name": "hl_loose"}]},
               "hl_coupon": {"column_vindexes": [{"column": "id", "name": "hl_hash"}, {"column": "code", "name": "hl_by_code"}]},
               "hl_code": {"column_vindexes": [{"column": "code", "name": "hl_xx"}]},
               "hl_visit": {"column_vindexes": [{"column": "id", "name": "hl_hash"}, {"columns": ["town", "street"], "name": "hl_by_place"}]},
              "hl_place": {"column_vindexes": [{"column": "town", "name": "hl_xx"}]},
              "hl_post": {"column_vindexes": [{"column": "id", "name": "hl_hash"}]},
               "hl_types": {"column_vindexes": [{"column": "id", "name": "hl_hash"}]},
               "hl_mail": {"column_vindexes": [{"column": "address", "name": "hl_xx"}]},
               "hl_ticket": {"column_vindexes": [{"column": "id", "name": "hl_hash"}],
                 "auto_increment": {"column": "id", "sequence": "SEQUENCES.hl_seq"}},
               "hl_country": {"type": "reference"}}}""";
    private static final List<String> TABLES = List.of(
            "hl_user (id BIGINT PRIMARY KEY, name VARCHAR(40) COLLATE utf8mb4_unicode_ci, email VARCHAR(40) COLLATE utf8mb4_general_ci, bio VARCHAR(40) COLLATE utf8mb4_general_ci, UNIQUE KEY name (name), UNIQUE KEY email (email), UNIQUE KEY bio (bio(4)))",
            "hl_name (name VARCHAR(40) COLLATE utf8mb4_unicode_ci PRIMARY KEY, keyspace_id VARBINARY(128) NOT NULL)",
            "hl_coupon (id BIGINT PRIMARY KEY, code INT NOT NULL, UNIQUE KEY (code))",
            "hl_code (code INT PRIMARY KEY, id BIGINT UNSIGNED NOT NULL)",
            "hl_post (id BIGINT PRIMARY KEY, user_id BIGINT, CONSTRAINT hl_author FOREIGN KEY (user_id) REFERENCES hl_user (id) ON DELETE CASCADE)",
            "hl_visit (id BIGINT PRIMARY KEY, town VARBINARY(9), street INT, KEY (town))",
            "hl_place (town VARBINARY(9), street INT, keyspace_id VARBINARY(16), PRIMARY KEY (town, street, keyspace_id))",
            "hl_mail (address VARCHAR(40) COLLATE utf8mb4_general_ci PRIMARY KEY)",
            "hl_ticket (id SMALLINT UNSIGNED NOT NULL COMMENT 'int', title VARCHAR(20), PRIMARY KEY (id))",
            "hl_country (code CHAR(2) PRIMARY KEY, title VARCHAR(20), area FLOAT)");

    protected ClusterClient writer;
    protected ClusterClient reader;
    protected String keyspace;
    protected String sequences;

    /** Under {@code hash}, the ids 1, 2, 3 and 5 lie on -80, and 4, 6, 7 and 8 on 80-. */
    void plantTables(ClusterAddress address, String sharded, String unsharded) throws Exception {
        keyspace = sharded;
        sequences = unsharded;
        writer = new ClusterClient(address);
        reader = new ClusterClient(address);
        reader.judgeStatementsBy(new ParsingJudge());
        reader.setReadOnly(true);
        Vschema.Keyspace own = VSchema.parse(VSCHEMA.replace("KS", keyspace).replace("SEQUENCES", sequences))
                .toProto();
        changeVSchema(
                sequences,
                vschema -> vschema.putTables(
                        "hl_seq",
                        Vschema.Table.newBuilder()
                                .setType("sequence")
                                .setPinned(vschema.getSharded() ? "00" : "")
                                .build()));
        run(
                sequences,
                "CREATE TABLE hl_seq (id INT PRIMARY KEY, next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence'");
        changeVSchema(keyspace, vschema -> vschema.mergeFrom(own));
        for (String table : TABLES) {
            run(keyspace, "CREATE TABLE " + table);
        }
        try (SqlSession session = writer.openSession(keyspace)) {
            EveryType.create(session, "hl_types");
        }
        run(sequences, "INSERT INTO hl_seq (id, next_id, cache) VALUES (0, 1, 100)");
    }

    void changeVSchema(String name, Consumer<Vschema.Keyspace.Builder> change) throws ClusterException {
        VSchemas vschemas = new Admin(writer).vschemas();
        Vschema.Keyspace before = vschemas.get(name);
        Vschema.Keyspace.Builder after = before.toBuilder();
        change.accept(after);
        vschemas.replace(name, before, after.build());
    }

    void run(String target, String... statements) throws SqlFailure {
        try (SqlSession session = new ClusterFacts(writer).open(target)) {
            for (String sql : statements) {
                session.execute(sql, 0);
            }
        }
    }

    void onShard(String shard, String... statements) throws SqlFailure {
        run(keyspace + ":" + shard, statements);
    }

    List<List<String>> rows(String target, String sql) throws SqlFailure {
        try (SqlSession session = new ClusterFacts(writer).open(target)) {
            return TextRows.read(session, sql);
        }
    }

    @AfterEach
    void emptyTables() throws ClusterException {
        for (ShardId shard : new ClusterFacts(writer).shardsOf(keyspace)) {
            onShard(
                    shard.name(),
                    Stream.of(
                                    "post", "user", "name", "coupon", "code", "types", "mail", "ticket", "country",
                                    "visit", "place")
                            .map(table -> "DELETE FROM hl_" + table)
                            .toArray(String[]::new));
        }
    }

    ScanJob on(String table) {
        return new ScanJob(new JobControl(), Set.of(keyspace + "." + table), _ -> {}, Duration.ofMillis(20));
    }

    /** Those about this test's tables, all of which it must have been able to check. */
    List<HealthFinding> findings(HealthCheck check) {
        CheckOutcome outcome = check.run(new ClusterFacts(reader));
        assertThat(outcome.unchecked())
                .allMatch(each -> each.reason().startsWith("Only ")
                        || !(each.subject().contains("hl_")
                                || each.subject().isEmpty()
                                || each.subject().matches(keyspace + "(/.*)?")));
        return outcome.findings().stream()
                .filter(finding -> finding.subject().contains("hl_"))
                .toList();
    }

    HealthFinding finding(HealthCheck check) {
        List<HealthFinding> findings = findings(check);
        assertThat(findings).hasSize(1);
        return findings.getFirst();
    }

    /** With {@code chosen}, also the statements that it leaves to the user. */
    void apply(HealthFinding finding, boolean chosen) throws SqlFailure {
        String script = ((Fix.Draft) finding.fix()).script();
        try (SqlSession session = writer.openSession("")) {
            for (Script.Piece piece : Script.splitFile(
                    chosen ? script.replaceAll("(?m)^-- (?=DELETE|UPDATE|INSERT)", "") : script, Dialect.MYSQL)) {
                session.execute(piece.text(), 0);
            }
        }
    }

    void assertCleared(HealthCheck check, HealthFinding finding, boolean needsChoice) throws SqlFailure {
        if (needsChoice) {
            apply(finding, false);
            assertThat(findings(check))
                    .as("what is left to the user is not run")
                    .contains(finding);
        }
        apply(finding, needsChoice);
        assertThat(findings(check)).extracting(HealthFinding::subject).doesNotContain(finding.subject());
    }

    Severity onVitess(Severity severity) {
        return new ClusterFacts(reader).onVitess(severity);
    }

    @Test
    void movesMisplacedRowsOfEveryTypeUnchanged() throws Exception {
        List<List<String>> before;
        try (SqlSession session = new ClusterFacts(writer).open(keyspace + ":" + RIGHT)) {
            EveryType.fill(session, "hl_types");
            before = EveryType.bytes(session, "hl_types");
        }
        HealthCheck check = new MisplacedRows(on("hl_types"));
        HealthFinding finding = finding(check);
        assertThat(finding.message()).startsWith("3 rows");
        assertThat(finding.evidence()).contains("id = 1 on 80-, belongs on -80");

        assertCleared(check, finding, false);
        try (SqlSession session = new ClusterFacts(writer).open(keyspace + ":" + LEFT)) {
            assertThat(EveryType.bytes(session, "hl_types")).isEqualTo(before.subList(0, 3));
        }
    }

    @Test
    void movingAParentSparesItsChildrenAndOverwritesNothing() throws Exception {
        onShard(
                RIGHT,
                "INSERT INTO hl_user (id, email) VALUES (1, 'stray'), (2, 'same'), (3, 'other')",
                "INSERT INTO hl_post (id, user_id) VALUES (4, 1)");
        onShard(LEFT, "INSERT INTO hl_user (id, email) VALUES (2, 'same'), (3, 'rightful')");
        assertThat(findings(new OrphanedChildren(on("hl_post"))))
                .as("a misplaced parent is not gone")
                .isEmpty();

        apply(finding(new MisplacedRows(on("hl_user"))), false);

        assertThat(rows(keyspace + ":" + LEFT, "SELECT email FROM hl_user ORDER BY id"))
                .hasToString("[[stray], [same], [rightful]]");
        assertThat(rows(keyspace + ":" + RIGHT, "SELECT email FROM hl_user")).hasToString("[[other]]");
        assertThat(rows(keyspace, "SELECT id FROM hl_post")).hasSize(1);
    }

    @Test
    void findsDuplicatesUnderTheCollationAndThePrefix() throws Exception {
        onShard(
                LEFT,
                "INSERT INTO hl_user (id, email, bio) VALUES (1, 'Zoë\\\\''s', 'gardener'), (2, NULL, NULL), (3, 'ann', 'cook')");
        onShard(
                RIGHT,
                "INSERT INTO hl_user (id, email, bio) VALUES (4, 'zoe\\\\''S ', 'pilot'), (6, NULL, NULL), (7, 'anna', 'GARDIAN')");
        HealthCheck check = new DuplicateKeys(on("hl_user"));
        List<HealthFinding> findings = findings(check);
        assertThat(findings)
                .extracting(HealthFinding::subject)
                .containsExactlyInAnyOrder(keyspace + ".hl_user email", keyspace + ".hl_user bio");
        assertThat(findings)
                .allMatch(finding -> finding.message().equals("1 value of this unique key on more than one shard."));

        for (HealthFinding finding : findings) {
            assertCleared(check, finding, true);
        }
        assertThat(rows(keyspace, "SELECT id FROM hl_user ORDER BY id")).hasToString("[[1], [2], [3], [6]]");
    }

    @Test
    void mendsMissingAndStaleLookupEntries() throws Exception {
        run(keyspace, "INSERT INTO hl_user (id, name) VALUES (1, 'ann'), (2, NULL), (4, 'bob')");
        HealthCheck check = new LookupEntries(on("hl_user"));
        assertThat(findings(check)).isEmpty();
        onShard(LEFT, "INSERT INTO hl_user (id, name) VALUES (3, 'Zoë'), (5, 'BOB')");
        onShard(RIGHT, "DELETE FROM hl_user WHERE id = 4");

        HealthFinding finding = finding(check);
        assertThat(finding.message()).endsWith("1 missing, 1 stale.");
        assertThat(findings(new LookupOrphans(on("hl_user")))).isEmpty();
        assertCleared(check, finding, false);
        assertThat(rows(keyspace, "SELECT id FROM hl_user WHERE name IN ('zoe', 'bob') ORDER BY id"))
                .hasToString("[[3], [5]]");

        onShard(RIGHT, "INSERT INTO hl_user (id, name) VALUES (6, 'ann')");
        assertThat(((Fix.Draft) finding(check).fix()).script())
                .contains("duplicate first")
                .doesNotContain("UPDATE");
    }

    @Test
    void tellsOrphansThatBlockAValueFromHarmlessOnes() throws Exception {
        run(
                keyspace,
                "INSERT INTO hl_coupon (id, code) VALUES (1, 11), (4, 44)",
                "INSERT INTO hl_user (id, name) VALUES (1, 'ann')");
        assertThat(findings(new LookupEntries(on("hl_coupon")))).isEmpty();
        onShard(LEFT, "DELETE FROM hl_coupon", "DELETE FROM hl_user");
        boolean blocks = reader.capabilities().hasVitessLimits();
        HealthCheck check = new LookupOrphans(on("hl_coupon"));
        HealthFinding finding = finding(check);
        assertThat(finding.severity()).isEqualTo(WARNING);
        if (blocks) {
            assertThatThrownBy(() -> run(keyspace, "INSERT INTO hl_coupon (id, code) VALUES (6, 11)"))
                    .hasMessageContaining("Duplicate");
        }
        assertCleared(check, finding, false);
        run(keyspace, "INSERT INTO hl_coupon (id, code) VALUES (6, 11)");

        assertThat(finding(new LookupOrphans(on("hl_user"))).severity())
                .as("Vitess leaves those of a consistent lookup by design")
                .isEqualTo(blocks ? NOTE : WARNING);
        run(keyspace, "INSERT INTO hl_user (id, name) VALUES (4, 'ann')");
    }

    @Test
    void anEntryOfANonUniqueLookupNeedsItsOwnRow() throws Exception {
        run(
                keyspace,
                "INSERT INTO hl_visit (id, town, street) VALUES (1, 'a', 1), (2, 'a', 1), (4, 'a', 1), (6, 'a', 2), (7, 'a', NULL)");
        HealthCheck check = new LookupOrphans(on("hl_visit"));
        assertThat(findings(check)).isEmpty();
        onShard(LEFT, "DELETE FROM hl_visit WHERE id = 2");
        onShard(RIGHT, "DELETE FROM hl_visit WHERE id = 4");
        HealthFinding finding = finding(check);
        assertThat(finding.message()).startsWith("2 rows");
        assertCleared(check, finding, false);
        assertThat(findings(new LookupEntries(on("hl_visit")))).isEmpty();
        assertThat(rows(keyspace, "SELECT street FROM hl_place ORDER BY street"))
                .hasToString("[[1], [2]]");
    }

    @Test
    void ofTwoRowsWithOnePrimaryKeyTheOneOnItsOwnShardIsKept() throws Exception {
        onShard(LEFT, "INSERT INTO hl_ticket VALUES (1, 'rightful'), (4, 'stray')");
        onShard(RIGHT, "INSERT INTO hl_ticket VALUES (1, 'stray'), (4, 'rightful')");
        HealthCheck check = new DuplicateKeys(on("hl_ticket"));
        assertCleared(check, finding(check), true);
        assertThat(rows(keyspace, "SELECT title FROM hl_ticket")).hasToString("[[rightful], [rightful]]");
    }

    @Test
    void readsASmallTableThatHasNoKey() throws Exception {
        changeVSchema(keyspace, vschema -> vschema.putTables("hl_bare", vschema.getTablesOrThrow("hl_post")));
        run(keyspace, "CREATE TABLE hl_bare (id INT, tag INT, UNIQUE KEY (tag))");
        try {
            onShard(LEFT, "INSERT INTO hl_bare VALUES (4, NULL), (4, NULL), (5, 7)" + ", (1, NULL)".repeat(5000));
            onShard(RIGHT, "INSERT INTO hl_bare VALUES (6, 7), (6, NULL)");
            HealthFinding misplaced = finding(new MisplacedRows(on("hl_bare")));
            assertThat(misplaced.message()).startsWith("2 rows");
            assertThat(misplaced.fix())
                    .as("a move would make one row of the two")
                    .isInstanceOf(Fix.Manual.class);
            HealthCheck check = new DuplicateKeys(on("hl_bare"));
            assertCleared(check, finding(check), true);
            assertThat(rows(keyspace, "SELECT COUNT(*) FROM hl_bare")).hasToString("[[5004]]");
        } finally {
            run(keyspace, "DROP TABLE hl_bare");
            changeVSchema(keyspace, vschema -> vschema.removeTables("hl_bare"));
        }
    }

    static Instant inDays(int days) {
        return Instant.now().plus(Duration.ofDays(days));
    }

    @Test
    void findsASchemaChangeThatNobodyLaunches() throws Exception {
        Migrations migrations = new Admin(writer).migrations();
        String uuid = migrations
                .submit(new SchemaChange(
                        keyspace, List.of("ALTER TABLE hl_mail ADD n INT"), SchemaChange.Strategy.ONLINE_UNLAUNCHED))
                .getFirst();
        Migration waiting = migrations.of(writer.topology().keyspace(keyspace).orElseThrow()).stream()
                .filter(each -> each.uuid().equals(uuid))
                .findFirst()
                .orElseThrow();
        try {
            assertThat(findings(new StalledMigrations(inDays(0)))).isEmpty();
            assertThat(finding(new StalledMigrations(inDays(2))).severity()).isEqualTo(WARNING);
        } finally {
            migrations.command(waiting, MigrationCommand.CANCEL);
        }
        await().untilAsserted(() ->
                assertThat(findings(new StalledMigrations(inDays(2)))).isEmpty());
    }

    @Test
    void findsChildrenWhoseParentIsOnNoShard() throws Exception {
        run(keyspace, "INSERT INTO hl_user (id) VALUES (4)");
        onShard(
                LEFT,
                "SET foreign_key_checks = 0",
                "INSERT INTO hl_post (id, user_id) VALUES (1, 4), (2, 99), (3, NULL)");
        HealthCheck check = new OrphanedChildren(on("hl_post"));
        HealthFinding finding = finding(check);
        assertThat(finding.evidence()).containsExactly("id = 2, user_id = 99 on -80");
        assertCleared(check, finding, true);
    }

    @Test
    void makesReferenceCopiesAlike() throws Exception {
        onShard(
                LEFT,
                "INSERT INTO hl_country VALUES ('de', 'Germany', 1), ('fr', 'France', 1.2345678), ('it', NULL, 3), ('pl', 'Poland', 4)");
        onShard(
                RIGHT,
                "INSERT INTO hl_country VALUES ('de', 'germany', 1), ('fr', 'France', 1.2345679e0 + 2e-7), ('es', 'Spain', 5), ('pl', 'Poland', 4)");
        HealthCheck check = new ReferenceCopies(on("hl_country"));
        HealthFinding finding = finding(check);
        assertThat(finding.message()).startsWith("4 rows");
        assertCleared(check, finding, true);
        assertThat(rows(keyspace + ":" + RIGHT, "SELECT title FROM hl_country ORDER BY code"))
                .hasToString("[[Germany], [Spain], [France], [], [Poland]]");
    }

    @Test
    void movesASequencePastItsTableAndWidensAFullColumn() throws Exception {
        run(keyspace, "INSERT INTO hl_ticket (title) VALUES ('first')");
        assertThat(findings(new LaggingSequences())).isEmpty();
        assertThat(findings(new IdHeadroom())).isEmpty();
        onShard(LEFT, "INSERT INTO hl_ticket VALUES (2, 'by hand'), (63000, 'by hand')");

        HealthFinding behind = finding(new LaggingSequences());
        assertThat(behind.severity()).isEqualTo(reader.capabilities().managesServers() ? WARNING : CRITICAL);
        assertCleared(new LaggingSequences(), behind, false);
        run(keyspace, "INSERT INTO hl_ticket (title) VALUES ('next')");
        assertThat(Long.parseLong(rows(keyspace, "SELECT id FROM hl_ticket WHERE title = 'next'")
                        .getFirst()
                        .getFirst()))
                .isGreaterThan(63000);

        HealthFinding full = finding(new IdHeadroom());
        assertThat(full.severity()).isEqualTo(CRITICAL);
        assertCleared(new IdHeadroom(), full, false);
        assertThat(rows(keyspace, "SHOW CREATE TABLE hl_ticket").getFirst().get(1))
                .containsPattern("`id` bigint\\S* unsigned NOT NULL COMMENT 'int'");

        run(sequences, "DELETE FROM hl_seq");
        assertCleared(new LaggingSequences(), finding(new LaggingSequences()), false);
    }

    @Test
    void findsTablesThatTheShardsOrTheVSchemaLack() throws Exception {
        onShard(LEFT, "CREATE TABLE hl_half (id INT PRIMARY KEY)");
        assertThat(finding(new SchemaDrift()).message()).isEqualTo("It is missing on 80-.");
        onShard(RIGHT, "CREATE TABLE hl_half (id BIGINT PRIMARY KEY)");
        assertThat(finding(new SchemaDrift()).evidence())
                .hasSize(2)
                .anyMatch(line -> line.startsWith("Only on 80-: `id` bigint"));
        onShard(LEFT, "ALTER TABLE hl_half MODIFY id BIGINT");
        assertThat(findings(new SchemaDrift())).isEmpty();

        assertThat(aboutHalf())
                .singleElement()
                .matches(finding ->
                        finding.severity() == WARNING && finding.message().contains("not in the VSchema"));
        changeVSchema(keyspace, vschema -> vschema.putTables("hl_half", vschema.getTablesOrThrow("hl_post")));
        assertThat(aboutHalf()).isEmpty();
        onShard(LEFT, "DROP TABLE hl_half");
        onShard(RIGHT, "DROP TABLE hl_half");
        assertThat(aboutHalf())
                .singleElement()
                .matches(finding -> finding.message().contains("no shard has it"));
        changeVSchema(keyspace, vschema -> vschema.removeTables("hl_half"));
    }

    private List<HealthFinding> aboutHalf() {
        return findings(new VSchemaAgreement()).stream()
                .filter(finding -> finding.subject().contains("hl_half"))
                .toList();
    }

    @Test
    void passesOnTheCollationAudit() {
        assertThat(findings(new CollationAgreement()))
                .anyMatch(finding -> finding.subject().equals(keyspace + ".hl_mail.address")
                        && finding.severity() == onVitess(WARNING));
    }

    @Test
    void findsARuleThatLeadsNowhere() throws Exception {
        RoutingRuleAdmin routing = new Admin(writer).routing();
        List<String> rules = List.of("hl_old", "hl_alias");
        run(sequences, "CREATE TABLE hl_gone (id INT PRIMARY KEY)");
        changeVSchema(
                sequences,
                vschema -> vschema.putTables(
                        "hl_gone",
                        Vschema.Table.newBuilder().setType("reference").build()));
        routing.set(
                rules, new TableRoutes(Map.of("hl_old", sequences + ".hl_gone", "hl_alias", keyspace + ".hl_user")));
        try {
            assertThat(findings(new DeadRoutes())).isEmpty();
            run(sequences, "DROP TABLE hl_gone");
            assertThat(finding(new DeadRoutes()).message()).contains("hl_gone, which does not exist");
        } finally {
            routing.set(rules, TableRoutes.NONE);
            changeVSchema(sequences, vschema -> vschema.removeTables("hl_gone"));
        }
        assertThat(findings(new DeadRoutes())).isEmpty();
    }

    @Test
    void draftsAnIndexForAStatementThatScans() throws Exception {
        onShard(
                LEFT,
                IntStream.range(0, 1200)
                        .mapToObj(id -> "(" + id + ", 't" + id + "')")
                        .collect(joining(", ", "INSERT INTO hl_ticket VALUES ", "")));
        var _ = new ScanningStatements().run(new ClusterFacts(reader)); // The local cluster counts once it is watched.
        onShard(
                LEFT,
                Collections.nCopies(100, "SELECT id FROM hl_ticket WHERE title = 'secret'")
                        .toArray(String[]::new));
        Callable<List<HealthFinding>> scans = () -> new ScanningStatements()
                .run(new ClusterFacts(reader)).findings().stream()
                        .filter(finding -> finding.evidence().getFirst().contains("hl_ticket")
                                && finding.fix() instanceof Fix.Draft)
                        .toList();
        HealthFinding finding = scans.call().getFirst();
        assertThat(finding.toString()).containsPattern("read 1,[12]\\d\\d rows").doesNotContain("secret");

        apply(finding, false);
        assertThat(new ScanningStatements().run(new ClusterFacts(reader)).findings())
                .extracting(HealthFinding::subject)
                .doesNotContain(finding.subject());
        run(keyspace, "ALTER TABLE hl_ticket DROP INDEX title");
    }

    /** Moves names and addresses from shard to shard, and adds and deletes users, as fast as it can. */
    final class Churn implements AutoCloseable {
        private final AtomicBoolean stopped = new AtomicBoolean();
        private final AtomicLong rounds = new AtomicLong();
        private final Thread thread = Thread.ofPlatform().start(this::write);
        private volatile SqlFailure failure;

        private void write() {
            try (SqlSession session = writer.openSession(keyspace)) {
                while (!stopped.get()) {
                    long id = 1 + rounds.getAndIncrement() % 8;
                    session.execute(
                            "INSERT INTO hl_user (id, name, email) VALUES (%d, 'hot', 'hot@example.com')".formatted(id),
                            0);
                    session.execute("INSERT INTO hl_post (id, user_id) VALUES (%d, %1$d)".formatted(id), 0);
                    session.execute("INSERT INTO hl_coupon (id, code) VALUES (%d, 7)".formatted(id), 0);
                    session.execute("DELETE FROM hl_post WHERE id = " + id, 0);
                    session.execute("DELETE FROM hl_user WHERE id = " + id, 0);
                    session.execute("DELETE FROM hl_coupon WHERE id = " + id, 0);
                }
            } catch (SqlFailure e) {
                failure = e;
            }
        }

        @Override
        public void close() throws InterruptedException {
            stopped.set(true);
            thread.join();
            assertThat(failure).isNull();
            assertThat(rounds).hasValueGreaterThan(1);
        }
    }

    List<CheckOutcome> dataChecks(Consumer<ScanJob.Step> progress) {
        List<CheckOutcome> outcomes = new ArrayList<>();
        Set<String> own = Stream.of("hl_user", "hl_name", "hl_coupon", "hl_code", "hl_post")
                .map(table -> keyspace + "." + table)
                .collect(toSet());
        new Checkup(reader, Optional.empty()).data(new ScanJob(new JobControl(), own, progress), outcomes::add);
        assertThat(outcomes)
                .flatMap(CheckOutcome::unchecked)
                .allMatch(each ->
                        each.reason().startsWith("Only ") || !each.subject().contains("hl_"));
        return outcomes;
    }

    @Test
    void writesUnderWayGiveNoFinding() throws Exception {
        try (Churn _ = new Churn()) {
            for (int run = 0; run < Integer.getInteger("health.runs", 1); run++) {
                assertThat(dataChecks(_ -> {})).flatMap(CheckOutcome::findings).isEmpty();
            }
        }
    }
}
