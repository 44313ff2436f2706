package org.shardscope.client.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.client.admin.RecordedCluster.LOW;
import static org.shardscope.client.admin.RecordedCluster.PRIMARY;
import static org.shardscope.client.admin.RecordedCluster.REPLICA;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.schema.MigrationCommand;
import org.shardscope.client.admin.schema.Migrations;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.topology.TabletType;
import vschema.Vschema;
import vtctldata.Vtctldata.ApplySchemaRequest;
import vtctldata.Vtctldata.ApplySchemaResponse;

/** Pins every field of the requests that change a cluster. None may force or allow more than vtctldclient does unasked. */
class AdminRequestsTest {
    private static final String TABLET = "{ cell: 'zone1' uid: 101 }";
    private static final String SHARD = "keyspace: 'suite' shard: '-80' ";
    private static final String EXPECTED = " expected_primary { cell: 'zone1' uid: 100 }";
    private static final Migration MIGRATION =
            new Migration("suite", "ab_12", "t", "", "", Optional.empty(), List.of());

    @AutoClose
    private final RecordedVtctld vtctld = new RecordedVtctld();

    private final Admin admin = vtctld.admin();

    AdminRequestsTest() throws IOException {}

    private void assertSent(String fields) {
        assertThat(vtctld.lastRequest().replace("\\'", "'").replace('"', '\'')).isEqualTo(fields);
    }

    @Test
    void reparents() throws Exception {
        String common = SHARD + "new_primary " + TABLET + " wait_replicas_timeout { seconds: 15 }";
        admin.tablets().plannedReparent(LOW, REPLICA, false);
        assertSent(common + EXPECTED);
        admin.tablets().plannedReparent(LOW, REPLICA, true);
        assertSent(common + " allow_cross_cell_promotion: true" + EXPECTED);
        admin.tablets().emergencyReparent(LOW, REPLICA);
        assertSent(common + EXPECTED);
    }

    @Test
    void tablets() throws Exception {
        admin.tablets().changeType(REPLICA, TabletType.DRAINED);
        assertSent("tablet_alias " + TABLET + " db_type: DRAINED");
        admin.tablets().stopReplication(REPLICA);
        assertSent("tablet_alias " + TABLET);
        admin.tablets().followPrimary(REPLICA);
        assertSent("tablet_alias " + TABLET);
    }

    @Test
    void backups() throws Exception {
        admin.backups().take(PRIMARY, false, _ -> {});
        assertSent("tablet_alias { cell: 'zone1' uid: 100 } concurrency: 4");
        admin.backups().take(REPLICA, true, _ -> {});
        assertSent("tablet_alias " + TABLET + " allow_primary: true concurrency: 4");
        admin.backups().remove(new Backup("suite", "-80", "b", Optional.empty(), "", Backup.Condition.UNCHECKED));
        assertSent(SHARD + "name: 'b'");
    }

    @Test
    void keyspacesAndVSchemas() throws Exception {
        admin.keyspaces().create("shop", List.of(), "semi_sync");
        assertSent("name: 'shop' durability_policy: 'semi_sync' sidecar_db_name: '_vt'");
        admin.keyspaces().create("shop", List.of("-80", "80-"), "none");
        assertSent("keyspace: 'shop' shard_name: '80-'");
        admin.keyspaces().drop("shop", false);
        assertSent("keyspace: 'shop'");
        admin.keyspaces().drop("shop", true);
        assertSent("keyspace: 'shop' recursive: true");
        Vschema.Keyspace sharded =
                Vschema.Keyspace.newBuilder().setSharded(true).build();
        admin.vschemas().check("shop", sharded);
        assertSent("keyspace: 'shop' dry_run: true v_schema { sharded: true }");
        admin.vschemas().replace("shop", Vschema.Keyspace.getDefaultInstance(), sharded);
        assertSent("keyspace: 'shop' v_schema { sharded: true }");
    }

    private static String applySchema(String sql, String strategy) {
        return "keyspace: 'suite' sql: '%s' ddl_strategy: '%s' wait_replicas_timeout { seconds: 10 }"
                .formatted(sql, strategy);
    }

    private static Migrations obedient(RecordedVtctld vtctld) {
        vtctld.answer(
                "ApplySchema",
                _ -> ApplySchemaResponse.newBuilder()
                        .putRowsAffectedByShard("-80", 1)
                        .build());
        return vtctld.admin().migrations();
    }

    @ParameterizedTest
    @CsvSource({
        "LAUNCH, launch",
        "POSTPONE, postpone complete",
        "COMPLETE, complete",
        "FORCE_CUT_OVER, force_cutover",
        "CANCEL, cancel",
        "RETRY, retry",
        "CLEAN_UP, cleanup"
    })
    void migrationCommands(MigrationCommand command, String keywords) throws Exception {
        obedient(vtctld).command(MIGRATION, command);
        assertSent(applySchema("alter vitess_migration 'ab_12' " + keywords, "direct"));
    }

    @Test
    void schemaChanges() throws Exception {
        admin.migrations()
                .submit(new SchemaChange("suite", List.of("drop table t"), SchemaChange.Strategy.ONLINE_POSTPONED));
        assertSent(applySchema("drop table t", "vitess --postpone-completion"));
        admin.migrations().revert(MIGRATION);
        assertSent(applySchema("revert vitess_migration 'ab_12'", "vitess"));
    }

    @Test
    void everySchemaChangeAndCommandCarriesTheCallerId() throws Exception {
        try (RecordedVtctld strict = new RecordedVtctld("dba")) {
            Migrations migrations = obedient(strict);
            migrations.submit(new SchemaChange("suite", List.of("drop table t"), SchemaChange.Strategy.ONLINE));
            migrations.revert(MIGRATION);
            for (MigrationCommand command : MigrationCommand.values()) {
                migrations.command(MIGRATION, command);
            }
            assertThat(strict.requests(ApplySchemaRequest.class))
                    .hasSize(2 + MigrationCommand.values().length)
                    .allMatch(request -> request.getCallerId().getPrincipal().equals("dba"));
        }
    }
}
