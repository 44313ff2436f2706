package org.shardscope.app.operations.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.shardscope.app.operations.workflow.MovePlanner.MovePlan;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.Capabilities;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.engine.catalog.VSchema;
import vschema.Vschema;

class MovePlannerTest {
    private static final String USERS =
            "CREATE TABLE `users` (`id` bigint NOT NULL AUTO_INCREMENT, `org` int NOT NULL, `email` varchar(80) NOT NULL, PRIMARY KEY (`id`), UNIQUE KEY `mail` (`email`), UNIQUE KEY `seat` (`org`,`email`)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci";

    private final Map<String, Vschema.Keyspace> vschemas =
            new HashMap<>(Map.of("old", vschema("{}"), "new", vschema("{'sharded': true}")));
    private final Map<String, String> rules = new HashMap<>();
    private final Set<String> onTarget = new HashSet<>();
    private final Set<String> filled = new HashSet<>();
    private String definition = USERS;
    private String home = "old";
    private Capabilities cluster = Capabilities.VITESS;

    private static Vschema.Keyspace vschema(String json) {
        return VSchema.parse(json.replace('\'', '"')).toProto();
    }

    private static Vschema.Keyspace sharded(String column, String more) {
        return vschema(
                "{'sharded': true, 'vindexes': {'h': {'type': 'xxhash'}}, 'tables': {'users': {'column_vindexes': [{'column': '%s', 'name': 'h'}]%s}}}"
                        .formatted(column, more));
    }

    private static String sequence(String name) {
        return ", 'auto_increment': {'column': 'id', 'sequence': '" + name + "'}";
    }

    private MovePlan plan(String shardBy) throws InvalidEntry {
        return MovePlanner.plan(
                new MoveWish("move", "old", "new", List.of("users"), shardBy, home),
                new MoveFacts(
                        cluster,
                        vschemas,
                        new TableRoutes(rules),
                        Map.of("users", definition),
                        onTarget,
                        filled,
                        Set.of("users")));
    }

    private void assertRefused(String reason) {
        assertThatThrownBy(() -> plan("")).isInstanceOf(InvalidEntry.class).hasMessageContaining(reason);
    }

    @Test
    void autoIncrementBecomesASequenceAndKeysThatStopBeingGlobalAreNamed() throws Exception {
        MovePlan plan = plan("org");
        assertThat(plan.steps())
                .containsExactly(
                        "users: sharded by org with xxhash", "users: id comes from the new sequence old.users_seq");
        Vschema.Table entry = plan.groundwork().after().getTablesOrThrow("users");
        assertThat(entry.getAutoIncrement().getSequence()).isEqualTo("old.users_seq");
        assertThat(entry.getColumnVindexes(0).getName()).isEqualTo("move_xxhash");
        assertThat(plan.groundwork().sequences()).hasSize(1);
        assertThat(plan.warnings()).singleElement().asString().startsWith("The unique key mail (email) of users");
        assertThat(plan("").warnings()).hasSize(2);
    }

    @Test
    void textThatIgnoresCaseGetsAVindexThatDoesToo() throws Exception {
        assertThat(plan("email").steps()).contains("users: sharded by email with unicode_loose_xxhash");
        assertThat(plan("email").warnings()).isEmpty();
        vschemas.put("new", sharded("email", ""));
        assertThat(plan("").warnings()).singleElement().asString().contains("ignores case");
    }

    @Test
    void anEntryOfTheUsersIsKeptAndGainsOnlyASequenceWithAFreeName() throws Exception {
        vschemas.put("new", sharded("org", ""));
        vschemas.put("third", vschema("{'tables': {'users_seq': {'type': 'sequence'}}}"));
        assertThat(plan("id").groundwork().after()).isEqualTo(sharded("org", sequence("old.users_seq2")));
    }

    @Test
    void aSequenceThatIsNamedIsUsedOrElseMade() throws Exception {
        vschemas.put("new", sharded("org", sequence("ids")));
        assertThat(plan("").groundwork().sequences().getFirst().name()).hasToString("old.ids");
        vschemas.put("third", vschema("{'tables': {'ids': {'type': 'sequence'}}}"));
        assertThat(plan("").groundwork().sequences()).isEmpty();
        vschemas.put("new", sharded("org", sequence("nowhere.ids")));
        assertRefused("no keyspace lists such a sequence");
    }

    @Test
    void aShardedSourceKeepsItsKeyAndItsSequence() throws Exception {
        vschemas.put("old", sharded("org", sequence("third.ids")));
        vschemas.put("third", vschema("{'tables': {'ids': {'type': 'sequence'}, 'other': {'type': 'sequence'}}}"));
        assertThat(plan("").steps())
                .containsExactly("users: sharded by org with xxhash", "users: id comes from the sequence third.ids");
        assertThat(plan("").warnings()).isEmpty();
        vschemas.put("new", sharded("org", sequence("third.other")));
        assertRefused("would give them again");
    }

    @Test
    void anUnshardedTargetNeedsNothing() throws Exception {
        vschemas.put("new", vschema("{}"));
        assertThat(plan("").groundwork().after()).isEqualTo(vschema("{}"));
        assertThat(plan("").groundwork().sequences()).isEmpty();
    }

    @Test
    void refusesToTakeOverAnotherTableOrItsName() throws Exception {
        onTarget.add("users");
        assertThat(plan("email").warnings()).singleElement().asString().contains("cancelling drops it");
        filled.add("users");
        assertRefused("already, with rows");
        vschemas.put("third", vschema("{'tables': {'users': {}}}"));
        assertRefused("users means third.users");
        rules.put("users@replica", "third.users");
        assertRefused("sends users@replica to third.users");
    }

    @Test
    void rulesThatAnEarlierMoveLeftAreNotBrokenUnawares() throws Exception {
        rules.put("new.users", "old.users");
        assertThat(plan("email").warnings())
                .singleElement()
                .asString()
                .contains("Cancelling the move removes them too");
        rules.put("older.users", "old.users");
        assertRefused("sends older.users to old.users and would not follow");
    }

    @Test
    void aVitessWhoseLastInsertIdMayMissSequencesIsNamed() throws Exception {
        for (int release : List.of(21, 22, 23, 24)) {
            cluster = new Capabilities(true, false, OptionalInt.of(release));
            assertThat(plan("email").warnings())
                    .allMatch(warning -> warning.contains("LAST_INSERT_ID()"))
                    .hasSize(release == 22 || release == 23 ? 1 : 0);
        }
    }

    @Test
    void refusesWhatCannotBeSharded() {
        home = "";
        assertRefused("needs an unsharded keyspace");
        vschemas.put("new", sharded("gone", ""));
        assertRefused("not a column");
        vschemas.put("new", vschema("{'sharded': true}"));
        definition = "CREATE TABLE users (at TIMESTAMP PRIMARY KEY, n INT)";
        assertRefused("Choose a column");
    }

    @Test
    void namesAForeignKeyWhoseParentStays() throws Exception {
        definition = "CREATE TABLE users (id INT PRIMARY KEY, org INT, FOREIGN KEY (org) REFERENCES orgs (id))";
        assertThat(plan("").warnings()).containsExactly("users has a foreign key to orgs, which stays in old.");
    }
}
