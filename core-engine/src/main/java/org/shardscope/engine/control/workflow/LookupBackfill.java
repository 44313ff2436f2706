package org.shardscope.engine.control.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.engine.sql.Printer.identifier;

import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.TopologyChange;
import org.shardscope.engine.control.workflow.copy.Copyable;
import org.shardscope.engine.control.workflow.copy.CutOver;
import org.shardscope.engine.control.workflow.copy.KeyFields;
import org.shardscope.engine.control.workflow.copy.LookupCopy;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.control.workflow.copy.TableShape;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Row;
import vschema.Vschema;
import vtctldata.Vtctldata.LookupVindexCreateRequest;

/** Adds a lookup vindex to a table that has rows. Reads use it only once it is full and has been externalized. */
record LookupBackfill(LocalTopology topology, Blueprint blueprint) implements WorkflowProcedure {
    /** Checks all that can be checked before anything is made. */
    static Blueprint plan(LocalTopology topology, LookupVindexCreateRequest request, PrimaryConnections links) {
        LookupSpec spec = new LookupSpec(request.getVindex());
        Keyspace source = topology.catalog().keyspace(request.getKeyspace());
        Keyspace target =
                topology.catalog().keyspace(requireNonNull(spec.table().schema()));
        Table owner = source.findTable(spec.owner());
        if (owner == null || owner.kind() != Table.Kind.ORDINARY) {
            throw new EngineException("%s has no sharded table '%s'.".formatted(source, spec.owner()));
        }
        if (source.vschema().vindexes().containsKey(spec.name())) {
            throw new EngineException("%s already has a vindex %s.".formatted(source, spec.name()));
        }
        if (requireNonNull(target.schema()).tables().containsKey(spec.table().name())) {
            throw new EngineException(
                    "The table %s already exists. Drop it, or choose another name.".formatted(spec.table()));
        }
        TableShape shape = Copyable.check(links, new TableName(source.name(), owner.name()), owner.shards());
        spec.createTable(shape);
        spec.addedTo(topology, source.name(), shape);
        Blueprint blueprint = new Blueprint(
                Blueprint.Kind.LOOKUP,
                request.getWorkflow().isEmpty() ? spec.name() : request.getWorkflow(),
                Blueprint.Side.of(source),
                Blueprint.Side.of(target),
                List.of(owner.name()),
                Map.of(),
                new Blueprint.Options(
                        false,
                        Base64.getEncoder().encodeToString(request.getVindex().toByteArray())));
        new LookupBackfill(topology, blueprint).refuseDuplicatesOnOneShard(links);
        return blueprint;
    }

    LookupSpec spec() {
        try {
            return new LookupSpec(Vschema.Keyspace.parseFrom(
                    Base64.getDecoder().decode(blueprint.options().vindex())));
        } catch (IOException e) {
            throw new EngineException("The workflow " + blueprint.id() + " is damaged in cluster.json.", e);
        }
    }

    /** Two such rows may have one keyspace id, and so the same entry, which the copy takes for one that it has made. */
    private void refuseDuplicatesOnOneShard(PrimaryConnections links) {
        for (ShardId shard : spec().unique() ? owner().shards() : List.<ShardId>of()) {
            KeyFields values = ownerShape(links).fields(spec().columns());
            String present = values.fields().stream()
                    .map(field -> field.sqlName() + " IS NOT NULL")
                    .collect(joining(" AND "));
            List<Row> twice = links.to(shard)
                    .query("SELECT %s FROM %s WHERE %s GROUP BY %s HAVING COUNT(*) > 1 LIMIT 1"
                            .formatted(values.expressions(), identifier(owner().name()), present, values.names()));
            if (!twice.isEmpty()) {
                throw new EngineException("Several rows of %s have (%s) = %s, so the vindex cannot be unique."
                        .formatted(owner(), values.names(), values.read(twice.getFirst(), 0)));
            }
        }
    }

    @Override
    public Set<TableName> claims() {
        return isExternalized() ? Set.of() : Set.of(blueprint.source().table(spec().owner()), spec().table());
    }

    @Override
    public List<Lane> lanes() {
        return List.of(new Lane(blueprint.source().ids(), blueprint.target().ids()));
    }

    /** The hold makes sure that no transaction which knows nothing of the vindex is still open. */
    @Override
    public void prepare(PrimaryConnections links) {
        TableShape owner = ownerShape(links);
        blueprint.target().ids().forEach(shard -> links.to(shard).update(spec().createTable(owner)));
        topology.gateway().reloadSchema(blueprint.target().keyspace());
        if (vindex().isEmpty()) {
            changeHeld(change -> spec().addedTo(topology, blueprint.source().keyspace(), owner)
                    .forEach(change::vschema));
        }
    }

    @Override
    public List<TableCopy> copies(PrimaryConnections links, Lane lane) {
        return List.of(new LookupCopy(topology.gateway(), owner(), requireVindex(), ownerShape(links)));
    }

    boolean isExternalized() {
        return vindex().filter(found -> !((LookupVindex) found.vindex()).writeOnly())
                .isPresent();
    }

    /** Lets reads use the vindex, or with false stops them. */
    void setReads(PrimaryConnections links, boolean on) {
        requireVindex();
        if (on) {
            refuseDuplicatesOnOneShard(links);
        }
        String keyspace = blueprint.source().keyspace();
        topology.change(change -> change.vschema(keyspace, spec().withReads(topology.vschema(keyspace), on)));
    }

    @Override
    public void route(TopologyChange change, Set<TabletType> switched) {}

    @Override
    public void requireWritesOn(Blueprint.Side side) {}

    /** A vindex that reads use stays. One that they never used goes, with its table. */
    @Override
    public void end(PrimaryConnections links, boolean completed, EndOptions ending) {
        if (isExternalized() || ending.keepData()) {
            return;
        }
        String source = blueprint.source().keyspace();
        String target = blueprint.target().keyspace();
        changeHeld(change -> change.vschema(source, spec().removedFrom(topology.vschema(source))));
        topology.change(change -> change.vschema(
                target,
                VSchema.of(topology.vschema(target).toProto().toBuilder()
                        .removeTables(spec().table().name())
                        .build())));
        topology.catalog()
                .keyspace(target)
                .shards()
                .forEach(shard -> links.to(shard)
                        .update("DROP TABLE IF EXISTS "
                                + identifier(spec().table().name())));
        topology.gateway().reloadSchema(target);
    }

    private void changeHeld(Consumer<TopologyChange> edits) {
        new CutOver(topology, blueprint.keyspaces(), List.of())
                .run(CutOver.Patience.USUAL, () -> topology.change(edits));
    }

    private Optional<ColumnVindex> vindex() {
        return Optional.ofNullable(
                        topology.catalog().findKeyspace(blueprint.source().keyspace()))
                .map(keyspace -> keyspace.findTable(spec().owner()))
                .flatMap(owner -> owner.ownedVindexes().stream()
                        .filter(owned -> owned.vindex().name().equals(spec().name()))
                        .findFirst());
    }

    private ColumnVindex requireVindex() {
        return vindex().orElseThrow(() -> new EngineException(
                "The VSchema no longer gives %s the vindex %s.".formatted(spec().owner(), spec().name())));
    }

    private Table owner() {
        return topology.catalog().findTable(blueprint.source().keyspace(), spec().owner(), TabletType.PRIMARY);
    }

    private TableShape ownerShape(PrimaryConnections links) {
        return TableShape.read(
                links.to(owner().shards().getFirst()), blueprint.source().table(spec().owner()));
    }
}
