package org.shardscope.engine.control.workflow;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.TopologyChange;
import org.shardscope.engine.control.workflow.copy.Cascades;
import org.shardscope.engine.control.workflow.copy.Copyable;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.RoutedCopy;
import org.shardscope.engine.control.workflow.copy.TableClaims;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Row;
import vtctldata.Vtctldata.ReshardCreateRequest;

/** Moves all of a keyspace's rows from some shards to others that cover the same keyspace ids. */
record Reshard(LocalTopology topology, Blueprint blueprint) implements WorkflowProcedure {
    /** Checks all that can be checked before anything is made. */
    static Blueprint plan(LocalTopology topology, ReshardCreateRequest request, PrimaryConnections links) {
        Keyspace keyspace = topology.catalog().keyspace(request.getKeyspace());
        Blueprint.Side source = new Blueprint.Side(keyspace.name(), sorted(request.getSourceShardsList()));
        Blueprint.Side target = new Blueprint.Side(keyspace.name(), sorted(request.getTargetShardsList()));
        checkShards(keyspace, source, target);
        List<Table> placed = new ArrayList<>();
        List<String> unplaced = new ArrayList<>();
        for (String name :
                new TreeSet<>(requireNonNull(keyspace.schema()).tables().keySet())) {
            Optional.ofNullable(keyspace.findTable(name)).ifPresentOrElse(placed::add, () -> unplaced.add(name));
        }
        List<String> tables = Stream.concat(
                        Cascades.parentsFirst(placed).stream().map(Table::name), unplaced.stream())
                .toList();
        List<ShardId> existing = target.ids().stream()
                .filter(shard -> topology.findShard(shard).isPresent())
                .toList();
        for (String name : tables) {
            TableShape shape = Copyable.check(links, source.table(name), source.ids());
            TargetTables.requireReadableDefinition(links, shape, source.ids());
            TargetTables.requireUsable(links, shape, existing);
        }
        Blueprint blueprint = new Blueprint(
                Blueprint.Kind.RESHARD,
                request.getWorkflow(),
                source,
                target,
                tables,
                RowDestinations.of(topology.catalog(), Set.of(keyspace.name()), tables),
                Blueprint.Options.NONE);
        new Reshard(topology, blueprint).requireNoUnplacedRows(links, source.ids());
        return blueprint;
    }

    private static List<String> sorted(List<String> shards) {
        return shards.stream()
                .sorted(Comparator.comparing(shard -> KeyRange.parse(shard).start(), Arrays::compareUnsigned))
                .toList();
    }

    private static void checkShards(Keyspace keyspace, Blueprint.Side source, Blueprint.Side target) {
        if (source.shards().isEmpty() || target.shards().isEmpty()) {
            throw new IllegalArgumentException("a reshard needs source_shards and target_shards");
        }
        List<String> after = new ArrayList<>(Blueprint.Side.of(keyspace).shards());
        for (String shard : target.shards()) {
            if (after.contains(shard)) {
                throw new EngineException(
                        "Shard %s already serves %s, so it cannot be a target.".formatted(shard, keyspace));
            }
        }
        for (String shard : source.shards()) {
            if (!after.remove(shard)) {
                throw new EngineException("The source %s is not one of the shards that serve %s: %s."
                        .formatted(shard, keyspace, Blueprint.Side.of(keyspace).shards()));
            }
        }
        after.addAll(target.shards());
        if (!KeyRange.partition(after.stream().map(KeyRange::parse).toList())) {
            throw new EngineException("The targets %s do not cover just the keyspace ids of %s, each once."
                    .formatted(target.shards(), source.shards()));
        }
        if (!keyspace.sharded() && after.size() > 1) {
            throw new EngineException(
                    "%s is not sharded. Give it a VSchema with \"sharded\": true and a vindex for each table."
                            .formatted(keyspace));
        }
    }

    private void requireNoUnplacedRows(PrimaryConnections links, List<ShardId> shards) {
        for (String name : blueprint.tables()) {
            for (ShardId shard : keyspace().findTable(name) == null ? shards : List.<ShardId>of()) {
                if (!TableShape.read(links.to(shard), blueprint.source().table(name))
                        .isEmpty(links.to(shard))) {
                    throw new EngineException("The table %s has rows on shard %s, but the VSchema gives it no vindex."
                            .formatted(name, shard));
                }
            }
        }
    }

    @Override
    public Set<TableName> claims() {
        return Set.of(TableClaims.allOf(blueprint.source().keyspace()));
    }

