package org.shardscope.engine.control;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import io.vitess.proto.Topodata;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.tablet.Build;
import org.shardscope.engine.tablet.CheckResult;
import org.shardscope.engine.tablet.CheckResult.Scope;
import org.shardscope.engine.tablet.ReplicaSet;
import org.shardscope.engine.tablet.Tablet;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.Throttler;
import org.shardscope.engine.value.SqlError;
import vtctldata.Vtctldata.CheckThrottlerRequest;
import vtctldata.Vtctldata.CheckThrottlerResponse;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceResponse;
import vtctldata.Vtctldata.GetCellInfoNamesRequest;
import vtctldata.Vtctldata.GetCellInfoNamesResponse;
import vtctldata.Vtctldata.GetKeyspaceRequest;
import vtctldata.Vtctldata.GetKeyspaceResponse;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetKeyspacesResponse;
import vtctldata.Vtctldata.GetSchemaRequest;
import vtctldata.Vtctldata.GetSchemaResponse;
import vtctldata.Vtctldata.GetShardRequest;
import vtctldata.Vtctldata.GetShardResponse;
import vtctldata.Vtctldata.GetTabletRequest;
import vtctldata.Vtctldata.GetTabletResponse;
import vtctldata.Vtctldata.GetTabletsRequest;
import vtctldata.Vtctldata.GetTabletsResponse;
import vtctldata.Vtctldata.GetThrottlerStatusRequest;
import vtctldata.Vtctldata.GetThrottlerStatusResponse;
import vtctldata.Vtctldata.GetVSchemaRequest;
import vtctldata.Vtctldata.GetVSchemaResponse;
import vtctldata.Vtctldata.GetVersionRequest;
import vtctldata.Vtctldata.GetVersionResponse;
import vtctlservice.VtctldGrpc;

/** The calls of {@code vtctlservice.Vtctld} that the local cluster answers. The others are UNIMPLEMENTED. */
final class VtctldService extends VtctldGrpc.VtctldImplBase {
    private final Future<Topology> started;

    VtctldService(Future<Topology> started) {
        this.started = started;
    }

    @Override
    public void getCellInfoNames(GetCellInfoNamesRequest request, StreamObserver<GetCellInfoNamesResponse> reply) {
        answer(
                reply,
                () -> GetCellInfoNamesResponse.newBuilder()
                        .addNames(TabletAlias.CELL)
                        .build());
    }

    @Override
    public void getKeyspaces(GetKeyspacesRequest request, StreamObserver<GetKeyspacesResponse> reply) {
        answer(reply, () -> {
            GetKeyspacesResponse.Builder response = GetKeyspacesResponse.newBuilder();
            topology()
                    .catalog()
                    .get()
                    .keyspaces()
                    .forEach(keyspace -> response.addKeyspaces(TopologyMessages.keyspace(keyspace.name())));
            return response.build();
        });
    }

    @Override
    public void getKeyspace(GetKeyspaceRequest request, StreamObserver<GetKeyspaceResponse> reply) {
        answer(reply, () -> {
            String name = keyspace(request.getKeyspace()).name();
            return GetKeyspaceResponse.newBuilder()
                    .setKeyspace(TopologyMessages.keyspace(name))
                    .build();
        });
    }

    @Override
    public void findAllShardsInKeyspace(
            FindAllShardsInKeyspaceRequest request, StreamObserver<FindAllShardsInKeyspaceResponse> reply) {
        answer(reply, () -> {
            FindAllShardsInKeyspaceResponse.Builder response = FindAllShardsInKeyspaceResponse.newBuilder();
            keyspace(request.getKeyspace())
                    .shards()
                    .forEach(id -> response.putShards(id.name(), TopologyMessages.shard(shard(id))));
            return response.build();
        });
    }

    @Override
    public void getShard(GetShardRequest request, StreamObserver<GetShardResponse> reply) {
        answer(reply, () -> {
            ReplicaSet shard = shard(new ShardId(request.getKeyspace(), request.getShardName()));
            return GetShardResponse.newBuilder()
                    .setShard(TopologyMessages.shard(shard))
                    .build();
        });
    }

    @Override
    public void getTablets(GetTabletsRequest request, StreamObserver<GetTabletsResponse> reply) {
        answer(reply, () -> {
            List<Topodata.Tablet> tablets = select(request)
                    .map(this::describe)
                    .filter(tablet -> request.getTabletType() == Topodata.TabletType.UNKNOWN
                            || request.getTabletType() == tablet.getType())
                    .toList();
            return GetTabletsResponse.newBuilder().addAllTablets(tablets).build();
        });
    }

