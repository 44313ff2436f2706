package org.shardscope.app.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.data.DuplicateKeys;
import org.shardscope.app.health.data.MisplacedRows;
import org.shardscope.app.health.quick.UnusedIndexes;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterAddress;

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
                    name,
                    "DROP TABLE IF EXISTS hl_post, hl_user, hl_name, hl_coupon, hl_code, hl_mail, hl_ticket, hl_country, hl_types, hl_half, hl_gone, hl_seq");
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
