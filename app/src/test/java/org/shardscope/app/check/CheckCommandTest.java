package org.shardscope.app.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.testing.CommandRun;
import org.w3c.dom.Element;

class CheckCommandTest {
    @TempDir
    Path folder;

    private Path schema;
    private Path vschema;

    @BeforeEach
    void writeSchema() throws IOException {
        schema = Files.writeString(folder.resolve("schema.sql"), """
                CREATE TABLE buyer (id BIGINT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40), code INT NOT NULL UNIQUE);
                CREATE TABLE cart (buyer_id BIGINT, n INT, PRIMARY KEY (buyer_id, n));
                CREATE TABLE by_code (code INT PRIMARY KEY, k VARBINARY(16));
                CREATE TABLE seq (id INT PRIMARY KEY, next_id BIGINT, cache BIGINT);
                CREATE TABLE setting (name VARCHAR(20) PRIMARY KEY);
                """);
        vschema = Files.writeString(folder.resolve("vschema.json"), """
                {"keyspaces": {
                  "shop": {"sharded": true,
                    "vindexes": {"x": {"type": "xxhash"},
                      "code": {"type": "consistent_lookup_unique", "owner": "buyer", "params": {"table": "by_code", "from": "code", "to": "k"}}},
                    "tables": {
                      "buyer": {"column_vindexes": [{"column": "id", "name": "x"}, {"column": "code", "name": "code"}],
                                "auto_increment": {"column": "id", "sequence": "one.seq"}},
                      "cart": {"column_vindexes": [{"column": "buyer_id", "name": "x"}]},
                      "by_code": {"column_vindexes": [{"column": "code", "name": "x"}]}}},
                  "one": {"tables": {"seq": {"type": "sequence"}, "setting": {}}}},
                 "routing_rules": {"rules": [{"from_table": "shop.setting", "to_tables": ["one.setting"]}]}}
                """);
    }

    private CommandRun check(String workload, Object... options) throws IOException {
        Path file = Files.writeString(folder.resolve("workload.sql"), workload);
        return CommandRun.of(
                Stream.concat(Stream.of("check", "--schema", schema, "--vschema", vschema, file), Stream.of(options))
                        .toArray());
    }

    /** Each as its kind, its executions and its subject. */
    static List<String> findings(CommandRun run) throws IOException {
        return new ObjectMapper()
                .readTree(run.out())
                .get("findings")
                .valueStream()
                .map(found -> found.get("kind").asText() + " " + found.get("executions") + " "
                        + found.get("subject").asText())
                .toList();
    }

    private List<String> findings(String workload) throws IOException {
        return findings(check(workload, "--format", "json"));
    }

    @Test
    void passesWhatStaysOnOneShard() throws IOException {
        CommandRun run = check("""
                SELECT * FROM buyer WHERE id = 1; SELECT * FROM buyer WHERE id = 2; SELECT * FROM buyer WHERE code = ?;
                SELECT * FROM setting; SELECT 1; -- a comment
                BEGIN; INSERT INTO buyer (name, code) VALUES ('a', 5); INSERT INTO cart VALUES (7, 1), (7, 2);
                UPDATE cart SET n = 3 WHERE buyer_id = '7' AND n = 2; COMMIT;
                """);

        assertThat(run.exitCode()).as(run.out()).isZero();
        assertThat(run.out())
                .startsWith("10 statements of 9 kinds, judged for Vitess 24.")
                .endsWith("Passed.\n");
    }

