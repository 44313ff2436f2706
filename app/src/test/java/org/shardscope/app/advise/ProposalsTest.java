package org.shardscope.app.advise;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.testing.CommandRun;

/** What makes a proposal work on Vitess. */
class ProposalsTest {
    private static final String SHOP = """
            CREATE TABLE buyer (id BIGINT AUTO_INCREMENT PRIMARY KEY, `key` VARCHAR(40) NOT NULL UNIQUE) AUTO_INCREMENT=5001;
            CREATE TABLE sale (id BIGINT AUTO_INCREMENT PRIMARY KEY, buyer_id BIGINT NOT NULL, FOREIGN KEY (buyer_id) REFERENCES buyer (id));
            CREATE TABLE setting (name VARCHAR(40) PRIMARY KEY);
            CREATE TABLE schema_migrations (version VARCHAR(40) PRIMARY KEY);
            INSERT INTO sale VALUES (70, 1), (NULL, 2);
            INSERT INTO sale (buyer_id, id) VALUES (ABS(3), 90);
            INSERT INTO setting VALUES ('a');
            """;
    private static final String SHOPPING = """
            SELECT * FROM sale WHERE buyer_id = 1; SELECT * FROM buyer WHERE id = 1; INSERT INTO sale (buyer_id) VALUES (1);
            SELECT * FROM setting WHERE name = 'a'; SELECT * FROM setting WHERE name = 'b';
            """;

    @TempDir
    Path folder;

    private JsonNode advise(String schema, String workload, Object... options) throws IOException {
        CommandRun run = CommandRun.of(Stream.concat(
                        Stream.of(
                                "advise",
                                "--format",
                                "json",
                                "--schema",
                                Files.writeString(folder.resolve("schema.sql"), schema),
                                "--out",
                                folder.resolve("vschema.json"),
                                "--out-schema",
                                folder.resolve("tables.sql"),
                                Files.writeString(folder.resolve("workload"), workload)),
                        Stream.of(options))
                .toArray());
        assertThat(run.exitCode()).as(run.err()).isZero();
        return new ObjectMapper().readTree(run.out());
    }

    private static Map<String, String> keys(JsonNode proposal) {
        return proposal.get("tables")
                .valueStream()
                .collect(Collectors.toMap(
                        line -> line.get("table").asText(),
                        line -> line.get("key").asText()));
    }

    private CommandRun checkProposal() {
        return CommandRun.of(
                "check",
                "--schema",
                folder.resolve("tables.sql"),
                "--vschema",
                folder.resolve("vschema.json"),
                folder.resolve("workload"));
    }

    @Test
    void keepsEveryKeyLeavesSmallTablesUnshardedAndStartsAboveTheIdsInUse() throws IOException {
        JsonNode best = advise(SHOP, SHOPPING).at("/proposals/0");

        assertThat(keys(best))
                .isEqualTo(Map.of(
                        "buyer",
                        "id",
                        "sale",
                        "buyer_id",
                        "setting",
                        "(unsharded)",
                        "schema_migrations",
                        "(unsharded)"));
        assertThat(best.at("/vschema/tables/buyer_key_lookup/column_vindexes/0").toString())
                .contains("of_key", "unicode_loose_xxhash");
        assertThat(best.at("/keyspaces/main_global/tables/buyer_seq/type").asText())
                .isEqualTo("sequence");
        assertThat(folder.resolve("tables.sql"))
                .content()
                .contains(
                        "`buyer_seq` (id, next_id, cache) VALUES (0, 5001,",
                        "`sale_seq` (id, next_id, cache) VALUES (0, 91,");
        CommandRun check = checkProposal();
        assertThat(check.exitCode()).as(check.out() + check.err()).isZero();
    }

    @Test
    void aReferenceTableNeverHasAShardedParent() throws IOException {
        JsonNode advice = advise("""
                CREATE TABLE land (land_id INT PRIMARY KEY);
                CREATE TABLE town (town_id INT PRIMARY KEY, land_id INT, FOREIGN KEY (land_id) REFERENCES land (land_id));
                CREATE TABLE street (street_id INT PRIMARY KEY, town_id INT, FOREIGN KEY (town_id) REFERENCES town (town_id));
                CREATE TABLE buyer (buyer_id INT PRIMARY KEY, street_id INT, FOREIGN KEY (street_id) REFERENCES street (street_id));
                """, """
                SELECT * FROM buyer b JOIN street s USING (street_id) WHERE buyer_id = 1;
                INSERT INTO town VALUES (1, 1);
                SELECT * FROM town WHERE town_id = 1;
                """, "--drop-foreign-keys");

        assertThat(advice.get("proposals")).isNotEmpty().allSatisfy(proposal -> {
            List<String> fromRoot = Stream.of("land", "town", "street", "buyer")
                    .map(keys(proposal)::get)
                    .toList();
            assertThat(fromRoot.stream().dropWhile("(reference)"::equals)).doesNotContain("(reference)");
        });
        assertThat(advice.at("/proposals/0/cautions").toString()).contains("valid inserts fail with error 1452");
        assertThat(checkProposal().out()).doesNotContain("foreign-key");
        assertThat(folder.resolve("tables.sql")).content().contains("REFERENCES land");
    }

