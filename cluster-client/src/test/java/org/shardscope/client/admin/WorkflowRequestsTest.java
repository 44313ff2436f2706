package org.shardscope.client.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.client.admin.RecordedVtctld.recorded;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.grpc.Status;
import io.vitess.proto.Topodata;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.shardscope.client.admin.routing.DeniedTable;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.admin.workflow.CopyOptions;
import org.shardscope.client.admin.workflow.Groundwork;
import org.shardscope.client.admin.workflow.Leftovers;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.admin.workflow.SwitchOrder;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.WorkflowStep;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.topology.TabletType;
import vschema.Vschema;
import vtctldata.Vtctldata;

/** Pins every field of the requests that steer workflows and routing, and the order of a table move's. */
class WorkflowRequestsTest {
    private static final String NOTHING_SWITCHED = "Reads Not Switched. Writes Not Switched";
    private static final String ALL_SWITCHED = "All Reads Switched. Writes Switched";
    private static final String SOURCES =
            "tablet_types: REPLICA tablet_types: PRIMARY tablet_selection_preference: INORDER";
    private static final SwitchOrder BACK = new SwitchOrder(true, RoutedName.TRAFFIC, List.of(), Duration.ofSeconds(5));
    private static final Vschema.Keyspace EMPTY =
            Vschema.Keyspace.newBuilder().setSharded(true).build();
    private static final Vschema.Keyspace WITH_ENTRY = parse(
            "sharded: true vindexes { key: 'split_xxhash' value { type: 'xxhash' } } tables { key: 't' value { column_vindexes { column: 'id' name: 'split_xxhash' } } }",
            Vschema.Keyspace.class);
    private static final NewWorkflow.MoveTables MOVE = new NewWorkflow.MoveTables(
            "suite", "split", "old", List.of("t"), new Groundwork(EMPTY, WITH_ENTRY, List.of()), CopyOptions.USUAL);

    @AutoClose
    private final RecordedVtctld vtctld = new RecordedVtctld();

    private final Admin admin = vtctld.admin();
    private final Workflows workflows = admin.workflows();
    private final List<String> changes = new ArrayList<>();
    private volatile Vschema.Keyspace vschema = EMPTY;
    private volatile Vschema.RoutingRules rules =
            parse("rules { from_table: 'theirs' to_tables: 'other.theirs' }", Vschema.RoutingRules.class);

    WorkflowRequestsTest() throws IOException {
        vtctld.answer("GetKeyspaces", _ -> parse("keyspaces { name: 'suite' }", Vtctldata.GetKeyspacesResponse.class));
        vtctld.answer(
                "GetVSchema",
                _ -> Vtctldata.GetVSchemaResponse.newBuilder()
                        .setVSchema(vschema)
                        .build());
        vtctld.answer("ApplyVSchema", request -> {
            vschema = ((Vtctldata.ApplyVSchemaRequest) request).getVSchema();
            changes.add("entries " + vschema.getTablesCount());
            return Vtctldata.ApplyVSchemaResponse.getDefaultInstance();
        });
        vtctld.answer(
                "GetRoutingRules",
                _ -> Vtctldata.GetRoutingRulesResponse.newBuilder()
                        .setRoutingRules(rules)
                        .build());
        vtctld.answer("ApplyRoutingRules", request -> {
            rules = ((Vtctldata.ApplyRoutingRulesRequest) request).getRoutingRules();
            changes.add("rules " + rules.getRulesCount());
            return Vtctldata.ApplyRoutingRulesResponse.getDefaultInstance();
        });
    }

