package org.shardscope.client;

import io.vitess.proto.Topodata;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.GetCellInfoNamesRequest;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetTabletsRequest;

/** Reads a cluster's topology from vtctld. */
public final class VtctldTopology {
    private final Map<String, List<Topodata.Tablet>> tabletsByShard;
    private final List<String> unreadCells;

    private VtctldTopology(List<Topodata.Tablet> tablets, List<String> unreadCells) {
        tabletsByShard = tablets.stream()
                .collect(Collectors.groupingBy(tablet -> tablet.getKeyspace() + "/" + tablet.getShard()));
        this.unreadCells = unreadCells;
    }

    public static Topology read(Vtctld vtctld) throws ClusterException {
        VtctldTopology listed = listTablets(vtctld);
        List<Keyspace> keyspaces = new ArrayList<>();
        for (var keyspace : vtctld.call(stub -> stub.getKeyspaces(GetKeyspacesRequest.getDefaultInstance()))
                .getKeyspacesList()) {
            var request = FindAllShardsInKeyspaceRequest.newBuilder()
                    .setKeyspace(keyspace.getName())
                    .build();
            List<Shard> shards = new ArrayList<>();
            new TreeMap<>(vtctld.call(stub -> stub.findAllShardsInKeyspace(request))
                            .getShardsMap())
                    .forEach((name, shard) -> shards.add(listed.shard(keyspace.getName(), name, shard.getShard())));
            keyspaces.add(new Keyspace(keyspace.getName(), shards));
        }
        keyspaces.sort(Comparator.comparing(Keyspace::name));
        return new Topology(keyspaces, listed.unreadCells);
    }

    /** Cell by cell, since for all at once vtctld either fails or leaves out a cell without a word. */
    private static VtctldTopology listTablets(Vtctld vtctld) throws ClusterException {
        List<String> cells = cells(vtctld);
        FanOut<String, List<Topodata.Tablet>> byCell =
                FanOut.ask(cells.size() > 1 ? cells : List.of(), cell -> tablets(vtctld, List.of(cell)));
        if (byCell.answers().isEmpty() || Thread.currentThread().isInterrupted()) {
            return new VtctldTopology(tablets(vtctld, List.of()), List.of());
        }
        return new VtctldTopology(
                byCell.answers().values().stream().flatMap(List::stream).toList(),
                List.copyOf(byCell.failures().keySet()));
    }

    private static List<String> cells(Vtctld vtctld) throws ClusterException {
        return Vtctld.<List<String>>ifOffered(
                        () -> vtctld.call(stub -> stub.getCellInfoNames(GetCellInfoNamesRequest.getDefaultInstance()))
                                .getNamesList())
                .orElse(List.of());
    }

    private static List<Topodata.Tablet> tablets(Vtctld vtctld, List<String> cells) throws ClusterException {
        var request = GetTabletsRequest.newBuilder()
                .addAllCells(cells)
                .setStrict(true)
                .build();
        return vtctld.call(stub -> stub.getTablets(request)).getTabletsList();
    }

    /** A deposed primary's record may still call it one. The newest term counts, also if only the shard's record has it. */
    private Shard shard(String keyspace, String name, Topodata.Shard stored) {
        List<Topodata.Tablet> listed = new ArrayList<>(tabletsByShard.getOrDefault(keyspace + "/" + name, List.of()));
        if (unreadCells.contains(stored.getPrimaryAlias().getCell())) {
            listed.add(Topodata.Tablet.newBuilder()
                    .setAlias(stored.getPrimaryAlias())
                    .setType(Topodata.TabletType.PRIMARY)
                    .setPrimaryTermStartTime(stored.getPrimaryTermStartTime())
                    .build());
        }
        Optional<Topodata.Tablet> primary = listed.stream()
                .filter(tablet -> tablet.getType() == Topodata.TabletType.PRIMARY)
                .max(Comparator.comparing(
                        tablet -> Wire.instant(tablet.getPrimaryTermStartTime()).orElse(Instant.EPOCH)));
        return new Shard(
                keyspace,
                name,
                stored.getIsPrimaryServing(),
                listed.stream()
                        .map(tablet ->
                                tablet.getType() == Topodata.TabletType.PRIMARY && !primary.equals(Optional.of(tablet))
                                        ? tablet(tablet).as(TabletType.UNKNOWN)
                                        : tablet(tablet))
                        .sorted(Comparator.comparing(Tablet::alias))
                        .toList());
    }

    private static Tablet tablet(Topodata.Tablet tablet) {

        int port = tablet.getPortMapOrDefault("vt", 0);
        Optional<URI> http = port == 0 || tablet.getHostname().isEmpty()
                ? Optional.empty()
                : Optional.of(URI.create("http://" + new Endpoint(tablet.getHostname(), port, "", "").address()));
        return new Tablet(Wire.alias(tablet.getAlias()), TabletType.of(tablet.getType()), http, tablet.getTagsMap());
    }
}