    @Test
    void breaksAForeignKeyOnlyForALargeTable() throws IOException {
        String schema = """
                CREATE TABLE person (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT=%1$d;
                CREATE TABLE team (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT=20;
                CREATE TABLE member (person_id INT, team_id INT, PRIMARY KEY (person_id, team_id),
                  FOREIGN KEY (person_id) REFERENCES person (id), FOREIGN KEY (team_id) REFERENCES team (id));
                CREATE TABLE visit (token VARBINARY(32) PRIMARY KEY);
                """;
        String workload = """
                SELECT * FROM person WHERE id = 1; SELECT * FROM member WHERE person_id = 1; INSERT INTO team VALUES ();
                INSERT INTO person VALUES (); INSERT INTO member VALUES (1, 2); SELECT * FROM visit WHERE token = 'a';
                """;

        JsonNode small = advise(schema.formatted(50), workload);
        assertThat(small.get("notes").toString()).contains("stay unsharded as a group (person, team,");
        assertThat(advise(schema.formatted(5_000_000), workload).get("notes").toString())
                .contains("every foreign key on Vitess", "--drop-foreign-keys");
        assertThat(keys(small.at("/proposals/0")))
                .containsEntry("person", "(unsharded)")
                .containsEntry("visit", "token");
        assertThat(keys(advise(schema.formatted(5_000_000), workload).at("/proposals/0")))
                .containsEntry("person", "id")
                .containsEntry("member", "person_id");
    }

    @Test
    void aForeignKeyWithinATenantIsNoReasonToLeaveTheTenantsKey() throws IOException {
        JsonNode best = advise(
                        """
                CREATE TABLE account (id INT AUTO_INCREMENT PRIMARY KEY);
                CREATE TABLE sale (id INT AUTO_INCREMENT PRIMARY KEY, account_id INT NOT NULL, FOREIGN KEY (account_id) REFERENCES account (id));
                CREATE TABLE bill (id INT AUTO_INCREMENT PRIMARY KEY, account_id INT NOT NULL, sale_id INT, FOREIGN KEY (sale_id) REFERENCES sale (id));
                """,
                        "SELECT * FROM bill WHERE account_id = 1; SELECT * FROM sale WHERE account_id = 1; INSERT INTO account VALUES ()")
                .at("/proposals/0");

        assertThat(keys(best)).isEqualTo(Map.of("account", "id", "sale", "account_id", "bill", "account_id"));
    }

    @Test
    void aMigrationAndABulkLoadDoNotChooseTheKey() throws IOException {
        String schema =
                "CREATE TABLE event (id BIGINT NOT NULL, user_id BIGINT NOT NULL, batch_id BIGINT NOT NULL, note TEXT);";
        String entry = "2025-01-01T00:00:00.000000Z\t    %d Query\t%s\n";
        String daily =
                entry.formatted(2, "SELECT * FROM event WHERE user_id = 1").repeat(10)
                        + entry.formatted(2, "SELECT * FROM event WHERE batch_id = 1");
        String backfill = entry.formatted(1, "UPDATE event SET note = '' WHERE batch_id = 1")
                .repeat(200);
        String migration = entry.formatted(1, "ALTER TABLE event ADD note TEXT") + backfill;
        String load = entry.formatted(3, "INSERT INTO event VALUES (1, 1, 7, ''), (2, 2, 7, '')")
                .repeat(500);

        assertThat(keys(advise(schema, backfill + daily).at("/proposals/0"))).containsEntry("event", "batch_id");
        JsonNode advice = advise(schema, migration + load + daily);
        assertThat(keys(advice.at("/proposals/0"))).containsEntry("event", "user_id");
        assertThat(advice.get("notes").toString()).contains("discounted 700 statements");
    }

    @Test
    void avoidsAKeyThatNoVindexCanHashAsItsCollationCompares() throws IOException {
        String schema = "CREATE TABLE place (id INT PRIMARY KEY, name VARCHAR(40) COLLATE %s NOT NULL, KEY (name));";
        String workload =
                "SELECT * FROM place WHERE name = 'a'; SELECT * FROM place WHERE name = 'b'; SELECT * FROM place WHERE id = 1;";

        assertThat(advise(schema.formatted("utf8mb4_0900_ai_ci"), workload).at("/proposals/0/cautions"))
                .isEmpty();
        for (String collation : List.of("utf8mb4_german2_ci", "utf8mb4_general_ci")) {
            JsonNode best = advise(schema.formatted(collation), workload).at("/proposals/0");
            assertThat(keys(best)).containsEntry("place", "id");
            assertThat(best.at("/keyspaces/main_global/tables").has("place_name_lookup"))
                    .isTrue();
            assertThat(best.get("cautions").toString()).doesNotContain("miss rows");
        }
    }
}
