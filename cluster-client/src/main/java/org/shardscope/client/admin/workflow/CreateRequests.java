package org.shardscope.client.admin.workflow;

import tabletmanagerdata.Tabletmanagerdata.TabletSelectionPreference;
import vschema.Vschema;
import vtctldata.Vtctldata.LookupVindexCreateRequest;
import vtctldata.Vtctldata.MoveTablesCreateRequest;
import vtctldata.Vtctldata.ReshardCreateRequest;
import vtctldata.Vtctldata.ShardedAutoIncrementHandling;
import vtctldata.Vtctldata.WorkflowOptions;

/** The requests that create workflows. */
final class CreateRequests {
    private CreateRequests() {}

    static ReshardCreateRequest of(NewWorkflow.Reshard reshard) {
        return ReshardCreateRequest.newBuilder()
                .setKeyspace(reshard.keyspace())
                .setWorkflow(reshard.name())
                .addAllSourceShards(reshard.sources())
                .addAllTargetShards(reshard.targets())
                .addAllCells(reshard.options().cells())
                .addAllTabletTypes(Workflows.wire(reshard.options().tablets()))
                .setOnDdl(reshard.options().onDdl().name())
                .setDeferSecondaryKeys(true)
                .setTabletSelectionPreference(TabletSelectionPreference.INORDER)
                .setAutoStart(true)
                .build();
    }

    /** Vitess 19 keeps AUTO_INCREMENT whatever it is told. The groundwork's sequences make that harmless. */
    static MoveTablesCreateRequest of(NewWorkflow.MoveTables move) {
        return MoveTablesCreateRequest.newBuilder()
                .setTargetKeyspace(move.keyspace())
                .setWorkflow(move.name())
                .setSourceKeyspace(move.sourceKeyspace())
                .addAllIncludeTables(move.tables())
                .addAllCells(move.options().cells())
                .addAllTabletTypes(Workflows.wire(move.options().tablets()))
                .setOnDdl(move.options().onDdl().name())
                .setDeferSecondaryKeys(true)
                .setWorkflowOptions(WorkflowOptions.newBuilder()
                        .setShardedAutoIncrementHandling(ShardedAutoIncrementHandling.REMOVE))
                .setTabletSelectionPreference(TabletSelectionPreference.INORDER)
                .setAutoStart(true)
                .build();
    }

    /** The lookup table's own vindex is left unnamed, so that the cluster picks one for the column's type. */
    static LookupVindexCreateRequest of(NewWorkflow.LookupVindex lookup) {
        NewWorkflow.Column column = lookup.column();
        Vschema.Vindex vindex = Vschema.Vindex.newBuilder()
                .setType(lookup.unique() ? "consistent_lookup_unique" : "consistent_lookup")
                .setOwner(column.table())
                .putParams("table", lookup.keyspace() + "." + lookup.name())
                .putParams("from", column.name())
                .putParams("to", "keyspace_id")
                .putParams("ignore_nulls", "true")
                .build();
        return LookupVindexCreateRequest.newBuilder()
                .setKeyspace(column.keyspace())
                .setWorkflow(lookup.name())
                .setVindex(Vschema.Keyspace.newBuilder()
                        .putVindexes(lookup.name(), vindex)
                        .putTables(column.table(), indexed(column, lookup.name()))
                        .putTables(lookup.name(), indexed(column, "")))
                .setContinueAfterCopyWithOwner(true)
                .addAllCells(lookup.options().cells())
                .addAllTabletTypes(Workflows.wire(lookup.options().tablets()))
                .setTabletSelectionPreference(TabletSelectionPreference.INORDER)
                .build();
    }

    private static Vschema.Table indexed(NewWorkflow.Column column, String vindex) {
        return Vschema.Table.newBuilder()
                .addColumnVindexes(
                        Vschema.ColumnVindex.newBuilder().setName(vindex).addColumns(column.name()))
                .build();
    }
}
