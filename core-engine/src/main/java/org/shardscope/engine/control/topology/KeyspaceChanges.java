package org.shardscope.engine.control.topology;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaAlteration;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.gateway.schema.ManagedKeyspaces;
import org.shardscope.engine.gateway.schema.TableHomes;
import org.shardscope.engine.gateway.shard.TrafficHold;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.AlterVSchema;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Changes VSchemas, and makes and deletes keyspaces for CREATE and DROP DATABASE. Test runners drop their database and
 * create it again, so a dropped keyspace's shards and VSchema are noted, and come back with its name.
 */
public final class KeyspaceChanges implements ManagedKeyspaces {
    private static final String DROPPED = "dropped/";
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(3);

    private record KeyspaceLayout(JsonNode vschema, List<String> shards, boolean semiSync) {}

    private final LocalTopology topology;

    KeyspaceChanges(LocalTopology topology) {
        this.topology = topology;
    }

    /** Applies what {@code edit} makes of the keyspace's VSchema, if that still finds every row. */
    public synchronized VSchema changeVSchema(String keyspace, UnaryOperator<VSchema> edit, boolean dryRun) {
        VSchema vschema = edit.apply(topology.vschema(keyspace));
        // Most refusals come here, with no client kept waiting.
        boolean restsOnRows = new VSchemaChange(topology, keyspace, vschema).check();
        if (!dryRun && !restsOnRows) {
            topology.change(change -> change.vschema(keyspace, vschema));
        } else if (!dryRun) {
            try (TrafficHold _ = topology.gateway()
                    .hold(TrafficHold.Scope.of(List.of(keyspace)), DRAIN_LIMIT, TrafficHold.Stragglers.WIN)) {
                new VSchemaChange(topology, keyspace, vschema).check();
                topology.change(change -> change.vschema(keyspace, vschema));
            }
        }
        return vschema;
    }

    @Override
    public void alterVSchema(String keyspace, AlterVSchema statement) {
        forClient(
                ErrorCode.GENERAL,
                () -> changeVSchema(keyspace, before -> VSchemaAlteration.apply(before, statement), false));
    }

    @Override
    public TableHomes tableHomes(String keyspace) {
        return TablePlaces.of(topology, keyspace);
    }

    @Override
    public synchronized void place(String keyspace, Map<String, String> homes) {
        forClient(ErrorCode.GENERAL, () -> TablePlaces.place(topology, keyspace, homes));
    }

    @Override
    public synchronized boolean create(String keyspace) {
        forClient(ErrorCode.WRONG_DATABASE_NAME, () -> Seed.checkName(keyspace));
        String note = topology.notes().get(DROPPED + keyspace);
        boolean isNew = !topology.keyspaces().contains(keyspace);
        if (isNew) {
            KeyspaceLayout layout = note == null
                    ? new KeyspaceLayout(Manifest.tree(VSchema.UNSHARDED.toJson()), List.of("0"), false)
                    : Manifest.JSON.convertValue(Manifest.tree(note), KeyspaceLayout.class);
            forClient(ErrorCode.GENERAL, () -> start(keyspace, layout));
        }
        topology.change(change -> change.note(DROPPED + keyspace, null));
        return isNew || (note != null && isEmpty(keyspace));
    }

    private boolean isEmpty(String name) {
        Keyspace keyspace = topology.catalog().findKeyspace(name);
        return keyspace != null && Schema.of(List.of(), List.of()).equals(keyspace.schema());
    }

    private void start(String keyspace, KeyspaceLayout layout) {
        Provisioning provisioning = topology.provisioning();
        provisioning.createKeyspace(keyspace, layout.semiSync());
        try {
            topology.change(change ->
                    change.vschema(keyspace, VSchema.parse(layout.vschema().toString())));
            layout.shards().forEach(shard -> provisioning.createShard(new ShardId(keyspace, shard)));
        } catch (RuntimeException e) {
            provisioning.deleteKeyspace(keyspace);
            throw e;
        }
    }

    @Override
    public synchronized boolean drop(String keyspace) {
        boolean isLast = topology.catalog().keyspaces().size() == 1;
        forClient(ErrorCode.GENERAL, () -> {
            Manifest.KeyspaceEntry entry = topology.entry(keyspace);
            if (isLast || !topology.vschema(keyspace).equals(VSchema.UNSHARDED)) {
                KeyspaceLayout layout = new KeyspaceLayout(
                        entry.vschema(),
                        entry.servingShards(),
                        topology.provisioning().isSemiSync(keyspace));
                topology.change(change -> change.note(
                        DROPPED + keyspace, Manifest.JSON.valueToTree(layout).toString()));
            }
            if (!isLast) {
                topology.provisioning().deleteKeyspace(keyspace);
            }
        });
        return !isLast;
    }

    private static void forClient(ErrorCode code, Runnable work) {
        try {
            work.run();
        } catch (EngineException | VSchemaException refusal) {
            throw new SqlError(code, String.valueOf(refusal.getMessage()));
        }
    }
}
