package org.shardscope.engine.control.vtctld;

import io.vitess.proto.Topodata;
import java.time.Duration;
import java.util.List;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaAlteration;
import org.shardscope.engine.control.message.ThrottlerMessages;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.gateway.shard.TrafficHold;
import org.shardscope.engine.sql.AlterVSchema;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.value.SqlError;
import vtctldata.Vtctldata.ApplyRoutingRulesRequest;
import vtctldata.Vtctldata.ApplyRoutingRulesResponse;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.ApplyVSchemaResponse;
import vtctldata.Vtctldata.GetRoutingRulesResponse;
import vtctldata.Vtctldata.GetSrvKeyspacesRequest;
import vtctldata.Vtctldata.GetSrvKeyspacesResponse;
import vtctlservice.VtctldGrpc;

/** vtctld's calls about where statements go: VSchemas, routing rules and serving shards. */
public record RoutingCalls(LocalTopology topology) {
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(3);

    public void register(VtctldCalls calls) {
        calls.unary(VtctldGrpc.getApplyVSchemaMethod(), this::applyVSchema);
        calls.unary(
                VtctldGrpc.getGetRoutingRulesMethod(),
                _ -> GetRoutingRulesResponse.newBuilder()
                        .setRoutingRules(topology.catalog().routingRules().toProto())
                        .build());
        calls.unary(VtctldGrpc.getApplyRoutingRulesMethod(), this::applyRules);
        calls.unary(VtctldGrpc.getGetSrvKeyspacesMethod(), this::servingShards);
    }

    private ApplyVSchemaResponse applyVSchema(ApplyVSchemaRequest request) {
        if (request.getSql().isEmpty() != request.hasVSchema()) {
            throw new IllegalArgumentException("give either the whole VSchema in v_schema, or an ALTER VSCHEMA in sql");
        }
        VSchema vschema = topology.keyspaceChanges()
                .changeVSchema(
                        request.getKeyspace(),
                        before -> request.hasVSchema()
                                ? VSchema.of(request.getVSchema())
                                : altered(before, request.getSql()),
                        request.getDryRun());
        return ApplyVSchemaResponse.newBuilder().setVSchema(vschema.toProto()).build();
    }

    private static VSchema altered(VSchema before, String sql) {
        try {
            if (Parser.parse(sql) instanceof AlterVSchema statement) {
                return VSchemaAlteration.apply(before, statement);
            }
        } catch (SqlError e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        throw new IllegalArgumentException("sql must be an ALTER VSCHEMA");
    }

    private ApplyRoutingRulesResponse applyRules(ApplyRoutingRulesRequest request) {
        RoutingRules rules = RoutingRules.of(request.getRoutingRules());
        Catalog catalog = topology.catalog();
        Catalog unrouted = new Catalog(catalog.server(), catalog.keyspaces(), RoutingRules.NONE);
        rules.targets().forEach((from, target) -> {
            try {
                if (!target.isEmpty()
                        && unrouted.resolve(target, catalog.keyspaces().getFirst())
                                        .schema()
                                == null) {
                    throw new IllegalArgumentException(
                            "the rule for %s leads to %s, which does not exist".formatted(from, target));
                }
            } catch (SqlError e) {
                throw new IllegalArgumentException("the rule for " + from + " leads nowhere: " + e.getMessage(), e);
            }
        });
        try (TrafficHold _ = hold(topology.keyspaces())) {
            topology.change(change -> change.routingRules(rules));
        }
        return ApplyRoutingRulesResponse.getDefaultInstance();
    }

    private TrafficHold hold(List<String> keyspaces) {
        return topology.gateway().hold(TrafficHold.Scope.of(keyspaces), DRAIN_LIMIT, TrafficHold.Stragglers.WIN);
    }

    private GetSrvKeyspacesResponse servingShards(GetSrvKeyspacesRequest request) {
        Keyspace keyspace = topology.catalog()
                .findKeyspace(topology.entry(request.getKeyspace()).name());
        GetSrvKeyspacesResponse.Builder response = GetSrvKeyspacesResponse.newBuilder();
        if (keyspace == null
                || (request.getCellsCount() > 0 && !request.getCellsList().contains(TabletAlias.CELL))) {
            return response.build();
        }
        Topodata.SrvKeyspace.Builder served = Topodata.SrvKeyspace.newBuilder()
                .setThrottlerConfig(
                        ThrottlerMessages.config(topology.throttling().of(keyspace.name())));
        for (Topodata.TabletType type :
                List.of(Topodata.TabletType.PRIMARY, Topodata.TabletType.REPLICA, Topodata.TabletType.RDONLY)) {
            Topodata.SrvKeyspace.KeyspacePartition.Builder partition =
                    served.addPartitionsBuilder().setServedType(type);
            for (ShardId shard : keyspace.shards()) {
                Topodata.ShardReference.Builder reference =
                        partition.addShardReferencesBuilder().setName(shard.name());
                if (TopologyMessages.hasKeyRange(shard)) {
                    reference.setKeyRange(TopologyMessages.keyRange(shard));
                }
            }
        }
        return response.putSrvKeyspaces(TabletAlias.CELL, served.build()).build();
    }
}
