package org.shardscope.app.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vitess.proto.Query;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.check.Severity;
import org.shardscope.app.health.data.DuplicateKeys;
import org.shardscope.app.health.data.MisplacedRows;
import org.shardscope.app.health.data.ReferenceCopies;
import org.shardscope.app.health.quick.StalledWorkflows;
import org.shardscope.app.health.quick.UnresolvedCommits;
import org.shardscope.app.health.quick.UnusedIndexes;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.Transactions;
import org.shardscope.client.admin.workflow.CopyOptions;
import org.shardscope.client.admin.workflow.Groundwork;
import org.shardscope.client.admin.workflow.Leftovers;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.topology.Shard;
import vschema.Vschema;

/** Needs a keyspace of the shards -80 and 80-, and an unsharded one, that may be changed. */
class HealthOnVitessTest extends PlantedFaults {
    @BeforeAll
    void start() throws Exception {
        plantTables(
                ClusterAddress.fromEnvironment(System.getenv())
                        .orElseGet(() -> org.junit.jupiter.api.Assumptions.abort("No cluster is given")),
                Connections.scratchKeyspace(),
                Connections.unshardedScratchKeyspace());
    }

    @AfterAll
    void dropTables() throws Exception {
        if (writer == null) {
            return;
        }
        for (String name : List.of(keyspace, sequences)) {
            run(
                    name + "[-]",
                    "DROP TABLE IF EXISTS hl_post, hl_user, hl_name, hl_coupon, hl_code, hl_mail, hl_ticket, hl_country, hl_types, hl_half, hl_gone, hl_moved, hl_placed, hl_rate, hl_seq, hl_visit, hl_place, hl_bare");
            changeVSchema(name, vschema -> {
                List.copyOf(vschema.getTablesMap().keySet()).stream()
                        .filter(table -> table.startsWith("hl_"))
                        .forEach(vschema::removeTables);
                List.copyOf(vschema.getVindexesMap().keySet()).stream()
                        .filter(vindex -> vindex.startsWith("hl_"))
                        .forEach(vschema::removeVindexes);
            });
        }
        writer.close();
        reader.close();
    }

    @Test
    void findsTheDuplicatesThatVtgateLetsIn() throws Exception {
        run(keyspace, "INSERT INTO hl_user (id, email) VALUES (1, 'ann@example.com'), (4, 'ann@example.com')");
        for (String address : List.of(
                "ann@example.com", "Ann@example.com", "ANN@example.com", "aNN@example.com", "anN@example.com")) {
            run(keyspace, "INSERT IGNORE INTO hl_mail (address) VALUES ('" + address + "')");
        }
        assertThat(rows(keyspace, "SELECT address FROM hl_mail")).hasSize(2);

        for (String table : List.of("hl_user", "hl_mail")) {
            assertThat(findings(new MisplacedRows(on(table)))).isEmpty();
            HealthCheck check = new DuplicateKeys(on(table));
            assertCleared(check, finding(check), true);
        }
    }

