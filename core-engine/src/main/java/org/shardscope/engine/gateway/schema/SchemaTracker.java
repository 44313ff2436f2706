package org.shardscope.engine.gateway.schema;

import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.SqlError;

/** Keeps the catalog's schemas as the primaries have them. */
public final class SchemaTracker {
    private static final System.Logger LOG = System.getLogger(SchemaTracker.class.getName());

    /** {@code unlike} holds the tables whose columns are not the same on all shards. */
    private record State(Catalog catalog, Set<TableName> unlike) {}

    private final ServedTablets tablets;
    private volatile State state;

    public SchemaTracker(Catalog catalog, ServedTablets tablets) {
        this.tablets = tablets;
        state = new State(catalog, Set.of());
        catalog.keyspaces().forEach(keyspace -> reload(keyspace.name()));
    }

    /** A new object after each change, so a plan can tell whether it is stale. */
    public Catalog catalog() {
        return state.catalog();
    }

    /** Refuses a table whose rows would not fit together, as after a schema change that failed on some shards. */
    public void requireAlike(TableName table) {
        if (state.unlike().contains(table)) {
            throw SqlError.general(
                    ("The table '%s' is not the same on all shards. Repeat the schema change that failed,"
                                    + " or mend a shard after USE `%s:SHARD`")
                            .formatted(table, table.schema()));
        }
    }

    /**
     * Takes other keyspaces, VSchemas, shards or routing rules, all at once. A keyspace whose new shards cannot be read
     * keeps the schema that it had, since the change is already stored and must take effect.
     */
    public synchronized void replace(Catalog wanted) {
        Catalog before = catalog();
        Set<TableName> unlike = new HashSet<>(state.unlike());
        unlike.removeIf(table -> wanted.findKeyspace(String.valueOf(table.schema())) == null);
        State next = new State(wanted, Set.copyOf(unlike));
        for (Keyspace keyspace : wanted.keyspaces()) {
            Keyspace old = before.findKeyspace(keyspace.name());
            Schema known = old == null ? new Schema(Map.of(), Map.of()) : old.schema();
            next = new State(next.catalog().with(keyspace.withSchema(known)), next.unlike());
            if (old == null
                    || !old.shards().equals(keyspace.shards())
                    || !old.vschema().equals(keyspace.vschema())) {
                try {
                    next = reloaded(next, keyspace.name());
                } catch (SqlError e) {
                    LOG.log(Level.WARNING, "cannot read the schema of " + keyspace, e);
                }
            }
        }
        state = next;
    }

    /** Reads the keyspace's schema again, from all of its primaries that answer. */
    public synchronized void reload(String name) {
        state = reloaded(state, name);
    }

    private State reloaded(State from, String name) {
        Keyspace keyspace = from.catalog().keyspace(name);
        Map<ShardId, Schema> schemas = read(keyspace);
        Map<String, TableSchema> tables = new HashMap<>();
        Map<String, ViewSchema> views = new HashMap<>();
        for (Schema schema : schemas.values()) {
            schema.tables().forEach(tables::putIfAbsent);
            schema.views().forEach(views::putIfAbsent);
        }
        Set<TableName> unlike = new HashSet<>(from.unlike());
        unlike.removeIf(table -> name.equals(table.schema()));
        for (TableSchema table : tables.values()) {
            Table placed = keyspace.findTable(table.name());
            List<ShardId> holders = placed == null ? keyspace.shards() : placed.shards();
            if (holders.stream()
                    .map(schemas::get)
                    .filter(Objects::nonNull)
                    .anyMatch(schema -> differs(table, schema))) {
                unlike.add(new TableName(name, table.name()));
            }
        }
        return new State(from.catalog().with(keyspace.withSchema(new Schema(tables, views))), Set.copyOf(unlike));
    }

    private Map<ShardId, Schema> read(Keyspace keyspace) {
        Map<ShardId, Schema> schemas = new LinkedHashMap<>();
        for (ShardId shard : keyspace.shards()) {
            try (PooledConnection connection = tablets.primary(shard).queries().borrow(ConnectionSettings.DEFAULT)) {
                schemas.put(shard, HiddenKey.strip(new SchemaReader(connection.server(), keyspace.name()).schema()));
            } catch (SqlError e) {
                boolean down = e.isServerGone();
                if (!down
                        || (schemas.isEmpty() && shard.equals(keyspace.shards().getLast()))) {
                    throw e;
                }
            }
        }
        return schemas;
    }

    private static boolean differs(TableSchema table, Schema schema) {
        TableSchema other = schema.tables().get(table.name());
        return other == null || !other.columns().equals(table.columns());
    }
}
