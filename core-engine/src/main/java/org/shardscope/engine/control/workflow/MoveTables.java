package org.shardscope.engine.control.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.shardscope.engine.sql.Printer.identifier;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.TopologyChange;
import org.shardscope.engine.control.workflow.copy.Cascades;
import org.shardscope.engine.control.workflow.copy.Copyable;
import org.shardscope.engine.control.workflow.copy.Definitions;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.RoutedCopy;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;
import vschema.Vschema;
import vtctldata.Vtctldata.MoveTablesCreateRequest;

/** Moves tables to another keyspace. Routing rules send every name of such a table to the side that has the traffic. */
record MoveTables(LocalTopology topology, Blueprint blueprint) implements WorkflowProcedure {
    /** Checks all that can be checked before anything is made. */
    static Blueprint plan(LocalTopology topology, MoveTablesCreateRequest request, PrimaryConnections links) {
        Catalog catalog = topology.catalog();
        Keyspace from = catalog.keyspace(request.getSourceKeyspace());
        Keyspace to = catalog.keyspace(request.getTargetKeyspace());
        if (from.name().equals(to.name())) {
            throw new IllegalArgumentException("source_keyspace and target_keyspace are the same");
        }
        if (request.getSourceShardsCount() > 0
                || request.getNoRoutingRules()
                || !request.getExternalClusterName().isEmpty()
                || !request.getSourceTimeZone().isEmpty()) {
            throw SqlError.unsupported(
                    "source_shards, no_routing_rules, external_cluster_name or source_time_zone in MoveTables");
        }
        List<String> tables = Cascades.parentsFirst(MoveRules.chosen(from, request)).stream()
                .map(Table::name)
                .toList();
        new MoveRules(catalog, from, to, Set.copyOf(tables)).check();
        Blueprint.Side source = Blueprint.Side.of(from);
        for (String name : tables) {
            TableShape shape = Copyable.check(links, source.table(name), from.shards());
            TargetTables.requireReadableDefinition(links, shape, from.shards());
            TargetTables.requireUsable(links, shape, to.shards());
        }
        return new Blueprint(
                Blueprint.Kind.MOVE_TABLES,
                request.getWorkflow(),
                source,
                Blueprint.Side.of(to),
                tables,
                RowDestinations.of(catalog, List.of(from.name(), to.name()), tables),
                new Blueprint.Options(request.getDropForeignKeys(), ""));
    }

    @Override
    public Set<TableName> claims() {
        return blueprint.tables().stream()
                .flatMap(name -> Stream.of(
                        blueprint.source().table(name), blueprint.target().table(name)))
                .collect(Collectors.toSet());
    }

    @Override
    public List<Lane> lanes() {
        return List.of(new Lane(blueprint.source().ids(), blueprint.target().ids()));
    }

    @Override
    public void prepare(PrimaryConnections links) {
        topology.change(change -> route(change.vschema(blueprint.target().keyspace(), withSequences()), Set.of()));
        TargetTables.create(links, blueprint);
        topology.gateway().reloadSchema(blueprint.target().keyspace());
    }

    /** The target's VSchema, where each table that had a sequence still has one. */
    private VSchema withSequences() {
        Vschema.Keyspace.Builder vschema = topology.vschema(blueprint.target().keyspace()).toProto().toBuilder();
        for (String name : blueprint.tables()) {
            Table from = table(blueprint.source().keyspace(), name);
            TableRule.AutoIncrement ids = from.autoIncrement();
            if (ids != null && table(blueprint.target().keyspace(), name).autoIncrement() == null) {
                vschema.putTables(
                        name,
                        vschema.getTablesOrDefault(name, Vschema.Table.getDefaultInstance()).toBuilder()
                                .setAutoIncrement(Vschema.AutoIncrement.newBuilder()
                                        .setColumn(ids.column())
                                        .setSequence(sequenceOf(from, ids).toString()))
                                .build());
            }
        }
        return VSchema.of(vschema.build());
    }

    @Override
    public List<TableCopy> copies(PrimaryConnections links, Lane lane) {
        RowDestinations.requireUnchanged(topology.catalog(), blueprint);
        List<TableCopy> copies = new ArrayList<>();
        for (String name : blueprint.tables()) {
            Table from = table(lane.from().getFirst().keyspace(), name);
            Table to = table(lane.to().getFirst().keyspace(), name);
            copies.add(new RoutedCopy(
                    TableShape.read(
                            links.to(from.shards().getFirst()),
                            new TableName(from.keyspace().name(), name)),
                    new RoutedCopy.End(from, from.shards()),
                    new RoutedCopy.End(to, to.shards()),
                    topology.catalog().server()));
        }
        return copies;
    }

    @Override
    public void route(TopologyChange change, Set<TabletType> switched) {
        Map<String, String> rules =
                new LinkedHashMap<>(topology.catalog().routingRules().targets());
        for (String name : blueprint.tables()) {
            for (TabletType type : EnumSet.copyOf(WorkflowState.ALL_TRAFFIC)) {
                namesOf(name, type)
                        .forEach(from -> rules.put(
                                from, blueprint.from(switched.contains(type)).keyspace() + "." + name));
            }
        }
        change.routingRules(new RoutingRules(rules));
    }

