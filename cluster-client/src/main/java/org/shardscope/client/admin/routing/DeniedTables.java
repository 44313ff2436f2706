package org.shardscope.client.admin.routing;

import io.vitess.proto.Topodata;
import io.vitess.proto.Topodata.Shard.TabletControl;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.TabletType;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.RefreshStateByShardRequest;
import vtctldata.Vtctldata.SetShardTabletControlRequest;

/** Reads and changes the tables that shards refuse queries for. */
public final class DeniedTables {
    private final ClusterClient client;

    public DeniedTables(ClusterClient client) {
        this.client = client;
    }

    public List<DeniedTable> of(String keyspace) throws ClusterException {
        Map<DeniedTable, List<String>> shardsOf = new LinkedHashMap<>();
        shards(keyspace).forEach((name, shard) -> {
            for (TabletControl control : shard.getShard().getTabletControlsList()) {
                TabletType type = TabletType.of(control.getTabletType());
                control.getDeniedTablesList()
                        .forEach(table -> shardsOf.computeIfAbsent(
                                        new DeniedTable(new RoutedName(keyspace, table), type, List.of()),
                                        _ -> new ArrayList<>())
                                .add(name));
            }
        });
        return shardsOf.entrySet().stream()
                .map(each -> new DeniedTable(each.getKey().name(), each.getKey().type(), List.copyOf(each.getValue())))
                .toList();
    }

    private Map<String, Vtctldata.Shard> shards(String keyspace) throws ClusterException {
        var request = FindAllShardsInKeyspaceRequest.newBuilder()
                .setKeyspace(keyspace)
                .build();
        return new TreeMap<>(client.vtctld()
                .call(stub -> stub.findAllShardsInKeyspace(request))
                .getShardsMap());
    }

    /** Has the primaries of these shards refuse the table. */
    public void deny(RoutedName name, List<String> shards) throws ClusterException {
        Map<String, Vtctldata.Shard> records = shards(name.keyspace());
        for (String shard : shards) {
            // Vitess 19 refuses to deny a table twice.
            if (controls(records, shard, name, TabletType.PRIMARY).isEmpty()) {
                send(request(name, shard, Topodata.TabletType.PRIMARY).addDeniedTables(name.table()));
            }
        }
        refresh(name.keyspace(), shards);
    }

    public void allow(DeniedTable denied) throws ClusterException {
        RoutedName name = denied.name();
        Map<String, Vtctldata.Shard> records = shards(name.keyspace());
        for (String shard : denied.shards()) {
            for (TabletControl control : controls(records, shard, name, denied.type())) {
                var request = request(name, shard, control.getTabletType()).addAllCells(control.getCellsList());
                send(request.clone().addDeniedTables(name.table()).setRemove(true));
                // For the other types Vitess removes the whole list. An empty one would stop the tablets serving.
                List<String> others = control.getDeniedTablesList().stream()
                        .filter(table -> !table.equals(name.table()))
                        .toList();
                if (denied.type() != TabletType.PRIMARY && !others.isEmpty()) {
                    send(request.addAllDeniedTables(others));
                }
            }
        }
        refresh(name.keyspace(), denied.shards());
    }

    private static List<TabletControl> controls(
            Map<String, Vtctldata.Shard> records, String shard, RoutedName name, TabletType type) {
        return records
                .getOrDefault(shard, Vtctldata.Shard.getDefaultInstance())
                .getShard()
                .getTabletControlsList()
                .stream()
                .filter(control -> control.getTabletType().name().equals(type.name())
                        && control.getDeniedTablesList().contains(name.table()))
                .toList();
    }

    private static SetShardTabletControlRequest.Builder request(
            RoutedName name, String shard, Topodata.TabletType type) {
        return SetShardTabletControlRequest.newBuilder()
                .setKeyspace(name.keyspace())
                .setShard(shard)
                .setTabletType(type);
    }

    private void send(SetShardTabletControlRequest.Builder request) throws ClusterException {
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.setShardTabletControl(request.build()));
    }

    /** Tablets do not watch their shard's record. */
    private void refresh(String keyspace, List<String> shards) throws ClusterException {
        List<String> missed = new ArrayList<>();
        for (String shard : shards) {
            var request = RefreshStateByShardRequest.newBuilder()
                    .setKeyspace(keyspace)
                    .setShard(shard)
                    .build();
            var reply = client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.refreshStateByShard(request));
            if (reply.getIsPartialRefresh()) {
                missed.add(shard + ": " + reply.getPartialRefreshDetails().strip());
            }
        }
        if (!missed.isEmpty()) {
            throw new ClusterException(
                    "The change is recorded, but some tablets have not heard of it. " + String.join(" ", missed));
        }
    }
}