    @Override
    public List<Lane> lanes() {
        List<Lane> lanes = new ArrayList<>();
        Deque<ShardId> sources = new ArrayDeque<>(blueprint.source().ids());
        Deque<ShardId> targets = new ArrayDeque<>(blueprint.target().ids());
        while (!sources.isEmpty()) {
            List<ShardId> from = new ArrayList<>(List.of(sources.removeFirst()));
            List<ShardId> to = new ArrayList<>();
            boolean grew = true;
            while (grew) {
                grew = joins(targets, from.getLast(), to) || joins(sources, to.getLast(), from);
            }
            lanes.add(new Lane(from, to));
        }
        return lanes;
    }

    /** Moves the next shard into the lane if it overlaps the other side's last. */
    private static boolean joins(Deque<ShardId> waiting, ShardId other, List<ShardId> lane) {
        return !waiting.isEmpty()
                && range(waiting.getFirst()).intersects(range(other))
                && lane.add(waiting.removeFirst());
    }

    private static KeyRange range(ShardId shard) {
        return KeyRange.parse(shard.name());
    }

    @Override
    public void prepare(PrimaryConnections links) {
        blueprint.target().ids().stream()
                .filter(shard -> topology.findShard(shard).isEmpty())
                .forEach(topology.provisioning()::createShard);
        TargetTables.create(links, blueprint);
        TargetTables.createViews(
                links, blueprint, requireNonNull(keyspace().schema()).views().keySet());
    }

    @Override
    public List<TableCopy> copies(PrimaryConnections links, Lane lane) {
        RowDestinations.requireUnchanged(topology.catalog(), blueprint);
        List<TableCopy> copies = new ArrayList<>();
        for (String name : blueprint.tables()) {
            Table table = keyspace().findTable(name);
            if (table != null && !holders(table, lane.from()).isEmpty()) {
                copies.add(new RoutedCopy(
                        TableShape.read(
                                links.to(lane.from().getFirst()),
                                blueprint.source().table(name)),
                        new RoutedCopy.End(table, holders(table, lane.from())),
                        new RoutedCopy.End(table, holders(table, lane.to())),
                        topology.catalog().server()));
            }
        }
        return copies;
    }

    private static List<ShardId> holders(Table table, List<ShardId> shards) {
        KeyspaceId pinned = table.rule().pinned();
        return shards.stream()
                .filter(shard -> pinned == null || range(shard).contains(pinned))
                .toList();
    }

    @Override
    public void route(TopologyChange change, Set<TabletType> switched) {
        boolean toTarget = switched.contains(TabletType.PRIMARY);
        Set<String> serving = new HashSet<>(Blueprint.Side.of(keyspace()).shards());
        serving.removeAll(blueprint.to(toTarget).shards());
        serving.addAll(blueprint.from(toTarget).shards());
        change.serve(keyspace().name(), serving);
    }

    @Override
    public void requireWritesOn(Blueprint.Side side) {
        if (!side.ids().stream().allMatch(topology::isServing)) {
            throw new EngineException("The shards %s no longer serve %s.".formatted(side.shards(), side.keyspace()));
        }
    }

    @Override
    public void beforeWritesSwitch(PrimaryConnections links, boolean held) {
        requireNoUnplacedRows(links, blueprint.source().ids());
        blueprint.source().ids().forEach(shard -> requireNoOtherTable(links, shard));
    }

    /** One that was made while the reshard was being planned, or on the server itself, would go with its shard. */
    private void requireNoOtherTable(PrimaryConnections links, ShardId shard) {
        for (Row table : links.to(shard).query("SHOW FULL TABLES WHERE Table_type <> 'VIEW'")) {
            if (!blueprint.tables().contains(table.text(0))) {
                throw new EngineException(
                        "Shard %s has the table %s, which %s does not copy. Drop the table, or cancel and start again."
                                .formatted(shard, table.text(0), blueprint.id()));
            }
        }
    }

    @Override
    public void end(PrimaryConnections links, boolean completed, EndOptions ending) {
        List<ShardId> idle = blueprint.to(completed).ids().stream()
                .filter(shard -> topology.findShard(shard).isPresent() && !topology.isServing(shard))
                .toList();
        if (!ending.keepData() && !idle.isEmpty()) {
            topology.provisioning().deleteShards(idle);
        }
    }

    private Keyspace keyspace() {
        return topology.catalog().keyspace(blueprint.source().keyspace());
    }
}
