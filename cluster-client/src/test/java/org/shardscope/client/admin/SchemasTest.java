package org.shardscope.client.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.client.admin.RecordedCluster.SUITE;
import static org.shardscope.client.admin.RecordedVtctld.recorded;

import com.google.protobuf.UnknownFieldSet;
import io.grpc.Status;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Drift;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.schema.Migration.State;
import org.shardscope.client.admin.schema.MigrationCommand;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.topology.Tablet;
import vschema.Vschema;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.GetSchemaRequest;
import vtctldata.Vtctldata.GetSchemaResponse;
import vtctldata.Vtctldata.GetVSchemaResponse;

class SchemasTest {
    @AutoClose
    private final RecordedVtctld vtctld = new RecordedVtctld();

    SchemasTest() throws IOException {}

    private Migration migration(String recording) throws ClusterException {
        vtctld.replay(recording);
        List<Migration> migrations = vtctld.admin().migrations().of(SUITE);
        assertThat(migrations).hasSize(1);
        return migrations.getFirst();
    }

    @Test
    void shardsThatServeNothingDoNotFailAMigration() throws Exception {
        Migration migration = migration("GetSchemaMigrations-complete");
        assertThat(migration.state()).isEqualTo(State.COMPLETE);
        assertThat(migration.shards())
                .extracting(Migration.ShardRun::state)
                .containsExactly(State.FAILED, State.COMPLETE, State.FAILED, State.COMPLETE);
        assertThat(Stream.of(MigrationCommand.values()).filter(migration::allows))
                .containsExactly(MigrationCommand.CLEAN_UP);
    }

    @Test
    void aRunningMigrationHasNoTimeLeftOfMinusOne() throws Exception {
        Migration migration = migration("GetSchemaMigrations-running");
        assertThat(migration.state()).isEqualTo(State.RUNNING);
        assertThat(migration.timeLeft()).isEmpty();
        assertThat(Stream.of(MigrationCommand.values()).filter(migration::allows))
                .containsExactly(MigrationCommand.POSTPONE, MigrationCommand.FORCE_CUT_OVER, MigrationCommand.CANCEL);
        assertThatThrownBy(() -> vtctld.admin().migrations().command(migration, MigrationCommand.CANCEL))
                .hasMessageStartingWith("No shard changed");
    }

    @Test
    void onlyTheLastCompleteChangeOfATableCanBeReverted() throws Exception {
        Migration complete = migration("GetSchemaMigrations-complete");
        Migration running = migration("GetSchemaMigrations-running");
        Migration later =
                new Migration("suite", "later", complete.table(), "", "", Optional.empty(), complete.shards());
        assertThat(complete.obstacleToRevert(List.of(complete, later))).isEmpty();
        assertThat(complete.obstacleToRevert(List.of(later, complete)).orElseThrow())
                .startsWith("Only the last");
        assertThat(complete.obstacleToRevert(List.of(running, complete)).orElseThrow())
                .endsWith("is under way.");
        assertThat(running.obstacleToRevert(List.of(running)).orElseThrow()).contains("complete on every shard");
    }

    @Test
    void aMissingCallerIdNamesTheSetting() {
        vtctld.answer("ApplySchema", _ -> {
            throw Status.UNKNOWN
                    .withDescription(
                            "ExecuteResult: {\"FailedShards\": [{\"Shard\": \"0\", \"Err\": \"missing caller id\"}]}")
                    .asRuntimeException();
        });
        SchemaChange change = new SchemaChange("suite", List.of("drop table t"), SchemaChange.Strategy.ONLINE);
        assertThatThrownBy(() -> vtctld.admin().migrations().submit(change))
                .hasMessageContaining("Give this connection a caller id");
    }

    @Test
    void theShardsErrorsAreSaidOnce() {
        vtctld.replay("ApplySchema-error");
        SchemaChange change =
                new SchemaChange("suite", List.of("alter table nope add column x int"), SchemaChange.Strategy.DIRECT);
        assertThatThrownBy(() -> vtctld.admin().migrations().submit(change))
                .hasMessage("Failed on -40, -80, 40-80, 80-: Table 'vt_suite.nope' doesn't exist (errno 1146).");
    }