    @Test
    void noRowThatVtgateHasPlacedIsMisplaced() throws Exception {
        Map<String, List<String>> cases = Map.of(
                "hl_xx",
                        List.of(
                                "BIGINT|-9223372036854775808|-1|0|77|NULL",
                                "INT(5) ZEROFILL|1|2|3|42",
                                "DECIMAL(6,2)|1.50|-2.25|3.00|4.10",
                                "DATETIME|'2024-01-02 03:04:05'|'2024-01-02 03:04:06'|'1999-12-31 00:00:00'",
                                "ENUM('a','b','c','d')|'a'|'b'|'c'|'d'",
                                "VARCHAR(9) CHARSET latin1|'é'|'ü'|'ß'|'€'|'a '|''",
                                "VARBINARY(9)|X'00FF'|X'C3'|'abc'|X'5C27'"),
                "hl_loose", List.of("VARCHAR(9) CHARSET utf8mb4|'Zoë'|'日本'|'😀'|'ß'|'a  '|''|NULL"),
                "hl_hash",
                        List.of(
                                "BIGINT|-5|-9223372036854775807|0|4",
                                "BIGINT UNSIGNED|18446744073709551615|9223372036854775808",
                                "VARCHAR(9)|'1'|'4'|'007'"));
        for (var vindex : cases.entrySet()) {
            changeVSchema(
                    keyspace,
                    vschema -> vschema.putTables(
                            "hl_placed",
                            Vschema.Table.newBuilder()
                                    .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                            .setColumn("k")
                                            .setName(vindex.getKey()))
                                    .build()));
            for (String line : vindex.getValue()) {
                List<String> parts = List.of(line.split("\\|"));
                run(
                        keyspace,
                        "DROP TABLE IF EXISTS hl_placed",
                        "CREATE TABLE hl_placed (id INT AUTO_INCREMENT PRIMARY KEY, k " + parts.getFirst() + ")");
                for (String value : parts.subList(1, parts.size())) {
                    run(keyspace, "INSERT IGNORE INTO hl_placed (k) VALUES (" + value + ")");
                }
                assertThat(rows(keyspace, "SELECT id FROM hl_placed"))
                        .as(line)
                        .hasSizeGreaterThanOrEqualTo(parts.size() - (line.endsWith("NULL") ? 2 : 1));
                assertThat(findings(new MisplacedRows(on("hl_placed"))))
                        .as(line)
                        .isEmpty();
            }
        }
    }

    @Test
    void makesACopyAsItsSourceIs() throws Exception {
        changeVSchema(
                sequences,
                vschema -> vschema.putTables(
                        "hl_rate",
                        Vschema.Table.newBuilder().setType("reference").build()));
        changeVSchema(
                keyspace,
                vschema -> vschema.putTables(
                        "hl_rate",
                        Vschema.Table.newBuilder()
                                .setType("reference")
                                .setSource(sequences + ".hl_rate")
                                .build()));
        Map<String, String> contents = Map.of(
                sequences + ":0",
                "(1, 1.5), (2, 2.5)",
                keyspace + ":" + LEFT,
                "(1, 9), (3, 3.5)",
                keyspace + ":" + RIGHT,
                "(1, 9), (2, 2.5)");
        for (var copy : contents.entrySet()) {
            run(
                    copy.getKey(),
                    "CREATE TABLE hl_rate (id INT PRIMARY KEY, rate DOUBLE)",
                    "INSERT INTO hl_rate VALUES " + copy.getValue());
        }
        HealthCheck check = new ReferenceCopies(on("hl_rate"));
        assertCleared(check, finding(check), false);
        assertThat(rows(keyspace + ":" + LEFT, "SELECT * FROM hl_rate ORDER BY id"))
                .hasToString("[[1, 1.5], [2, 2.5]]");
    }

    @Test
    void theCopyOfATableThatIsBeingMovedIsNotJudged() throws Exception {
        run(
                sequences,
                "CREATE TABLE hl_moved (id BIGINT PRIMARY KEY, hl_tag VARCHAR(9) UNIQUE)",
                "INSERT INTO hl_moved (id, hl_tag) VALUES (1, 'a'), (4, 'b'), (5000, 'c')");
        Admin admin = new Admin(writer);
        Vschema.Keyspace before = admin.vschemas().get(keyspace);
        // Its sequence is behind, as it is until the switch.
        Groundwork groundwork = new Groundwork(
                before,
                before.toBuilder()
                        .putTables("hl_moved", before.getTablesOrThrow("hl_ticket"))
                        .build(),
                List.of());
        admin.workflows()
                .create(new NewWorkflow.MoveTables(
                        keyspace, "hl_move", sequences, List.of("hl_moved"), groundwork, CopyOptions.USUAL));
        Callable<Workflow> move = () -> admin.workflows().list(List.of(keyspace, sequences)).workflows().stream()
                .filter(each -> each.name().equals("hl_move"))
                .findFirst()
                .orElseThrow();
        try {
            await().until(() -> move.call().active().caughtUp());
            assertThat(new Checkup(reader, Optional.empty()).quick())
                    .flatMap(CheckOutcome::findings)
                    .filteredOn(finding -> finding.toString().contains("hl_move"))
                    .isEmpty();
            admin.workflows().setRunning(move.call().active(), false);
            assertThat(finding(new StalledWorkflows(Instant.now())).message())
                    .matches("It is stopped, and last moved \\d+ s ago.");
        } finally {
            admin.workflows().cancel(move.call(), Leftovers.NOTHING);
        }
    }

    /** By the records that Vitess keeps of a commit that it has begun. */
    @Test
    void findsADistributedTransactionThatWasLeft(@TempDir Path folder) throws Exception {
        String id = keyspace + ":" + LEFT + ":" + System.currentTimeMillis();
        Shard shard = writer.topology()
                .keyspace(keyspace)
                .orElseThrow()
                .servingShards()
                .getFirst();
        Connections.asDba(
                writer,
                shard,
                "INSERT INTO _vt.dt_participant VALUES ('%s', 1, '%s', '%s')".formatted(id, keyspace, RIGHT));
        Connections.asDba(
                writer,
                shard,
                "INSERT INTO _vt.dt_state VALUES ('%s', %d, (UNIX_TIMESTAMP() - 60) * 1000000000)"
                        .formatted(id, Query.TransactionState.COMMIT_VALUE));
        Transactions transactions = new Admin(writer).transactions();
        try {
            assertThat(unresolved())
                    .anyMatch(finding -> finding.subject().equals(id) && finding.severity() == Severity.CRITICAL);
        } finally {
            for (StuckTransaction stuck : transactions.stuck(keyspace)) {
                if (stuck.id().equals(id)) {
                    transactions.conclude(stuck, folder.resolve("left.sql"));
                }
            }
        }
        assertThat(unresolved()).extracting(HealthFinding::subject).doesNotContain(id);
    }

    private List<HealthFinding> unresolved() {
        CheckOutcome outcome = new UnresolvedCommits().run(new ClusterFacts(reader));
        assertThat(outcome.unchecked()).isEmpty();
        return outcome.findings();
    }

    @Test
    void anIndexThatOneReplicaHasUsedIsInUse() throws Exception {
        run(keyspace, "ALTER TABLE hl_country ADD KEY idle (area), ADD KEY busy (title)");
        onShard(RIGHT, "INSERT INTO hl_country VALUES ('de', 'Germany', 1)");
        await().ignoreExceptions()
                .until(() -> !rows(
                                keyspace + ":" + RIGHT + "@replica",
                                "SELECT code FROM hl_country FORCE INDEX (busy) WHERE title = 'Germany'")
                        .isEmpty());

        List<HealthFinding> unused = findings(new UnusedIndexes()).stream()
                .filter(finding -> finding.subject().contains("hl_country"))
                .toList();
        assertThat(unused).extracting(HealthFinding::subject).containsExactly(keyspace + ".hl_country idle");
        assertCleared(new UnusedIndexes(), unused.getFirst(), false);
    }
}
