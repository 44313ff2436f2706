package org.shardscope.client;

import io.vitess.proto.Topodata;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetTabletsRequest;

/** Reads a cluster's topology from vtctld. */
public final class VtctldTopology {
    private VtctldTopology() {}

    public static Topology read(Vtctld vtctld) throws ClusterException {
        Map<String, List<Topodata.Tablet>> tabletsByShard =
                vtctld.call(stub -> stub.getTablets(GetTabletsRequest.getDefaultInstance())).getTabletsList().stream()
                        .collect(Collectors.groupingBy(tablet -> tablet.getKeyspace() + "/" + tablet.getShard()));
        List<Keyspace> keyspaces = new ArrayList<>();
        for (var keyspace : vtctld.call(stub -> stub.getKeyspaces(GetKeyspacesRequest.getDefaultInstance()))
                .getKeyspacesList()) {
            keyspaces.add(keyspace(vtctld, keyspace.getName(), tabletsByShard));
        }
        keyspaces.sort(Comparator.comparing(Keyspace::name));
        return new Topology(keyspaces);
    }

    private static Keyspace keyspace(Vtctld vtctld, String name, Map<String, List<Topodata.Tablet>> tabletsByShard)
            throws ClusterException {
        var request =
                FindAllShardsInKeyspaceRequest.newBuilder().setKeyspace(name).build();
        List<Shard> shards = new ArrayList<>();
        new TreeMap<>(vtctld.call(stub -> stub.findAllShardsInKeyspace(request)).getShardsMap())
                .forEach((shardName, shard) -> {
                    List<Tablet> tablets = tabletsByShard.getOrDefault(name + "/" + shardName, List.of()).stream()
                            .map(VtctldTopology::tablet)
                            .sorted(Comparator.comparing(Tablet::alias))
                            .toList();
                    shards.add(new Shard(name, shardName, shard.getShard().getIsPrimaryServing(), tablets));
                });
        return new Keyspace(name, shards);
    }

    private static Tablet tablet(Topodata.Tablet tablet) {
        String alias = String.format(
                Locale.ROOT,
                "%s-%010d",
                tablet.getAlias().getCell(),
                Integer.toUnsignedLong(tablet.getAlias().getUid()));
        int port = tablet.getPortMapOrDefault("vt", 0);
        Optional<URI> http = port == 0 || tablet.getHostname().isEmpty()
                ? Optional.empty()
                : Optional.of(URI.create("http://" + new Endpoint(tablet.getHostname(), port, "", "").address()));
        return new Tablet(alias, type(tablet.getType()), http, tablet.getTagsMap());
    }

    private static TabletType type(Topodata.TabletType type) {
        return switch (type) {
            case PRIMARY -> TabletType.PRIMARY;
            case REPLICA -> TabletType.REPLICA;
            case RDONLY -> TabletType.RDONLY;
            case SPARE -> TabletType.SPARE;
            case EXPERIMENTAL -> TabletType.EXPERIMENTAL;
            case BACKUP -> TabletType.BACKUP;
            case RESTORE -> TabletType.RESTORE;
            case DRAINED -> TabletType.DRAINED;
            default -> TabletType.UNKNOWN;
        };
    }
}