    @Test
    void driftAndSizesIgnoreLeftoversAndShardsThatServeNothing() throws Exception {
        GetSchemaResponse recorded = recorded("GetSchema", GetSchemaResponse.class);
        GetSchemaResponse.Builder other = recorded.toBuilder();
        var tables = other.getSchemaBuilder();

        tables.getTableDefinitionsBuilder(1)
                .setSchema(tables.getTableDefinitions(1).getSchema().replace("(16)", "(32)"));
        tables.getTableDefinitionsBuilder(2).setName("_vt_vrp_5d14ae3a054b11f286b3ea46f945d4c5_20261231185245_");
        vtctld.answer(
                "GetSchema",
                request -> ((GetSchemaRequest) request).getTabletAlias().getUid() == 100 ? recorded : other.build());
        Drift drift = vtctld.admin().schemas().drift(SUITE);
        assertThat(drift.compared()).containsExactly("-80", "80-");
        assertThat(drift.differing()).extracting(Drift.Table::name).containsExactly("note", "product");
        assertThat(drift.differing().getLast().variants().getLast())
                .isEqualTo(new Drift.Variant(Optional.empty(), List.of("80-")));

        Tablet altered = SUITE.servingShards().getLast().primary().orElseThrow();
        assertThat(vtctld.admin().schemas().sizes(altered))
                .extracting(TableDefinition::name)
                .hasSize(tables.getTableDefinitionsCount() - 1)
                .noneMatch(name -> name.startsWith("_vt_"));
    }

    @Test
    void aShardThatCannotBeReadIsNamedRatherThanSeenAsEmpty() throws Exception {
        vtctld.answer("GetSchema", request -> {
            if (((GetSchemaRequest) request).getTabletAlias().getUid() == 200) {
                throw Status.UNKNOWN.withDescription("down").asRuntimeException();
            }
            return recorded("GetSchema", GetSchemaResponse.class);
        });
        Drift drift = vtctld.admin().schemas().drift(SUITE);
        assertThat(drift.unread()).isEqualTo(Map.of("80-", "down"));
        assertThat(drift.differing()).isEmpty();
    }

    @Test
    void someoneElsesVSchemaIsNotOverwritten() throws Exception {
        vtctld.replay("GetVSchema");
        VSchemas vschemas = vtctld.admin().vschemas();
        Vschema.Keyspace older =
                vschemas.get("suite").toBuilder().removeTables("note").build();
        assertThatThrownBy(() -> vschemas.replace("suite", older, older)).hasMessageContaining("someone else");
        assertThat(vtctld.requests(ApplyVSchemaRequest.class)).isEmpty();
    }

    @Test
    void theFieldsOfANewerVitessSurviveAnEdit() throws Exception {
        Vschema.Keyspace known =
                recorded("GetVSchema", GetVSchemaResponse.class).getVSchema();
        UnknownFieldSet newer = UnknownFieldSet.newBuilder()
                .addField(99, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                .build();
        Vschema.Table.Builder customer =
                known.getTablesOrThrow("customer").toBuilder().setUnknownFields(newer);
        customer.getColumnVindexesBuilder(0).setUnknownFields(newer);
        Vschema.Keyspace live = known.toBuilder()
                .setUnknownFields(newer)
                .putTables("customer", customer.build())
                .build();
        vtctld.answer(
                "GetVSchema",
                _ -> GetVSchemaResponse.newBuilder().setVSchema(live).build());
        vtctld.admin()
                .vschemas()
                .replace("suite", live, known.toBuilder().removeTables("note").build());
        assertThat(vtctld.requests(ApplyVSchemaRequest.class).getFirst().getVSchema())
                .isEqualTo(live.toBuilder().removeTables("note").build());
    }
}