    private static <M extends Message> M parse(String text, Class<M> type) {
        try {
            return TextFormat.parse(text, type);
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private <M extends Message> void assertSent(Class<M> type, String fields) {
        assertThat(vtctld.requests(type).getLast()).isEqualTo(parse(fields, type));
    }

    private Workflow listed(String recording, String traffic, Consumer<Vtctldata.GetWorkflowsResponse.Builder> edit)
            throws Exception {
        var reply = recorded(recording, Vtctldata.GetWorkflowsResponse.class).toBuilder();
        edit.accept(reply);
        vtctld.answer(
                "GetWorkflows",
                request ->
                        ((Vtctldata.GetWorkflowsRequest) request).getKeyspace().equals("suite")
                                ? reply.build()
                                : reply.getDefaultInstanceForType());
        vtctld.answer(
                "WorkflowStatus",
                _ -> Vtctldata.WorkflowStatusResponse.newBuilder()
                        .setTrafficState(traffic)
                        .build());
        return workflows.list(List.of("suite")).workflows().getFirst();
    }

    private Workflow running(String traffic) throws Exception {
        return listed("GetWorkflows-running", traffic, _ -> {});
    }

    /** The recorded reshard, as a move of the table t from the keyspace old. */
    private Workflow move(String traffic) throws Exception {
        return listed("GetWorkflows-running", traffic, reply -> {
            Vtctldata.Workflow.Builder workflow = reply.getWorkflowsBuilder(0).setWorkflowType("MoveTables");
            workflow.getSourceBuilder().setKeyspace("old");
            editStreams(
                    workflow,
                    stream -> stream.getBinlogSourceBuilder()
                            .getFilterBuilder()
                            .getRulesBuilder(0)
                            .setMatch("t"));
        });
    }

    private static void editStreams(
            Vtctldata.Workflow.Builder workflow, Consumer<Vtctldata.Workflow.Stream.Builder> edit) {
        Map.copyOf(workflow.getShardStreamsMap()).forEach((name, shard) -> {
            var edited = shard.toBuilder();
            edited.getStreamsBuilderList().forEach(edit);
            workflow.putShardStreams(name, edited.build());
        });
    }

    @Test
    void createsAReshardAndABackfill() throws Exception {
        var options = new CopyOptions(List.of("east"), List.of(TabletType.RDONLY), CopyOptions.OnDdl.STOP);
        workflows.create(new NewWorkflow.Reshard("suite", "split", List.of("0"), List.of("-80", "80-"), options));
        assertSent(
                Vtctldata.ReshardCreateRequest.class,
                "workflow: 'split' keyspace: 'suite' source_shards: '0' target_shards: ['-80', '80-'] cells: 'east' tablet_types: RDONLY tablet_selection_preference: INORDER on_ddl: 'STOP' defer_secondary_keys: true auto_start: true");
        workflows.create(new NewWorkflow.LookupVindex(
                "old", "by_n", new NewWorkflow.Column("suite", "t", "n"), true, CopyOptions.USUAL));
        assertSent(Vtctldata.LookupVindexCreateRequest.class, """
                keyspace: 'suite' workflow: 'by_n' continue_after_copy_with_owner: true
                vindex {
                  vindexes { key: 'by_n' value { type: 'consistent_lookup_unique' owner: 't'
                    params [{key: 'table' value: 'old.by_n'}, {key: 'from' value: 'n'},
                            {key: 'to' value: 'keyspace_id'}, {key: 'ignore_nulls' value: 'true'}] } }
                  tables { key: 't' value { column_vindexes { name: 'by_n' columns: 'n' } } }
                  tables { key: 'by_n' value { column_vindexes { columns: 'n' } } } }
                """ + SOURCES);
        assertThatThrownBy(() -> workflows.requireCells(List.of("east")))
                .hasMessageStartingWith("There is no cell east");
    }

    @Test
    void aMoveHoldsItsNamesBeforeItAddsItsEntries() throws Exception {
        workflows.create(MOVE);
        assertThat(changes).containsExactly("rules 9", "entries 1");
        assertThat(admin.routing().routes().rules())
                .containsEntry("t", "old.t")
                .containsEntry("suite.t@replica", "old.t")
                .containsEntry("theirs", "other.theirs");
        assertSent(
                Vtctldata.MoveTablesCreateRequest.class,
                "workflow: 'split' source_keyspace: 'old' target_keyspace: 'suite' include_tables: 't' on_ddl: 'IGNORE' defer_secondary_keys: true auto_start: true workflow_options { sharded_auto_increment_handling: REMOVE } "
                        + SOURCES);
    }

    @Test
    void aFailedMoveIsUndoneInTheOppositeOrderUnlessItMayStillBeRunning() throws Exception {
        vtctld.answer("MoveTablesCreate", _ -> {
            throw Status.UNKNOWN.withDescription("no").asRuntimeException();
        });
        assertThatThrownBy(() -> workflows.create(MOVE))
                .hasMessageEndingWith("Nothing that was prepared for it is left.");
        assertThat(changes).containsExactly("rules 9", "entries 1", "entries 0", "rules 1");
        assertThat(vschema).isEqualTo(EMPTY);
        vtctld.answer("MoveTablesCreate", _ -> {
            throw Status.DEADLINE_EXCEEDED.asRuntimeException();
        });
        assertThatThrownBy(() -> workflows.create(MOVE)).hasMessageContaining("vtctld");
        assertThat(vschema).isEqualTo(WITH_ENTRY);
    }

    @Test
    void aCancelledMoveLosesItsEntriesBeforeItsRules() throws Exception {
        workflows.create(MOVE);
        changes.clear();
        workflows.cancel(move(NOTHING_SWITCHED), new Leftovers(true, false));
        assertThat(changes).isEmpty();
        workflows.cancel(move(NOTHING_SWITCHED), Leftovers.NOTHING);
        assertSent(
                Vtctldata.WorkflowDeleteRequest.class,
                "keyspace: 'suite' workflow: 'split' keep_routing_rules: true delete_batch_size: 1000");
        assertThat(changes).containsExactly("entries 0", "rules 1");
        assertThat(vschema).isEqualTo(EMPTY);
    }

    @Test
    void switchesAndRehearses() throws Exception {
        String fields =
                "keyspace: 'suite' workflow: 'split' tablet_types: [PRIMARY, REPLICA, RDONLY] max_replication_lag_allowed { seconds: 30 } timeout { seconds: 30 } enable_reverse_replication: true";
        workflows.switchTraffic(running(NOTHING_SWITCHED), SwitchOrder.EVERYTHING);
        assertSent(Vtctldata.WorkflowSwitchTrafficRequest.class, fields);
        workflows.rehearse(move(NOTHING_SWITCHED), SwitchOrder.EVERYTHING);
        assertSent(
                Vtctldata.WorkflowSwitchTrafficRequest.class,
                fields + " dry_run: true initialize_target_sequences: true");
    }

    @Test
    void reversesOnlyWhatWasSwitched() throws Exception {
        workflows.switchTraffic(
                running(
                        "Reads partially switched. Replica switched in cells: a. Rdonly not switched. Writes Not Switched"),
                BACK);
        assertSent(
                Vtctldata.WorkflowSwitchTrafficRequest.class,
                "keyspace: 'suite' workflow: 'split' tablet_types: REPLICA direction: 1 max_replication_lag_allowed { seconds: 5 } timeout { seconds: 30 } enable_reverse_replication: true");
    }

    @Test
    void stopsWithoutClearingASettingAndCompares() throws Exception {
        workflows.setRunning(running(NOTHING_SWITCHED).forward(), false);
        assertSent(
                Vtctldata.WorkflowUpdateRequest.class,
                "keyspace: 'suite' tablet_request { workflow: 'split' cells: 'NULL' tablet_types: -1 tablet_selection_preference: UNKNOWN on_ddl: -1 state: Stopped }");
        admin.vdiffs().start(running(NOTHING_SWITCHED).forward());
        assertSent(
                Vtctldata.VDiffCreateRequest.class,
                "uuid: '%s' workflow: 'split' target_keyspace: 'suite' tablet_types: RDONLY %s limit: %d filtered_replication_wait_time { seconds: 30 } max_extra_rows_to_compare: 1000 max_report_sample_rows: 10 row_diff_column_truncate_at: 128 auto_retry: true auto_start: true"
                        .formatted(
                                vtctld.requests(Vtctldata.VDiffCreateRequest.class)
                                        .getLast()
                                        .getUuid(),
                                SOURCES,
                                Long.MAX_VALUE));
    }

    @Test
    void completes() throws Exception {
        workflows.complete(move(ALL_SWITCHED), new Leftovers(false, true));
        assertSent(
                Vtctldata.MoveTablesCompleteRequest.class,
                "workflow: 'split' target_keyspace: 'suite' keep_routing_rules: true");
        workflows.externalize(listed(
                "GetWorkflows-running",
                "",
                reply -> reply.getWorkflowsBuilder(0).setWorkflowType("CreateLookupIndex")));
        assertSent(
                Vtctldata.LookupVindexExternalizeRequest.class,
                "keyspace: 'suite' name: 'split' table_keyspace: 'suite' delete_workflow: true");
    }

    @Test
    void aLoneReverseWorkflowTakesNoStep() throws Exception {
        Workflow lone = listed(
                "GetWorkflows-running",
                NOTHING_SWITCHED,
                reply -> reply.getWorkflowsBuilder(0).setName("split_reverse"));
        assertThat(WorkflowStep.values()).noneMatch(step -> step.allowed(lone));
        assertThatThrownBy(() -> workflows.cancel(lone, Leftovers.NOTHING)).hasMessageContaining("the way back");
        assertThat(vtctld.requests(Vtctldata.WorkflowDeleteRequest.class)).isEmpty();
    }

    @Test
    void aStepGoesByTheWorkflowAsItIsNowAndNotAsItWasShown() throws Exception {
        Workflow shown = listed("GetWorkflows-switched", ALL_SWITCHED, _ -> {});
        assertThat(WorkflowStep.COMPLETE.allowed(shown)).isTrue();
        Workflow failed = listed(
                "GetWorkflows-switched",
                ALL_SWITCHED,
                reply -> reply.getWorkflowsBuilderList().stream()
                        .filter(workflow -> workflow.getName().endsWith("_reverse"))
                        .forEach(workflow -> editStreams(workflow, stream -> stream.setState("Error"))));
        assertThatThrownBy(() -> workflows.complete(shown, Leftovers.NOTHING))
                .hasMessageStartingWith("A stream is in error");
        workflows.setRunning(failed.active(), false);
        assertThat(vtctld.lastRequest()).contains("Stopped after a failure");

        listed("GetWorkflows-switched", NOTHING_SWITCHED, _ -> {});
        assertThatThrownBy(() -> workflows.cancel(shown, Leftovers.NOTHING))
                .hasMessageStartingWith("Its writes were switched");
        assertThat(vtctld.requests(Vtctldata.MoveTablesCompleteRequest.class)).isEmpty();
        assertThat(vtctld.requests(Vtctldata.WorkflowDeleteRequest.class)).isEmpty();
    }

    @Test
    void rulesThatChangedMeanwhileAreNotOverwritten() {
        assertThatThrownBy(() -> admin.routing().replace(List.of("theirs"), TableRoutes.NONE, TableRoutes.NONE))
                .hasMessageContaining("changed meanwhile");
        assertThat(changes).isEmpty();
    }

    @Test
    void allowingOneTableKeepsTheOthersDeniedAndTellsTheTablets() throws Exception {
        var shard = parse(
                "tablet_controls { tablet_type: PRIMARY denied_tables: ['t', 'u'] } tablet_controls { tablet_type: REPLICA cells: 'a' denied_tables: ['t', 'u'] }",
                Topodata.Shard.class);
        vtctld.answer(
                "FindAllShardsInKeyspace",
                _ -> Vtctldata.FindAllShardsInKeyspaceResponse.newBuilder()
                        .putShards(
                                "0",
                                Vtctldata.Shard.newBuilder().setShard(shard).build())
                        .build());
        for (DeniedTable denied : admin.deniedTables().of("old")) {
            if (denied.name().table().equals("t")) {
                admin.deniedTables().allow(denied);
            }
        }
        admin.deniedTables().deny(new RoutedName("old", "v"), List.of("0"));
        assertThat(vtctld.requests(Vtctldata.SetShardTabletControlRequest.class))
                .isEqualTo(List.of(
                                "tablet_type: PRIMARY denied_tables: 't' remove: true",
                                "tablet_type: REPLICA cells: 'a' denied_tables: 't' remove: true",
                                "tablet_type: REPLICA cells: 'a' denied_tables: 'u'",
                                "tablet_type: PRIMARY denied_tables: 'v'")
                        .stream()
                        .map(fields -> parse(
                                "keyspace: 'old' shard: '0' " + fields, Vtctldata.SetShardTabletControlRequest.class))
                        .toList());
        assertThat(vtctld.requests(Vtctldata.RefreshStateByShardRequest.class)).hasSize(3);
    }
}
