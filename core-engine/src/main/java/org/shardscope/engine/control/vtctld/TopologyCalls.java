package org.shardscope.engine.control.vtctld;

import io.vitess.proto.Topodata;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.control.message.SchemaMessages;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.control.topology.LearnerTablet;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.service.Build;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.server.ServerBinary;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.CreateKeyspaceRequest;
import vtctldata.Vtctldata.CreateKeyspaceResponse;
import vtctldata.Vtctldata.CreateShardRequest;
import vtctldata.Vtctldata.CreateShardResponse;
import vtctldata.Vtctldata.DeleteKeyspaceRequest;
import vtctldata.Vtctldata.DeleteKeyspaceResponse;
import vtctldata.Vtctldata.DeleteShardsRequest;
import vtctldata.Vtctldata.DeleteShardsResponse;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceResponse;
import vtctldata.Vtctldata.GetCellInfoNamesResponse;
import vtctldata.Vtctldata.GetKeyspaceResponse;
import vtctldata.Vtctldata.GetKeyspacesResponse;
import vtctldata.Vtctldata.GetSchemaRequest;
import vtctldata.Vtctldata.GetSchemaResponse;
import vtctldata.Vtctldata.GetShardRequest;
import vtctldata.Vtctldata.GetShardResponse;
import vtctldata.Vtctldata.GetTabletRequest;
import vtctldata.Vtctldata.GetTabletResponse;
import vtctldata.Vtctldata.GetTabletsRequest;
import vtctldata.Vtctldata.GetTabletsResponse;
import vtctldata.Vtctldata.GetVSchemaRequest;
import vtctldata.Vtctldata.GetVSchemaResponse;
import vtctldata.Vtctldata.GetVersionRequest;
import vtctldata.Vtctldata.GetVersionResponse;
import vtctlservice.VtctldGrpc;

/** vtctld's calls that read, create and delete keyspaces, shards and tablets. */
public record TopologyCalls(LocalTopology topology) {
    public void register(VtctldCalls calls) {
        calls.unary(
                VtctldGrpc.getGetCellInfoNamesMethod(),
                _ -> GetCellInfoNamesResponse.newBuilder()
                        .addNames(TabletAlias.CELL)
                        .build());
        calls.unary(VtctldGrpc.getGetKeyspacesMethod(), _ -> keyspaces());
        calls.unary(
                VtctldGrpc.getGetKeyspaceMethod(),
                request -> GetKeyspaceResponse.newBuilder()
                        .setKeyspace(keyspace(request.getKeyspace()))
                        .build());
        calls.unary(VtctldGrpc.getFindAllShardsInKeyspaceMethod(), this::shards);
        calls.unary(VtctldGrpc.getGetShardMethod(), this::shard);
        calls.unary(VtctldGrpc.getGetTabletsMethod(), this::tablets);
        calls.unary(VtctldGrpc.getGetTabletMethod(), this::tablet);
        calls.unary(VtctldGrpc.getGetVSchemaMethod(), this::vschema);
        calls.unary(VtctldGrpc.getGetSchemaMethod(), this::schema);
        calls.unary(VtctldGrpc.getGetVersionMethod(), this::version);
        calls.unary(VtctldGrpc.getCreateKeyspaceMethod(), this::createKeyspace);
        calls.unary(VtctldGrpc.getDeleteKeyspaceMethod(), this::deleteKeyspace);
        calls.unary(VtctldGrpc.getCreateShardMethod(), this::createShard);
        calls.unary(VtctldGrpc.getDeleteShardsMethod(), this::deleteShards);
    }

    private GetKeyspacesResponse keyspaces() {
        return GetKeyspacesResponse.newBuilder()
                .addAllKeyspaces(
                        topology.keyspaces().stream().map(this::keyspace).toList())
                .build();
    }

    private Vtctldata.Keyspace keyspace(String name) {
        return TopologyMessages.keyspace(
                topology.entry(name).name(),
                topology.throttling().of(name),
                topology.provisioning().isSemiSync(name));
    }

    private FindAllShardsInKeyspaceResponse shards(FindAllShardsInKeyspaceRequest request) {
        FindAllShardsInKeyspaceResponse.Builder response = FindAllShardsInKeyspaceResponse.newBuilder();
        topology.shards(request.getKeyspace())
                .forEach(shard -> response.putShards(shard.id().name(), describe(shard)));
        return response.build();
    }

    private GetShardResponse shard(GetShardRequest request) {
        ReplicaSet shard = topology.shard(new ShardId(request.getKeyspace(), request.getShardName()));
        return GetShardResponse.newBuilder().setShard(describe(shard)).build();
    }

    private GetTabletsResponse tablets(GetTabletsRequest request) {
        List<Topodata.Tablet> tablets = Stream.concat(select(request).map(this::describe), learners(request))
                .filter(tablet -> request.getTabletType() == Topodata.TabletType.UNKNOWN
                        || request.getTabletType() == tablet.getType())
                .toList();
        return GetTabletsResponse.newBuilder().addAllTablets(tablets).build();
    }