    @Test
    void reportsEachKindOnceWithItsCountAndNoValueInAnyFormat() throws Exception {
        String workload = """
                UPDATE cart SET buyer_id = 987654 WHERE buyer_id = 1;
                SELECT id FROM buyer WHERE name = 'secret';
                SELECT id FROM buyer WHERE name = 'secret too' /* secret */;
                SELEKT 'secret' < "secret";
                SELECT * FROM nowhere WHERE a = 'secret';
                SELECT nothing FROM buyer WHERE id = 987654;
                """;

        assertThat(findings(workload))
                .containsExactly(
                        "refused 1 UPDATE cart SET buyer_id = ? WHERE buyer_id = ?",
                        "not_judged 1 SELECT * FROM nowhere WHERE a = ?",
                        "not_judged 1 SELECT nothing FROM buyer WHERE id = ?",
                        "not_judged 1 SELEKT ? < ?",
                        "scatter 2 SELECT id FROM buyer WHERE name = ?");
        for (CheckFormat format : CheckFormat.values()) {
            CommandRun run = check(workload, "--format", format);
            assertThat(run.exitCode()).isOne();
            assertThat(run.out()).containsOnlyOnce("SELECT id FROM buyer").doesNotContain("secret", "987654");
        }
        Path report = folder.resolve("report.xml");
        assertThat(check(workload, "--format", "junit", "--out", report, "--allow", "scatter")
                        .out())
                .contains("Refused, 1 time, from line 1", "Failed, with 4 findings.");
        Element suite = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(report.toFile())
                .getDocumentElement();
        assertThat(Stream.of("tests", "failures", "skipped").map(suite::getAttribute))
                .containsExactly("6", "4", "1");
        assertThat(suite.getElementsByTagName("failure").getLength()).isEqualTo(4);
    }

    @Test
    void followsEachConnectionsTransactions() throws IOException {
        String log = Stream.of(
                        "1 BEGIN",
                        "2 SET autocommit=0",
                        "1 DELETE FROM cart WHERE buyer_id = 1",
                        "2 DELETE FROM cart WHERE buyer_id = 2",
                        "1 UPDATE buyer SET name = '' WHERE id = 1",
                        "2 UPDATE buyer SET name = '' WHERE id = 2",
                        "1 COMMIT",
                        "2 COMMIT",
                        "2 DELETE FROM cart WHERE buyer_id = 1",
                        "2 DELETE FROM cart WHERE buyer_id = 2",
                        "2 ROLLBACK",
                        "2 DELETE FROM cart WHERE buyer_id = 1",
                        "2 DELETE FROM setting",
                        "2 SET autocommit=1",
                        "1 INSERT INTO cart VALUES (1, 1), (1, 2)",
                        "1 INSERT INTO cart VALUES (1, 1), (2, 1)")
                .map(entry -> "2025-01-01T00:00:00.000000Z\t    " + entry.replaceFirst(" ", " Query\t") + "\n")
                .collect(Collectors.joining());

        assertThat(findings(log))
                .containsExactly(
                        "cross_shard_transaction 2 INSERT INTO cart VALUES (?, ?), (?, ?)",
                        "cross_shard_transaction 1 A transaction that writes cart, setting");
        assertThat(findings(
                        "BEGIN; DELETE FROM cart WHERE buyer_id = ?; UPDATE buyer SET name = '' WHERE id = ?; COMMIT"))
                .as("values that are not known are not taken to be equal")
                .containsExactly("cross_shard_transaction 1 A transaction that writes buyer, cart");
    }

    @Test
    void seesTheTransactionsOfTestsThatAreRolledBack() throws IOException {
        assertThat(findings("""
                        BEGIN; INSERT INTO cart VALUES (8, 1); INSERT INTO cart VALUES (9, 1); SAVEPOINT test;
                        SAVEPOINT app; DELETE FROM cart WHERE buyer_id = 1; DELETE FROM setting; RELEASE SAVEPOINT app;
                        SAVEPOINT app; DELETE FROM cart WHERE buyer_id = 1; UPDATE buyer SET name = '' WHERE id = 2;
                        ROLLBACK TO SAVEPOINT app; RELEASE SAVEPOINT app;
                        INSERT INTO cart VALUES (1, 1), (2, 1);
                        ROLLBACK TO SAVEPOINT test; RELEASE SAVEPOINT test; ROLLBACK;
                        """))
                .containsExactlyInAnyOrder(
                        "cross_shard_transaction 1 A transaction that writes cart, setting",
                        "cross_shard_transaction 1 INSERT INTO cart VALUES (?, ?), (?, ?)");
    }

    @Test
    void judgesWhatAMigrationLeaves() throws IOException {
        assertThat(check("CREATE TABLE poll (id INT PRIMARY KEY); ALTER TABLE cart ADD UNIQUE KEY one_n (n)")
                        .out())
                .contains("Table shop.poll", "[unlisted-table]", "[unique-within-shard one_n]");
        assertThat(findings("CREATE TABLE brief (id INT); DROP TABLE brief; ALTER TABLE cart ADD note TEXT"))
                .isEmpty();
    }

