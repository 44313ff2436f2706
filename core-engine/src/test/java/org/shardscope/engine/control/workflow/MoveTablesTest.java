package org.shardscope.engine.control.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import binlogdata.Binlogdata;
import io.vitess.proto.Topodata;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.catalog.ShardId;
import vschema.Vschema;
import vtctldata.Vtctldata.LookupVindexCreateRequest;
import vtctldata.Vtctldata.LookupVindexExternalizeRequest;
import vtctldata.Vtctldata.MoveTablesCreateRequest;

/** MoveTables and the backfill of a lookup vindex, while writes go on. */
class MoveTablesTest {
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
             "tables": {"person": {"column_vindexes": [{"column": "id", "name": "hash"}]},
                        "ticket": {"column_vindexes": [{"column": "id", "name": "hash"}],
                                   "auto_increment": {"column": "id", "sequence": "ticket_ids"}},
                        "team": {"column_vindexes": [{"column": "id", "name": "hash"}]},
                        "player": {"column_vindexes": [{"column": "id", "name": "hash"}]},
                        "ticket_ids": {"type": "sequence", "pinned": "00"}}}""";

    private static Rig rig;

    @BeforeAll
    static void start(@TempDir Path temp) throws IOException {
        rig = new Rig(temp, VSCHEMA, 2, 0);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static Steps move(String name, String... tables) {
        rig.vtctld()
                .moveTablesCreate(MoveTablesCreateRequest.newBuilder()
                        .setWorkflow(name)
                        .setSourceKeyspace("legacy")
                        .setTargetKeyspace("app")
                        .addAllIncludeTables(List.of(tables))
                        .setAutoStart(true)
                        .build());
        return new Steps(rig, "app", name);
    }

    @Test
    void movesATableFromOneServerToShards() throws Exception {
        rig.topology().provisioning().createKeyspace("legacy", false);
        rig.topology().provisioning().createShard(new ShardId("legacy", "0"));
        String create = "CREATE TABLE ticket (id INT AUTO_INCREMENT PRIMARY KEY, n INT)";
        String fill = IntStream.rangeClosed(1, 1500)
                .mapToObj(id -> "(" + id + ", 0)")
                .collect(joining(",", "INSERT INTO ticket VALUES ", ""));
        rig.sql("legacy", create, fill, "CREATE TABLE stays (id INT PRIMARY KEY)");
        List.of(create, fill).forEach(rig::judgeOnly);
        rig.sql(
                "app",
                "CREATE TABLE ticket_ids (id INT PRIMARY KEY, next_id BIGINT, cache BIGINT)",
                "INSERT INTO ticket_ids VALUES (0, 1, 100)",
                "SELECT NEXT VALUE FROM ticket_ids");
        assertThatThrownBy(() -> move("bad", "stays")).hasMessageContaining("has no table stays");
        assertThatThrownBy(() -> move("bad", "nothing")).hasMessageContaining("has no table 'nothing'");

        move("undone", "ticket").cancel();
        assertThat(rig.sql("app", "SHOW TABLES")).doesNotContain("ticket");
        assertThat(rig.topology().catalog().routingRules().targets()).isEmpty();

        Steps move = move("tickets", "ticket");
        Random random = new Random(5);
        try (Rig.Writer writer =
                rig.write(() -> (random.nextInt(4) == 0 ? "DELETE FROM ticket" : "UPDATE ticket SET n = n + 1")
                        + " WHERE id = " + random.nextInt(1400))) {
            move.await("Running");
            move.assertNoDifference();
            assertThat(move.switchTraffic(0, Topodata.TabletType.REPLICA, Topodata.TabletType.RDONLY))
                    .isEqualTo("All Reads Switched. Writes Not Switched");
            assertThat(rig.topology().catalog().routingRules().targets())
                    .containsEntry("legacy.ticket@replica", "app.ticket")
                    .containsEntry("app.ticket", "legacy.ticket");
            for (int direction : List.of(0, 1, 0)) {
                writer.awaitMore(30);
                move.switchTraffic(direction);
                rig.both("INSERT INTO ticket (n) VALUES (-1)");
                rig.assertAgree("SELECT n, IF(n < 0, 0, id) FROM ticket");
            }
            new Steps(rig, "legacy", "tickets_reverse").assertNoDifference();
        }
        assertThat(rig.sql("legacy", "SELECT COUNT(DISTINCT id) FROM ticket WHERE id > 1500"))
                .containsExactly("3");
        move.complete();
        rig.assertAgree("SELECT n, IF(n < 0, 0, id) FROM ticket");
        assertThat(rig.sql("legacy", "SHOW TABLES")).containsExactly("stays");
        assertThat(rig.topology().catalog().routingRules().targets()).isEmpty();
        movesKeysThatThenSpanShards();
    }

    private static Steps lookup(String name, String type, String column) {
        Vschema.Keyspace.Builder spec = Vschema.Keyspace.newBuilder()
                .putVindexes(
                        name,
                        Vschema.Vindex.newBuilder()
                                .setType(type)
                                .setOwner("person")
                                .putAllParams(Map.of(
                                        "table",
                                        "app." + name,
                                        "from",
                                        column,
                                        "to",
                                        "keyspace_id",
                                        "ignore_nulls",
                                        "true"))
                                .build())
                .putTables(
                        "person",
                        Vschema.Table.newBuilder()
                                .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                        .setName(name)
                                        .addColumns(column))
                                .build());
        rig.vtctld()
                .lookupVindexCreate(LookupVindexCreateRequest.newBuilder()
                        .setKeyspace("app")
                        .setWorkflow(name)
                        .setVindex(spec)
                        .build());
        return new Steps(rig, "app", name);
    }

    private static void movesKeysThatThenSpanShards() throws Exception {
        for (String sql : List.of(
                "CREATE TABLE team (id INT PRIMARY KEY, name CHAR(1) UNIQUE)",
                "CREATE TABLE player (id INT PRIMARY KEY, team INT, FOREIGN KEY (team) REFERENCES team (id) ON DELETE CASCADE)",
                "INSERT INTO team VALUES (1, 'a'), (4, 'b')",
                "INSERT INTO player VALUES (1, 4), (4, 1)")) {
            rig.sql("legacy", sql);
            rig.judgeOnly(sql);
        }
        Steps move = move("teams", "team", "player");
        move.await("Running");
        move.switchTraffic(0);
        move.complete();
        assertThatThrownBy(() -> rig.sql("app", "INSERT INTO team VALUES (6, 'a')"))
                .hasMessageContaining("Duplicate entry");
        assertThatThrownBy(() -> rig.sql("app", "INSERT INTO player VALUES (2, 9)"))
                .hasMessageContaining("foreign key");
        rig.both("INSERT INTO player VALUES (2, 4); DELETE FROM team WHERE id = 1");
        rig.assertAgree("SELECT * FROM player");
    }

    private static void externalize(String name) {
        rig.vtctld()
                .lookupVindexExternalize(LookupVindexExternalizeRequest.newBuilder()
                        .setKeyspace("app")
                        .setTableKeyspace("app")
                        .setName(name)
                        .setDeleteWorkflow(true)
                        .build());
    }

    @Test
    void fillsALookupVindexOnAFullTable() throws Exception {
        rig.both(
                "CREATE TABLE person (id INT PRIMARY KEY, name VARCHAR(20) CHARACTER SET latin1 COLLATE latin1_general_ci, town INT)");
        rig.both(IntStream.range(5, 1200)
                .mapToObj(id -> "(%s, 'é%s', %s)".formatted(id, id, id % 7))
                .collect(joining(
                        ",", "INSERT INTO person VALUES (1, 'anna', 0), (2, NULL, NULL), (4, 'ANNA', 0),", "")));
        assertThatThrownBy(() -> lookup("by_town", "consistent_lookup_unique", "town"))
                .hasMessageContaining("cannot be unique");
        lookup("by_town", "lookup_hash", "town").cancel();
        assertThat(rig.topology().vschema("app").vindexes()).doesNotContainKey("by_town");
        assertThat(rig.sql("app", "SHOW TABLES")).doesNotContain("by_town");

        Steps names = lookup("by_name", "consistent_lookup_unique", "name");
        assertThat(names.await("Error")).contains("Duplicate entry");
        assertThatThrownBy(() -> externalize("by_name")).hasMessageContaining("not full yet");
        rig.both("DELETE FROM person WHERE id = 4");
        rig.expectDeadlocks();
        Random random = new Random(6);
        AtomicInteger renames = new AtomicInteger();
        try (Rig.Writer writer = rig.write(() -> (random.nextInt(4) == 0
                        ? "DELETE FROM person"
                        : "UPDATE person SET name = 'n" + renames.incrementAndGet() + "'")
                + " WHERE id = " + (5 + random.nextInt(1200)))) {
            writer.awaitMore(5);
            names.setState(Binlogdata.VReplicationWorkflowState.Running);
            names.await("Stopped");
        }
        externalize("by_name");
        assertThat(rig.sql("app", "SELECT name FROM by_name"))
                .containsExactlyInAnyOrderElementsOf(rig.sql("app", "SELECT name FROM person WHERE name IS NOT NULL"));
        assertThat(rig.sql("app", "VEXPLAIN PLAN SELECT id FROM person WHERE name = 'anna'")
                        .getFirst())
                .contains("by_name");
        rig.assertAgree(
                "SELECT * FROM person WHERE name = 'Anna'",
                IntStream.range(0, 1200)
                        .mapToObj(id -> "'é" + id + "'")
                        .collect(joining(",", "SELECT * FROM person WHERE name IN (", ")")));
    }
}