    private Stream<Topodata.Tablet> learners(GetTabletsRequest request) {
        return topology.learners().tablets().stream()
                .map(LearnerTablet::describe)
                .filter(learner -> request.getTabletAliasesCount() == 0
                        && (request.getCellsCount() == 0
                                || request.getCellsList().contains(TabletAlias.CELL))
                        && (request.getKeyspace().isEmpty()
                                || request.getKeyspace().equals(learner.getKeyspace()))
                        && (request.getShard().isEmpty() || request.getShard().equals(learner.getShard())));
    }

    private Stream<LocalTablet> select(GetTabletsRequest request) {
        if (request.getTabletAliasesCount() > 0) {
            return request.getTabletAliasesList().stream().map(topology::tablet);
        }
        if (request.getCellsCount() > 0 && !request.getCellsList().contains(TabletAlias.CELL)) {
            return Stream.empty();
        }
        if (request.getKeyspace().isEmpty()) {
            return topology.tablets().stream();
        }
        List<ReplicaSet> shards = request.getShard().isEmpty()
                ? topology.shards(request.getKeyspace())
                : List.of(topology.shard(new ShardId(request.getKeyspace(), request.getShard())));
        return shards.stream().flatMap(shard -> shard.tablets().stream());
    }

    private GetTabletResponse tablet(GetTabletRequest request) {
        return GetTabletResponse.newBuilder()
                .setTablet(describe(topology.tablet(request.getTabletAlias())))
                .build();
    }

    private GetVSchemaResponse vschema(GetVSchemaRequest request) {
        return GetVSchemaResponse.newBuilder()
                .setVSchema(topology.vschema(request.getKeyspace()).toProto())
                .build();
    }

    private GetSchemaResponse schema(GetSchemaRequest request) {
        LocalTablet tablet = topology.tablet(request.getTabletAlias());
        return GetSchemaResponse.newBuilder()
                .setSchema(SchemaMessages.read(tablet, request))
                .build();
    }

    private GetVersionResponse version(GetVersionRequest request) {
        ServerBinary binary = topology.tablet(request.getTabletAlias()).server().binary();
        return GetVersionResponse.newBuilder()
                .setVersion(Build.DESCRIPTION + " on " + binary)
                .build();
    }

    private CreateKeyspaceResponse createKeyspace(CreateKeyspaceRequest request) {
        if (request.getType() != Topodata.KeyspaceType.NORMAL) {
            throw new IllegalArgumentException("the local cluster has no snapshot keyspaces");
        }
        if (!request.getForce() || !topology.keyspaces().contains(request.getName())) {
            topology.provisioning().createKeyspace(request.getName(), wantsSemiSync(request.getDurabilityPolicy()));
        }
        return CreateKeyspaceResponse.newBuilder()
                .setKeyspace(keyspace(request.getName()))
                .build();
    }

    private static boolean wantsSemiSync(String durabilityPolicy) {
        return switch (durabilityPolicy) {
            case "", "none" -> false;
            case "semi_sync" -> true;
            default ->
                throw new IllegalArgumentException(
                        "the local cluster has the durability policies none and semi_sync, not " + durabilityPolicy);
        };
    }

    private DeleteKeyspaceResponse deleteKeyspace(DeleteKeyspaceRequest request) {
        int shards = topology.shards(request.getKeyspace()).size();
        if (shards > 0 && !request.getRecursive()) {
            throw new EngineException("The keyspace %s still has %d shard(s). Use recursive to delete them with it."
                    .formatted(request.getKeyspace(), shards));
        }
        topology.provisioning().deleteKeyspace(request.getKeyspace());
        return DeleteKeyspaceResponse.getDefaultInstance();
    }

    private CreateShardResponse createShard(CreateShardRequest request) {
        String name = request.getShardName();
        KeyRange.parse(name);
        ShardId id = new ShardId(request.getKeyspace(), name.contains("-") ? name.toLowerCase(Locale.ROOT) : name);
        if (request.getIncludeParent() && !topology.keyspaces().contains(id.keyspace())) {
            topology.provisioning().createKeyspace(id.keyspace(), false);
        }
        boolean kept = request.getForce() && topology.findShard(id).isPresent();
        ReplicaSet shard = kept ? topology.shard(id) : topology.provisioning().createShard(id);
        return CreateShardResponse.newBuilder()
                .setKeyspace(keyspace(id.keyspace()))
                .setShard(describe(shard))
                .setShardAlreadyExists(kept)
                .build();
    }

    private DeleteShardsResponse deleteShards(DeleteShardsRequest request) {
        List<ShardId> ids = request.getShardsList().stream()
                .map(shard -> topology.shard(new ShardId(shard.getKeyspace(), shard.getName()))
                        .id())
                .toList();
        for (ShardId id : ids) {
            if (topology.isServing(id) && !request.getEvenIfServing()) {
                throw new EngineException(
                        "The shard " + id + " is still serving. Use even_if_serving to delete it with its rows.");
            }
            if (!request.getRecursive()) {
                throw new EngineException(
                        "The shard " + id + " still has tablets. Use recursive to delete them with it.");
            }
        }
        topology.provisioning().deleteShards(ids);
        return DeleteShardsResponse.getDefaultInstance();
    }

    private Vtctldata.Shard describe(ReplicaSet shard) {
        return TopologyMessages.shard(shard, topology.isServing(shard.id()));
    }

    private Topodata.Tablet describe(LocalTablet tablet) {
        return TopologyMessages.tablet(topology.shard(tablet.spec().shard()), tablet);
    }
}