    @Test
    void passesAChosenShardButNoEntryThatItCouldNotRead() throws IOException {
        assertThat(findings("USE `shop:-80`; UPDATE cart SET buyer_id = 2")).isEmpty();

        Path log = Files.writeString(
                folder.resolve("latin.log"), "\t\t7 Query\tSELECT 1\n\t\t7 Query\tSELECT café FROM cart\n", ISO_8859_1);
        assertThat(findings(CommandRun.of("check", "--schema", schema, "--vschema", vschema, "--format", "json", log)))
                .containsExactly("not_judged 1 `Text that is not UTF-8`");
    }

    /** Vitess 24 failed the first three with error 1205, and ran the last. */
    @Test
    void foretellsATransactionThatWaitsForItsOwnLookupEntry() throws IOException {
        String insert = "INSERT INTO buyer (id, code) VALUES (1, 5);";
        String delete = "DELETE FROM buyer WHERE id = 1;";
        for (String both :
                List.of(insert + delete, delete + insert, insert + "UPDATE buyer SET code = 6 WHERE id = 1;")) {
            assertThat(check("BEGIN;" + both + "ROLLBACK").out()).contains("[lookup-entry-twice]");
            assertThat(check(both).out()).doesNotContain("[lookup-entry-twice]");
        }
        assertThat(check("BEGIN;" + insert + "UPDATE buyer SET code = 5 WHERE id = 1; COMMIT")
                        .out())
                .doesNotContain("[lookup-entry-twice]");
    }

    @Test
    void onlyWhatIsNotInTheBaselineFails() throws IOException {
        Files.writeString(schema, "CREATE TABLE stray (id INT);", StandardOpenOption.APPEND);
        Path baseline = folder.resolve("baseline.json");
        assertThat(findings("SELECT * FROM cart"))
                .containsExactly("schema 0 Table shop.stray", "scatter 1 SELECT * FROM cart");
        assertThat(check("SELECT * FROM cart WHERE n = 1", "--write-baseline", baseline)
                        .exitCode())
                .isZero();

        assertThat(check(
                                "SELECT 1;\nSELECT * FROM cart WHERE n = 2; SELECT * FROM cart WHERE n = 3",
                                "--baseline",
                                baseline)
                        .exitCode())
                .isZero();
        CommandRun grown = check("SELECT * FROM cart WHERE n = 2; SELECT name FROM buyer", "--baseline", baseline);
        assertThat(grown.exitCode()).isOne();
        assertThat(grown.out())
                .contains("SELECT name FROM buyer", "Accepted and not shown: 2 findings.")
                .doesNotContain("FROM cart");

        Files.writeString(baseline, Files.readString(baseline).replace(": 1,", ": 2,"));
        CommandRun newer = check("SELECT 1", "--baseline", baseline);
        assertThat(newer.exitCode()).isEqualTo(3);
        assertThat(newer.err()).contains("needs a newer Shardscope");
    }

    @Test
    void aCheckThatWasNotMadeIsNeitherAPassNorAFinding() throws IOException {
        Path baseline = folder.resolve("baseline.json");
        CommandRun empty = check("-- nothing\n", "--write-baseline", baseline, "--format", "json");
        assertThat(empty.exitCode()).isEqualTo(3);
        assertThat(empty.out()).contains("\"passed\" : false", "The workload has no statement.");
        assertThat(baseline).doesNotExist();
        assertThat(check("SELECT 1", "--baseline", baseline).exitCode()).isEqualTo(3);
        assertThat(CommandRun.of("check", "--dir", folder, "--", "true").exitCode())
                .isEqualTo(3);

        assertThat(check("SELECT 1", "--out", schema).exitCode()).isEqualTo(2);
        assertThat(check("SELECT 1", "--vitess", "19").exitCode()).isEqualTo(2);
        assertThat(check("SELEKT 1", "--allow", "not_judged").exitCode()).isEqualTo(2);
        Files.writeString(vschema, "{\"sharded\": ");
        assertThat(check("SELECT 1").exitCode()).isEqualTo(3);
    }
}
