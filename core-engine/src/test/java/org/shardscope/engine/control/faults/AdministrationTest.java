package org.shardscope.engine.control.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.ShardFixture.run;

import io.vitess.proto.Topodata;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletServerStatus;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.wire.ServerAddress;
import vtctldata.Vtctldata.ApplyRoutingRulesRequest;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.ChangeTabletTypeRequest;
import vtctldata.Vtctldata.CreateKeyspaceRequest;
import vtctldata.Vtctldata.CreateShardRequest;
import vtctldata.Vtctldata.DeleteKeyspaceRequest;

/** vtctld's calls that shape a cluster, on a second keyspace that they create and delete. */
class AdministrationTest {
    private static final String BY_ID = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}, "xx": {"type": "xxhash"},
               "by_body": {"type": "lookup_unique", "params": {"table": "body_index", "from": "body", "to": "keyspace_id"}}},
             "tables": {"note": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}""";

    @Test
    void aKeyspaceIsCreatedRoutedAndDeleted(@TempDir Path temp) throws Exception {
        try (LocalCluster cluster = LocalCluster.start(Bank.cluster(temp).withLayout(1, 0), _ -> {});
                Vtctld vtctld = new Vtctld(cluster.endpoints().vtctld())) {
            ServerAddress notes = Bank.address(cluster.endpoints().mysql(), "notes");
            var _ = vtctld.call()
                    .createKeyspace(
                            CreateKeyspaceRequest.newBuilder().setName("notes").build());
            for (String shard : List.of("-80", "80-")) {
                var _ = vtctld.call()
                        .createShard(CreateShardRequest.newBuilder()
                                .setKeyspace("notes")
                                .setShardName(shard)
                                .build());
            }
            assertThatThrownBy(() -> run(notes)).hasMessage("Unknown database 'notes'");
            apply(vtctld, BY_ID, false);
            run(
                    notes,
                    "CREATE TABLE note (id BIGINT PRIMARY KEY, twin BIGINT, body VARCHAR(9))",
                    "INSERT INTO note VALUES (1, 1, 'a'), (2, 2, 'b'), (4, 4, 'c')");

            aVSchemaMustFindEveryRow(vtctld, notes);
            rulesRedirectACachedPlan(vtctld, notes);

            DeleteKeyspaceRequest.Builder delete =
                    DeleteKeyspaceRequest.newBuilder().setKeyspace("notes");
            assertThatThrownBy(() -> vtctld.call().deleteKeyspace(delete.build()))
                    .hasMessageContaining("still has 2 shard");
            var _ = vtctld.call().deleteKeyspace(delete.setRecursive(true).build());
            assertThatThrownBy(() -> run(notes)).hasMessage("Unknown database 'notes'");
            assertThat(cluster.endpoints().tablets()).hasSize(1);

            aSecondReplicaTurnsSemiSyncOn(cluster, vtctld);
        }
    }

    private static void apply(Vtctld vtctld, String vschema, boolean dryRun) {
        var _ = vtctld.call()
                .applyVSchema(ApplyVSchemaRequest.newBuilder()
                        .setKeyspace("notes")
                        .setVSchema(VSchema.parse(vschema).toProto())
                        .setDryRun(dryRun)
                        .build());
    }

    private static void aVSchemaMustFindEveryRow(Vtctld vtctld, ServerAddress notes) {
        String vindexes = "\"column_vindexes\": [{\"column\": \"id\", \"name\": \"hash\"}]";
        Map<String, String> refusals = Map.of(
                vindexes.replace("hash", "xx"),
                "but the vindex xx would look for it on",
                vindexes.replace("id", "nope"),
                "has no column nope",
                vindexes.replace("]", ", {\"column\": \"body\", \"name\": \"by_body\"}]"),
                "the lookup vindex by_body would not find",
                "\"type\": \"reference\"",
                "must have each row on every shard",
                "\"pinned\": \"00\"",
                "has rows on notes/80-");
        refusals.forEach((rule, message) -> assertThatThrownBy(() -> apply(vtctld, BY_ID.replace(vindexes, rule), true))
                .hasMessageContaining(message));
        assertThatThrownBy(() -> apply(vtctld, "{}", false)).hasMessageContaining("needs \"sharded\": true");

        String byTwin = BY_ID.replace("\"column\": \"id\"", "\"column\": \"twin\"");
        String plan = "VEXPLAIN PLAN SELECT body FROM note WHERE twin = 4";
        apply(vtctld, byTwin, true);
        assertThat(run(notes, plan).getFirst()).contains("Scatter");
        apply(vtctld, byTwin, false);
        assertThat(run(notes, plan).getFirst()).contains("EqualUnique");
        assertThat(run(notes, "SELECT body FROM note WHERE twin = 4")).containsExactly("c");
    }

    private static void rulesRedirectACachedPlan(Vtctld vtctld, ServerAddress notes) {
        Consumer<String> route = target -> {
            var _ = vtctld.call()
                    .applyRoutingRules(ApplyRoutingRulesRequest.newBuilder()
                            .setRoutingRules(new RoutingRules(Map.of("notes.note", target)).toProto())
                            .build());
        };
        assertThat(run(notes, "SELECT COUNT(*) FROM note")).containsExactly("3");
        assertThatThrownBy(() -> route.accept("bank.nothing")).hasMessageContaining("doesn't exist");
        route.accept("bank.account");
        assertThat(run(notes, "SELECT COUNT(*) FROM note")).containsExactly("200");
    }

    private static void aSecondReplicaTurnsSemiSyncOn(LocalCluster cluster, Vtctld vtctld) {
        ReplicaSet shard = cluster.topology().shards().getFirst();
        TestServer.addReplica(shard, TabletType.REPLICA);
        LocalTablet second = TestServer.addReplica(shard, TabletType.RDONLY);
        for (Topodata.TabletType type : List.of(Topodata.TabletType.REPLICA, Topodata.TabletType.DRAINED)) {
            var _ = vtctld.call()
                    .changeTabletType(ChangeTabletTypeRequest.newBuilder()
                            .setTabletAlias(TopologyMessages.alias(second))
                            .setDbType(type)
                            .build());
            run(Bank.address(cluster.endpoints().mysql(), Bank.KEYSPACE), "UPDATE account SET balance = balance + 1");
            assertThat(TabletServerStatus.of(shard.primary()).isOn("rpl_semi_sync_source_status"))
                    .isEqualTo(type == Topodata.TabletType.REPLICA);
        }
    }
}