    private Stream<Tablet> select(GetTabletsRequest request) {
        if (request.getTabletAliasesCount() > 0) {
            return request.getTabletAliasesList().stream().map(this::tablet);
        }
        if (request.getCellsCount() > 0 && !request.getCellsList().contains(TabletAlias.CELL)) {
            return Stream.empty();
        }
        if (request.getKeyspace().isEmpty()) {
            return topology().tablets().stream();
        }
        List<ShardId> shards = request.getShard().isEmpty()
                ? keyspace(request.getKeyspace()).shards()
                : List.of(new ShardId(request.getKeyspace(), request.getShard()));
        return shards.stream().flatMap(id -> shard(id).tablets().stream());
    }

    @Override
    public void getTablet(GetTabletRequest request, StreamObserver<GetTabletResponse> reply) {
        answer(reply, () -> {
            Topodata.Tablet tablet = describe(tablet(request.getTabletAlias()));
            return GetTabletResponse.newBuilder().setTablet(tablet).build();
        });
    }

    @Override
    public void getVSchema(GetVSchemaRequest request, StreamObserver<GetVSchemaResponse> reply) {
        answer(reply, () -> {
            Keyspace keyspace = keyspace(request.getKeyspace());
            return GetVSchemaResponse.newBuilder()
                    .setVSchema(keyspace.vschema().toProto())
                    .build();
        });
    }

    @Override
    public void getSchema(GetSchemaRequest request, StreamObserver<GetSchemaResponse> reply) {
        answer(reply, () -> {
            Tablet tablet = tablet(request.getTabletAlias());
            return GetSchemaResponse.newBuilder()
                    .setSchema(SchemaMessages.read(tablet, request))
                    .build();
        });
    }

    @Override
    public void checkThrottler(CheckThrottlerRequest request, StreamObserver<CheckThrottlerResponse> reply) {
        answer(reply, () -> {
            Throttler throttler = tablet(request.getTabletAlias()).throttler();
            CheckResult result =
                    throttler.check(request.getAppName(), scope(request.getScope()), List.of(Throttler.LAG));
            return CheckThrottlerResponse.newBuilder()
                    .setTabletAlias(request.getTabletAlias())
                    .setCheck(ThrottlerMessages.check(result))
                    .build();
        });
    }

    @Override
    public void getThrottlerStatus(
            GetThrottlerStatusRequest request, StreamObserver<GetThrottlerStatusResponse> reply) {
        answer(reply, () -> {
            Tablet tablet = tablet(request.getTabletAlias());
            return GetThrottlerStatusResponse.newBuilder()
                    .setStatus(ThrottlerMessages.status(tablet))
                    .build();
        });
    }

    @Override
    public void getVersion(GetVersionRequest request, StreamObserver<GetVersionResponse> reply) {
        answer(reply, () -> {
            String version = Build.DESCRIPTION + " on "
                    + tablet(request.getTabletAlias()).server().binary();
            return GetVersionResponse.newBuilder().setVersion(version).build();
        });
    }

    private Topology topology() {
        if (!started.isDone()) {
            throw Status.UNAVAILABLE.withDescription("the cluster is starting").asRuntimeException();
        }
        return started.resultNow();
    }

    private static Scope scope(String name) {
        return switch (name) {
            case "self" -> Scope.SELF;
            case "shard", "" -> Scope.SHARD;
            default ->
                throw Status.INVALID_ARGUMENT
                        .withDescription("the scope is 'self' or 'shard', not '" + name + "'")
                        .asRuntimeException();
        };
    }

    private Keyspace keyspace(String name) {
        Keyspace keyspace = topology().catalog().get().findKeyspace(name);
        if (keyspace == null) {
            throw missing("keyspace " + name);
        }
        return keyspace;
    }

    private ReplicaSet shard(ShardId id) {
        return topology().shards().stream()
                .filter(shard -> shard.id().equals(id))
                .findFirst()
                .orElseThrow(() -> missing("shard " + id));
    }

    private Tablet tablet(Topodata.TabletAlias alias) {
        return topology().tablets().stream()
                .filter(tablet -> TopologyMessages.alias(tablet).equals(alias))
                .findFirst()
                .orElseThrow(() -> missing("tablet " + alias.getCell() + "-" + alias.getUid()));
    }

    private Topodata.Tablet describe(Tablet tablet) {
        return TopologyMessages.tablet(shard(tablet.spec().shard()), tablet);
    }

    /** Vitess's clients know a missing thing by this code and these first words. */
    private static StatusRuntimeException missing(String what) {
        return Status.UNKNOWN.withDescription("node doesn't exist: " + what).asRuntimeException();
    }

    private static <T> void answer(StreamObserver<T> reply, Supplier<T> response) {
        try {
            reply.onNext(response.get());
            reply.onCompleted();
        } catch (StatusRuntimeException e) {
            reply.onError(e);
        } catch (PatternSyntaxException e) {
            reply.onError(
                    Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException());
        } catch (SqlError e) {
            reply.onError(Status.UNAVAILABLE.withDescription(e.getMessage()).asRuntimeException());
        }
    }
}