    /** A name with no keyspace is left alone if a third keyspace has a table of that name, unless a rule has taken it. */
    private Stream<String> namesOf(String table, TabletType type) {
        String suffix = type == TabletType.PRIMARY ? "" : "@" + type.lowerCase();
        String taken = topology.catalog().routingRules().targets().getOrDefault(table, "");
        boolean shared = blueprint.keyspaces().stream().noneMatch(keyspace -> taken.equals(keyspace + "." + table))
                && topology.catalog().keyspaces().stream()
                        .anyMatch(other -> !blueprint.keyspaces().contains(other.name())
                                && requireNonNull(other.schema()).tables().containsKey(table));
        return Stream.concat(
                        Stream.of("").filter(_ -> !shared),
                        blueprint.keyspaces().stream().sorted().map(keyspace -> keyspace + "."))
                .map(prefix -> prefix + table + suffix);
    }

    @Override
    public void requireWritesOn(Blueprint.Side side) {
        for (String name : blueprint.tables()) {
            for (String keyspace : blueprint.keyspaces()) {
                if (!topology.catalog()
                        .findTable(keyspace, name, TabletType.PRIMARY)
                        .keyspace()
                        .name()
                        .equals(side.keyspace())) {
                    throw new EngineException(
                            "The routing rules no longer send %s.%s to %s.".formatted(keyspace, name, side.keyspace()));
                }
            }
        }
    }

    /** Moves a sequence that is new to a table past the ids that the table has used. */
    @Override
    public void beforeWritesSwitch(PrimaryConnections links, boolean held) {
        for (String name : blueprint.tables()) {
            Table from = table(blueprint.source().keyspace(), name);
            Table to = table(blueprint.target().keyspace(), name);
            TableRule.AutoIncrement ids = to.autoIncrement();
            TableRule.AutoIncrement oldIds = from.autoIncrement();
            if (ids == null || (oldIds != null && sequenceOf(from, oldIds).equals(sequenceOf(to, ids)))) {
                continue;
            }
            Table sequence = sequenceOf(to, ids);
            String advance =
                    "INSERT INTO %s (id, next_id, cache) VALUES (0, %2$s, 1000) ON DUPLICATE KEY UPDATE next_id = GREATEST(next_id, %2$s)"
                            .formatted(identifier(sequence.name()), nextId(links, from, ids.column()));
            if (held) {
                links.to(sequence.shards().getFirst()).update(advance);
            } else {
                // This way the gateway also drops the ids that it had reserved.
                try (GatewaySession session =
                        topology.gateway().openSession(sequence.keyspace().name())) {
                    session.execute(advance);
                }
            }
        }
    }

    private BigInteger nextId(PrimaryConnections links, Table table, String column) {
        TableName name = blueprint.source().table(table.name());
        BigInteger next = Definitions.counter(
                links,
                table.shards().stream()
                        .map(shard -> new Definitions.Located(shard, name))
                        .toList());
        for (ShardId shard : table.shards()) {
            String highest = links.to(shard)
                    .query("SELECT MAX(%s) FROM %s".formatted(identifier(column), identifier(table.name())))
                    .getFirst()
                    .text(0);
            next = next.max(new BigDecimal(requireNonNullElse(highest, "0"))
                    .toBigInteger()
                    .add(BigInteger.ONE));
        }
        return next;
    }

    @Override
    public void end(PrimaryConnections links, boolean completed, EndOptions ending) {
        Blueprint.Side idle = blueprint.to(completed);
        if (!ending.keepData()) {
            for (ShardId shard : idle.ids()) {
                blueprint.tables().forEach(name -> retire(links.to(shard), idle.table(name), ending.renameTables()));
            }
            topology.gateway().reloadSchema(idle.keyspace());
        }
        topology.change(change -> {
            if (!ending.keepData()
                    && (completed || !topology.vschema(idle.keyspace()).sharded())) {
                Vschema.Keyspace.Builder vschema = topology.vschema(idle.keyspace()).toProto().toBuilder();
                blueprint.tables().forEach(vschema::removeTables);
                change.vschema(idle.keyspace(), VSchema.of(vschema.build()));
            }
            if (!ending.keepRoutingRules()) {
                Map<String, String> rules =
                        new LinkedHashMap<>(topology.catalog().routingRules().targets());
                blueprint
                        .tables()
                        .forEach(name -> WorkflowState.ALL_TRAFFIC.forEach(
                                type -> namesOf(name, type).forEach(rules::remove)));
                change.routingRules(new RoutingRules(rules));
            }
        });
    }

    private static void retire(ServerConnection server, TableName table, boolean rename) {
        if (TableShape.find(server, table).isPresent()) {
            String name = identifier(table.name());
            server.update(
                    rename
                            ? "RENAME TABLE " + name + " TO " + identifier("_" + table.name() + "_old")
                            : "DROP TABLE " + name);
        }
    }

    private Table sequenceOf(Table table, TableRule.AutoIncrement ids) {
        return topology.catalog().resolve(ids.sequence(), table.keyspace());
    }

    private Table table(String keyspace, String name) {
        return requireNonNull(topology.catalog().keyspace(keyspace).findTable(name));
    }
}
